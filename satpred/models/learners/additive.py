"""A generalised additive model: a broken line for each number, with its bends penalised."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from satpred.arrays import Floats
from satpred.models.forms import Additive, Form, Ramps
from satpred.models.learners.linear import penalised
from satpred.models.problem import SMALL_TABLE, Problem, Tuner

MOST_PIECES = 10
MOST_RAMPS = 200
"""Shared among the numbers, so on a very wide table every line is straight."""
PENALTIES = (300.0, 100.0, 30.0, 10.0, 3.0)
USUAL_PENALTY = 10.0


def _ramps(inputs: Floats, pieces: int) -> Ramps:
    """Between a column's values where it has few, and otherwise between its quantiles."""
    ordered = np.sort(inputs, axis=0)
    distinct = 1 + (np.diff(ordered, axis=0) > 0).sum(axis=0)
    numbers = np.flatnonzero(distinct > 2).tolist()
    pieces = min(pieces, MOST_RAMPS // max(len(numbers), 1))
    quantiles = np.linspace(0, len(ordered) - 1, pieces + 1).round().astype(np.int64)
    columns: list[int] = []
    ends: list[tuple[float, float]] = []
    for column in numbers if pieces > 1 else ():
        few = distinct[column] <= pieces + 1
        knots = np.unique(ordered[:, column] if few else ordered[quantiles, column])
        columns += [column] * (len(knots) - 1)
        ends += pairwise(knots)
    low, high = np.array(ends, np.float32).reshape(-1, 2).T.copy()
    return Ramps(np.array(columns, np.int32), low, high)


def additive(problem: Problem, tuner: Tuner) -> Form:
    ramps = _ramps(problem.inputs, int(tuner.given("pieces", MOST_PIECES)))
    widened = tuner.problem = replace(problem, inputs=ramps.widen(problem.inputs))
    costly = problem.classes and len(problem) > SMALL_TABLE
    penalties = tuner.effort([USUAL_PENALTY] if costly else PENALTIES, PENALTIES)
    return Additive(ramps, penalised(widened, tuner, penalties))
