"""CART, a forest or an AdaBoost committee as flat arrays, walked by scikit-learn's tree code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.models.forms import Caching, as_logits

LEAF = -1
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
    def _walkers(self) -> list[Any]:
        from sklearn.tree._tree import NODE_DTYPE, Tree

        nodes = np.zeros(len(self.left), NODE_DTYPE)
        nodes["left_child"], nodes["right_child"] = self.left, self.right
        nodes["feature"], nodes["threshold"] = self.feature, self.threshold
        walkers = []
        for start, end in pairwise(self.starts):
            walker = Tree(self.inputs, np.ones(1, np.intp), 1)
            state = {"nodes": nodes[start:end], "values": np.zeros((end - start, 1, 1))}
            walker.__setstate__({"max_depth": 0, "node_count": end - start, **state})
            walkers.append(walker)
        return walkers

    def leaves(self, inputs: Floats) -> Iterator[Integers]:
        """Tree by tree, the node that each row ends in."""
        for start, walker in zip(self.starts, self._walkers, strict=False):
            yield walker.apply(inputs) + start

    def predict(self, inputs: Floats) -> Floats:
        total = np.zeros((len(inputs), self.values.shape[1]))
        for leaves in self.leaves(inputs):
            total += self.values.take(leaves, axis=0)
        return as_logits(total / (len(self.starts) - 1))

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
        outputs = self.trees.values.shape[1]
        members = zip(self.say, self.trees.leaves(inputs), strict=False)
        if outputs > 1:
            votes = np.eye(outputs)[self.trees.values.argmax(axis=1)] * UNANIMOUS / self.say.sum()
            return np.asarray(sum(say * votes.take(leaves, axis=0) for say, leaves in members))
        opinions = np.column_stack([self.trees.values[leaves, 0] for _say, leaves in members])
        order = opinions.argsort(axis=1)
        middle = (self.say[order].cumsum(axis=1) >= self.say.sum() / 2).argmax(axis=1)
        return np.take_along_axis(opinions, np.take_along_axis(order, middle[:, None], 1), 1)
