"""Single trees: CART, ID3 and C4.5."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from satpred.models.binary_trees import Trees
from satpred.models.c45 import C45Classifier
from satpred.models.forms import Form, Multiway
from satpred.models.id3 import ID3Classifier
from satpred.models.problem import Problem, Tuner

BINARY_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10)
MULTIWAY_DEPTHS = (1, 2, 3, 4, 6)
TOO_FEW_TO_TUNE = 30


def decision_tree(problem: Problem, **options: Any) -> Any:
    return (DecisionTreeClassifier if problem.classes else DecisionTreeRegressor)(**options)


def _leaf_rows(problem: Problem, tuner: Tuner, fewest: int) -> int:
    return int(tuner.given("leaf_rows", max(fewest, min(len(problem) // 40, 20))))


def _tuned_depth(
    problem: Problem,
    tuner: Tuner,
    depths: Sequence[int],
    grow: Callable[[Problem, int], Any],
    finish: Callable[[Any], Form],
) -> Form:
    """Grow once, then judge the tree cut at each depth."""
    if len(problem) < TOO_FEW_TO_TUNE:
        return finish(grow(problem, int(tuner.given("depth", depths[-1]))))

    def outputs(learn: Problem, inputs: Any) -> Any:
        tree = grow(learn, depths[-1])
        return (finish(tree.cut(depth)).predict(inputs) for depth in depths)

    return finish(grow(problem, int(tuner.search("depth", depths, outputs, cheap=True))))


def cart(problem: Problem, tuner: Tuner) -> Form:
    leaf_rows = _leaf_rows(problem, tuner, 2)

    def grow(rows: Problem, depth: int) -> Trees:
        options = {"max_depth": depth, "min_samples_leaf": leaf_rows, "random_state": rows.seed}
        return Trees.of([decision_tree(rows, **options).fit(rows.inputs, rows.target)])

    def smoothed(tree: Trees) -> Form:
        """One imaginary average row in each leaf keeps a class share above zero."""
        if not problem.classes:
            return tree
        rows = tree.rows[:, None]
        return replace(tree, values=(tree.values * rows + tree.values[0]) / (rows + 1))

    return _tuned_depth(problem, tuner, BINARY_DEPTHS, grow, smoothed)


def _multiway(kind: Any, problem: Problem, **options: Any) -> Any:
    estimator = kind(categorical=np.flatnonzero(problem.categorical).tolist(), **options)
    return estimator.fit(problem.inputs, problem.target.astype(np.int64)).tree_


def id3(problem: Problem, tuner: Tuner) -> Form:
    options = {
        "min_samples_leaf": _leaf_rows(problem, tuner, 1),
        "bins": int(tuner.given("bins", 5)),
    }

    def grow(rows: Problem, depth: int) -> Any:
        return _multiway(ID3Classifier, rows, max_depth=depth, **options)

    return _tuned_depth(problem, tuner, MULTIWAY_DEPTHS, grow, Multiway)


def c45(problem: Problem, tuner: Tuner) -> Form:
    options = {
        "min_samples_leaf": _leaf_rows(problem, tuner, 2),
        "max_depth": int(tuner.given("depth", 12)),
    }

    def fit(rows: Problem, confidence: float) -> Form:
        return Multiway(_multiway(C45Classifier, rows, confidence=confidence, **options))

    return fit(problem, tuner.try_each("confidence", tuner.effort([0.25], [0.05, 0.25, 0.45]), fit))
