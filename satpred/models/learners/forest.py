"""The random forest, extra trees and AdaBoost."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor

from satpred.arrays import Flags, Floats
from satpred.i18n import later
from satpred.models.binary_trees import Committee, Trees
from satpred.models.forms import Form, as_logits
from satpred.models.learners.trees import decision_tree
from satpred.models.problem import Problem, Tuner

MOST_DRAWS = 3000
"""Rows drawn for each tree; on a large table, different trees see different rows."""
SHRINKAGES = (0.0, 5.0, 20.0, 80.0)
OUT_OF_BAG_ROWS = 2000


def grow_forest(
    problem: Problem, trees: int, field_share: float, leaf_rows: int, splitter: str = "best"
) -> tuple[list[Any], Flags]:
    """Fitted scikit-learn trees, and for each the rows it did not see.

    Groups are drawn whole, since a row is not out of the bag while its copy is in it. For
    yes/no, a node holds the event's share alone: on 0 and 1, squared error picks the splits that
    Gini would, and sooner.
    """
    if problem.classes == 2:
        problem = replace(problem, classes=0)
    random = np.random.RandomState(problem.seed)
    unit = np.arange(len(problem))
    if problem.groups is not None:
        unit = np.unique(problem.groups, return_inverse=True)[1]
    units = int(unit.max()) + 1
    most = MOST_DRAWS * (3 if problem.thorough else 1)
    draws = max(round(units * min(most / len(problem), 1)), 2)
    options = {"max_features": field_share, "min_samples_leaf": leaf_rows, "random_state": random}
    grown, unseen = [], []
    for _tree in range(trees):
        weight = np.bincount(random.randint(units, size=draws), minlength=units)[unit]
        tree = decision_tree(problem, splitter=splitter, **options)
        grown.append(tree.fit(problem.inputs, problem.target, weight, check_input=False))
        unseen.append(weight == 0)
    return grown, np.array(unseen)


def _joined(grown: list[Any], classes: int) -> Trees:
    trees = Trees.of(grown)
    if classes == 2:
        return replace(trees, values=np.hstack([1 - trees.values, trees.values]))
    return trees


def _forest(problem: Problem, tuner: Tuner, splitter: str, fewest: int, usual: float) -> Form:
    count = int(tuner.given("trees", 100 if problem.thorough else 40))
    leaf_rows = int(tuner.given("leaf_rows", fewest))

    def fit(rows: Problem, share: float) -> Form:
        few = grow_forest(rows, max(count // 12, 1), share, leaf_rows, splitter)[0]
        return _joined(few, rows.classes)

    share = tuner.try_each("field_share", tuner.effort([usual], [usual / 2, usual, usual * 2]), fit)
    grown, unseen = grow_forest(problem, count, share, leaf_rows, splitter)
    if len(problem) > MOST_DRAWS * (3 if problem.thorough else 1):
        tuner.notes.append(later("Each tree grows on a sample of the rows."))
    forest = _joined(grown, problem.classes)

    judged = np.flatnonzero(unseen.any(axis=0))[:OUT_OF_BAG_ROWS]
    if "shrinkage" in problem.fixed or not len(judged):
        return replace(forest, values=forest.shrunk_values(tuner.given("shrinkage", 0)))
    check, say = problem.take(judged), unseen[:, judged] / unseen[:, judged].sum(axis=0)
    leaves = forest.leaves(check.inputs)
    shrunk = {strength: forest.shrunk_values(strength) for strength in SHRINKAGES}
    losses = [
        check.loss(as_logits(np.einsum("tr,tro->ro", say, values.take(leaves, axis=0))))
        for values in shrunk.values()
    ]
    return replace(forest, values=shrunk[tuner.pick("shrinkage", SHRINKAGES, losses)])


def _field_share(problem: Problem, most: float) -> float:
    return float(round(min(most, 6 * most * problem.inputs.shape[1] ** -0.5), 2))


def random_forest(problem: Problem, tuner: Tuner) -> Form:
    return _forest(problem, tuner, "best", 3, _field_share(problem, 1 / 3))


def extra_trees(problem: Problem, tuner: Tuner) -> Form:
    """Thresholds drawn at random smooth a forest, so its trees can grow to the end."""
    return _forest(problem, tuner, "random", 1, _field_share(problem, 1 / 2))


def adaboost(problem: Problem, tuner: Tuner) -> Form:
    depth = int(tuner.given("depth", 2 if problem.classes == 2 else 3))

    def fit(rows: Problem, rounds: float) -> Committee:
        kind = AdaBoostClassifier if rows.classes else AdaBoostRegressor
        member = decision_tree(rows, max_depth=depth)
        boosted = kind(member, n_estimators=int(rounds), random_state=rows.seed)
        boosted.fit(rows.inputs, rows.target)
        return Committee(Trees.of(boosted.estimators_), boosted.estimator_weights_[: len(boosted)])

    tried = tuner.effort([20], [5, 10, 20, 40])

    def outputs(learn: Problem, inputs: Floats) -> Iterable[Floats]:
        whole = fit(learn, tried[-1])
        return (replace(whole, say=whole.say[: int(rounds)]).predict(inputs) for rounds in tried)

    return fit(problem, tuner.search("rounds", tried, outputs, loss=Problem.margin_loss))
