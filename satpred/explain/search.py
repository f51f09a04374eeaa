"""What would it take? A beam search for the smallest changes that bring one row to a goal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from satpred.arrays import Floats
from satpred.explain.changes import differs
from satpred.explain.model import Model
from satpred.explain.profile import Profile

MOST_ROUNDS = 14
BEAM = 3
NEW_ANSWER_COST = 0.5
"""Another answer of a category counts as much as half the range of a number."""
FIELD_COST = 0.1
"""Touching one more field has a cost of its own, so that few changes beat many tiny ones."""


@dataclass(frozen=True)
class Route:
    row: Floats
    """With the changes made; where the goal is out of reach, the nearest that was found."""
    prediction: float
    reached: bool


def _options(value: float, way: int, profile: Profile) -> list[float]:
    """Real values only, and for a field with a good direction, only those that lie that way."""
    if np.isnan(value) or value in profile.implied:
        return []
    if profile.is_category:
        return [profile.points[at] for at in profile.open_points]
    return [point for point in profile.points if (point - value) * way >= 0]


def _costs(rows: Floats, start: Floats, profiles: Sequence[Profile]) -> Floats:
    spans = np.array([np.ptp(one.points) if len(one.points) > 1 else 1 for one in profiles])
    sizes = np.where(
        [one.is_category for one in profiles], NEW_ANSWER_COST, abs(rows - start) / spans
    )
    return np.asarray(np.where(differs(rows, start), sizes + FIELD_COST, 0).sum(axis=1))


def smallest_changes(
    model: Model,
    row: Floats,
    fold: int,
    goal: float,
    ways: Mapping[int, int],
    profiles: Sequence[Profile],
) -> Route:
    """`ways` holds the fields that may change, each with its good direction, or 0 for either."""
    sign = model.outcome.bad_sign
    best = Route(row, now := float(model.focus(row[None], fold)[0]), sign * (now - goal) <= 0)
    moves = [
        (field, value)
        for field, way in ways.items()
        for value in (row[field], *_options(row[field], way, profiles[field]))
    ]
    if best.reached or not moves:
        return best
    fields, values = (np.array(part) for part in zip(*moves, strict=True))
    beam, best_cost, tried = [row], np.inf, {row.tobytes()}
    for _round in range(MOST_ROUNDS):
        variants = np.repeat(np.array(beam), len(moves), axis=0)
        variants[np.arange(len(variants)), np.tile(fields, len(beam))] = np.tile(values, len(beam))
        fresh = {one.tobytes(): one for one in variants if one.tobytes() not in tried}
        tried |= fresh.keys()
        variants = np.array(list(fresh.values())).reshape(-1, len(row))
        costs = _costs(variants, row, profiles)
        variants, costs = variants[costs < best_cost], costs[costs < best_cost]
        if not len(variants):
            break
        predicted = model.focus(variants, fold)
        gains, reached = sign * (now - predicted), sign * (predicted - goal) <= 0
        if reached.any():
            top = int(np.where(reached, costs, np.inf).argmin())
            best, best_cost = Route(variants[top], float(predicted[top]), True), costs[top]
        elif not best.reached and gains.max() > sign * (now - best.prediction):
            best = Route(variants[gains.argmax()], float(predicted[gains.argmax()]), False)
        # The best so far stays in the beam: to be extended, or once at the goal, to be trimmed.
        thrifty = np.argsort(np.where(reached, np.inf, -gains / costs), kind="stable")[:BEAM]
        beam = [best.row, *variants[thrifty]]
    return best
