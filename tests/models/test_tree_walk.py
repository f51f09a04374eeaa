"""The walk ends where scikit-learn's does, for any threshold and any value."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from satpred.models import tree_walk
from satpred.models.binary_trees import Trees
from satpred.models.tree_walk import LEAF, TreeWalk

VALUES = st.floats(width=32, allow_nan=False)


@given(VALUES, st.floats(-3e38, 3e38))
def test_a_value_goes_left_up_to_the_threshold_and_right_above_it(value, threshold):
    for cut in (threshold, min(max(value, -3e38), 3e38), 0.0, -0.0):
        near = np.float32(cut)
        around = [np.nextafter(near, -np.inf), near, np.nextafter(near, np.inf)]
        values = np.array([value, 0.0, -0.0, -np.inf, np.inf, *around], np.float32)
        stump = [0, 3], [1, LEAF, LEAF], [2, LEAF, LEAF], [0, -2, -2], [cut, -2, -2]
        leaves = TreeWalk.of(*map(np.array, stump), first_steps=1).leaves(values[:, None])
        assert leaves[0].tolist() == [1 if one <= cut else 2 for one in values.tolist()]


@pytest.mark.parametrize("walks_at_once", [700, tree_walk.WALKS_AT_ONCE])
def test_trees_of_every_shape_end_in_scikit_learns_leaves(monkeypatch, walks_at_once):
    monkeypatch.setattr(tree_walk, "WALKS_AT_ONCE", walks_at_once)
    random = np.random.default_rng(0)
    inputs = (random.normal(size=(900, 70)) * 10.0 ** random.integers(-4, 9, 70)).astype("f4")
    inputs[:, ::3] = inputs[:, ::3] > 0
    learn, new, target = inputs[:600], inputs[600:], random.normal(size=600)
    shapes = [{"min_samples_split": 999}, {}, {"max_depth": 1}, {"splitter": "random"}]
    shapes += [{"min_samples_split": 999}, {"max_leaf_nodes": 40}, {"min_samples_split": 999}]
    grown = [DecisionTreeRegressor(random_state=0, **one).fit(learn, target) for one in shapes]
    trees = Trees.of(grown)
    expected = [tree.apply(new) + start for tree, start in zip(grown, trees.starts, strict=False)]
    assert np.array_equal(trees.leaves(new), expected)
    means = np.mean([tree.predict(new) for tree in grown], axis=0)
    assert trees.predict(new)[:, 0] == pytest.approx(means, abs=1e-6)
    assert Trees.of(grown[:1]).predict(new) == pytest.approx(target.mean())
