"""The array types that cross package borders, their blanks, and the one way to sample rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def blank_if_negative(codes: Integers) -> Floats:
    """pandas codes a blank as -1; satpred's arrays hold NaN."""
    return np.where(codes < 0, np.nan, codes)


def thinned(rows: Integers, most: int, seed: int = 0) -> Integers:
    """A repeatable random sample of at most `most` of these rows, in their order."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(seed).choice(len(rows), most, replace=False))]
