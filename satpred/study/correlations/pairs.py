"""Every pair of columns with its coefficient, and every column against the target."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from satpred.arrays import Floats, Integers
from satpred.i18n import _, later
from satpred.stats.association import associate, cluster_order, corrected_pairs
from satpred.stats.correlation import Method, Ties, correlate_with
from satpred.study.correlations.columns import Columns
from satpred.study.result_table import (
    COUNT,
    P_VALUE,
    SIGNIFICANCE,
    THREE_PLACES,
    ResultTable,
    p_statement,
    result_table,
)

METHOD_NAMES = {
    Method.PEARSON: later("Pearson's r"),
    Method.SPEARMAN: later("Spearman's rho"),
    Method.KENDALL: later("Kendall's tau-b"),
}


@dataclass(frozen=True, eq=False)
class Correlations:
    columns: Columns
    method: Method
    ties: Ties
    corrected_p: Floats

    @cached_property
    def order(self) -> Integers:
        """Related columns side by side."""
        return cluster_order(self.ties.value)

    @cached_property
    def pairs(self) -> Integers:
        """A row of two positions for each pair that has a coefficient, the strongest first."""
        pairs = np.argwhere(np.triu(~np.isnan(self.ties.value), 1))
        return np.asarray(pairs[np.argsort(-np.abs(self.ties.value[*pairs.T]), kind="stable")])

    @cached_property
    def ranking(self) -> Integers:
        """The other columns, by the strength of their tie to the target; none without one."""
        with_target: Integers = self.pairs[self.pairs[:, 0] == 0, 1]
        return with_target if self.columns.outcome else with_target[:0]

    @cached_property
    def bad_direction(self) -> Floats:
        """Per column, +1 where higher values go with the target's bad end, -1 where with its
        good end, and 0 for a category, which has no higher."""
        assert self.columns.outcome is not None
        numbers, direction = ~self.columns.is_category, np.zeros(len(self.corrected_p))
        if self.columns.outcome.is_score:
            direction[numbers] = self.ties.value[0, numbers]
        else:
            matrix = self.columns.matrix[:, numbers]
            direction[numbers] = correlate_with(matrix, self.columns.observed()).value
        return np.asarray(np.sign(np.nan_to_num(direction)) * self.columns.outcome.bad_sign)

    def measures(self, first: Integers | int, second: Integers | int) -> pd.Categorical:
        """The name of each pair's coefficient."""
        names = [str(METHOD_NAMES[self.method]), _("Correlation ratio"), _("Cramér's V")]
        categories = self.columns.is_category.astype(int)
        return pd.Categorical.from_codes(
            np.atleast_1d(categories[first] + categories[second]), names
        )

    def closest_category(self, position: int) -> int:
        """The other category column with the strongest tie to this one; 0 if there is none."""
        strength = np.nan_to_num(self.ties.value[position]) * self.columns.is_category
        strength[position] = 0
        return int(strength.argmax())

    def around(self, position: int, size: int) -> Integers:
        """The column and those tied most strongly to it, in clustered order."""
        strength = np.nan_to_num(np.abs(self.ties.value[position]))
        strength[position] = np.inf
        return self.order[np.isin(self.order, np.argsort(-strength, kind="stable")[:size])]


def correlations_of(columns: Columns, method: Method = Method.PEARSON) -> Correlations:
    ties = associate(columns.matrix, columns.is_category, method)
    return Correlations(columns, method, ties, corrected_pairs(ties.p))


def headline(found: Correlations) -> str:
    labels = found.columns.labels
    if found.columns.outcome:
        clear = [labels[at] for at in found.ranking if found.corrected_p[0, at] < SIGNIFICANCE]
        if not clear:
            return _("No column goes with “{target}” by more than chance.", target=labels[0])
        return _("“{column}” goes most closely with “{target}”.", column=clear[0], target=labels[0])
    clear_pairs = found.pairs[found.corrected_p[*found.pairs.T] < SIGNIFICANCE]
    if not len(clear_pairs):
        return _("No two columns go together by more than chance.")
    first, second = clear_pairs[0]
    return _(
        "“{first}” and “{second}” go together most closely.",
        first=labels[first],
        second=labels[second],
    )


def pair_sentence(found: Correlations, first: int, second: int) -> str:
    value, p = found.ties.value[first, second], found.corrected_p[first, second]
    if np.isnan(value):
        return _("Too few rows have both, or one of the two does not vary, so there is no figure.")
    if p >= SIGNIFICANCE:
        said = later("The tie could be chance ({figures}).")
    elif abs(value) < 0.3:
        said = later("The two go together, but weakly ({figures}).")
    elif abs(value) < 0.5:
        said = later("The two go together moderately ({figures}).")
    else:
        said = later("The two go together strongly ({figures}).")
    figures = _(
        "{measure} {value:.2f}, n = {n}, corrected {p}",
        measure=found.measures(first, second)[0],
        value=value,
        n=found.ties.n[first, second],
        p=p_statement(p),
    )
    return said.filled(figures=figures)


def pairs_table(found: Correlations, most: int | None = None) -> ResultTable:
    first, second = found.pairs[:most].T
    labels = found.columns.labels
    cut = _("The {shown} strongest of {pairs} pairs.", shown=len(first), pairs=len(found.pairs))
    return result_table(
        _("Pairs of columns, strongest first"),
        (_("Column"), pd.Categorical.from_codes(first, labels), None),
        (_("Other column"), pd.Categorical.from_codes(second, labels), None),
        *_figures(found, first, second),
        notes=(cut if len(first) < len(found.pairs) else "", *_notes(found)),
    )


def matrix_table(found: Correlations, positions: Integers) -> ResultTable:
    labels = found.columns.labels
    return result_table(
        _("Correlation matrix"),
        (_("Column"), [labels[at] for at in positions], None),
        *((labels[at], found.ties.value[positions, at], THREE_PLACES) for at in positions),
        notes=(found.columns.coverage.note,),
    )


def target_table(found: Correlations) -> ResultTable:
    ranking = found.ranking
    ends = {1: _("The bad end"), -1: _("The good end"), 0: ""}
    return result_table(
        _("What goes with “{target}”", target=found.columns.labels[0]),
        (_("Column"), [found.columns.labels[at] for at in ranking], None),
        *_figures(found, np.zeros_like(ranking), ranking),
        (_("Higher values go with"), [ends[int(d)] for d in found.bad_direction[ranking]], None),
        notes=_notes(found),
    )


def _figures(
    found: Correlations, first: Integers, second: Integers
) -> list[tuple[str, Floats | Integers | pd.Categorical, str | None]]:
    return [
        (_("Measure"), found.measures(first, second), None),
        (_("Value"), found.ties.value[first, second], THREE_PLACES),
        (_("n"), found.ties.n[first, second], COUNT),
        (_("p"), found.ties.p[first, second], P_VALUE),
        (_("Corrected p"), found.corrected_p[first, second], P_VALUE),
    ]


def _notes(found: Correlations) -> tuple[str, ...]:
    method = _(
        "Each pair uses the rows that have both answers. The correction (Benjamini-Hochberg) "
        "allows for testing {pairs} pairs.",
        pairs=len(found.pairs),
    )
    return method, found.columns.coverage.note
