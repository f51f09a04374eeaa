"""Which model is best, whether it beats guessing, and which others are tied with it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from satpred.arrays import Floats
from satpred.comparison.records import ModelRecord, Status, scored_part
from satpred.data.schema import Dataset, Outcome
from satpred.i18n import _, rounded
from satpred.models.catalogue import BASELINE, CATALOGUE
from satpred.validation.metrics import Estimate, Metric
from satpred.validation.splits import Plan
from satpred.validation.uncertainty import SIGNIFICANCE, paired_p_value


@dataclass(frozen=True)
class Verdict:
    metric: str
    best: str
    p_values: dict[str, float]
    """Of each other model's difference from the best."""

    @property
    def beats_baseline(self) -> bool:
        return self.p_values.get(BASELINE, 1.0) < SIGNIFICANCE

    @property
    def tied(self) -> tuple[str, ...]:
        return tuple(key for key, p_value in self.p_values.items() if p_value >= SIGNIFICANCE)


def ranking(records: Mapping[str, ModelRecord], metric: Metric) -> list[str]:
    """The finished models, best first by cross-validation; the test part has no say."""
    sign = -1 if metric.higher_is_better else 1
    finished = [key for key, record in records.items() if record.status is Status.OK]
    return sorted(finished, key=lambda key: sign * records[key].scores.cv[metric.key].value)


def judge(
    dataset: Dataset, plan: Plan, ranked: list[str], metric: Metric, load: Callable[[str], Floats]
) -> Verdict:
    def estimate(key: str) -> Estimate:
        return metric.estimate(scored_part(dataset, load(key), plan.scored))

    best = estimate(ranked[0])
    groups = None if plan.groups is None else plan.groups[plan.scored]
    fits = 1 if plan.forward else plan.folds
    p_values = {key: paired_p_value(best, estimate(key), groups, fits) for key in ranked[1:]}
    return Verdict(metric.key, ranked[0], p_values)


def no_better_than_guessing() -> str:
    return _(
        "No model does better than guessing on this table, so its predictions and drivers "
        "should not be relied on."
    )


def verdict_sentence(
    verdict: Verdict, records: Mapping[str, ModelRecord], metric: Metric, outcome: Outcome
) -> str:
    if not verdict.beats_baseline:
        return no_better_than_guessing()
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
