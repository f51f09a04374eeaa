"""Why a row gets its prediction: Shapley values against a few rows that stand for the table.

The coalitions are fixed in advance, so a row gets the same reasons alone as in any batch.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.explain.changes import differs
from satpred.explain.model import NEW, Model, evenly_spread
from satpred.explain.profile import Profile

BACKGROUND_ROWS = 20
MOST_NAMED = 12
"""Fields with a reason of their own; the weaker ones share one."""
EXACT_UP_TO = 5
CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Reasons:
    start: Floats
    """Per row: the mean prediction for the background."""
    parts: Floats
    """Shaped (row, named field), with a last column for all other fields."""


def pick_background(
    matrix: Floats, predicted: Floats, named: Sequence[int], profiles: Sequence[Profile]
) -> Integers:
    """Rows swapped in turn until their answers and predictions average like everyone's."""
    traits = [5 * (predicted - predicted.mean())[:, None] / (predicted.std() or 1)]
    for field in named:
        bins, steps = profiles[field].bins(matrix[:, field]), np.arange(len(profiles[field].shares))
        is_category = profiles[field].is_category
        traits.append(1.0 * (bins[:, None] == steps if is_category else bins[:, None] > steps))
    centred = np.hstack(traits)
    centred -= centred.mean(axis=0)
    sizes = (centred**2).sum(axis=1)
    picked = evenly_spread(np.arange(len(matrix)), predicted, BACKGROUND_ROWS).copy()
    for place in np.tile(np.arange(len(picked)), 3):
        others = centred[picked].sum(axis=0) - centred[picked[place]]
        picked[place] = (sizes + 2 * centred @ others).argmin()
    return picked


@cache
def _design(players: int, backgrounds: int) -> tuple[Integers, Integers, Floats]:
    """Per coalition: its background row, its players as bits, and its weight in each value."""
    if players <= EXACT_UP_TO:
        bits = np.arange(2**players)
        inside = _members(bits, players)
        others = (inside.sum(axis=1, keepdims=True) - inside).clip(max=players - 1)
        ways = np.array([players * math.comb(players - 1, size) for size in range(players)])
        weights = np.where(inside, 1, -1) / ways[others] / backgrounds
        source = np.repeat(np.arange(backgrounds), len(bits))
        return source, np.tile(bits, backgrounds), np.tile(weights, (backgrounds, 1))
    # Walking each order both ways is exact for effects of one field and of pairs.
    random = np.random.default_rng(0)
    orders = np.array([random.permutation(players) for _row in range(backgrounds)])
    walks = np.stack([orders, orders[:, ::-1]], axis=1).reshape(-1, players)
    bits = np.pad((1 << walks).cumsum(axis=1), ((0, 0), (1, 0)))
    joins = np.eye(players)[walks] / len(walks)
    weights = np.pad(joins, ((0, 0), (1, 0), (0, 0))) - np.pad(joins, ((0, 0), (0, 1), (0, 0)))
    source = np.repeat(np.arange(backgrounds), 2 * (players + 1))
    return source, bits.ravel(), weights.reshape(-1, players)


def _members(bits: Integers, players: int) -> Flags:
    return np.asarray((bits[:, None] >> np.arange(players)) & 1, dtype=bool)


def _explain(
    model: Model, matrix: Floats, folds: Integers, background: Floats, player: Integers
) -> tuple[Floats, Floats]:
    players, count = int(player.max()) + 1, len(background)
    source, bits, weights = _design(players, count)
    unlike = np.bitwise_or.reduce(differs(matrix[:, None], background) << player, axis=2)
    # Coalitions that differ only where the row equals the background are predicted once.
    pair = np.arange(len(matrix))[:, None] * count + source
    keys, place = np.unique((pair << players) | (bits & unlike[:, source]), return_inverse=True)
    row, other = np.divmod(keys >> players, count)
    mixed = np.where(_members(keys, players)[:, player], matrix[row], background[other])
    fold = folds[row]
    if model.averaged_folds and players > EXACT_UP_TO:
        # A new row's model is the mean of the folds', so each walk needs only one of them.
        fold = np.where(fold <= NEW, other % model.averaged_folds, fold)
    values = model.focus(mixed, fold)[place.reshape(len(matrix), -1)]
    return values[:, bits == 0].mean(axis=1), values @ weights


def shapley_reasons(
    model: Model, matrix: Floats, folds: Integers, background: Floats, named: Sequence[int]
) -> Reasons:
    """The start and the parts add up to each row's prediction."""
    player = np.full(matrix.shape[1], len(named))
    player[list(named)] = np.arange(len(named))
    coalitions = len(_design(int(player.max()) + 1, len(background))[0])
    step = max(CELLS_AT_ONCE // (coalitions * matrix.shape[1]), 1)
    start, parts = np.empty(len(matrix)), np.zeros((len(matrix), len(named) + 1))
    for rows in (slice(at, at + step) for at in range(0, len(matrix), step)):
        start[rows], found = _explain(model, matrix[rows], folds[rows], background, player)
        parts[rows, : found.shape[1]] = found
    # A blend weighs its members a little differently in each fold; the parts share that remainder.
    remainder, sizes = model.focus(matrix, folds) - start - parts.sum(axis=1), np.abs(parts)
    total = sizes.sum(axis=1)
    parts += sizes * (remainder / np.where(total > 0, total, np.inf))[:, None]
    return Reasons(start + np.where(total > 0, 0, remainder), parts)
