"""How far columns repeat each other."""

import numpy as np

from satpred.arrays import Flags, Floats

# Below this, an eigenvalue of a correlation matrix is rounding error.
SINGULAR = 1e-9


def complete_rows(matrix: Floats) -> Floats:
    return np.asarray(matrix[~np.isnan(matrix).any(axis=1)], dtype=np.float64)


def varies(matrix: Floats) -> Flags:
    """Which columns of a matrix without blanks hold more than one value."""
    return np.asarray((matrix != matrix[:1]).any(axis=0))


def inflation_factors(matrix: Floats) -> Floats:
    """Each column's VIF in a matrix without blanks: infinite where the others determine the
    column, NaN where it is constant. One decomposition replaces a regression per column."""
    factors, varying = np.full(matrix.shape[1], np.nan), varies(matrix)
    if varying.any():
        sizes, axes = np.linalg.eigh(np.atleast_2d(np.corrcoef(matrix[:, varying].T)))
        flat = sizes < SINGULAR
        determined = (axes[:, flat] ** 2).sum(axis=1) > SINGULAR
        factors[varying] = np.where(determined, np.inf, axes[:, ~flat] ** 2 @ (1 / sizes[~flat]))
    return factors


def independent(matrix: Floats) -> Flags:
    """Which columns to keep so that none is constant or determined by earlier ones."""
    keep = varies(matrix)
    if not keep.any():
        return keep
    left = np.atleast_2d(np.corrcoef(matrix[:, keep].T))
    for step, column in enumerate(np.flatnonzero(keep)):
        keep[column] = left[step, step] > SINGULAR
        if keep[column]:
            left = left - np.outer(left[step], left[step]) / left[step, step]
    return keep
