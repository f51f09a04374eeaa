"""What to fix first, the importance-performance map, and the groups at risk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from satpred.arrays import thinned
from satpred.data.schema import Kind
from satpred.explain.changes import Change, differs
from satpred.explain.effects import curve_performance, rating_performance
from satpred.explain.groups import Group
from satpred.i18n import _
from satpred.study.insights.cases import predicted_cases
from satpred.study.insights.changeable import changeable_fields
from satpred.study.insights.drivers import kept_curves
from satpred.study.insights.saved import (
    explanation_of,
    fields_of,
    importance_of,
    mean_shifts,
    profiles_of,
)
from satpred.study.insights.segments import Segment, within
from satpred.study.insights.wording import (
    association_note,
    measure_of,
    rule_parts,
    short,
    step_text,
)
from satpred.study.result_table import (
    COUNT,
    SHARE,
    THREE_PLACES,
    TWO_PLACES,
    ResultTable,
    result_table,
)
from satpred.study.results import Results

SEGMENT_ROWS, REACH_ROWS = 300, 50_000
LEAST_GAIN = 0.002
"""As a share of the target's standard deviation; less would read as a change of nothing."""


@dataclass(frozen=True)
class Fix:
    change: Change
    label: str
    step: str
    shift: float


@dataclass(frozen=True)
class MapPoint:
    label: str
    importance: float
    performance: float
    rank: int | None
    """Its place in the list of what to fix first, from 1."""


@dataclass(frozen=True)
class RiskGroup:
    group: Group
    conditions: list[str]
    fix: Fix | None

    @property
    def rule(self) -> str:
        return reduce(lambda a, b: _("{first} and {last}", first=a, last=b), self.conditions)


def ranked_fixes(results: Results, shifts: Sequence[float], allowed: frozenset[int]) -> list[Fix]:
    """The improvements to allowed fields that help, the greatest help first."""
    fields, sign = fields_of(results), results.outcome.bad_sign
    least = LEAST_GAIN * measure_of(results).spread
    fixes = [
        Fix(step, fields[step.field].label, step_text(step, fields[step.field]), shift)
        for step, shift in zip(explanation_of(results).steps, shifts, strict=True)
        if step.field in allowed and -sign * shift > least
    ]
    return sorted(fixes, key=lambda fix: sign * fix.shift)


@lru_cache(64)
def _segment_shifts(results: Results, segment: Segment) -> tuple[float, ...]:
    cases = within(results, segment, predicted_cases(results))
    return mean_shifts(results, explanation_of(results).steps, cases, SEGMENT_ROWS)


def fix_first(results: Results, segment: Segment | None = None) -> list[Fix]:
    shifts = _segment_shifts(results, segment) if segment else explanation_of(results).shifts
    return ranked_fixes(results, shifts, changeable_fields(results))


def fix_detail(results: Results, fix: Fix, segment: Segment | None = None) -> str:
    """The step, and how many it concerns."""
    cases = thinned(within(results, segment, predicted_cases(results)), REACH_ROWS)
    values = results.dataset.matrix[cases, fix.change.field]
    share = float(differs(fix.change.wanted(values), values).mean())
    return _("{step} (affects {share:.0%})", step=fix.step, share=share)


def fix_sentence(results: Results, fixes: list[Fix]) -> str:
    if not changeable_fields(results):
        return _("No field is marked as one that you can change.")
    if not fixes:
        return _("None of the fields that you can change stands out as a driver.")
    return _("Fix “{field}” first.", field=short(fixes[0].label))


def fixes_table(results: Results, fixes: list[Fix]) -> ResultTable:
    measure = measure_of(results)
    return result_table(
        _("What to fix first"),
        (_("Field"), [fix.label for fix in fixes], None),
        (_("Step"), [fix.step for fix in fixes], None),
        (measure.change, [fix.shift for fix in fixes], f"+{measure.spec}"),
        notes=[association_note()],
    )


