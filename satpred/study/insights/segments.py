"""The study's rows by a category such as district, and by period."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats, Integers
from satpred.data.parsing.words import any_of, plain_words
from satpred.data.recipe import Column
from satpred.data.schema import Field, Kind, Role
from satpred.explain.groups import outcome_by_group
from satpred.explain.profile import answer_codes, value_text
from satpred.i18n import _, cached_wording, month
from satpred.stats.groups import GroupMeans
from satpred.study.insights.cases import column_values
from satpred.study.insights.saved import importance_of
from satpred.study.insights.wording import Measure, measure_of, short
from satpred.study.result_table import COUNT, SIGNIFICANCE, ResultTable, result_table
from satpred.study.results import Results

MOST_ANSWERS, MOST_PERIODS, ROWS_A_PERIOD = 500, 36, 10
SHORTEST_SPAN = 28
"""In days. The time stamps of one round of a survey are no trend."""
_PLACE = any_of(
    "district|branch|region|office|city|province|department|site|store|team|geography|"
    "huyen|xa|tinh thanh|chi nhanh|khu vuc|phong ban|don vi|vung"
)
_PERIOD = r"(?:survey )?(?:period|wave|quarter|month|year)|(?:ky|quy|thang|nam|dot)(?: khao sat)?"
_PERSONAL_DATE = any_of(r"birth\w*|dob|join\w*|hired?|start\w*|sign ?up|since|sinh|bat dau")


@dataclass(frozen=True)
class Segment:
    column: str
    code: float


@dataclass(frozen=True)
class Comparison:
    """The target for each answer or period, with its count and 95% interval."""

    label: str
    names: list[str]
    means: GroupMeans
    measure: Measure

    @property
    def overall(self) -> float:
        return float(np.average(self.means.mean, weights=self.means.n))

    @property
    def table(self) -> ResultTable:
        means, spec = self.means, self.measure.spec
        return result_table(
            _("By “{column}”", column=self.label),
            (self.label, self.names, None),
            (_("n"), means.n, COUNT),
            (self.measure.observed, means.mean, spec),
            (_("95% from"), means.low, spec),
            (_("95% to"), means.high, spec),
        )


def _as_field(column: Column) -> Field:
    return Field(column.name, column.name, column.label, column.kind, column.levels, column.scores)


def _usable(results: Results) -> list[Column]:
    columns = results.data.recipe.columns
    return [one for one in columns if one.role not in (Role.TARGET, Role.ID) and not one.leak]


def segment_columns(results: Results) -> dict[str, str]:
    """Names and labels of the categories, used by the models or not: places first, ratings last."""
    columns = [
        column
        for column in _usable(results)
        if column.kind in (Kind.CATEGORY, Kind.ORDINAL) and 1 < len(column.levels) <= MOST_ANSWERS
    ]
    items = {item for scale in results.run.scales for item in scale.items}
    rank = {driver.name: at for at, driver in enumerate(importance_of(results).columns)}
    columns.sort(
        key=lambda column: (
            column.name in items,
            column.kind is Kind.ORDINAL,
            not _PLACE.search(plain_words(column.label)),
            rank.get(column.name, len(rank)),
        )
    )
    return {column.name: column.label for column in columns}


def segment_answers(results: Results, column: str) -> dict[float, str]:
    return answer_codes(_as_field(results.data.recipe.column(column)))


def segment_text(results: Results, segment: Segment) -> str:
    column = results.data.recipe.column(segment.column)
    return f"{short(column.label)}: {value_text(_as_field(column), segment.code)}"


def within(results: Results, segment: Segment | None, cases: Integers) -> Integers:
    """Those of the cases that are in the segment, in their order."""
    if segment is None:
        return cases
    values = column_values(results, segment.column)[cases]
    return cases.compress(values.astype(np.float32) == np.float32(segment.code))


def _by_value(results: Results, cases: Integers, values: Floats) -> tuple[Floats, GroupMeans]:
    codes, distinct = pd.factorize(values, sort=True)
    codes = np.where(codes < 0, np.nan, codes)
    means = outcome_by_group(results.dataset, cases, codes)
    return distinct[means.groups], means


@cached_wording(32)
def by_category(results: Results, name: str) -> Comparison | None:
    """The worst first; None where no answered row has the category."""
    cases, column = results.dataset.labelled, results.data.recipe.column(name)
    values = column_values(results, name)[cases]
    if np.isnan(values).all():
        return None
    distinct, means = _by_value(results, cases, values)
    order = np.argsort(-results.outcome.bad_sign * means.mean, kind="stable")
    names = [value_text(_as_field(column), value) for value in distinct[order]]
    ranked = GroupMeans(**{part: array[order] for part, array in vars(means).items()})
    return Comparison(column.label, names, ranked, measure_of(results))


def ranking_sentence(found: Comparison) -> str:
    """Names the worst answer whose interval, widened for how many there are, clears the mean."""
    from scipy.special import ndtri

    means, measure = found.means, found.measure
    sign = measure.outcome.bad_sign
    margin = sign * means.mean - np.minimum(sign * means.low, sign * means.high)
    nearest = sign * means.mean - margin * ndtri(SIGNIFICANCE / len(margin)) / ndtri(0.025)
    clear = np.flatnonzero(nearest > sign * found.overall)
    if not len(clear):
        return _("No “{column}” fares clearly worse than the rest.", column=short(found.label))
    return _(
        "“{answer}” fares clearly worse than the rest: {value}, against {overall} overall.",
        answer=found.names[clear[0]],
        value=measure.text(means.mean[clear[0]]),
        overall=measure.text(found.overall),
    )


def period_column(results: Results) -> Column | None:
    if results.run.period_column:
        return results.data.recipe.column(results.run.period_column)
    for column in _usable(results):
        words = plain_words(column.name)
        if column.kind is Kind.DATE and not _PERSONAL_DATE.search(words):
            return column
        if column.kind not in (Kind.TEXT, Kind.MULTI) and any_of(_PERIOD).fullmatch(words):
            return column
    return None


def _calendar_periods(days: Floats) -> tuple[Floats, str]:
    """The first day of each date's day, week, month or year: the finest that gives few enough."""
    known, periods = ~np.isnan(days), days.copy()
    dates = np.floor(days[known]).astype(np.int64).astype("datetime64[D]")
    for unit in "DWMY":
        # NumPy's weeks begin on a Thursday.
        to_monday = np.timedelta64(3 * (unit == "W"), "D")
        starts = (dates + to_monday).astype(f"datetime64[{unit}]").astype("datetime64[D]")
        periods[known] = (starts - to_monday).astype(np.int64)
        if len(pd.unique(periods[known])) <= min(MOST_PERIODS, known.sum() / ROWS_A_PERIOD):
            break
    return periods, unit


