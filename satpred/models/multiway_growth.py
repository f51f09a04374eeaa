"""Growing an ID3 or C4.5 tree a whole level at a time."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.models.multiway_splits import TOLERANCE, CodedTable, Pieces, Tests, score_tests
from satpred.models.multiway_tree import LEAF, LIGHTEST_PIECE, MultiwayTree, fan_out


@dataclass(frozen=True)
class Growth:
    merit: Callable[[Tests], Floats]
    """Each node takes its test of highest merit; -inf rules a test out."""
    spread_blanks: bool
    """Share a blank among the branches, rather than give blanks a branch of their own."""
    max_depth: int | None
    min_rows: int
    """At least two branches of a test hold this many rows."""


def grow(table: CodedTable, classes: Integers, growth: Growth) -> MultiwayTree:
    rows = np.arange(len(classes))
    pieces = Pieces(rows, np.zeros_like(rows), np.ones(len(rows)), classes)
    unbounded = np.array([np.inf])
    counts = np.bincount(classes)[None].astype(float)
    levels = [_leaves(np.array([-1]), -unbounded, unbounded, np.zeros(1), counts, depth=0)]
    first_node = 0
    while growth.max_depth is None or len(levels) <= growth.max_depth:
        level = levels[-1]
        pieces, thresholds = _choose_tests(table, level, pieces, growth)
        if not len(pieces.rows):
            break
        children, pieces = _split(table, level, thresholds, pieces, growth.spread_blanks)
        levels.append(replace(children, parent=children.parent + first_node))
        first_node += len(level.parent)
    return MultiwayTree(
        *(
            np.concatenate([getattr(level, field.name) for level in levels])
            for field in fields(MultiwayTree)
        )
    )


def _leaves(
    parent: Integers, low: Floats, high: Floats, blank_share: Floats, counts: Floats, depth: int
) -> MultiwayTree:
    size = len(parent)
    depths, features, gains = np.full(size, depth), np.full(size, LEAF), np.zeros(size)
    return MultiwayTree(parent, depths, features, gains, low, high, blank_share, counts)


def _choose_tests(
    table: CodedTable, level: MultiwayTree, pieces: Pieces, growth: Growth
) -> tuple[Pieces, Floats]:
    """Fill in the level's tests. Returns the pieces that go on, and each node's threshold."""
    sizes = level.counts.sum(axis=1)
    mixed = level.counts.max(axis=1) < sizes - TOLERANCE
    is_open = mixed & (sizes >= 2 * growth.min_rows - TOLERANCE)
    pieces = pieces.take(is_open[pieces.nodes] & (pieces.weights >= LIGHTEST_PIECE))
    thresholds = np.full(len(sizes), np.nan)
    if not len(pieces.rows):
        return pieces, thresholds

    nodes, renumbered = _compact(pieces.nodes)
    tests = score_tests(
        table,
        replace(pieces, nodes=renumbered),
        level.counts.shape[1],
        growth.min_rows,
        growth.spread_blanks,
    )
    merit = growth.merit(tests)
    # Of tests that differ by rounding alone, the first column's wins.
    best = np.argmax(merit >= merit.max(axis=1, keepdims=True) - TOLERANCE, axis=1)
    splitting = np.flatnonzero(merit.max(axis=1) > -np.inf)
    best, nodes = best[splitting], nodes[splitting]
    level.feature[nodes] = best
    level.gain[nodes] = np.maximum(tests.gain[splitting, best], 0)
    thresholds[nodes] = tests.threshold[splitting, best]
    return pieces.take(level.feature[pieces.nodes] != LEAF), thresholds


def _compact(nodes: Integers) -> tuple[Integers, Integers]:
    """The nodes that occur, and each entry's position among them."""
    occurs = np.bincount(nodes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[nodes]


def _split(
    table: CodedTable, level: MultiwayTree, thresholds: Floats, pieces: Pieces, spread_blanks: bool
) -> tuple[MultiwayTree, Pieces]:
    """The next level, with parents numbered within this one, and the pieces in it."""
    codes = table.codes[level.feature[pieces.nodes], pieces.rows]
    spread = np.isnan(table.high[codes]) & spread_blanks
    blank, known, codes = pieces.take(spread), pieces.take(~spread), codes[~spread]

    cuts = thresholds[known.nodes]
    branches = np.where(np.isnan(cuts), codes, table.high[codes] > cuts)
    keys, children = np.unique(known.nodes * len(table.high) + branches, return_inverse=True)
    parent, branch = np.divmod(keys, len(table.high))
    cuts = thresholds[parent]
    low = np.where(np.isnan(cuts), table.low[branch], np.where(branch, cuts, -np.inf))
    high = np.where(np.isnan(cuts), table.high[branch], np.where(branch, np.inf, cuts))

    counts = _class_counts(children, known, (len(keys), level.counts.shape[1]))
    share = np.zeros(len(keys))
    if spread_blanks:
        # What no branch took, light pieces included, is shared out, so children add up to parents.
        taken = _class_counts(known.nodes, known, level.counts.shape)[parent]
        share = counts.sum(axis=1) / taken.sum(axis=1)
        counts = counts + share[:, None] * np.maximum(level.counts[parent] - taken, 0)

    first, end = np.searchsorted(parent, [blank.nodes, blank.nodes + 1])
    sources, targets = fan_out(np.arange(len(first)), first, end)
    moved = Pieces(
        np.concatenate([known.rows, blank.rows[sources]]),
        np.concatenate([children, targets]),
        np.concatenate([known.weights, blank.weights[sources] * share[targets]]),
        np.concatenate([known.classes, blank.classes[sources]]),
    )
    return _leaves(parent, low, high, share, counts, depth=int(level.depth[0]) + 1), moved


def _class_counts(nodes: Integers, pieces: Pieces, shape: tuple[int, ...]) -> Floats:
    counts = np.bincount(nodes * shape[1] + pieces.classes, pieces.weights, shape[0] * shape[1])
    return np.asarray(counts, dtype=float).reshape(shape)
