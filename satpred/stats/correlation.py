"""Pearson, Spearman and Kendall for every pair of columns, each on the rows that have both.

SciPy takes a pair at a time, which is too slow for the 45,000 pairs of 300 columns. These give
SciPy's large-sample results for all pairs at once. Blanks are NaN, and so is an undefined result.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy import special

from satpred.arrays import Floats, Integers

MIN_ROWS = 3


class Method(StrEnum):
    PEARSON = "pearson"
    SPEARMAN = "spearman"
    KENDALL = "kendall"


@dataclass(frozen=True)
class Ties:
    """Arrays of one shape: a coefficient, the rows behind it, and its two-sided p-value."""

    value: Floats
    n: Integers
    p: Floats


def correlate(matrix: Floats, method: Method = Method.PEARSON) -> Ties:
    """Square arrays over the columns of `matrix`. Kendall's is tau-b."""
    matrix = np.asarray(matrix, dtype=np.float64)
    present = ~np.isnan(matrix)
    n = present.T.astype(float) @ present.astype(float)
    with np.errstate(divide="ignore", invalid="ignore"):
        if method is Method.KENDALL:
            value, p = _kendall(matrix, n)
        else:
            value = _spearman(matrix) if method is Method.SPEARMAN else _pearson(matrix, n)
            p = special.betainc((n - 2) / 2, 0.5, 1 - value**2)
    defined = (n >= MIN_ROWS) & np.isfinite(value)
    return Ties(np.where(defined, value, np.nan), n.astype(int), np.where(defined, p, np.nan))


def correlate_with(matrix: Floats, target: Floats, method: Method = Method.PEARSON) -> Ties:
    """One entry per column of `matrix`: its correlation with `target`."""
    pairs = [correlate(np.column_stack([column, target]), method) for column in matrix.T]
    return Ties(
        np.array([pair.value[0, 1] for pair in pairs]),
        np.array([pair.n[0, 1] for pair in pairs], dtype=int),
        np.array([pair.p[0, 1] for pair in pairs]),
    )


def centred(matrix: Floats) -> Floats:
    """Columns about their means, with blanks as zero, so that sums of squares keep their digits."""
    present = ~np.isnan(matrix)
    means = np.nansum(matrix, axis=0) / np.maximum(present.sum(axis=0), 1)
    return np.asarray(np.where(present, matrix - means, 0.0))


def spread(squares: Floats, sums: Floats, n: Floats) -> Floats:
    """The sum of squared deviations; NaN where it is only rounding error."""
    deviations = squares - sums**2 / n
    return np.where(deviations > 1e-11 * squares, deviations, np.nan)


def level_codes(matrix: Floats) -> tuple[Integers, Integers]:
    """Number every column's distinct values, low to high, in one sequence over all columns.

    Also returns where each column's numbers start, and the total. A column's last number
    stands for its blanks, whether or not it has any.
    """
    codes, starts = np.empty(matrix.shape, dtype=np.int64), [0]
    for position, column in enumerate(matrix.T):
        levels = np.unique(column[~np.isnan(column)])
        codes[:, position] = starts[-1] + np.searchsorted(levels, column)
        starts.append(starts[-1] + len(levels) + 1)
    return codes, np.array(starts)


def _pearson(matrix: Floats, n: Floats) -> Floats:
    values, present = centred(matrix), (~np.isnan(matrix)).astype(float)
    sums = values.T @ present
    deviations = spread((values**2).T @ present, sums, n)
    products = values.T @ values - sums * sums.T / n
    return np.asarray(np.clip(products / np.sqrt(deviations * deviations.T), -1, 1))


def _tie_counts(column: Floats, others: Floats) -> tuple[Integers, Floats]:
    """Each row's level in `column`, and per level, how many rows have each of the `others`."""
    levels, codes = np.unique(column, return_inverse=True)
    rows, columns = np.nonzero(np.isnan(others))
    width = others.shape[1]
    blanks = np.bincount(codes[rows] * width + columns, minlength=len(levels) * width)
    return codes, (np.bincount(codes)[:, None] - blanks.reshape(-1, width)).astype(float)


def _spearman(matrix: Floats) -> Floats:
    """Ranks are taken anew within each pair's rows, from counts rather than by sorting again."""
    codes, starts = level_codes(matrix)
    value = np.full((matrix.shape[1],) * 2, np.nan)
    for first, column in enumerate(matrix.T):
        rows = ~np.isnan(column)
        others, their_codes = matrix[rows, first:], codes[rows, first:]
        both = ~np.isnan(others)
        middle = both.sum(axis=0) / 2

        own_codes, counts = _tie_counts(column[rows], others)
        own = ((counts.cumsum(axis=0) - counts / 2)[own_codes] - middle) * both
        sizes = np.bincount(their_codes.ravel(), minlength=starts[-1])
        earlier_columns = np.arange(others.shape[1]) * len(others)
        theirs = ((sizes.cumsum() - sizes / 2)[their_codes] - earlier_columns - middle) * both

        scale = np.sqrt(np.einsum("ij,ij->j", own, own) * np.einsum("ij,ij->j", theirs, theirs))
        value[first, first:] = value[first:, first] = np.einsum("ij,ij->j", own, theirs) / scale
    return np.asarray(np.clip(value, -1, 1))


def _kendall(matrix: Floats, n: Floats) -> tuple[Floats, Floats]:
    rows, columns = matrix.shape
    # Comparing all pairs of rows suits wide tables; SciPy's sorting suits long ones.
    if rows**2 * (columns + 100) > 10_000 * (columns - 1) * (rows + 2_000):
        return _kendall_by_sorting(matrix)
    ranks = np.where(np.isnan(matrix), np.nan, level_codes(matrix)[0]).astype(np.float32)
    agreement, tied_twos, tied_threes = np.zeros((3, columns, columns))
    for row in range(1, rows):
        steps = ranks[:row] - ranks[row]
        signs = (steps > 0).astype(np.float32) - (steps < 0)
        agreement += signs.T @ signs
    for first, column in enumerate(matrix.T):
        answered = ~np.isnan(column)
        counts = _tie_counts(column[answered], matrix[answered])[1]
        tied_twos[first] = (counts * (counts - 1)).sum(axis=0)
        tied_threes[first] = (counts * (counts - 1) * (counts - 2)).sum(axis=0)
    twos, threes = n * (n - 1), n * (n - 1) * (n - 2)
    untied = (twos - tied_twos) * (twos - tied_twos.T)
    variance = untied / (2 * twos) + (threes - tied_threes) * (threes - tied_threes.T) / threes / 9
    value = np.clip(2 * agreement / np.sqrt(untied), -1, 1)
    return value, special.erfc(np.abs(agreement) / np.sqrt(2 * variance))


def _kendall_by_sorting(matrix: Floats) -> tuple[Floats, Floats]:
    from scipy.stats import kendalltau

    value, p = np.full((2, matrix.shape[1], matrix.shape[1]), np.nan)
    columns = np.ascontiguousarray(matrix.T)
    for first, second in zip(*np.triu_indices(len(columns)), strict=True):
        both = ~np.isnan(columns[first] + columns[second])
        one, other = columns[first][both], columns[second][both]
        if len(one) >= MIN_ROWS and np.ptp(one) > 0 and np.ptp(other) > 0:
            result = (1.0, 0.0) if first == second else kendalltau(one, other, method="asymptotic")
            value[first, second], p[first, second] = result
            value[second, first], p[second, first] = result
    return value, p
