"""Which model is best, whether it beats guessing, and which others are tied with it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from satpred.arrays import Floats
from satpred.comparison.records import ModelRecord, Status, scored_part
from satpred.data.schema import Dataset, Outcome
from satpred.i18n import _, rounded
from satpred.models.catalogue import BASELINE, CATALOGUE
from satpred.validation.metrics import Metric, find_metric
from satpred.validation.splits import Plan
from satpred.validation.uncertainty import SIGNIFICANCE, paired_p_value


@dataclass(frozen=True)
class Verdict:
    metric: str
    best: str
    p_values: dict[str, float]
    """Of each other model's difference from the best."""
    beats_baseline: bool
    """By log loss or MSE whatever the metric: any model beats guessing on recall, and with a rare
    event none does on accuracy."""

    @property
    def tied(self) -> tuple[str, ...]:
        return tuple(key for key, p_value in self.p_values.items() if p_value >= SIGNIFICANCE)


def ranking(records: Mapping[str, ModelRecord], metric: Metric) -> list[str]:
    """The finished models, best first by cross-validation; the test part has no say.

    Only the loss can put the baseline first: with a rare event it is as accurate as any model,
    and still ranks nobody.
    """
    sign = -1 if metric.higher_is_better else 1

    def standing(key: str) -> tuple[bool, float, float]:
        scores = records[key].scores.cv
        loss = next(iter(scores))
        return (
            key == BASELINE and metric.key != loss,
            sign * scores[metric.key].value,
            scores[loss].value,
        )

    return sorted((key for key, one in records.items() if one.status is Status.OK), key=standing)


def judge(
    dataset: Dataset,
    plan: Plan,
    records: Mapping[str, ModelRecord],
    metric: Metric,
    load: Callable[[str], Floats],
) -> Verdict:
    groups = None if plan.groups is None else plan.groups[plan.scored]
    fits = 1 if plan.forward else plan.folds

    def against_best(by: Metric, wanted: Collection[str]) -> dict[str, float]:
        best, *others = ranking(records, by)
        keys = [key for key in others if key in wanted]
        estimates = (
            by.estimate(scored_part(dataset, load(key), plan.scored)) for key in (best, *keys)
        )
        leader = next(estimates)
        return {
            key: paired_p_value(leader, one, groups, fits)
            for key, one in zip(keys, estimates, strict=True)
        }

    p_values, loss = against_best(metric, records), find_metric(dataset.outcome)
    by_loss = p_values if metric is loss else against_best(loss, [BASELINE])
    beats_baseline = by_loss.get(BASELINE, 1.0) < SIGNIFICANCE
    return Verdict(metric.key, ranking(records, metric)[0], p_values, beats_baseline)


def no_better_than_guessing(verdict: Verdict) -> str:
    if not verdict.p_values:
        return _("Only the baseline has finished, so there is nothing to compare; run more models.")
    return _(
        "No model does better than guessing on this table, so its predictions and drivers "
        "should not be relied on."
    )


def verdict_sentence(
    verdict: Verdict, records: Mapping[str, ModelRecord], metric: Metric, outcome: Outcome
) -> str:
    if not verdict.beats_baseline:
        return no_better_than_guessing(verdict)
    best, guessing = (records[key].scores.cv[metric.key].value for key in (verdict.best, BASELINE))
    facts = {
        "model": CATALOGUE[verdict.best].title(outcome),
        "metric": str(metric.name),
        "best": rounded(best),
        "guessing": rounded(guessing),
    }
    if metric.higher_is_better:
        margin = _("{metric} {best} against {guessing} by guessing", **facts)
    else:
        margin = _(
            "{gain:.0%} less error than guessing ({metric} {best} against {guessing})",
            gain=1 - best / guessing,
            **facts,
        )
    if not verdict.tied:
        return _(
            "{model} is best, with {margin}; no other is tied with it.", margin=margin, **facts
        )
    tied = "; ".join(CATALOGUE[key].title(outcome) for key in verdict.tied)
    return _(
        "{model} is best, with {margin}; tied with it: {tied}.", margin=margin, tied=tied, **facts
    )
