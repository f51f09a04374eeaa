"""LightGBM, stopped on rows inside the training part."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from satpred.i18n import later
from satpred.models.forms import Boosted, Form
from satpred.models.lightgbm_loading import load_lightgbm
from satpred.models.problem import Problem, Tuner

lightgbm = load_lightgbm()

REFIT_ROWS = 6000
"""Up to here, the rows that chose the stopping round are worth a second fit to learn from."""
MOST_ROUNDS = 1000
PATIENCE = 15
FALLBACK_ROUNDS = 30
EARLY = 60
"""Stopping before this round shows a noisy table, which smaller trees may suit better."""
RATE = 0.1
THOROUGH_SLOWING = 2
"""Thorough tunes at the usual rate, and then takes this many steps for each."""


@dataclass(frozen=True)
class _Setup:
    leaves: int
    rate: float
    randomised: bool

    def options(self, problem: Problem) -> dict[str, Any]:
        objective: dict[str, Any] = {"objective": "binary" if problem.classes else "regression"}
        if problem.classes > 2:
            objective = {"objective": "multiclass", "num_class": problem.classes}
        return objective | {
            "num_leaves": self.leaves,
            "learning_rate": self.rate,
            "extra_trees": self.randomised,
            "feature_fraction_bynode": 0.8 if self.randomised else 0.5,
            # A larger penalty stalls learning where the classes are nearly parted, so a cap on
            # each step keeps small leaves in bounds instead.
            "lambda_l2": 0.1,
            "max_delta_step": 2.0 if problem.classes else 0.0,
            "min_data_in_leaf": 3,
            "min_data_in_bin": 1,
            "max_bin": int(np.clip(len(problem) // 8, 15, 63)),
            "max_cat_to_onehot": 12,
            "min_data_per_group": int(np.clip(len(problem) // 30, 2, 50)),
            "seed": problem.seed,
            "deterministic": True,
            "force_row_wise": True,
            "num_threads": 1,
            "verbose": -1,
        }

    def rows(self, problem: Problem) -> Any:
        categories = np.flatnonzero(problem.categorical).tolist()
        bins = None
        if self.randomised:
            # LightGBM never draws a field's last threshold, so a rating's 5 would stay with its 4.
            # Bins made with one row above all others put a spare threshold there.
            above = np.nan_to_num(problem.inputs).max(axis=0) + ~problem.categorical
            inputs = np.vstack([problem.inputs, above])
            bins = lightgbm.Dataset(
                inputs, categorical_feature=categories, params=self.options(problem)
            )
        return lightgbm.Dataset(
            problem.inputs, problem.target, reference=bins, categorical_feature=categories
        )

    def train(self, problem: Problem, rounds: int, check: Problem | None = None) -> Any:
        rows = self.rows(problem)
        return lightgbm.train(
            self.options(problem),
            rows,
            rounds,
            valid_sets=[rows.create_valid(check.inputs, check.target)] if check else None,
            callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)] if check else None,
            keep_training_booster=True,
        )


@dataclass(frozen=True)
class _Trial:
    """A setup's boosters, one per inner split, each stopped at its best round."""

    boosters: list[Any]

    @property
    def loss(self) -> float:
        return float(np.mean([min(one.best_score["valid_0"].values()) for one in self.boosters]))

    @property
    def rounds(self) -> float:
        return float(np.mean([one.best_iteration for one in self.boosters]))


def _tuned(
    setup: _Setup, splits: list[tuple[Problem, Problem]], tuner: Tuner
) -> tuple[_Setup, _Trial]:
    def tried(leaves: int) -> _Trial:
        sized = replace(setup, leaves=leaves)
        return _Trial([sized.train(learn, MOST_ROUNDS, check) for learn, check in splits])

    trials = {setup.leaves: tried(setup.leaves)}
    if "leaves" not in tuner.problem.fixed:
        noisy = trials[setup.leaves].rounds < EARLY
        factors = tuner.effort([1 / 6] if noisy else [], [1 / 8, 1 / 3] if noisy else [2])
        others = {max(int(setup.leaves * factor), 3) for factor in factors}
        trials |= {leaves: tried(leaves) for leaves in others}
    if len(sizes := sorted(trials)) > 1:
        best = tuner.pick("leaves", sizes, [trials[leaves].loss for leaves in sizes])
        setup = replace(setup, leaves=int(best))
    return setup, trials[setup.leaves]


def _boost(problem: Problem, tuner: Tuner, randomised: bool) -> Form:
    leaves = tuner.given("leaves", int(np.clip(len(problem) ** 0.5 / 2, 6, 127)))
    setup = _Setup(int(leaves), tuner.given("rate", RATE), randomised)
    refit = problem.thorough or len(problem) <= REFIT_ROWS or "rounds" in problem.fixed
    splits = problem.tuning_splits() if refit else problem.inner_splits(1, folds=10)

    rounds: float = FALLBACK_ROUNDS
    if splits and not {"rounds", "leaves"} <= problem.fixed.keys():
        setup, trial = _tuned(setup, splits, tuner)
        if not refit:
            tuner.given("rounds", trial.rounds)
            tuner.notes.append(later("A tenth of the training rows only decide when to stop."))
            return Boosted(trial.boosters[0].model_to_string(), problem.classes)
        # More rows bear more rounds.
        rounds = trial.rounds * len(problem) / len(splits[0][0])
    if problem.thorough and not {"rounds", "rate"} & problem.fixed.keys():
        setup = replace(setup, rate=tuner.given("rate", RATE / THOROUGH_SLOWING))
        rounds *= THOROUGH_SLOWING
    booster = setup.train(problem, int(tuner.given("rounds", max(round(rounds), 1))))
    return Boosted(booster.model_to_string(), problem.classes)


def lightgbm_trees(problem: Problem, tuner: Tuner) -> Form:
    return _boost(problem, tuner, randomised=False)


def lightgbm_randomised(problem: Problem, tuner: Tuner) -> Form:
    return _boost(problem, tuner, randomised=True)
