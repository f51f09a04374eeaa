"""The best test on every column at every node of one level of a tree, scored together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from satpred.arrays import Flags, Floats, Integers

TOLERANCE = 1e-7
_CELLS_AT_ONCE = 2**16
_FEW_CODES = 32


@dataclass(frozen=True)
class Column:
    """The values that a tree tells apart in one column: categories, bins or distinct numbers."""

    low: Floats
    high: Floats
    by_threshold: bool = False
    """Split in two between neighbouring values, rather than a branch for each."""


@dataclass(frozen=True)
class CodedTable:
    """Cells as codes that run on from column to column. Each column's last code is its blank."""

    codes: Integers
    """A row per column, for quick gathering."""
    starts: Integers
    """Each column's first code, then the number of codes."""
    by_threshold: Flags
    feature: Integers
    low: Floats
    high: Floats
    """For each code, its column and its bounds, which are NaN for a blank."""


@dataclass(frozen=True)
class Pieces:
    """Training rows at the open nodes of a level. Blanks may have cut a row into several."""

    rows: Integers
    nodes: Integers
    weights: Floats
    classes: Integers

    def take(self, chosen: Integers | Flags) -> Pieces:
        return Pieces(
            self.rows[chosen], self.nodes[chosen], self.weights[chosen], self.classes[chosen]
        )


@dataclass(frozen=True)
class Tests:
    """A row per node and a column per feature."""

    gain: Floats
    """In bits; -inf where the column offers no test."""
    split_information: Floats
    threshold: Floats


def code_table(matrix: Floats, columns: Sequence[Column]) -> CodedTable:
    sizes = [len(column.high) + 1 for column in columns]
    starts = np.cumsum([0, *sizes])
    codes = np.empty(matrix.shape[::-1], dtype=np.min_scalar_type(-starts[-1]))
    for position, column in enumerate(columns):
        # NaN sorts last, so it gets the code after the values.
        codes[position] = starts[position] + np.searchsorted(column.high, matrix[:, position])
    return CodedTable(
        codes,
        starts,
        by_threshold=np.array([column.by_threshold for column in columns]),
        feature=np.repeat(np.arange(len(columns)), sizes),
        low=np.concatenate([np.append(column.low, np.nan) for column in columns]),
        high=np.concatenate([np.append(column.high, np.nan) for column in columns]),
    )


def score_tests(
    table: CodedTable, pieces: Pieces, classes: int, min_rows: int, spread_blanks: bool
) -> Tests:
    sizes = np.asarray(np.bincount(pieces.nodes, pieces.weights), dtype=float)
    shape = len(sizes), len(table.codes)
    tests = Tests(np.full(shape, -np.inf), np.ones(shape), np.full(shape, np.nan))
    for features in _blocks(table, len(pieces.rows)):
        nodes, codes, counts = _tally(table, features, pieces, len(sizes), classes)
        if spread_blanks:
            known = np.flatnonzero(~np.isnan(table.high[codes]))
            nodes, codes, counts = nodes[known], codes[known], counts.take(known, axis=1)
        if not len(nodes):
            continue

        # A run is the cells of one column at one node.
        slots = nodes * shape[1] + table.feature[codes]
        starts = np.flatnonzero(np.diff(slots, prepend=-1))
        totals = np.add.reduceat(counts, starts, axis=1)
        slots, size = slots[starts], sizes[nodes[starts]]
        if table.by_threshold[features[0]]:
            left_over, branch_bits, cuts = _best_cuts(counts, starts, totals, min_rows)
            above = np.minimum(cuts + 1, len(codes) - 1)
            tests.threshold.put(slots, (table.high[codes[cuts]] + table.high[codes[above]]) / 2)
        else:
            left_over, branch_bits = _branch_per_value(counts, starts, min_rows)
        # Dividing by all rows, not the known ones, discounts the gain by the share of blanks.
        tests.gain.put(slots, (_bits(totals) - left_over) / size)
        blanks = size - totals.sum(axis=0)
        tests.split_information.put(slots, (_xlogx(size) - branch_bits - _xlogx(blanks)) / size)
    return tests


