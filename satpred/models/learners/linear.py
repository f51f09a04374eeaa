"""The baseline, least squares and logistic regression, ridge, LASSO and the perceptron."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, SGDClassifier, lasso_path

from satpred.arrays import Floats
from satpred.models.forms import Constant, Form, Linear, as_logits, per_class
from satpred.models.problem import Problem, Tuner

RIDGE_PENALTIES = (3000.0, 1000.0, 300.0, 100.0, 30.0, 10.0, 3.0, 0.3)
LASSO_PENALTIES = (0.3, 0.1, 0.05, 0.025, 0.012, 0.006, 0.003, 0.001, 0.0003)
NEWTON_MOST_WEIGHTS = 250
"""Past this many coefficients, a Newton step costs more than many gradient steps."""


def of_estimator(estimator: Any, classes: int) -> Linear:
    return of_contrasts(estimator.coef_.T, estimator.intercept_, classes)


def of_contrasts(weights: Floats, intercept: Floats, classes: int) -> Linear:
    return Linear(
        per_class(np.array(weights, np.float64), classes),
        per_class(np.array([intercept], np.float64), classes)[0],
    )


def least_squares_path(
    inputs: Floats, answers: Floats, penalties: Sequence[float]
) -> Iterator[Linear]:
    """Ridge fits for every penalty from one decomposition, of the smaller Gram matrix."""
    centre, mean = inputs.mean(axis=0, dtype=np.float64), answers.mean(axis=0)
    centred, residual = inputs - centre, answers - mean
    wide = centred.shape[1] > len(centred)
    strength, basis = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    solid = strength > strength.max() * 1e-11
    strength, basis = strength[solid], basis[:, solid]
    pull = basis.T @ (residual if wide else centred.T @ residual)
    for penalty in penalties:
        solution = basis @ (pull / (strength + penalty)[:, None])
        weights = centred.T @ solution if wide else solution
        yield Linear(weights, mean - centre @ weights)


def ridge_path(problem: Problem, penalties: Sequence[float]) -> Iterator[Linear]:
    if not problem.classes:
        yield from least_squares_path(problem.inputs, problem.answers, penalties)
        return
    weights = problem.inputs.shape[1] * (1 if problem.classes == 2 else problem.classes)
    solver = "newton-cholesky" if weights <= NEWTON_MOST_WEIGHTS else "lbfgs"
    estimator = LogisticRegression(solver=solver, warm_start=True, tol=1e-4, max_iter=100)
    inputs = problem.inputs.astype(np.float64)
    for penalty in penalties:
        estimator.alpha = penalty
        yield of_estimator(estimator.fit(inputs, problem.target), problem.classes)


def _lasso_step(
    inputs: Floats, response: Floats, weight: Floats, penalties: Sequence[float], start: Floats
) -> tuple[Floats, Floats]:
    """Weighted LASSO coefficients, a column per penalty, and their intercepts."""
    centre, mean = weight @ inputs / weight.sum(), weight @ response / weight.sum()
    root = np.sqrt(weight)
    design, answer = np.asfortranarray((inputs - centre) * root[:, None]), (response - mean) * root
    tall = len(design) > design.shape[1]
    path = lasso_path(
        design,
        answer,
        alphas=np.array(penalties),
        precompute=np.ascontiguousarray(design.T @ design) if tall else False,
        Xy=design.T @ answer if tall else None,
        coef_init=start.copy(),
        tol=1e-4,
        max_iter=200,
        check_input=False,
    )[1]
    return path, mean - centre @ path


def _logistic_lasso(
    inputs: Floats, event: Floats, penalties: Sequence[float]
) -> tuple[Floats, Floats]:
    """Reweighted least squares down the path, each penalty starting from the one before."""
    coefficients: Floats = np.zeros(inputs.shape[1])
    intercept = float(logit(event.mean()))
    path, intercepts = [], []
    for penalty in penalties:
        for _step in range(10):
            margin = inputs @ coefficients + intercept
            chance = expit(margin)
            weight = np.maximum(chance * (1 - chance), 1e-3)
            response = margin + (event - chance) / weight
            stepped, moved = _lasso_step(inputs, response, weight, [penalty], coefficients)
            change = np.abs(stepped[:, 0] - coefficients).max()
            coefficients, intercept = stepped[:, 0], float(moved[0])
            if change < (0.01 if penalty == penalties[-1] else 0.3):
                break
        path.append(coefficients)
        intercepts.append(intercept)
    return np.column_stack(path), np.array(intercepts)


def lasso_fits(problem: Problem, penalties: Sequence[float]) -> list[Linear]:
    """One fit per penalty, from large to small; several classes go one against the rest."""
    inputs = problem.inputs.astype(np.float64)
    if problem.classes:
        fits = [_logistic_lasso(inputs, event, penalties) for event in problem.contrasts.T]
    else:
        start = np.zeros(inputs.shape[1])
        fits = [_lasso_step(inputs, problem.target, np.ones(len(problem)), penalties, start)]
    weights, intercepts = (np.stack(part, axis=-1) for part in zip(*fits, strict=True))
    return [
        of_contrasts(weights[:, step], intercepts[step], problem.classes)
        for step in range(len(penalties))
    ]


def baseline(problem: Problem, tuner: Tuner) -> Form:
    return Constant(as_logits(problem.answers.mean(axis=0, keepdims=True))[0])


def linear(problem: Problem, tuner: Tuner) -> Form:
    if problem.classes and problem.thorough:
        return ridge(problem, tuner)
    # Without any penalty, logistic regression has no solution where a field separates the classes.
    return next(ridge_path(problem, [tuner.given("penalty", 1.0 if problem.classes else 0.0)]))


def ridge(problem: Problem, tuner: Tuner) -> Linear:
    return penalised(problem, tuner, RIDGE_PENALTIES[3:] if problem.classes else RIDGE_PENALTIES)


def penalised(problem: Problem, tuner: Tuner, penalties: Sequence[float]) -> Linear:
    penalty = tuner.search(
        "penalty",
        penalties,
        lambda learn, inputs: (fit.predict(inputs) for fit in ridge_path(learn, penalties)),
        cheap=not problem.classes,
    )
    return next(ridge_path(problem, [penalty]))


def lasso(problem: Problem, tuner: Tuner) -> Linear:
    penalty = tuner.search(
        "penalty",
        LASSO_PENALTIES,
        lambda learn, inputs: (fit.predict(inputs) for fit in lasso_fits(learn, LASSO_PENALTIES)),
        cheap=not problem.classes,
    )
    approach = [larger for larger in LASSO_PENALTIES[1::2] if larger > penalty]
    return lasso_fits(problem, [*approach, penalty])[-1]


def perceptron(problem: Problem, tuner: Tuner) -> Form:
    """Rosenblatt's rule, with the weights averaged so that the last rows do not decide them."""

    def fit(rows: Problem, passes: float) -> Linear:
        estimator = SGDClassifier(
            loss="perceptron",
            penalty=None,
            learning_rate="constant",
            eta0=1.0,
            average=True,
            max_iter=int(passes),
            tol=None,
            random_state=rows.seed,
        )
        form = of_estimator(estimator.fit(rows.inputs, rows.target), rows.classes)
        size = np.abs(form.predict(rows.inputs)).mean() or 1.0
        return Linear(form.weights / size, form.intercept / size)

    tried = tuner.effort([10], [2, 10, 30])
    return fit(problem, tuner.try_each("passes", tried, fit, loss=Problem.margin_loss))
