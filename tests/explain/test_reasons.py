"""Reasons and the goal search, on functions whose answers are known."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pytest

from satpred.data.schema import Outcome, Task
from satpred.explain.model import NEW, Model
from satpred.explain.profile import Profile
from satpred.explain.reasons import shapley_reasons
from satpred.explain.search import smallest_changes

RATING = Profile(False, (1, 2, 3, 4, 5), (0.2,) * 5 + (0, 0), typical=3, low=1, high=5)


@dataclass
class Formula:
    function: object

    def predict(self, matrix, fold=None):
        return self.function(matrix.T)[:, None]


def model(function):
    return Model(Formula(function), Outcome("y", "y", Task.REGRESSION))


def exact_shapley(function, row, background):
    def worth(players):
        mixed = background.copy()
        mixed[:, list(players)] = row[list(players)]
        return function(mixed.T).mean()

    count, values = len(row), np.zeros(len(row))
    for player, size in itertools.product(range(count), repeat=2):
        for others in itertools.combinations(set(range(count)) - {player}, size):
            weight = math.factorial(size) * math.factorial(count - size - 1) / math.factorial(count)
            values[player] += weight * (worth((*others, player)) - worth(others))
    return values


@pytest.mark.parametrize(
    ("width", "function", "tolerance"),
    [
        (4, lambda x: x[0] * x[1] * x[2] + np.maximum(x[1], x[3]), 1e-9),
        (8, lambda x: x[0] * x[1] + np.minimum(x[2], x[7]) + x[4] ** 2, 1e-9),
        (8, lambda x: 1 / (1 + np.exp(4 - x.T @ np.linspace(0, 0.7, 8))), 0.015),
    ],
    ids=["few fields", "pairs among many", "a logistic risk"],
)
def test_reasons_agree_with_exact_shapley_values(width, function, tolerance):
    table = np.random.default_rng(0).integers(0, 4, (23, width)).astype(float)
    rows, background = table[:3], table[3:]
    found = shapley_reasons(model(function), rows, np.full(3, NEW), background, range(width))
    exact = [[*exact_shapley(function, row, background), 0] for row in rows]
    np.testing.assert_allclose(found.parts, exact, atol=tolerance)
    np.testing.assert_allclose(found.start, function(background.T).mean())
    np.testing.assert_allclose(found.start + found.parts.sum(axis=1), function(rows.T))


def test_fields_without_a_name_share_the_last_reason():
    table, weights = np.random.default_rng(0).normal(size=(21, 30)), np.arange(30.0)
    found = shapley_reasons(
        model(lambda x: weights @ x), table[:1], np.array([NEW]), table[1:], [29, 5]
    )
    each = weights * (table[0] - table[1:].mean(axis=0))
    np.testing.assert_allclose(found.parts[0], [each[29], each[5], each.sum() - each[29] - each[5]])


def search(function, row, goal, free):
    ways = dict.fromkeys(free, 1)
    return smallest_changes(model(function), np.array(row, float), NEW, goal, ways, [RATING] * 4)


def test_the_search_finds_the_smallest_change_and_leaves_locked_fields():
    route = search(lambda x: 9 * x[0] + 2 * x[1] + x[2] + 0.1 * x[3], [1, 2, 2, 2], 19, [1, 2, 3])
    assert route.reached
    assert route.row.tolist() == [1, 4, 2, 2]


def test_the_search_moves_two_fields_where_neither_helps_alone():
    route = search(lambda x: np.minimum(x[0], x[1]), [2, 2, 1, 1], 4, [0, 1])
    assert (route.reached, route.row.tolist()) == (True, [4, 4, 1, 1])


def test_a_goal_out_of_reach_gives_the_nearest_within_the_real_range():
    route = search(lambda x: np.nansum(x, axis=0), [1, 1, 1, np.nan], 50, [1, 2, 3])
    assert (route.reached, route.prediction) == (False, 11)
    np.testing.assert_array_equal(route.row, [1, 5, 5, np.nan])
