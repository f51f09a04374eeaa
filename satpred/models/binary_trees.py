"""CART, a forest or an AdaBoost committee as flat arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.models.forms import Caching, as_logits
from satpred.models.tree_walk import LEAF, WALKS_AT_ONCE, TreeWalk

FEWEST_ROWS_AT_ONCE = 1000
UNANIMOUS = 4.0
"""The logit of a unanimous committee, until calibration corrects it."""


@dataclass(frozen=True)
class Trees(Caching):
    """The nodes of several trees, end to end. Children count from their own tree's start."""

    starts: Integers
    left: Integers
    right: Integers
    feature: Integers
    threshold: Floats
    rows: Floats
    values: Floats
    """Per node: the mean score, or the class shares."""
    inputs: int

    @classmethod
    def of(cls, estimators: Sequence[Any]) -> Self:
        trees = [estimator.tree_ for estimator in estimators]

        def joined(name: str, dtype: type) -> Any:
            return np.concatenate([getattr(tree, name) for tree in trees], dtype=dtype)

        return cls(
            starts=np.cumsum([0] + [tree.node_count for tree in trees]),
            left=joined("children_left", np.int32),
            right=joined("children_right", np.int32),
            feature=joined("feature", np.int32),
            threshold=joined("threshold", np.float64),
            rows=joined("weighted_n_node_samples", np.float32),
            values=joined("value", np.float32)[:, 0],
            inputs=int(trees[0].n_features),
        )

    @cached_property
    def _walk(self) -> TreeWalk:
        mean_depth = self.rows[self.left != LEAF].sum() / self.rows[self.starts[:-1]].sum()
        return TreeWalk.of(
            self.starts, self.left, self.right, self.feature, self.threshold, round(mean_depth)
        )

    def leaves(self, inputs: Floats) -> Integers:
        """Shaped (tree, row): the node that the row ends in."""
        return self._walk.leaves(inputs)

    def combined(self, combine: Callable[[Integers], Floats], inputs: Floats) -> Floats:
        """Each row's outputs from its leaves, for few enough rows at a time to stay in cache."""
        step = max(WALKS_AT_ONCE // (len(self.starts) - 1), FEWEST_ROWS_AT_ONCE)
        pieces = (inputs[at : at + step] for at in range(0, len(inputs), step))
        return np.concatenate([combine(self.leaves(piece)) for piece in pieces])

    def predict(self, inputs: Floats) -> Floats:
        def mean(leaves: Integers) -> Floats:
            values = self.values.take(leaves, axis=0, mode="wrap")
            return np.asarray(values.mean(axis=0, dtype=np.float64))

        return as_logits(self.combined(mean, inputs))

    @cached_property
    def generations(self) -> list[tuple[Integers, Integers]]:
        """Depth by depth below the roots: nodes, and each one's parent."""
        start = np.repeat(self.starts[:-1], np.diff(self.starts))
        nodes, generations = self.starts[:-1], []
        while len(parents := nodes[self.left[nodes] != LEAF]):
            nodes = np.concatenate([self.left[parents], self.right[parents]])
            parents = np.tile(parents, 2)
            nodes = nodes + start[parents]
            generations.append((nodes, parents))
        return generations

    def shrunk_values(self, strength: float) -> Floats:
        """Each split's effect, damped the more the fewer rows it saw (hierarchical shrinkage)."""
        values = self.values.copy()
        for nodes, parents in self.generations:
            trust = (self.rows[parents] / (self.rows[parents] + strength))[:, None]
            values[nodes] = values[parents] + trust * (self.values[nodes] - self.values[parents])
        return values

    def cut(self, depth: int) -> Self:
        if depth >= len(self.generations):
            return self
        left = self.left.copy()
        left[self.generations[depth][1]] = LEAF
        return replace(self, left=left)


@dataclass(frozen=True)
class Committee:
    """AdaBoost: a weighted vote for classes (SAMME), a weighted median for a score (R2)."""

    trees: Trees
    say: Floats
    """Of each member; trees beyond its length are left out."""

    def predict(self, inputs: Floats) -> Floats:
        combine = self._vote if self.trees.values.shape[1] > 1 else self._median
        return self.trees.combined(lambda leaves: combine(leaves[: len(self.say)]), inputs)

    def _vote(self, leaves: Integers) -> Floats:
        values = self.trees.values
        votes = np.eye(values.shape[1])[values.argmax(axis=1)] * UNANIMOUS / self.say.sum()
        return np.asarray(np.einsum("t,tro->ro", self.say, votes.take(leaves, axis=0)))

    def _median(self, leaves: Integers) -> Floats:
        opinions = self.trees.values[:, 0].take(leaves.T)
        order = opinions.argsort(axis=1)
        middle = (self.say[order].cumsum(axis=1) >= self.say.sum() / 2).argmax(axis=1)
        return np.take_along_axis(opinions, np.take_along_axis(order, middle[:, None], 1), 1)