def _blocks(table: CodedTable, pieces: int) -> Iterator[Integers]:
    """Columns that are scored alike and tallied alike, few enough at once to stay in the cache."""
    kinds = 2 * table.by_threshold + (np.diff(table.starts) > _FEW_CODES)
    width = max(1, _CELLS_AT_ONCE // pieces)
    for kind in np.unique(kinds):
        features = np.flatnonzero(kinds == kind)
        for start in range(0, len(features), width):
            yield features[start : start + width]


def _tally(
    table: CodedTable, features: Integers, pieces: Pieces, nodes: int, classes: int
) -> tuple[Integers, Integers, Floats]:
    """The node and code of every pair that occurs, in order, and its rows in each class."""
    sizes = table.starts[features + 1] - table.starts[features]
    span = int(sizes.sum())
    shifts = table.starts[features] - (np.cumsum(sizes) - sizes)
    keys = table.codes[features].take(pieces.rows, axis=1) - shifts[:, None]
    keys += pieces.nodes * span

    if nodes * span <= keys.size:
        keys += pieces.classes * (nodes * span)
        weights = np.tile(pieces.weights, len(features))
        counts = np.bincount(keys.ravel(), weights, classes * nodes * span).reshape(classes, -1)
        occurring = np.flatnonzero(counts.any(axis=0))
        counts = counts.take(occurring, axis=1)
    else:
        # Sorting keys with the piece in their low bits is several times faster than an argsort.
        bits = len(pieces.rows).bit_length()
        packed = np.sort((keys << bits) | np.arange(len(pieces.rows)), axis=None)
        keys, order = packed >> bits, packed & (2**bits - 1)
        is_new = np.concatenate([[True], keys[1:] != keys[:-1]])
        occurring = keys[is_new]
        cells = np.cumsum(is_new) - 1 + pieces.classes[order] * len(occurring)
        counts = np.bincount(cells, pieces.weights[order], classes * len(occurring))

    cell_nodes = occurring // span
    codes = (np.arange(span) + np.repeat(shifts, sizes))[occurring - cell_nodes * span]
    return cell_nodes, codes, np.asarray(counts, dtype=float).reshape(classes, -1)


def _branch_per_value(counts: Floats, starts: Integers, min_rows: int) -> tuple[Floats, Floats]:
    """For each run, the bits left after the split (inf if not allowed) and sum of n log n."""
    sizes = counts.sum(axis=0)
    allowed = np.add.reduceat(sizes >= min_rows - TOLERANCE, starts) >= 2
    branch_bits = np.add.reduceat(_xlogx(sizes), starts)
    left_over = branch_bits - np.add.reduceat(_xlogx(counts).sum(axis=0), starts)
    return np.where(allowed, left_over, np.inf), branch_bits


def _best_cuts(
    counts: Floats, starts: Integers, totals: Floats, min_rows: int
) -> tuple[Floats, Floats, Integers]:
    """As `_branch_per_value` for the best two-way cut of each run, and the last cell below it."""
    lengths = np.diff(starts, append=counts.shape[1])
    below = np.cumsum(counts, axis=1)
    below -= np.repeat(below[:, starts] - counts[:, starts], lengths, axis=1)
    above = np.repeat(totals, lengths, axis=1) - below
    rows_below, rows_above = below.sum(axis=0), above.sum(axis=0)

    # C4.5 wants a tenth of the rows per class on each side, but never asks for more than 25.
    fewest = np.maximum(min_rows, np.minimum(0.1 * totals.sum(axis=0) / len(totals), 25))
    allowed = np.minimum(rows_below, rows_above) >= np.repeat(fewest - TOLERANCE, lengths)
    branch_bits = _xlogx(rows_below) + _xlogx(rows_above)
    left_over = branch_bits - (_xlogx(below) + _xlogx(above)).sum(axis=0)
    left_over[~allowed] = np.inf

    least = np.minimum.reduceat(left_over, starts)
    tied = np.flatnonzero(left_over <= np.repeat(least + TOLERANCE, lengths))
    cuts = tied[np.searchsorted(tied, starts)]
    # Naming one of many thresholds costs bits; without this, numbers would crowd out categories.
    cost = np.log2(np.maximum(np.add.reduceat(allowed, starts), 1))
    return least + cost, branch_bits[cuts], cuts


def _bits(counts: Floats) -> Floats:
    """Entropy times rows, for each column of class counts."""
    return np.asarray(_xlogx(counts.sum(axis=0)) - _xlogx(counts).sum(axis=0))


def _xlogx(values: Floats) -> Floats:
    logs = np.maximum(values, 1e-12)
    np.log2(logs, out=logs)
    logs *= values
    return logs
