"""Turning a model's logits or margins into probabilities that mean what they say."""

from dataclasses import dataclass

import numpy as np

from satpred.arrays import Floats, Integers, thinned
from satpred.models.forms import softmax

MOST_ROWS = 30_000
SLOPE_PRIOR, OFFSET_PRIOR = 2.0, 20.0
"""How firmly a few rows leave the model as it is, in units of log likelihood."""
FLOOR = 1e-5


@dataclass(frozen=True)
class Calibrator:
    """Platt scaling for yes/no; for several classes, a temperature and an offset for each."""

    slope: float
    offsets: Floats

    def apply(self, outputs: Floats) -> Floats:
        if outputs.shape[1] == 1:
            return outputs
        chances = softmax(outputs * self.slope + self.offsets)
        return np.asarray(chances * (1 - FLOOR * outputs.shape[1]) + FLOOR)


def unchanged(columns: int) -> Calibrator:
    return Calibrator(1.0, np.zeros(columns))


def fit_calibrator(logits: Floats, truth: Floats, rows: Integers) -> Calibrator:
    """Newton's method on the log loss of these rows.

    The slope scales the departure from the base rates, so a model that knows nothing falls back on
    them. It is never negative: reversing a model could only fit noise.
    """
    rows = thinned(rows, MOST_ROWS)
    classes = logits.shape[1]
    actual = (truth[rows] == np.arange(classes)[:, None]).astype(np.float64)
    base = np.log(actual.sum(axis=1, keepdims=True) + 0.5)
    evidence = np.ascontiguousarray(logits[rows].T) - base
    evidence -= evidence.mean(axis=0)
    start = np.r_[1.0, np.zeros(classes)]
    prior = np.r_[SLOPE_PRIOR, np.full(classes, OFFSET_PRIOR)]

    def judge(weights: Floats) -> tuple[float, Floats]:
        chances = softmax((base + weights[0] * evidence + weights[1:, None]).T).T
        fit = -np.log((chances * actual).sum(axis=0) + 1e-300).sum()
        return float(fit + prior @ (weights - start) ** 2 / 2), chances

    weights = start
    loss, chances = judge(weights)
    for _iteration in range(30):
        miss = chances - actual
        spread = evidence - (chances * evidence).sum(axis=0)
        gradient = np.r_[(miss * evidence).sum(), miss.sum(axis=1)] + prior * (weights - start)
        hessian = np.diag(prior + np.r_[(chances * spread**2).sum(), chances.sum(axis=1)])
        hessian[1:, 1:] -= chances @ chances.T
        hessian[0, 1:] = hessian[1:, 0] = (chances * spread).sum(axis=1)
        move = np.linalg.solve(hessian, gradient)
        if weights[0] == 0 and move[0] > 0:
            move = np.r_[0, np.linalg.solve(hessian[1:, 1:], gradient[1:])]
        if move @ gradient < 1e-3:
            break
        for length in 0.5 ** np.arange(12):
            tried = weights - length * move
            tried[0] = max(tried[0], 0)
            tried_loss, tried_chances = judge(tried)
            if tried_loss < loss:
                weights, loss, chances = tried, tried_loss, tried_chances
                break
        else:
            break
    return Calibrator(float(weights[0]), (1 - weights[0]) * base[:, 0] + weights[1:])
