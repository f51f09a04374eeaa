"""Quinlan's C4.5."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
from scipy.special import betaincinv
from sklearn.utils import check_scalar

from satpred.arrays import Floats, Integers
from satpred.models.multiway_classifier import MultiwayClassifier
from satpred.models.multiway_growth import Growth, grow
from satpred.models.multiway_splits import TOLERANCE, CodedTable, Column, Tests
from satpred.models.multiway_tree import LEAF, MultiwayTree


class C45Classifier(MultiwayClassifier):
    """A tree grown by gain ratio and pruned by a pessimistic estimate of its errors.

    `categorical` lists the columns that hold category codes, which get a branch each. The others
    are split at a threshold. A blank (NaN) goes down every branch, in the shares of the known rows.
    At least two branches of a test hold `min_samples_leaf` rows. A lower `confidence` prunes more,
    and None prunes nothing. The fitted tree is `tree_`.
    """

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        max_depth: int | None = None,
        min_samples_leaf: int = 2,
        confidence: float | None = 0.25,
    ) -> None:
        self.categorical = categorical
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.confidence = confidence

    def _number_column(self, values: Floats) -> Column:
        distinct = np.unique(values)
        return Column(distinct, distinct, by_threshold=True)

    def _grow(self, table: CodedTable, classes: Integers) -> MultiwayTree:
        growth = Growth(
            merit=_gain_ratio,
            spread_blanks=True,
            max_depth=self.max_depth,
            min_rows=self.min_samples_leaf,
        )
        tree = grow(table, classes, growth)
        if self.confidence is not None:
            tree = prune(tree, self.confidence)
        return _with_seen_thresholds(tree, table)


def _gain_ratio(tests: Tests) -> Floats:
    """Only tests of at least average gain compete, or a lopsided split would win on its ratio."""
    possible = tests.gain > -TOLERANCE
    gain = np.where(possible, tests.gain, 0)
    average = gain.sum(axis=1) / np.maximum(possible.sum(axis=1), 1)
    competing = (gain > TOLERANCE) & (gain >= average[:, None] - TOLERANCE)
    return np.where(competing, gain / np.maximum(tests.split_information, TOLERANCE), -np.inf)


def pessimistic_errors(counts: Floats, confidence: float) -> Floats:
    """The errors of each node as a leaf, at the upper binomial limit of its error rate."""
    rows, right = counts.sum(axis=1), counts.max(axis=1)
    return np.asarray(rows * betaincinv(rows - right + 1, right, 1 - confidence))


def prune(tree: MultiwayTree, confidence: float) -> MultiwayTree:
    """From the bottom up, put a leaf in place of each subtree that promises no fewer errors."""
    check_scalar(confidence, "confidence", Real, min_val=0, max_val=1, include_boundaries="neither")
    as_leaf = pessimistic_errors(tree.counts, confidence)
    as_subtree = np.zeros_like(as_leaf)
    to_leaf = tree.feature == LEAF
    for level in reversed(tree.levels()):
        # A subtree must save a tenth of an error to stay.
        to_leaf[level] |= as_leaf[level] <= as_subtree[level] + 0.1
        if level.start:
            errors = np.where(to_leaf[level], as_leaf[level], as_subtree[level])
            np.add.at(as_subtree, tree.parent[level], errors)
    return tree.collapse(to_leaf)


def _with_seen_thresholds(tree: MultiwayTree, table: CodedTable) -> MultiwayTree:
    """Lower each midpoint to a value in the table, so that rules quote numbers that occur."""
    low, high = tree.low.copy(), tree.high.copy()
    lower_branches = np.flatnonzero(np.isneginf(low) & (tree.parent >= 0))
    features = tree.feature[tree.parent[lower_branches]]
    for feature in np.unique(features):
        nodes = lower_branches[features == feature]
        seen = table.high[table.starts[feature] : table.starts[feature + 1]]
        high[nodes] = low[nodes + 1] = seen[np.searchsorted(seen, high[nodes], side="right") - 1]
    return replace(tree, low=low, high=high)
