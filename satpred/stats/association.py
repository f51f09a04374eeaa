"""How strongly columns of any kind go together. Category codes are never treated as numbers."""

import numpy as np
from scipy import sparse, special

from satpred.arrays import Flags, Floats, Integers
from satpred.stats.correlation import (
    MIN_ROWS,
    Method,
    Ties,
    centred,
    correlate,
    level_codes,
    spread,
)


def associate(matrix: Floats, is_category: Flags, method: Method = Method.PEARSON) -> Ties:
    """Square arrays: `method` for two numbers, Cramér's V for two categories, and otherwise the
    correlation ratio. Their p-values come from the chi-square test and from one-way ANOVA."""
    matrix = np.asarray(matrix, dtype=np.float64)
    numbers, categories = np.flatnonzero(~is_category), np.flatnonzero(is_category)
    width = matrix.shape[1]
    ties = Ties(np.empty((width, width)), np.empty((width, width), int), np.empty((width, width)))
    blocks = (
        (numbers, numbers, correlate(matrix[:, numbers], method)),
        (categories, categories, cramers_v(matrix[:, categories])),
        (categories, numbers, correlation_ratio(matrix[:, categories], matrix[:, numbers])),
    )
    for rows, columns, block in blocks:
        for whole, part in ((ties.value, block.value), (ties.n, block.n), (ties.p, block.p)):
            whole[np.ix_(rows, columns)] = part
            whole[np.ix_(columns, rows)] = part.T
    return ties


def cramers_v(categories: Floats) -> Ties:
    """Square arrays over columns of category codes, with no continuity correction."""
    width = categories.shape[1]
    value, n, p = np.full((3, width, width), np.nan)
    codes, starts = level_codes(categories)
    for first in range(width):
        offsets = starts[first:] - starts[first]
        own_levels, all_levels, blocks = offsets[1], offsets[-1], offsets[:-1]
        local = codes[:, first:] - starts[first]
        # This column's cross-tables with every later one, side by side.
        cells = np.bincount(
            (local[:, :1] * all_levels + local).ravel(), minlength=own_levels * all_levels
        ).reshape(own_levels, all_levels)
        cells[-1] = cells[:, offsets[1:] - 1] = 0
        row_totals, column_totals = np.add.reduceat(cells, blocks, axis=1), cells.sum(axis=0)
        shares = np.add.reduceat(cells**2 / np.maximum(column_totals, 1), blocks, axis=1)
        phi_squared = np.maximum((shares / np.maximum(row_totals, 1)).sum(axis=0) - 1, 0)
        down = (row_totals > 0).sum(axis=0) - 1
        across = np.add.reduceat(np.sign(column_totals), blocks) - 1
        rows, smaller = row_totals.sum(axis=0), np.minimum(down, across)
        phi_squared = np.where((smaller > 0) & (rows >= MIN_ROWS), phi_squared, np.nan)
        value[first, first:] = value[first:, first] = np.sqrt(phi_squared / np.maximum(smaller, 1))
        p[first, first:] = p[first:, first] = special.chdtrc(down * across, rows * phi_squared)
        n[first, first:] = n[first:, first] = rows
    return Ties(np.minimum(value, 1), n.astype(int), p)


def correlation_ratio(categories: Floats, numbers: Floats) -> Ties:
    """Eta, with a row per category column and a column per number column."""
    codes, starts = level_codes(categories)
    rows, columns = np.nonzero(~np.isnan(categories))
    members = sparse.csr_array(
        (np.ones(len(rows)), (codes[rows, columns], rows)), shape=(starts[-1], len(numbers))
    )
    values = centred(numbers)
    counts, sums = members @ (~np.isnan(numbers)).astype(float), members @ values

    def by_column(per_level: Floats) -> Floats:
        return np.add.reduceat(per_level, starts[:-1], axis=0)

    n, total, groups = by_column(counts), by_column(sums), by_column(np.sign(counts))
    with np.errstate(divide="ignore", invalid="ignore"):
        between = by_column(sums**2 / np.maximum(counts, 1)) - total**2 / n
        explained = np.clip(between / spread(by_column(members @ values**2), total, n), 0, 1)
    explained = np.where((groups > 1) & (n > groups), explained, np.nan)
    p = special.betainc((n - groups) / 2, (groups - 1) / 2, 1 - explained)
    return Ties(np.sqrt(explained), n.astype(int), p)


def corrected(p: Floats) -> Floats:
    """Benjamini-Hochberg p-values over the tests that could be made; NaN stays."""
    from statsmodels.stats.multitest import fdrcorrection

    tested = ~np.isnan(p)
    adjusted = np.full(p.shape, np.nan)
    adjusted[tested] = fdrcorrection(p[tested])[1]
    return adjusted


def corrected_pairs(p: Floats) -> Floats:
    """`corrected` for a square array, counting each pair once."""
    upper = np.triu_indices(len(p), 1)
    adjusted = np.full(p.shape, np.nan)
    adjusted[upper] = adjusted.T[upper] = corrected(p[upper])
    return adjusted


def cluster_order(value: Floats) -> Integers:
    """An order of the columns in which those that go together, either way, are neighbours."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(value) < 3:
        return np.arange(len(value))
    distances = 1 - np.abs(np.nan_to_num(value[np.triu_indices(len(value), 1)]))
    return np.asarray(leaves_list(linkage(distances, "average")))
