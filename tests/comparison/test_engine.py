import time
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from satpred.comparison.blend import blend
from satpred.comparison.calibration import fit_calibrator
from satpred.comparison.predictors import Blended
from satpred.comparison.records import Status
from satpred.data.schema import Task
from satpred.models.learners import neighbours
from satpred.models.selection import Selection
from satpred.validation.splits import EARLIER, make_plan
from tests.synthetic import compared, planted

FAST = ("linear", "knn", "cart", "blend")


def test_a_folds_own_answers_change_nothing_that_predicts_it():
    dataset = planted(Task.REGRESSION, 150)
    plan = make_plan(dataset, folds=3)
    own = plan.part == 0
    other_answers = replace(dataset, truth=np.where(own, 50 - dataset.truth, dataset.truth))
    choices = {"selection": Selection.LASSO, "keep_fields": 2}
    before, after = compared(dataset, plan, **choices), compared(other_answers, plan, **choices)
    singles = [key for key, one in before.items() if one.trained]
    assert len(singles) == 11
    for key in singles:
        assert np.array_equal(before[key].predictions[own], after[key].predictions[own]), key


def test_the_test_part_chooses_nothing():
    dataset = planted(Task.BINARY)
    plan = make_plan(dataset, holdout=0.3)
    flipped = replace(dataset, truth=np.where(plan.part >= 0, dataset.truth, 1 - dataset.truth))
    before, after = (compared(one, plan, models=FAST)["blend"] for one in (dataset, flipped))
    assert np.array_equal(before.predictions, after.predictions)
    assert before.record.scores.cv == after.record.scores.cv
    aucs = [one.record.scores.holdout["auc"].value for one in (before, after)]
    assert aucs[0] > 0.8
    assert sum(aucs) == pytest.approx(1)


def test_each_fold_is_blended_with_weights_from_the_other_folds():
    dataset = planted(Task.REGRESSION)
    plan, finished = make_plan(dataset), compared(dataset, models=FAST[:-1])
    own = plan.part == 2
    # Answers that make the tree perfect on one fold must not move that fold's weights.
    rigged = replace(
        dataset, truth=np.where(own, finished["cart"].predictions[:, 0], dataset.truth)
    )
    before, after = (blend(one, plan, finished).record.fold_weights for one in (dataset, rigged))
    assert before[2] == after[2]
    assert after[0].get("cart", 0) > before[0].get("cart", 0)


def test_a_forward_plan_predicts_new_rows_from_all_periods():
    dataset, times = planted(Task.REGRESSION, 200), np.repeat([0.0, 1], 100)
    dataset = replace(dataset, truth=times * 10 + np.tile([-1, 1], 100))
    plan = make_plan(dataset, times=times)
    baseline = compared(dataset, plan, models=("baseline",))["baseline"]
    assert np.isnan(baseline.predictions[plan.part == EARLIER]).all()
    assert baseline.predictions[plan.scored] == pytest.approx(0, abs=1e-5)
    assert baseline.trained.predict(dataset.matrix[:1]) == pytest.approx(5)


def test_a_failing_model_says_why_and_the_others_go_on(monkeypatch):
    def broken(problem, tuner):
        raise MemoryError("no room")

    monkeypatch.setattr(neighbours, "knn", broken)
    finished = compared(planted(Task.REGRESSION), models=(*FAST, "id3"))
    assert {key: one.record.status for key, one in finished.items()} == {
        **dict.fromkeys(("baseline", "linear", "cart", "blend"), Status.OK),
        "knn": Status.FAILED,
        "id3": Status.SKIPPED,
    }
    assert str(finished["knn"].record.notes[0]) == "Training failed: no room"


def test_a_model_past_the_time_limit_says_so_and_the_others_go_on(monkeypatch):
    def endless(problem, tuner):
        while True:
            time.sleep(0.01)

    monkeypatch.setattr(neighbours, "knn", endless)
    finished = compared(planted(Task.REGRESSION), models=("knn", "ridge"), time_limit=2, folds=2)
    assert str(finished["knn"].record.notes[0]) == "It passed the limit of 2 s."
    assert finished["ridge"].record.status is Status.OK


def test_calibration_undoes_overconfidence_and_never_reverses_a_model():
    random = np.random.default_rng(0)
    logit = random.normal(size=20_000) - 1
    truth, rows = (random.random(20_000) < expit(logit)).astype(float), np.arange(20_000)
    outputs = np.column_stack([np.zeros(20_000), 3 * logit + 2])
    chances = fit_calibrator(outputs, truth, rows).apply(outputs)[:, 1]
    assert chances == pytest.approx(expit(logit), abs=0.02)
    assert fit_calibrator(-outputs, truth, rows).apply(-outputs)[:, 1] == pytest.approx(
        truth.mean(), abs=0.01
    )


def test_the_best_models_score_and_intervals_hold_on_fresh_rows():
    reported, fresh_mse, covered = [], [], []
    fresh = planted(Task.REGRESSION, 2000, seed=999)
    for seed in range(25):
        finished = compared(planted(Task.REGRESSION, 250, seed), models=(*FAST, "lasso", "svm"))
        best = min(finished.values(), key=lambda one: one.record.scores.cv["mse"].value)
        members = {key: one.trained for key, one in finished.items()}
        model = best.trained or Blended(members, best.record.weights, ())
        errors = model.predict(fresh.matrix)[:, 0] - fresh.truth
        reported.append(best.record.scores.cv["mse"].value)
        fresh_mse.append(np.mean(errors**2))
        covered.append(np.mean(np.abs(errors) <= best.record.scores.margin))
    assert np.mean(reported) == pytest.approx(np.mean(fresh_mse), rel=0.05)
    assert 0.87 <= np.mean(covered) <= 0.93
