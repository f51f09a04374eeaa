"""A neural network with one hidden layer and weight decay."""

import math

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from satpred.models.forms import Form, Linear, Network
from satpred.models.learners.linear import of_contrasts
from satpred.models.problem import SMALL_TABLE, Problem, Tuner

BATCH = 256
FEWEST_STEPS, MOST_STEPS = 300, 1500
PASSES = 20


def _fit(problem: Problem, units: float, decay: float, small: bool) -> Network:
    if small:
        schedule = {"solver": "lbfgs", "alpha": decay, "max_iter": 40}
    else:
        batches = math.ceil(len(problem) / BATCH)
        steps = min(max(PASSES * batches, FEWEST_STEPS), MOST_STEPS)
        # scikit-learn divides the penalty by the batch size; this keeps its meaning per table.
        schedule = {
            "alpha": decay / batches,
            "batch_size": min(BATCH, len(problem)),
            "learning_rate_init": 0.01,
            "max_iter": math.ceil(steps / batches),
            "shuffle": False,
        }
    kind = MLPClassifier if problem.classes else MLPRegressor
    network = kind(hidden_layer_sizes=(int(units),), random_state=problem.seed, **schedule)
    target = problem.target.astype(np.int64 if problem.classes else np.float32)
    network.fit(problem.inputs, target)
    hidden = Linear(network.coefs_[0].astype(np.float64), network.intercepts_[0])
    return Network(hidden, of_contrasts(network.coefs_[1], network.intercepts_[1], problem.classes))


def neural_net(problem: Problem, tuner: Tuner) -> Form:
    small = len(problem) <= SMALL_TABLE
    units = tuner.given("units", 16 if small else 64)
    tried = tuner.effort([30.0, 10.0, 2.0] if small else [3.0], [30.0, 10.0, 2.0])
    decay = tuner.try_each("decay", tried, lambda learn, value: _fit(learn, units, value, small))
    return _fit(problem, units, decay, small)