def _period_name(first_day: float, unit: str) -> str:
    date = np.datetime64(int(first_day), "D").item()
    return month(date) if unit == "M" else str(date.year)


@cached_wording(32)
def by_period(results: Results, segment: Segment | None = None) -> Comparison | None:
    """In order of time; None without a period column, or with a single period."""
    if (column := period_column(results)) is None:
        return None
    cases = within(results, segment, results.dataset.labelled)
    values, unit = column_values(results, column.name)[cases], ""
    if np.isnan(values).all():
        return None
    if column.kind is Kind.DATE:
        if np.nanmax(values) - np.nanmin(values) < SHORTEST_SPAN and not results.run.period_column:
            return None
        values, unit = _calendar_periods(values)
    if len(pd.unique(values[~np.isnan(values)])) < 2:
        return None
    distinct, means = _by_value(results, cases, values)
    names = [
        _period_name(value, unit) if unit in ("M", "Y") else value_text(_as_field(column), value)
        for value in distinct
    ]
    return Comparison(column.label, names, means, measure_of(results))


def trend_sentence(found: Comparison) -> str:
    means, measure = found.means, found.measure
    words = {
        "before": measure.text(means.mean[-2]),
        "now": measure.text(means.mean[-1]),
        "first": found.names[-2],
        "last": found.names[-1],
    }
    if means.low[-2:].max() > means.high[-2:].min():
        return _("From {before} in {first} to {now} in {last}: a clear change.", **words)
    return _("From {before} in {first} to {now} in {last}: within what chance gives.", **words)
