"""One battery of checks over every model."""

from dataclasses import replace

import numpy as np
import pytest

from satpred.comparison.steadiness import steady_fitting
from satpred.data.schema import Task
from satpred.models.catalogue import BASELINE, BLEND, CATALOGUE
from satpred.models.fitting import fit_model, prepare_training
from satpred.study.model_files import load_model, save_model
from satpred.validation.splits import make_plan
from tests.synthetic import compared, planted

LEARNERS = [key for key in CATALOGUE if key not in (BASELINE, BLEND)]
CASES = [
    (key, task)
    for key in LEARNERS
    for task in Task
    if not (CATALOGUE[key].classes_only and task is Task.REGRESSION)
]


def fitted(key, dataset, thorough=False, **fixed):
    training = prepare_training(dataset, dataset.labelled, 0, thorough)
    with steady_fitting():
        return fit_model(CATALOGUE[key], replace(training, fixed=fixed))


@pytest.mark.parametrize(("key", "task"), CASES)
def test_it_learns_and_its_saved_form_repeats_its_predictions(key, task, tmp_path):
    dataset = planted(task, 400)
    finished = compared(dataset, models=(key,), folds=2)
    mse = {name: one.record.scores.cv["mse"].value for name, one in finished.items()}
    assert mse[key] < 0.85 * mse[BASELINE]

    save_model(tmp_path / "model", finished[key].trained)
    loaded, scored = load_model(tmp_path / "model"), make_plan(dataset, folds=2).split(1)[1]
    own = loaded.predict(dataset.matrix[scored], fold=1)
    assert own == pytest.approx(finished[key].predictions[scored], abs=1e-5)
    assert loaded.predict(dataset.matrix[:1]) == pytest.approx(
        loaded.predict(dataset.matrix)[:1], abs=1e-6
    )


@pytest.mark.parametrize("key", LEARNERS)
def test_thorough_effort_tunes_it_and_picks_the_lowest_point_of_the_curve(key):
    tuner = fitted(key, planted(Task.BINARY, 120), thorough=True)[1]
    assert tuner.curves
    for curve in tuner.curves:
        assert tuner.chosen[curve.setting] == curve.values[np.argmin(curve.losses)]


@pytest.mark.parametrize("key", LEARNERS)
def test_the_analysts_settings_are_used_and_not_tuned(key):
    fixed = {one.key: min(max(3, one.lowest), one.highest) for one in CATALOGUE[key].parameters}
    tuner = fitted(key, planted(Task.BINARY, 120), thorough=True, **fixed)[1]
    assert (tuner.chosen, tuner.curves) == (fixed, [])


@pytest.mark.parametrize(
    "key", ["svm", "svm_poly", "neural_net", "lightgbm", "random_forest", "knn"]
)
def test_the_large_table_path_learns_too(key):
    fresh = planted(Task.REGRESSION, 1000, seed=1)
    fit, tuner = fitted(key, planted(Task.REGRESSION, 7000))
    assert np.mean((fit.predict(fresh.matrix)[:, 0] - fresh.truth) ** 2) < 1.3
    assert bool(tuner.notes) == (key != "neural_net")


def with_truth(rule, rows, seed=0):
    """A score that follows `rule` exactly, from ratings of 1 to 5."""
    dataset = planted(Task.REGRESSION, rows, seed)
    dataset.matrix[:, :3] = np.random.default_rng(seed).integers(1, 6, (rows, 3))
    return replace(dataset, truth=rule(*dataset.matrix.T[:2]).astype(float))


def error_on_fresh_rows(key, rule):
    fresh = with_truth(rule, 500, seed=1)
    predicted = fitted(key, with_truth(rule, 2000))[0].predict(fresh.matrix)[:, 0]
    return np.mean((predicted - fresh.truth) ** 2) / fresh.truth.var()


def test_the_additive_model_follows_a_bend_that_a_line_misses():
    def bent(first, second):
        return np.abs(first - 3) + (second == 4)

    assert error_on_fresh_rows("additive", bent) < 0.01
    assert error_on_fresh_rows("linear", bent) > 0.9


def test_random_splits_can_part_the_top_rating_from_the_next():
    assert error_on_fresh_rows("lightgbm_random", lambda first, _second: first == 5) < 0.01


def test_boosting_tries_smaller_trees_only_where_it_stops_early():
    noisy = fitted("lightgbm", planted(Task.BINARY, 2000))[1]
    exact = fitted("lightgbm", with_truth(np.multiply, 2000))[1]
    assert [curve.values for curve in noisy.curves] == [(3, 22)]
    assert (exact.curves, exact.chosen["leaves"]) == ([], 22)
