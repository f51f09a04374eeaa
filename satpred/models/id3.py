"""Quinlan's ID3."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from satpred.arrays import Floats, Integers
from satpred.models.multiway_classifier import MultiwayClassifier
from satpred.models.multiway_growth import Growth, grow
from satpred.models.multiway_splits import CodedTable, Column
from satpred.models.multiway_tree import MultiwayTree


class ID3Classifier(MultiwayClassifier):
    """A tree with a branch for each value of the column that gains most information; not pruned.

    `categorical` lists the columns that hold category codes. The others are cut once into at most
    `bins` bins of about equal size. A blank (NaN) is a value of its own. At least two branches of
    a test hold `min_samples_leaf` rows. The fitted tree is `tree_`.
    """

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        bins: int = 5,
    ) -> None:
        self.categorical = categorical
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.bins = bins

    def _number_column(self, values: Floats) -> Column:
        check_scalar(self.bins, "bins", Integral, min_val=2)
        ordered = np.sort(values)
        edges = ordered[:-1][ordered[:-1] < ordered[1:]]
        if len(edges) >= self.bins:
            quantiles = ordered[(np.arange(1, self.bins) * len(ordered) - 1) // self.bins]
            # An edge at the largest value would part nothing, however common that value is.
            edges = np.unique(np.minimum(quantiles, edges[-1]))
        return Column(np.append(-np.inf, edges), np.append(edges, np.inf))

    def _grow(self, table: CodedTable, classes: Integers) -> MultiwayTree:
        growth = Growth(
            merit=lambda tests: tests.gain,
            spread_blanks=False,
            max_depth=self.max_depth,
            min_rows=self.min_samples_leaf,
        )
        return grow(table, classes, growth)
