"""How far a field of a new file has moved from what the models learned."""

import numpy as np

from satpred.arrays import Integers
from satpred.explain.profile import Profile

MODERATE, LARGE = 0.1, 0.25
"""The customary marks of the population stability index."""
SIGNIFICANCE = 0.001
"""Strict, as every field is tested."""


def stability_index(counts: Integers, profile: Profile) -> float:
    """From the counts in the profile's bins. Half a row in each keeps an empty bin finite."""
    rows, spread = counts.sum(), len(counts) / 2
    before = (np.array(profile.shares) * rows + 0.5) / (rows + spread)
    now = (counts + 0.5) / (rows + spread)
    return float((now - before) @ np.log(now / before))


def drift_size(index: float, rows: int, learned_rows: int, profile: Profile) -> int:
    """0 for none, or none that so few rows could show; 1 for moderate; 2 for large."""
    from scipy.special import chdtrc

    freedom = max(np.count_nonzero(profile.shares) - 1, 1)
    if chdtrc(freedom, index / (1 / rows + 1 / learned_rows)) > SIGNIFICANCE:
        return 0
    return int(index >= MODERATE) + int(index >= LARGE)
