"""The tables behind the Models page's diagnostics, all from the run's one table of predictions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import pandas as pd

from satpred.arrays import Flags, Floats, Integers, thinned
from satpred.comparison.records import scored_part
from satpred.i18n import _, number
from satpred.models.catalogue import BASELINE, CATALOGUE
from satpred.study.results import Results
from satpred.validation.curves import calibration, confusion, threshold_sweep
from satpred.validation.metrics import Scored, accuracy_metric, metrics_for

MOST_POINTS = 2000
USUAL_THRESHOLD = 0.5
AT_THRESHOLD = ("accuracy", "precision", "recall", "f1")


def _scored(results: Results, key: str, threshold: float = USUAL_THRESHOLD) -> Scored:
    scored = scored_part(results.dataset, results.predictions(key), results.plan.scored)
    return replace(scored, threshold=threshold)


@lru_cache(32)
def _confusion(results: Results, key: str, threshold: float) -> Integers:
    return confusion(_scored(results, key, threshold))


def confusion_table(results: Results, key: str, threshold: float = USUAL_THRESHOLD) -> pd.DataFrame:
    """A row per actual class, a column per predicted class."""
    classes = results.outcome.classes
    counts = _confusion(results, key, threshold)
    return pd.DataFrame(counts, pd.Index(classes, name=_("Actual \\ predicted")), classes)


def scores_at(results: Results, key: str, threshold: float) -> dict[str, float]:
    if threshold == USUAL_THRESHOLD:
        return {name: results.finished(key).scores.cv[name].value for name in AT_THRESHOLD}
    scored, metrics = _scored(results, key, threshold), metrics_for(results.outcome)
    return {name: metrics[name].estimate(scored).value for name in AT_THRESHOLD}


def baseline_accuracy(results: Results) -> float:
    return results.records[BASELINE].scores.cv["accuracy"].value


@lru_cache(32)
def _event_curve(
    results: Results, key: str, curve: Callable[[Flags, Floats], pd.DataFrame]
) -> pd.DataFrame:
    scored, outcome = _scored(results, key), results.outcome
    return curve(scored.truth == outcome.event, outcome.focus(scored.predictions)).assign(key=key)


def sweep_table(results: Results, keys: Sequence[str]) -> pd.DataFrame:
    return pd.concat([_event_curve(results, key, threshold_sweep) for key in keys])


def calibration_table(results: Results, keys: Sequence[str]) -> pd.DataFrame:
    return pd.concat([_event_curve(results, key, calibration) for key in keys])


def residuals_table(results: Results, key: str) -> pd.DataFrame:
    """For at most `MOST_POINTS` rows, drawn at random."""
    cases = thinned(results.plan.scored, MOST_POINTS)
    scored = scored_part(results.dataset, results.predictions(key), cases)
    return pd.DataFrame(
        {"actual": scored.truth, "predicted": scored.predictions[:, 0], "residual": scored.errors}
    )


def tuning_tables(results: Results, key: str) -> dict[str, pd.DataFrame]:
    """By setting: each value tried and its mean loss inside the training parts."""
    names = {parameter.key: str(parameter.name) for parameter in CATALOGUE[key].parameters}
    loss = str(next(iter(metrics_for(results.outcome).values())).name)
    return {
        curve.setting: pd.DataFrame({names[curve.setting]: curve.values, loss: curve.losses})
        for curve in results.finished(key).curves
    }


def field_cost_table(results: Results) -> pd.DataFrame | None:
    """Accuracy, or R², by the number of fields kept."""
    if (cost := results.field_cost) is None:
        return None
    key = accuracy_metric(results.outcome).key
    return pd.DataFrame(
        [{"fields": count, **vars(scores.cv[key])} for count, scores in sorted(cost.scores.items())]
    )


def kept_fields_table(results: Results) -> pd.DataFrame:
    labels = {field.name: field.label for field in results.run.fields}
    kept = results.field_cost.kept_in if results.field_cost else {}
    rows = [(labels[name], number(share, ".0%")) for name, share in kept.items()]
    return pd.DataFrame(rows, columns=[_("Field"), _("Share of folds that kept it")])
