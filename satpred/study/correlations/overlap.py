"""Features that say the same thing twice: near-duplicate pairs and variance inflation."""

from dataclasses import dataclass

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.errors import SatpredError
from satpred.i18n import _, ngettext
from satpred.stats.collinearity import complete_rows, inflation_factors
from satpred.study.correlations.columns import Columns
from satpred.study.correlations.pairs import Correlations
from satpred.study.result_table import SIGNIFICANCE, TWO_PLACES, ResultTable, result_table

NEAR_DUPLICATE, HIGH_VIF = 0.9, 10


@dataclass(frozen=True)
class Inflation:
    """The features that are numbers or ratings, the most inflated first."""

    positions: Integers
    factors: Floats
    n: int

    @property
    def high(self) -> Integers:
        return self.positions[self.factors >= HIGH_VIF]


def near_duplicates(found: Correlations) -> Integers:
    """Pairs of features, as rows of two positions, the closest first."""
    pairs = found.pairs[found.pairs[:, 0] >= found.columns.features.start]
    close = np.abs(found.ties.value[*pairs.T]) >= NEAR_DUPLICATE
    return np.asarray(pairs[close & (found.corrected_p[*pairs.T] < SIGNIFICANCE)])


def duplicates_sentence(pairs: Integers) -> str:
    if not len(pairs):
        return _("No two features are near-duplicates.")
    return ngettext(
        "In {n} pair, one feature nearly gives the other (a tie of {limit} or more).",
        "In {n} pairs, one feature nearly gives the other (a tie of {limit} or more).",
        len(pairs),
        limit=NEAR_DUPLICATE,
    )


def inflation(columns: Columns) -> Inflation:
    positions = np.array([at for at in columns.features if not columns.fields[at].is_category])
    if len(positions) < 2:
        raise SatpredError(_("VIF needs two features that are numbers or ratings."))
    rows = complete_rows(columns.matrix[:, positions])
    if len(rows) <= len(positions):
        raise SatpredError(
            _(
                "VIF needs more complete rows ({rows}) than numeric features ({features}); "
                "leave out some features, those with many blanks first.",
                rows=len(rows),
                features=len(positions),
            )
        )
    factors = inflation_factors(rows)
    order = np.argsort(-factors, kind="stable")
    return Inflation(positions[order], factors[order], len(rows))


def inflation_table(columns: Columns, found: Inflation) -> ResultTable:
    meaning = _(
        "From a VIF of {limit}, the other features carry nine tenths of what a feature says; at ∞, "
        "all of it. On the {n} rows that have every number and rating.",
        limit=HIGH_VIF,
        n=found.n,
    )
    return result_table(
        _("Variance inflation (VIF)"),
        (_("Column"), [columns.labels[at] for at in found.positions], None),
        (_("VIF"), found.factors, TWO_PLACES),
        notes=(meaning, columns.coverage.note),
    ).flagging(1, found.factors >= HIGH_VIF)
