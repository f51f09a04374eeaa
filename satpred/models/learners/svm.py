"""Support vector machines: exact on small tables, with an approximate kernel on large ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import solve
from sklearn.svm import SVC, SVR

from satpred.arrays import Floats
from satpred.i18n import later
from satpred.models.forms import Form, Kernel, KernelMachine
from satpred.models.learners.linear import of_contrasts
from satpred.models.problem import Problem, Tuner

EXACT_ROWS = 1500
LANDMARKS = 256
TUBE = 0.1
"""Errors below this many standard deviations of the score cost nothing."""
MOST_ITERATIONS = 200_000
NEWTON_STEPS = 4


def _exact(problem: Problem, kernel: Kernel, costs: Sequence[float]) -> Iterator[KernelMachine]:
    points = problem.inputs.astype(np.float64)
    gram = kernel.between(points, points)
    for cost in costs:
        options = {"kernel": "precomputed", "C": cost, "max_iter": MOST_ITERATIONS}
        weights, intercepts = np.zeros(problem.contrasts.shape), []
        for column, answer in enumerate(problem.contrasts.T):
            machine = SVC(**options) if problem.classes else SVR(epsilon=TUBE, **options)
            machine.fit(gram, answer.copy())
            weights[machine.support_, column] = machine.dual_coef_[0]
            intercepts.append(machine.intercept_[0])
        support = weights.any(axis=1)
        output = of_contrasts(weights[support], np.array(intercepts), problem.classes)
        yield KernelMachine(kernel, points[support], output)


def _approximate(
    problem: Problem, kernel: Kernel, costs: Sequence[float], steps: int
) -> Iterator[KernelMachine]:
    """Newton's method on the squared hinge or tube loss: least squares on the rows in error."""
    landmarks = problem.inputs[:LANDMARKS].astype(np.float64)
    strength, basis = np.linalg.eigh(kernel.between(landmarks, landmarks))
    solid = strength > strength.max() * 1e-7
    whitening = basis[:, solid] / np.sqrt(strength[solid])
    mapped = np.ones((len(problem), whitening.shape[1] + 1), np.float32)
    mapped[:, :-1] = kernel.between(problem.inputs, landmarks) @ whitening
    gram = (mapped.T @ mapped).astype(np.float64)
    penalised = np.diag(np.r_[np.ones(len(gram) - 1), 1e-3])
    answers = 2 * problem.contrasts - 1 if problem.classes else problem.answers

    def fit(answer: Floats, cost: float) -> Floats:
        system = gram + penalised / (2 * cost)
        weights = solve(system, mapped.T @ answer.astype(np.float32), assume_a="sym")
        for _step in range(steps):
            output = mapped @ weights.astype(np.float32)
            error = answer - output
            settled = answer * output >= 1 if problem.classes else np.abs(error) <= TUBE
            aim = answer if problem.classes else answer - np.sign(error) * TUBE
            if settled.all():
                break
            active = mapped[~settled]
            system = active.T @ active + penalised / (2 * cost)
            weights = solve(system, active.T @ aim[~settled].astype(np.float32), assume_a="sym")
        return np.asarray(weights)

    for cost in costs:
        weights = np.column_stack([fit(answer, cost) for answer in answers.T])
        output = of_contrasts(whitening @ weights[:-1], weights[-1], problem.classes)
        yield KernelMachine(kernel, landmarks, output)


def _machine(problem: Problem, tuner: Tuner, name: str) -> Form:
    exact = len(problem) <= EXACT_ROWS
    if not exact:
        tuner.notes.append(later("Approximate kernel (Nyström), with a squared loss."))

    def path(rows: Problem, kernel: Kernel, costs: Sequence[float], steps: int = 0) -> list[Form]:
        fits = _exact(rows, kernel, costs) if exact else _approximate(rows, kernel, costs, steps)
        return list(fits)

    unit = 1 / (float(problem.inputs.var(axis=0).sum()) or 1.0)
    kernel = Kernel(name, unit, int(tuner.given("degree", 2)) if name == "poly" else 1)
    if name != "linear":
        relative = tuner.try_each(
            "gamma",
            tuner.effort([0.3], [0.1, 0.3, 1.0] if name == "rbf" else [0.3]),
            lambda learn, value: path(learn, replace(kernel, gamma=unit * value), [1.0])[0],
            loss=Problem.margin_loss,
        )
        kernel = replace(kernel, gamma=unit * relative)
    costs = tuner.effort([0.3, 1.0, 5.0], [0.1, 0.3, 1.0, 3.0, 10.0])
    cost = tuner.search(
        "cost",
        costs,
        lambda learn, inputs: (fit.predict(inputs) for fit in path(learn, kernel, costs)),
        loss=Problem.margin_loss,
    )
    return path(problem, kernel, [cost], NEWTON_STEPS)[0]


def svm(problem: Problem, tuner: Tuner) -> Form:
    return _machine(problem, tuner, "rbf")


def svm_linear(problem: Problem, tuner: Tuner) -> Form:
    return _machine(problem, tuner, "linear")


def svm_poly(problem: Problem, tuner: Tuner) -> Form:
    return _machine(problem, tuner, "poly")
