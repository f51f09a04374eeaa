"""The fitted forms give what the reference implementations give."""

import numpy as np
import pytest
from sklearn import ensemble, linear_model, neighbors, svm, tree

from satpred.data.schema import Field, Fill, Kind, Scaling
from satpred.models.binary_trees import Committee, Trees
from satpred.models.encoding import BLANK, View, learn_encoder
from satpred.models.forms import Neighbours
from satpred.models.learners import linear
from satpred.models.learners import svm as machines
from satpred.models.problem import Problem, Tuner

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.normal(size=(200, 4)).astype(np.float32)
SCORE = INPUTS @ [1, -0.5, 0, 0] + RANDOM.normal(size=200)
EVENT = (SCORE > 0.3).astype(float)


def problem(target, classes=0, **fixed):
    return Problem(INPUTS, target, classes, np.zeros(4, bool), fixed=fixed)


def fit(learner, rows):
    return learner(rows, Tuner(rows))


def test_least_squares_and_lasso():
    exact = linear_model.LinearRegression().fit(INPUTS, SCORE)
    assert fit(linear.linear, problem(SCORE)).weights[:, 0] == pytest.approx(exact.coef_, abs=1e-5)
    sparse = linear_model.Lasso(0.1).fit(INPUTS, SCORE)
    weights = fit(linear.lasso, problem(SCORE, penalty=0.1)).weights[:, 0]
    assert weights == pytest.approx(sparse.coef_, abs=1e-3)


def test_logistic_lasso():
    exact = linear_model.LogisticRegression(
        alpha=0.03 * 200, l1_ratio=1, solver="saga", tol=1e-7, max_iter=5000, random_state=0
    )
    weights = fit(linear.lasso, problem(EVENT, 2, penalty=0.03)).weights
    assert weights[:, 1] - weights[:, 0] == pytest.approx(
        exact.fit(INPUTS, EVENT).coef_[0], abs=2e-3
    )


def test_support_vector_machines():
    gamma = 1 / INPUTS.var(axis=0).sum()
    margins = fit(machines.svm, problem(EVENT, 2, cost=2, gamma=1)).predict(INPUTS)
    expected = svm.SVC(C=2, gamma=gamma).fit(INPUTS, EVENT).decision_function(INPUTS)
    assert margins[:, 1] - margins[:, 0] == pytest.approx(expected, abs=0.01)
    scores = fit(machines.svm_poly, problem(SCORE, cost=2, gamma=1, degree=3)).predict(INPUTS)
    expected = svm.SVR(kernel="poly", C=2, gamma=gamma, coef0=1).fit(INPUTS, SCORE).predict(INPUTS)
    assert scores[:, 0] == pytest.approx(expected, abs=0.01)


def test_neighbours_and_their_ties():
    expected = neighbors.KNeighborsRegressor(7).fit(INPUTS, SCORE).predict(INPUTS + 0.1)
    assert Neighbours(INPUTS, SCORE[:, None], 7).predict(INPUTS + 0.1)[:, 0] == pytest.approx(
        expected, abs=1e-5
    )
    tied = Neighbours(np.array([[-1.0], [1], [5]]), np.array([[2.0], [4], [90]]), k=1)
    assert tied.predict(np.zeros((1, 1))).tolist() == [[3]]


def test_trees_and_committees():
    deep, shallow = (
        tree.DecisionTreeRegressor(max_depth=n, random_state=0).fit(INPUTS, SCORE) for n in (5, 2)
    )
    assert Trees.of([deep]).cut(2).predict(INPUTS)[:, 0] == pytest.approx(
        shallow.predict(INPUTS), abs=1e-5
    )
    assert Trees.of([deep]).shrunk_values(1e9) == pytest.approx(SCORE.mean(), abs=1e-4)
    boosted = ensemble.AdaBoostRegressor(n_estimators=9, random_state=0).fit(INPUTS, SCORE)
    committee = Committee(Trees.of(boosted.estimators_), boosted.estimator_weights_)
    assert committee.predict(INPUTS)[:, 0] == pytest.approx(boosted.predict(INPUTS), abs=1e-5)


def test_the_encoder_applies_what_it_learned_from_the_training_rows():
    fields = (
        Field("fee", "fee", "fee", Kind.NUMBER, fill=Fill.MEAN, cap_outliers=True),
        Field("plan", "plan", "plan", Kind.CATEGORY, ("a", "b", "c")),
    )
    training = np.array([[1, 0], [2, 0], [3, 1], [4, np.nan], [100, 1]], np.float32)
    encoder = learn_encoder(training, fields, Scaling.MIN_MAX)
    assert encoder.sources(View.FLAT) == [(0, None), (1, BLANK), (1, 0), (1, 1)]
    new = np.array([[1000, 2], [np.nan, np.nan]], np.float32)
    assert encoder.encode(new, View.FLAT) == pytest.approx(np.array([[7, 0, 0, 0], [3.4, 1, 0, 0]]))
    assert encoder.encode(new, View.SCALED)[:, 0] == pytest.approx([1, 0.4])
