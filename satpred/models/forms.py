"""Fitted models as plain arrays.

They save without pickle in a few milliseconds, and predict one row without a library's checks.
A form's `predict` gives one column for a score, and a column of logits or margins per class.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.models.lightgbm_loading import load_lightgbm
from satpred.models.multiway_tree import MultiwayTree

CELLS_AT_ONCE = 250_000
"""Row-by-row tables are built in pieces that stay in the processor's cache."""
PROBABILITY_FLOOR = 1e-4


class Form(Protocol):
    def predict(self, inputs: Floats) -> Floats: ...


@dataclass(frozen=True)
class Caching:
    """A form that builds library objects on first use, and travels between processes without."""

    def __getstate__(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}


def in_pieces(compute: Callable[[Floats], Floats], inputs: Floats, width: int) -> Floats:
    step = max(CELLS_AT_ONCE // max(width, 1), 1)
    return np.concatenate([compute(inputs[at : at + step]) for at in range(0, len(inputs), step)])


def per_class(outputs: Floats, classes: int) -> Floats:
    """Spread the single logit of a yes/no model over both classes."""
    return np.hstack([-outputs / 2, outputs / 2]) if classes == 2 else outputs


def as_logits(averages: Floats) -> Floats:
    """Class shares as logits; a score stays as it is."""
    return averages if averages.shape[1] == 1 else np.log(averages + PROBABILITY_FLOOR)


def softmax(logits: Floats) -> Floats:
    # Reductions run along the long axis, which is many times faster for a few classes.
    odds = np.array(logits.T, dtype=np.float64, order="C")
    odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    return np.asarray((odds / odds.sum(axis=0)).T)


def squared_distances(inputs: Floats, points: Floats) -> Floats:
    distances = inputs @ (-2 * points.T)
    distances += np.einsum("ij,ij->i", points, points)
    distances += np.einsum("ij,ij->i", inputs, inputs)[:, None]
    return np.asarray(distances)


@dataclass(frozen=True)
class Constant:
    outputs: Floats

    def predict(self, inputs: Floats) -> Floats:
        return np.tile(self.outputs, (len(inputs), 1))


@dataclass(frozen=True)
class Linear:
    weights: Floats
    intercept: Floats

    def predict(self, inputs: Floats) -> Floats:
        return np.asarray(inputs @ self.weights + self.intercept)


@dataclass(frozen=True)
class Ramps:
    """Further inputs, each rising from 0 to 1 as its column goes from `low` to `high`."""

    columns: Integers
    low: Floats
    high: Floats

    def widen(self, inputs: Floats) -> Floats:
        rise = (inputs[:, self.columns] - self.low) / (self.high - self.low)
        return np.hstack([inputs, rise.clip(0, 1, out=rise)])


@dataclass(frozen=True)
class Additive:
    ramps: Ramps
    output: Linear

    def predict(self, inputs: Floats) -> Floats:
        return in_pieces(
            lambda piece: self.output.predict(self.ramps.widen(piece)),
            inputs,
            len(self.output.weights),
        )


@dataclass(frozen=True)
class Network:
    hidden: Linear
    output: Linear

    def predict(self, inputs: Floats) -> Floats:
        return self.output.predict(np.maximum(self.hidden.predict(inputs), 0))


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int

    def between(self, inputs: Floats, points: Floats) -> Floats:
        inputs = inputs.astype(points.dtype, copy=False)
        if self.name == "rbf":
            exponent = squared_distances(inputs, points)
            exponent *= -self.gamma
            return np.exp(exponent, out=exponent)
        products = self.gamma * (inputs @ points.T)
        return np.asarray((products + 1) ** self.degree if self.name == "poly" else products)


@dataclass(frozen=True)
class KernelMachine:
    kernel: Kernel
    points: Floats
    output: Linear

    def predict(self, inputs: Floats) -> Floats:
        return in_pieces(
            lambda piece: self.output.predict(self.kernel.between(piece, self.points)),
            inputs,
            len(self.points),
        )


@dataclass(frozen=True)
class Neighbours:
    points: Floats
    answers: Floats
    """The score, or a 0/1 column per class."""
    k: int

    def votes(self, inputs: Floats, ks: list[int]) -> Floats:
        """Shaped (row, k, output). Points tied with the k-th all vote, so order cannot matter."""
        points = self.points.astype(np.float64)
        counted = np.column_stack([self.answers, np.ones(len(points))]).astype(np.float32)
        # One imaginary neighbour with the average answer keeps a class share above zero.
        average = counted.mean(axis=0)

        def vote(piece: Floats) -> Floats:
            distances = squared_distances(piece.astype(np.float64), points)
            nearest = np.sort(np.partition(distances, max(ks) - 1, axis=1)[:, : max(ks)], axis=1)
            sums = np.stack([(distances <= nearest[:, [k - 1]] + 1e-9) @ counted for k in ks], 1)
            if self.answers.shape[1] > 1:
                sums += average
            return np.asarray(sums[..., :-1] / sums[..., -1:], dtype=np.float64)

        return in_pieces(vote, inputs, len(points))

    def predict(self, inputs: Floats) -> Floats:
        return as_logits(self.votes(inputs, [self.k])[:, 0])


@dataclass(frozen=True)
class Boosted(Caching):
    text: str
    """LightGBM's own model format."""
    classes: int

    @cached_property
    def _booster(self) -> Any:
        return load_lightgbm().Booster(model_str=self.text)

    def predict(self, inputs: Floats) -> Floats:
        raw = self._booster.predict(inputs, raw_score=True, num_threads=1)
        return per_class(raw.reshape(len(inputs), -1), self.classes)


@dataclass(frozen=True)
class Multiway:
    tree: MultiwayTree

    def predict(self, inputs: Floats) -> Floats:
        return as_logits(self.tree.predict(inputs))