def map_points(results: Results) -> list[MapPoint]:
    """Every changeable rating, and the other changeable fields among the leading drivers."""
    curves, allowed, points = kept_curves(results), changeable_fields(results), []
    ranks = {fix.change.field: rank for rank, fix in enumerate(fix_first(results), 1)}
    for driver in importance_of(results).columns:
        field, profile = fields_of(results)[driver.field], profiles_of(results)[driver.field]
        if driver.field in allowed and field.kind is Kind.ORDINAL:
            turned = driver.is_credible and results.outcome.bad_sign * (driver.pearson or 0) > 0
            level = rating_performance(field, profile, higher_is_better=not turned)
        elif driver.field in allowed and driver.field in curves:
            level = curve_performance(curves[driver.field].effect, profile)
        else:
            continue
        rank = ranks.get(driver.field)
        points.append(MapPoint(field.label, max(driver.permutation, 0), level, rank))
    return points


def map_table(points: list[MapPoint]) -> ResultTable:
    return result_table(
        _("Importance and performance"),
        (_("Field"), [point.label for point in points], None),
        (_("Importance"), [point.importance for point in points], THREE_PLACES),
        (_("Performance"), [point.performance for point in points], SHARE),
        (_("Order to fix"), np.array([point.rank for point in points], float), COUNT),
        notes=[
            _(
                "A rating's performance is its mean, from 0% at the bad end of its scale to 100% "
                "at the good end. Any other field's is how near the rows are to its best value."
            )
        ],
    )


def risk_groups(results: Results) -> list[RiskGroup]:
    fields, profiles, allowed = fields_of(results), profiles_of(results), changeable_fields(results)
    return [
        RiskGroup(
            group,
            rule_parts(group.conditions, fields, profiles),
            next(iter(ranked_fixes(results, group.shifts, allowed)), None),
        )
        for group in explanation_of(results).groups
    ]


def against_all(results: Results, group: Group) -> str:
    """The lift of a rate, or the gap of a score."""
    if results.outcome.is_score:
        gap = measure_of(results).amount(group.value - group.overall)
        return _("{gap} against the average", gap=gap)
    return _("{lift:.1f} times the overall rate", lift=group.value / group.overall)


def groups_sentence(results: Results, groups: list[RiskGroup]) -> str:
    if not groups:
        return _("No group fares clearly worse than the rest when checked on other rows.")
    measure, worst = measure_of(results), groups[0].group
    return _(
        "{measure}: {value} in the worst group, against {overall} in all the rows checked.",
        measure=measure.observed,
        value=measure.text(worst.value),
        overall=measure.text(worst.overall),
    )


def groups_table(results: Results, groups: list[RiskGroup]) -> ResultTable:
    measure, found = measure_of(results), [one.group for one in groups]
    contrast = (
        (_("Gap"), [one.value - one.overall for one in found], f"+{measure.spec}")
        if results.outcome.is_score
        else (_("Lift"), [one.value / one.overall for one in found], TWO_PLACES)
    )
    shifts = np.array([one.fix and one.fix.shift for one in groups], float)
    return result_table(
        _("Groups at risk"),
        (_("Group"), [one.rule for one in groups], None),
        (_("Share of rows"), [one.share for one in found], SHARE),
        (_("Rows checked"), [one.rows for one in found], COUNT),
        (measure.observed, [one.value for one in found], measure.spec),
        (_("95% from"), [one.low for one in found], measure.spec),
        (_("95% to"), [one.high for one in found], measure.spec),
        contrast,
        (_("Most promising field"), [one.fix and one.fix.label for one in groups], None),
        (_("Step"), [one.fix and one.fix.step for one in groups], None),
        (measure.change, shifts, f"+{measure.spec}"),
        notes=[
            _(
                "The rules were found on one half of the rows, and their size and outcome were "
                "measured on the other half. Groups can overlap."
            )
        ],
    )
