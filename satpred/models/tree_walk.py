"""Sending many rows down many binary trees at once, in NumPy alone.

All the rows take one step down together. Looking a node up is what costs, so a node is a single
integer. From its high bits to its low, it holds:

    the distance to its left child | what lifts its threshold to the top of 32 bits | its column

The right child follows the left. Adding a row's value to the middle part carries one into the
distance exactly where the value is above the threshold. A leaf's distance is 0 and never carries.

Distance and column share 31 bits, which the limit on a training part's cells keeps far from full.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from satpred.arrays import Flags, Floats, Integers

LEAF = -1
WALKS_AT_ONCE = 100_000
"""Pairs of a row and a tree. Fewer would suit the cache, but make threads wait for each other."""
STEPS_BETWEEN_CHECKS = 4
_VALUE_BITS = 32
_TOP = np.iinfo(np.int32).max


def _ordered(values: Floats) -> Integers:
    """32-bit floats as integers that compare as they do."""
    bits = values.view(np.int32)
    sign, ordered = bits >> 31, bits & _TOP
    ordered ^= sign
    ordered -= sign
    return ordered


def _rounded_down(thresholds: Floats) -> Floats:
    """To 32 bits, so that every 32-bit value stays on its side."""
    near = thresholds.astype(np.float32)
    return np.where(near > thresholds, np.nextafter(near, -np.inf), near)


@dataclass(frozen=True)
class TreeWalk:
    roots: Integers
    nodes: Integers
    """Packed, and in an order that puts siblings side by side."""
    numbers: Integers
    """Each node's place in the arrays that it came from."""
    columns: Integers
    """Those that some node tests."""
    first_steps: int
    """Taken before any row is checked for having arrived: about the mean depth."""

    @classmethod
    def of(
        cls,
        starts: Integers,
        left: Integers,
        right: Integers,
        feature: Integers,
        threshold: Floats,
        first_steps: int,
    ) -> Self:
        """The trees lie end to end, and children count from their own tree's start."""
        forks = np.flatnonzero(left != LEAF)
        start = np.repeat(starts[:-1], np.diff(starts))[forks]
        children = np.column_stack([left[forks], right[forks]]) + start[:, None]
        # Each tree's root, then the children of each of its forks in turn.
        forks_before = np.searchsorted(forks, starts[:-1])
        numbers = np.insert(children.ravel(), 2 * forks_before, starts[:-1])
        place = np.zeros(len(left), np.int64)
        place[numbers] = np.arange(len(numbers))

        columns = np.flatnonzero(np.bincount(feature[forks], minlength=1))
        distance = place[children[:, 0]] - place[forks]
        lift = 2**_VALUE_BITS - 1 - _ordered(_rounded_down(threshold[forks])).astype(np.int64)
        shift = len(columns).bit_length()
        packed = np.full(len(left), (2**_VALUE_BITS - 1 - _TOP) << shift, np.int64)
        column = np.searchsorted(columns, feature[forks])
        packed[forks] = (((distance << _VALUE_BITS) + lift) << shift) + column
        return cls(place[starts[:-1]], packed[numbers], numbers, columns, first_steps)

    @property
    def _column_bits(self) -> int:
        return len(self.columns).bit_length()

    def leaves(self, inputs: Floats) -> Integers:
        """Shaped (tree, row): the number of the node that the row ends in."""
        rows = len(inputs)
        if not (rows and len(self.columns)):
            return np.repeat(self.numbers[self.roots, None], rows, axis=1)
        tested = _ordered(inputs[:, self.columns].astype(np.float32, copy=False))
        values = tested.astype(np.int64, order="C").ravel()
        values <<= self._column_bits
        together = max(WALKS_AT_ONCE // rows, 1)
        leaves = np.empty((len(self.roots), rows), self.numbers.dtype)
        # One block for all the work: the system is slow to supply several fresh ones each time.
        block = np.empty((5, min(together, len(self.roots)) * rows), np.int64)
        for first in range(0, len(self.roots), together):
            roots = self.roots[first : first + together]
            at, row_starts, *room = block[:, : len(roots) * rows]
            at.reshape(-1, rows)[:] = roots[:, None]
            row_starts.reshape(-1, rows)[:] = np.arange(rows) * len(self.columns)
            self._arrive(at, values, row_starts, room)
            self.numbers.take(at, mode="wrap", out=leaves[first : first + together].reshape(-1))
        return leaves

    def _arrive(
        self, ends: Integers, values: Integers, row_starts: Integers, room: Sequence[Integers]
    ) -> None:
        """Move `ends` from the roots to the leaves."""
        at, walks, steps = ends, None, self.first_steps
        while len(at):
            moving = np.flatnonzero(self._step(at, values, row_starts, steps, room))
            if walks is not None:
                ends[walks] = at
            walks = moving if walks is None else walks.take(moving, mode="wrap")
            at, row_starts = at.take(moving, mode="wrap"), row_starts.take(moving, mode="wrap")
            steps = STEPS_BETWEEN_CHECKS

    def _step(
        self,
        at: Integers,
        values: Integers,
        row_starts: Integers,
        steps: int,
        room: Sequence[Integers],
    ) -> Flags:
        """Move `at` down, and tell which have yet to reach a leaf."""
        node, cell, value = (one[: len(at)] for one in room)
        bits = self._column_bits
        # No index is out of range; "wrap" is only the quickest way to take.
        self.nodes.take(at, mode="wrap", out=node)
        for _step in range(steps):
            np.bitwise_and(node, 2**bits - 1, out=cell)
            cell += row_starts
            node += values.take(cell, mode="wrap", out=value)
            node >>= _VALUE_BITS + bits
            at += node
            self.nodes.take(at, mode="wrap", out=node)
        return node >= 1 << (_VALUE_BITS + bits)
