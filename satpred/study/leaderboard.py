"""A run's scores and predictions as tables, for the page, the API and the report alike."""

import numpy as np
import pandas as pd

from satpred.comparison.records import ModelRecord, Status
from satpred.i18n import _, number
from satpred.models.catalogue import CATALOGUE
from satpred.study.insights.cases import identifiers
from satpred.study.results import Results
from satpred.validation.metrics import Metric, decide, metrics_for
from satpred.validation.splits import EARLIER, HOLDOUT, UNLABELLED
from satpred.validation.uncertainty import Score


def in_order(results: Results) -> list[ModelRecord]:
    """Best first, then those without a result."""
    others = [one for one in results.records.values() if one.status is not Status.OK]
    return [results.records[key] for key in results.ranked] + others


def remarks(results: Results, record: ModelRecord) -> str:
    """What a reader should know of a row: approximations, a blend's members, or why it is empty."""
    members = "; ".join(
        f"{number(share, '.0%')} {results.title(key)}" for key, share in record.weights.items()
    )
    return " ".join([*map(str, record.notes), members]).strip()


def scores_table(results: Results) -> pd.DataFrame:
    """A row per model key. Each metric has `_low` and `_high`, and `holdout_` if asked for."""
    rows = []
    for record in in_order(results):
        row: dict[str, object] = {"key": record.key, "model": results.title(record.key)}
        row |= {"status": record.status.value, "fit_seconds": record.seconds}
        for prefix, scores in (("", record.scores.cv), ("holdout_", record.scores.holdout)):
            for metric, score in scores.items():
                name = prefix + metric
                row |= {name: score.value, f"{name}_low": score.low, f"{name}_high": score.high}
        rows.append(row | {"remarks": remarks(results, record)})
    return pd.DataFrame(rows).set_index("key")


def _with_interval(metric: Metric, score: Score | None) -> str:
    if score is None:
        return ""
    return f"{metric.text(score.value)} ({metric.text(score.low)} – {metric.text(score.high)})"


def headline_metrics(results: Results) -> list[str]:
    """The ranking metric, then those that readers look for first."""
    usual = ("r2", "mse", "mae") if results.outcome.is_score else ("accuracy", "auc", "log_loss")
    return list(dict.fromkeys([results.metric.key, *usual]))


def leaderboard(results: Results, metrics: list[str]) -> pd.DataFrame:
    """Worded for reading: these metrics with their 95% intervals, and the test part beside them."""
    names, verdict = metrics_for(results.outcome), results.verdict
    standing = dict.fromkeys(verdict.tied, _("Tied")) | {verdict.best: _("Best")}
    without = {Status.SKIPPED: _("Skipped"), Status.FAILED: _("Failed")}
    rows = []
    for record in in_order(results):
        row = {
            _("Model"): results.title(record.key),
            _("Standing"): without.get(record.status) or standing.get(record.key, ""),
        }
        for key in metrics:
            name = str(names[key].name)
            row[name] = _with_interval(names[key], record.scores.cv.get(key))
            if results.run.settings.holdout:
                heading = _("{metric}, test part", metric=name)
                row[heading] = _with_interval(names[key], record.scores.holdout.get(key))
        row[_("Seconds")] = number(record.seconds, ",.2f") if record.status is Status.OK else ""
        rows.append(row | {_("Remarks"): remarks(results, record)})
    return pd.DataFrame(rows)


def settings_table(results: Results, key: str) -> pd.DataFrame:
    """What each fold used, tuned or given."""
    names = {parameter.key: str(parameter.name) for parameter in CATALOGUE[key].parameters}
    table = pd.DataFrame(list(results.finished(key).settings)).rename(columns=names)
    table.insert(0, _("Fold"), range(1, len(table) + 1))
    return table


def predictions_table(results: Results) -> pd.DataFrame:
    """Every case's truth and fold, and what each model predicted for it without having seen it."""
    dataset, outcome, part = results.dataset, results.outcome, results.plan.part
    parts = {EARLIER: "earlier", HOLDOUT: "holdout", UNLABELLED: "no_target"}
    parts |= {fold: str(fold + 1) for fold in range(results.plan.folds)}
    table: dict[str, object] = {"row": dataset.rows + 1}
    if dataset.id_column:
        table["id"] = identifiers(results).array
    table["fold"] = pd.Series(part).map(parts)
    if dataset.groups is not None:
        table["group"] = dataset.groups

    def named(codes: object) -> pd.Categorical:
        return pd.Categorical.from_codes(codes, outcome.classes)

    known = np.nan_to_num(dataset.truth, nan=-1)
    table["actual"] = dataset.truth if outcome.is_score else named(known.astype(int))
    for key in results.ranked:
        predictions = results.predictions(key).astype(np.float64)
        if outcome.is_score:
            table[key] = predictions[:, 0]
            continue
        table[key] = named(np.where(part == EARLIER, -1, decide(predictions)))
        if len(outcome.classes) == 2:
            table[f"{key}_probability"] = predictions[:, 1]
            continue
        for label, chances in zip(outcome.classes, predictions.T, strict=True):
            table[f"{key}_probability_{label}"] = chances
    return pd.DataFrame(table)
