"""A fitted ID3 or C4.5 tree, as plain arrays that predict without scikit-learn."""

from dataclasses import dataclass, fields, replace

import numpy as np

from satpred.arrays import Flags, Floats, Integers

LEAF = -1
# A row with blanks is cut into pieces, one a branch. Lighter pieces go no deeper, or a row could
# visit every leaf.
LIGHTEST_PIECE = 0.01
_ROWS_AT_ONCE = 16_384


@dataclass(frozen=True)
class Condition:
    """What a row must meet to take a branch: `low < value <= high`, or one category, or a blank."""

    feature: int
    low: float
    high: float

    @property
    def is_blank(self) -> bool:
        return bool(np.isnan(self.high))

    @property
    def category(self) -> int | None:
        return int(self.high) if self.low == self.high else None


@dataclass(frozen=True)
class MultiwayTree:
    """An entry per node: the root, then level by level, with siblings together in rising order."""

    parent: Integers
    """-1 for the root."""
    depth: Integers
    feature: Integers
    """The column that the node tests, or LEAF."""
    gain: Floats
    """Bits of information that the test gains; 0 at a leaf."""
    low: Floats
    high: Floats
    """The branch into the node, as in `Condition`. Both are NaN on the branch for blanks."""
    blank_share: Floats
    """The share of a row that comes here when the parent's column is blank; 0 in ID3."""
    counts: Floats
    """Training rows, with a column per class. Blanks make them fractional in C4.5."""

    @property
    def leaves(self) -> Integers:
        return np.flatnonzero(self.feature == LEAF)

    @property
    def probabilities(self) -> Floats:
        """Each node's class shares, with one more row that is shared out as the whole table is.

        So none is 0, and the commonest class of a node stays its likeliest.
        """
        overall = (self.counts[0] + 1) / (self.counts[0] + 1).sum()
        return np.asarray((self.counts + overall) / (self.counts.sum(axis=1, keepdims=True) + 1))

    def children(self, node: int) -> range:
        return range(*np.searchsorted(self.parent, [node, node + 1]))

    def condition(self, node: int) -> Condition:
        """The branch into any node but the root."""
        feature = self.feature[self.parent[node]]
        return Condition(int(feature), float(self.low[node]), float(self.high[node]))

    def rule(self, node: int) -> tuple[Condition, ...]:
        """The conditions from the root to a node; thresholds on one column merge into a range."""
        merged: dict[int, Condition] = {}
        path = []
        while node > 0:
            path.append(self.condition(node))
            node = int(self.parent[node])
        for step in reversed(path):
            earlier = merged.get(step.feature, step)
            merged[step.feature] = Condition(
                step.feature, max(earlier.low, step.low), min(earlier.high, step.high)
            )
        return tuple(merged.values())

    def cut(self, depth: int) -> MultiwayTree:
        """The tree with at most this many tests on any path."""
        return self.collapse(self.depth >= depth)

    def collapse(self, to_leaf: Flags) -> MultiwayTree:
        """The tree with these nodes made leaves, and all below them gone."""
        kept = np.ones(len(self.parent), dtype=bool)
        for level in self.levels()[1:]:
            kept[level] = (kept & ~to_leaf)[self.parent[level]]
        renumbered = replace(
            self,
            parent=np.where(self.parent < 0, -1, np.cumsum(kept)[self.parent] - 1),
            feature=np.where(to_leaf, LEAF, self.feature),
            gain=np.where(to_leaf, 0, self.gain),
        )
        return MultiwayTree(*(getattr(renumbered, field.name)[kept] for field in fields(self)))

    def levels(self) -> list[slice]:
        """The nodes at each depth, from the root down."""
        bounds = np.searchsorted(self.depth, np.arange(self.depth[-1] + 2))
        return list(map(slice, bounds[:-1], bounds[1:], strict=False))

    def predict(self, matrix: Floats) -> Floats:
        """Class probabilities. A value with no branch gets those of the node that tests it."""
        matrix = np.asarray(matrix, dtype=np.float32)
        first_child = np.searchsorted(self.parent, np.arange(len(self.parent) + 1))
        by_class = self.probabilities.T
        predictions = np.empty((len(matrix), len(by_class)))
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            batch = slice(start, start + _ROWS_AT_ONCE)
            rows, nodes, weights = self._descend(matrix[batch], first_child)
            for position, shares in enumerate(by_class):
                predictions[batch, position] = np.bincount(rows, weights * shares[nodes])
        return predictions

    def _descend(self, matrix: Floats, first_child: Integers) -> tuple[Integers, Integers, Floats]:
        """The row, last node and weight of every piece."""
        rows: Integers = np.arange(len(matrix))
        nodes: Integers = np.zeros_like(rows)
        weights: Floats = np.ones(len(matrix))
        spreads_blanks = self.blank_share.any()
        ended = []
        while len(rows):
            going = (self.feature[nodes] != LEAF) & (weights >= LIGHTEST_PIECE)
            ended.append((rows[~going], nodes[~going], weights[~going]))
            rows, nodes, weights = rows[going], nodes[going], weights[going]

            values = matrix[rows, self.feature[nodes]]
            first, end = first_child[nodes], first_child[nodes + 1]
            children, found = self._branch(values, first, end - 1)
            spread = np.isnan(values) & spreads_blanks
            stuck = ~found & ~spread
            ended.append((rows[stuck], nodes[stuck], weights[stuck]))

            sources, targets = fan_out(np.flatnonzero(spread), first[spread], end[spread])
            rows = np.concatenate([rows[found], rows[sources]])
            nodes = np.concatenate([children[found], targets])
            weights = np.concatenate([weights[found], weights[sources] * self.blank_share[targets]])
        rows, nodes, weights = map(np.concatenate, zip(*ended, strict=True))
        return rows, nodes, weights

    def _branch(self, values: Floats, first: Integers, last: Integers) -> tuple[Integers, Flags]:
        """Bisect among each value's siblings, and say whether it meets the one it ends at."""
        for _step in range(int((last - first).max(initial=0)).bit_length()):
            middle = (first + last) // 2
            within = values <= self.high[middle]
            first = np.where(within, first, np.minimum(middle + 1, last))
            last = np.where(within, middle, last)
        low, high = self.low[first], self.high[first]
        inside = (low < values) & (values < high)
        return first, inside | (values == high) | (np.isnan(values) & np.isnan(high))


def fan_out(pieces: Integers, first: Integers, end: Integers) -> tuple[Integers, Integers]:
    """Pair each piece with every node from its `first` up to its `end`."""
    sizes = end - first
    targets = np.arange(sizes.sum()) + np.repeat(end - np.cumsum(sizes), sizes)
    return np.repeat(pieces, sizes), targets
