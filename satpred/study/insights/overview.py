"""The manager's summary: the headline figure, and how far to trust the model."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from satpred.data.schema import Task
from satpred.explain.groups import outcome_by_group
from satpred.i18n import _
from satpred.study.insights.cases import observed, poor_score, predicted_focus, went_badly
from satpred.study.insights.drivers import drivers_sentence, top_drivers
from satpred.study.insights.segments import Segment, segment_text, within
from satpred.study.insights.wording import measure_of, named, short
from satpred.study.results import Results

CHECKED, CHECKED_SHARE = 100, 0.2


@dataclass(frozen=True)
class Headline:
    """The mean score or the rate of the bad class, with its 95% interval."""

    rows: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Trust:
    """Among the rows ranked worst by models that never saw them."""

    ranked: int
    hits: int
    by_chance: int
    miss: float
    """For a score, the mean absolute error."""


def headline_of(results: Results, segment: Segment | None = None) -> Headline | None:
    """None where no row of the segment has an answer."""
    return _headline(results, segment)


# Cached apart, since a cache tells an argument that is left out from its default.
@lru_cache(64)
def _headline(results: Results, segment: Segment | None) -> Headline | None:
    if not len(cases := within(results, segment, results.dataset.labelled)):
        return None
    found = outcome_by_group(results.dataset, cases)
    return Headline(len(cases), float(found.mean[0]), float(found.low[0]), float(found.high[0]))


def _for_everyone(results: Results, headline: Headline) -> str:
    outcome = results.outcome
    words = {"target": short(outcome.label), "value": measure_of(results).text(headline.value)}
    if outcome.is_score:
        figure = _("“{target}” averages {value}.", **words)
    else:
        figure = _("{value} have “{target}” = {event}.", event=outcome.event_label, **words)
    leading = [driver.label for driver in top_drivers(results, 3)]
    # The drivers of several classes are those of the target, not of its bad class.
    if not leading or outcome.task is Task.MULTICLASS:
        return f"{figure} {drivers_sentence(results)}"
    return " ".join([figure, _("It goes most with {drivers}.", drivers=named(leading))])


def summary_sentence(results: Results, headline: Headline, segment: Segment | None = None) -> str:
    """The finding: the headline figure, and what goes with it."""
    if segment is None:
        return _for_everyone(results, headline)
    measure, everyone = measure_of(results), headline_of(results) or headline
    return _(
        "{group}. {measure}: {value}, against {overall} for everyone.",
        group=segment_text(results, segment),
        measure=measure.observed,
        value=measure.text(headline.value),
        overall=measure.text(everyone.value),
    )


def headline_detail(results: Results, headline: Headline) -> str:
    measure = measure_of(results)
    if np.isnan(headline.low):
        return _("From a single row.")
    low, high = measure.text(headline.low), measure.text(headline.high)
    return _(
        "From {n} rows; 95% sure to lie between {low} and {high}.",
        n=headline.rows,
        low=low,
        high=high,
    )


@lru_cache(64)
def trust_of(results: Results, segment: Segment | None = None) -> Trust | None:
    """None for too few rows."""
    cases = within(results, segment, results.plan.scored)
    if (ranked := min(CHECKED, int(len(cases) * CHECKED_SHARE))) < 2:
        return None
    actual, predicted = observed(results)[cases], predicted_focus(results)[cases]
    bad, urgency = went_badly(results, actual), results.outcome.bad_sign * predicted
    # Rows tied at the cut count by their rate, so that the file's order cannot flatter a model.
    cut = np.partition(urgency, -ranked)[-ranked]
    above = urgency > cut
    hits = bad[above].sum() + (ranked - above.sum()) * bad[urgency == cut].mean()
    miss = float(np.abs(actual - predicted).mean())
    return Trust(ranked, round(hits), round(bad.mean() * ranked), miss)


def trust_sentence(results: Results, trust: Trust | None) -> str:
    if trust is None:
        return _("There are too few rows here to check the model.")
    outcome, measure = results.outcome, measure_of(results)
    counts = {"ranked": trust.ranked, "hits": trust.hits, "chance": trust.by_chance}
    if not outcome.is_score:
        return _(
            "Of the {ranked} ranked riskiest, {hits} did have “{target}” = {event}; "
            "picked at random, {chance} would have.",
            target=short(outcome.label),
            event=outcome.event_label,
            **counts,
        )
    return _(
        "Of the {ranked} predicted worst, {hits} did answer {poor:.3g} or worse; picked at random, "
        "{chance} would have. Predictions are off by {miss} on average.",
        poor=poor_score(results),
        miss=measure.text(trust.miss),
        **counts,
    )


def key_figures(
    results: Results, headline: Headline, segment: Segment | None = None
) -> tuple[tuple[str, str, str], ...]:
    """Cards of a title, a figure and its detail."""
    measure, trust = measure_of(results), trust_of(results, segment)
    hits = "–" if trust is None else _("{hits} of the top {ranked}", **vars(trust))
    return (
        (measure.observed, measure.text(headline.value), headline_detail(results, headline)),
        (_("How far to trust it"), hits, trust_sentence(results, trust)),
    )
