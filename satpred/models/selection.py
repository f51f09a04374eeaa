"""Ranking fields by a training part alone, so that keeping the best is part of the fit."""

from enum import StrEnum

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.models.encoding import View
from satpred.models.fitting import Training
from satpred.models.problem import Problem

RANKING_ROWS = 20_000
RANKING_TREES = 60


class Selection(StrEnum):
    CORRELATION = "correlation"
    LASSO = "lasso"
    FOREST = "forest"


def _correlation(problem: Problem) -> Floats:
    inputs = problem.inputs - problem.inputs.mean(axis=0, dtype=np.float64)
    answers = problem.answers - problem.answers.mean(axis=0)
    sizes = np.outer(np.linalg.norm(inputs, axis=0), np.linalg.norm(answers, axis=0))
    return np.asarray((np.abs(inputs.T @ answers) / np.maximum(sizes, 1e-12)).max(axis=1))


def _lasso_entry(problem: Problem) -> Floats:
    """How early each input enters the path; its size there parts those that enter together."""
    from satpred.models.learners.linear import LASSO_PENALTIES, lasso_fits

    sizes = np.array(
        [np.abs(fit.weights).max(axis=1) for fit in lasso_fits(problem, LASSO_PENALTIES)]
    )
    return np.asarray((sizes > 0).sum(axis=0) + np.tanh(sizes.mean(axis=0)))


def _forest_importance(problem: Problem) -> Floats:
    from satpred.models.learners.forest import grow_forest

    trees = grow_forest(problem, RANKING_TREES, field_share=0.3, leaf_rows=5)[0]
    return np.asarray(np.mean([tree.feature_importances_ for tree in trees], axis=0))


def rank_fields(training: Training, method: Selection) -> Integers:
    """The dataset's fields, most useful first."""
    problem = training.problem(View.SCALED, RANKING_ROWS)[0]
    fields = np.array([field for field, _level in training.encoder.sources(View.SCALED)], int)
    merit = np.zeros(len(training.dataset.fields))
    if np.ptp(problem.target) and len(fields):
        if method is Selection.FOREST:
            np.add.at(merit, fields, _forest_importance(problem))
        else:
            measure = _correlation if method is Selection.CORRELATION else _lasso_entry
            np.maximum.at(merit, fields, measure(problem))
    return np.argsort(-merit, kind="stable")
