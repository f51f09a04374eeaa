import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from satpred.data.schema import Outcome, Task
from satpred.validation.curves import calibration, confusion, threshold_sweep
from satpred.validation.metrics import Scored, find_metric, metrics_for
from satpred.validation.uncertainty import conformal_margin, paired_p_value, score

SCORE = Outcome("y", "y", Task.REGRESSION)
YES_NO = Outcome("y", "y", Task.BINARY, ("no", "yes"), event=1)


def class_predictions(seed, classes, rows=120):
    random = np.random.default_rng(seed)
    truth = np.r_[np.arange(classes), random.integers(classes, size=rows - classes)]
    # Whole numbers give tied probabilities.
    odds = random.integers(1, 5, (rows, classes)) + 2 * np.eye(classes)[truth]
    return Scored(truth.astype(float), odds / odds.sum(axis=1, keepdims=True))


@given(st.integers(0, 10_000), st.integers(2, 5))
def test_class_metrics_agree_with_scikit_learn(seed, classes):
    scored = class_predictions(seed, classes)
    truth, chances, decided = scored.truth, scored.predictions, scored.decided
    options = {"average": "binary" if classes == 2 else "macro", "zero_division": 0}
    ranked = chances[:, 1] if classes == 2 else chances
    assert {
        key: one.estimate(scored).value for key, one in metrics_for(YES_NO).items()
    } == pytest.approx(
        {
            "log_loss": reference.log_loss(truth, chances),
            "accuracy": reference.accuracy_score(truth, decided),
            "auc": reference.roc_auc_score(truth, ranked, multi_class="ovr"),
            "mse": reference.brier_score_loss(truth, ranked),
            "balanced_accuracy": reference.balanced_accuracy_score(truth, decided),
            "precision": reference.precision_score(truth, decided, **options),
            "recall": reference.recall_score(truth, decided, **options),
            "f1": reference.f1_score(truth, decided, **options),
        }
    )
    assert confusion(scored).tolist() == reference.confusion_matrix(truth, decided).tolist()


def test_score_metrics():
    scored = Scored(np.array([1.0, 2, 3, 6]), np.array([[2.0], [2], [2], [4]]))
    values = {key: one.estimate(scored).value for key, one in metrics_for(SCORE).items()}
    assert values == pytest.approx({"mse": 1.5, "rmse": 1.5**0.5, "mae": 1, "r2": 1 - 6 / 14})


@pytest.mark.parametrize("key", metrics_for(YES_NO))
def test_intervals_hold_the_true_score_95_times_in_100(key):
    metric = find_metric(YES_NO, key)
    true = metric.estimate(class_predictions(0, 2, 200_000)).value
    scores = [score(metric, class_predictions(seed, 2, 300)) for seed in range(1, 401)]
    assert np.mean([one.low <= true <= one.high for one in scores]) == pytest.approx(0.95, abs=0.03)


def test_copies_in_one_group_do_not_narrow_an_interval():
    metric, once = find_metric(YES_NO), class_predictions(1, 2)
    thrice = Scored(np.tile(once.truth, 3), np.tile(once.predictions, (3, 1)))
    grouped = score(metric, thrice, np.tile(np.arange(120), 3))
    assert vars(grouped) == pytest.approx(vars(score(metric, once)))


def test_the_paired_test_is_students_with_a_wider_variance_for_five_folds():
    random = np.random.default_rng(0)
    errors = random.normal(size=(2, 80)) * [[1], [1.4]]
    first, second = (
        find_metric(SCORE).estimate(Scored(each, np.zeros((80, 1)))) for each in errors
    )
    student = stats.ttest_rel(*errors**2)
    assert paired_p_value(first, second, None, fits=1) == pytest.approx(student.pvalue)
    widened = 2 * stats.t.sf(abs(student.statistic) / 1.5, 79)
    assert paired_p_value(first, second, None, fits=5) == pytest.approx(widened)
    assert paired_p_value(first, first, None, fits=5) == 1


def test_the_conformal_margin_is_the_finite_sample_quantile():
    assert conformal_margin(-np.arange(1.0, 20)) == 18


def test_curves():
    actual, chance = np.array([True, False, True, False]), np.array([0.9, 0.8, 0.3, 0.1])
    sweep = threshold_sweep(actual, chance)
    assert sweep["recall"].tolist() == [0.5, 0.5, 1, 1]
    assert sweep["false_alarms"].tolist() == [0, 0.5, 0.5, 1]
    assert sweep["lift"].tolist() == pytest.approx([2, 1, 4 / 3, 1])
    assert calibration(actual, chance, bins=2).to_numpy() == pytest.approx(
        np.array([[0.2, 0.5, 2], [0.85, 0.5, 2]])
    )
