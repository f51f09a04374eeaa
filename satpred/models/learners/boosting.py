"""LightGBM, stopped on rows inside the training part."""

from typing import Any

import lightgbm
import numpy as np

from satpred.i18n import later
from satpred.models.forms import Boosted, Form
from satpred.models.problem import Problem, Tuner

REFIT_ROWS = 6000
"""Up to here, the rows that chose the stopping round are worth a second fit to learn from."""
MOST_ROUNDS = 1000
PATIENCE = 20
FALLBACK_ROUNDS = 30


def _options(problem: Problem, leaves: float, rate: float, randomised: bool) -> dict[str, Any]:
    objective: dict[str, Any] = {"objective": "binary" if problem.classes else "regression"}
    if problem.classes > 2:
        objective = {"objective": "multiclass", "num_class": problem.classes}
    return objective | {
        "num_leaves": int(leaves),
        "learning_rate": rate,
        "min_data_in_leaf": int(np.clip(len(problem) // 30, 2, 10)),
        "min_data_in_bin": 1,
        "feature_fraction_bynode": 0.5,
        "lambda_l2": 2.0,
        "extra_trees": randomised,
        "max_bin": 127,
        "min_data_per_group": int(np.clip(len(problem) // 30, 2, 50)),
        "seed": problem.seed,
        "deterministic": True,
        "force_row_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }


def _train(problem: Problem, options: dict[str, Any], rounds: int, check: Problem | None) -> Any:
    categories = np.flatnonzero(problem.categorical).tolist()
    rows = lightgbm.Dataset(problem.inputs, problem.target, categorical_feature=categories)
    if check is None:
        return lightgbm.train(options, rows, rounds, keep_training_booster=True)
    return lightgbm.train(
        options,
        rows,
        rounds,
        valid_sets=[rows.create_valid(check.inputs, check.target)],
        callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
        keep_training_booster=True,
    )


def _boost(problem: Problem, tuner: Tuner, randomised: bool) -> Form:
    rate = tuner.given("rate", 0.06 if problem.thorough and not randomised else 0.1)
    usual = int(np.clip(len(problem) ** 0.5 / 4, 4, 63))
    leaves = [tuner.given("leaves", usual)]
    if problem.thorough and "leaves" not in problem.fixed:
        leaves = [max(usual // 4, 2), usual, usual * 2]
    refit = problem.thorough or len(problem) <= REFIT_ROWS
    splits = problem.tuning_splits() if refit else problem.inner_splits(1, folds=10)

    rounds = FALLBACK_ROUNDS
    if splits and ("rounds" not in problem.fixed or len(leaves) > 1):
        trials = {
            size: [
                _train(learn, _options(problem, size, rate, randomised), MOST_ROUNDS, check)
                for learn, check in splits
            ]
            for size in leaves
        }
        if len(leaves) > 1:
            losses = [
                float(np.mean([min(one.best_score["valid_0"].values()) for one in boosters]))
                for boosters in trials.values()
            ]
            leaves = [tuner.pick("leaves", leaves, losses)]
        stopped = trials[leaves[0]]
        rounds = round(np.mean([booster.best_iteration for booster in stopped]))
        if not refit:
            tuner.given("rounds", rounds)
            tuner.notes.append(later("A tenth of the training rows only decide when to stop."))
            return Boosted(stopped[0].model_to_string(), problem.classes)
        # More rows bear more rounds.
        rounds = round(rounds * len(problem) / len(splits[0][0]))
    options = _options(problem, leaves[len(leaves) // 2], rate, randomised)
    booster = _train(problem, options, int(tuner.given("rounds", max(rounds, 1))), None)
    return Boosted(booster.model_to_string(), problem.classes)


def lightgbm_trees(problem: Problem, tuner: Tuner) -> Form:
    return _boost(problem, tuner, randomised=False)


def lightgbm_randomised(problem: Problem, tuner: Tuner) -> Form:
    return _boost(problem, tuner, randomised=True)
