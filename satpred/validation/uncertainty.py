"""Intervals for scores and predictions, and the test of whether two models differ."""

import math
from dataclasses import dataclass

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.validation.metrics import Estimate, Metric, Scored

SIGNIFICANCE = 0.05
COVERAGE = 0.9


@dataclass(frozen=True)
class Score:
    """A metric with its 95% interval."""

    value: float
    low: float
    high: float


def _standard_error(influence: Floats, groups: Integers | None) -> tuple[float, int]:
    """With its degrees of freedom. Rows of one group count as one observation."""
    sums = influence
    if groups is not None:
        sums = np.asarray(np.bincount(groups, influence)[np.bincount(groups) > 0], np.float64)
    freedom = max(len(sums) - 1, 1)
    return math.sqrt(float(sums @ sums) * len(sums) / freedom) / len(influence), freedom


def score(metric: Metric, scored: Scored, groups: Integers | None = None) -> Score:
    from scipy.special import stdtrit

    estimate = metric.estimate(scored)
    error, freedom = _standard_error(estimate.influence, groups)
    margin = error * float(stdtrit(freedom, 1 - SIGNIFICANCE / 2))
    return Score(
        estimate.value,
        max(estimate.value - margin, metric.lowest),
        min(estimate.value + margin, metric.highest),
    )


def paired_p_value(first: Estimate, second: Estimate, groups: Integers | None, fits: int) -> float:
    """Two-sided, for two models scored on the same rows by `fits` cross-validated fits.

    The fits share most of their training rows, so their errors are not independent. Nadeau and
    Bengio's correction widens the variance from 1/k to 1/k + 1/(k - 1) of one fold's.
    """
    from scipy.special import stdtr

    error, freedom = _standard_error(first.influence - second.influence, groups)
    gap = abs(first.value - second.value)
    if error == 0:
        return float(gap == 0)
    widening = math.sqrt(1 + fits / (fits - 1)) if fits > 1 else 1.0
    return float(2 * stdtr(freedom, -gap / (error * widening)))


def conformal_margin(errors: Floats) -> float:
    """How far either side of a prediction holds 90% of new cases, from out-of-fold errors."""
    rank = min(math.ceil((len(errors) + 1) * COVERAGE), len(errors)) - 1
    return float(np.partition(np.abs(errors), rank)[rank])
