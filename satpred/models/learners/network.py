"""A neural network with one hidden layer and weight decay."""

import math
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from satpred.models.forms import Form, Linear, Network
from satpred.models.learners.linear import of_contrasts
from satpred.models.problem import SMALL_TABLE, Problem, Tuner

BATCH = 256
PASSES = 12
FEWEST_STEPS, MOST_STEPS = 180, 1500
PHASES = ((0.025, 0.75), (0.003, 0.25))
"""Learning rates, each with its share of the steps: long strides, then short ones to settle."""


def _stages(problem: Problem, decay: float, small: bool, length: int) -> list[dict[str, Any]]:
    if small:
        return [{"solver": "lbfgs", "alpha": decay, "max_iter": 40}]
    batches = math.ceil(len(problem) / BATCH)
    steps = min(max(PASSES * batches, FEWEST_STEPS), MOST_STEPS) * length
    return [
        {
            # scikit-learn divides the penalty by the batch size; this keeps its meaning per table.
            "alpha": decay / batches,
            "batch_size": min(BATCH, len(problem)),
            "learning_rate_init": rate,
            "max_iter": math.ceil(steps * share / batches),
            "n_iter_no_change": steps,
            "shuffle": False,
        }
        for rate, share in PHASES
    ]


def _fit(problem: Problem, units: float, decay: float, small: bool, length: int = 1) -> Network:
    kind = MLPClassifier if problem.classes else MLPRegressor
    network = kind(hidden_layer_sizes=(int(units),), random_state=problem.seed, warm_start=True)
    target = problem.target.astype(np.int64 if problem.classes else np.float32)
    for stage in _stages(problem, decay, small, length):
        network.set_params(**stage).fit(problem.inputs, target)
    hidden = Linear(network.coefs_[0].astype(np.float64), network.intercepts_[0])
    return Network(hidden, of_contrasts(network.coefs_[1], network.intercepts_[1], problem.classes))


def neural_net(problem: Problem, tuner: Tuner) -> Form:
    small = len(problem) <= SMALL_TABLE
    units = tuner.given("units", 16 if small else 64)
    tried = [30.0, 10.0, 2.0] if small else tuner.effort([3.0], [10.0, 3.0, 0.7])
    decay = tuner.try_each("decay", tried, lambda learn, value: _fit(learn, units, value, small))
    return _fit(problem, units, decay, small, length=2 if problem.thorough else 1)
