"""Two columns against each other, in the form that suits their kinds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats, Integers, thinned
from satpred.data.schema import Kind
from satpred.i18n import _
from satpred.stats.collinearity import complete_rows
from satpred.stats.groups import cross_table
from satpred.study.correlations.columns import Columns
from satpred.study.result_table import COUNT, TWO_PLACES, ResultTable, result_table

MOST_POINTS = 2_000


@dataclass(frozen=True, eq=False)
class Points:
    """Two numbers or dates."""

    labels: tuple[str, str]
    x: pd.Series
    y: pd.Series
    table: ResultTable


@dataclass(frozen=True, eq=False)
class Boxes:
    """A number for each answer of a category or rating."""

    labels: tuple[str, str]
    names: tuple[str, ...]
    percentiles: pd.DataFrame
    """A row per answer: the 5th, 25th, 50th, 75th and 95th."""
    table: ResultTable


@dataclass(frozen=True, eq=False)
class Counts:
    """Two categories or ratings."""

    labels: tuple[str, str]
    down: tuple[str, ...]
    across: tuple[str, ...]
    counts: Integers
    table: ResultTable


def pair_view(columns: Columns, first: int, second: int) -> Points | Boxes | Counts:
    has_levels = [bool(columns.fields[position].levels) for position in (first, second)]
    if all(has_levels):
        return _counts(columns, second, first)
    if any(has_levels):
        return _boxes(columns, *((first, second) if has_levels[0] else (second, first)))
    return _points(columns, second, first)


def _points(columns: Columns, across: int, up: int) -> Points:
    rows = complete_rows(columns.matrix[:, [across, up]])
    shown = rows[thinned(np.arange(len(rows)), MOST_POINTS)]
    x, y = _typed(columns, across, shown[:, 0]), _typed(columns, up, shown[:, 1])
    labels = columns.labels[across], columns.labels[up]
    note = _("The chart shows {shown} random rows of {rows}.", shown=len(shown), rows=len(rows))
    table = result_table(
        _title(labels),
        (labels[0], x, ",.6g"),
        (labels[1], y, ",.6g"),
        notes=[note] if len(shown) < len(rows) else [],
    )
    return Points(labels, x, y, table)


def _boxes(columns: Columns, group: int, value: int) -> Boxes:
    codes, answers = columns.answers(group)
    rows = complete_rows(np.column_stack([codes, columns.values(value)]))
    found, sizes = np.unique(rows[:, 0].astype(int), return_counts=True)
    steps = [5, 25, 50, 75, 95]
    cuts = np.array([np.percentile(rows[rows[:, 0] == code, 1], steps) for code in found])
    cuts = cuts.reshape(len(found), len(steps))
    percentiles = pd.DataFrame(
        {s: _typed(columns, value, cuts[:, at]) for at, s in enumerate(steps)}
    )
    labels, names = (columns.labels[group], columns.labels[value]), tuple(answers[c] for c in found)
    table = result_table(
        _title(labels),
        (labels[0], names, None),
        (_("n"), sizes, COUNT),
        *((_("Percentile {step}", step=step), percentiles[step], TWO_PLACES) for step in steps),
        notes=[_("A box holds the middle half of the rows, and its whiskers nine in ten.")],
    )
    return Boxes(labels, names, percentiles, table)


def _counts(columns: Columns, group: int, answer: int) -> Counts:
    (groups, group_names), (answers, answer_names) = map(columns.answers, (group, answer))
    rows, cells, counts = cross_table(groups, answers)
    down, across = tuple(group_names[c] for c in rows), tuple(answer_names[c] for c in cells)
    labels = columns.labels[group], columns.labels[answer]
    table = result_table(
        _title(labels),
        (labels[0], down, None),
        *((name, column, COUNT) for name, column in zip(across, counts.T, strict=True)),
    )
    return Counts(labels, down, across, counts, table)


def _typed(columns: Columns, position: int, values: Floats) -> pd.Series:
    if columns.fields[position].kind is Kind.DATE:
        return pd.Series(pd.to_datetime(values, unit="D").round("s"))
    # Through float32's shortest text, so that 29.85 is not shown as 29.850000381.
    return pd.Series(values.astype(np.float32).astype(str).astype(float))


def _title(labels: tuple[str, str]) -> str:
    return _("“{value}” by “{group}”", value=labels[1], group=labels[0])
