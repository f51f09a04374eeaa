"""Each driver's effect curve (partial dependence), and the step that would improve it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.data.schema import Field, Kind, Outcome
from satpred.explain.changes import Change, Move, differs
from satpred.explain.model import Model
from satpred.explain.profile import Profile

STEADY = 0.6
"""A curve has a direction where it correlates this well with the order of its points."""
GOOD_RATING = 0.7
"""How far along its scale a rating counts as good: 4 of 5, 5 of 7, 7 of 10."""


@dataclass(frozen=True)
class Effect:
    field: int
    curve: tuple[float, ...]
    """The mean prediction, were every row at each of the profile's points."""
    direction: int
    """+1 where the prediction rises with the field, -1 where it falls; 0 for neither."""
    worst: int
    best: int
    """Positions among the points."""


def _describe(field: int, curve: Floats, profile: Profile, outcome: Outcome) -> Effect:
    shares, common = profile.point_shares, profile.open_points
    badness = outcome.bad_sign * curve[common]
    direction = 0
    if not profile.is_category and np.ptp(curve) > 1e-9 * np.abs(curve).max():
        spread = np.cov(np.arange(len(curve)), curve, aweights=shares + 1e-6)
        steadiness = spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1])
        direction = int(np.sign(steadiness)) if abs(steadiness) >= STEADY else 0
    worst, best = int(common[badness.argmax()]), int(common[badness.argmin()])
    return Effect(field, tuple(curve.tolist()), direction, worst, best)


def effect_curves(
    model: Model,
    matrix: Floats,
    folds: Integers,
    fields: Sequence[int],
    profiles: Sequence[Profile],
) -> tuple[Effect, ...]:
    """Averaged over the given rows. A field that is always blank has no curve."""
    fields = [field for field in fields if profiles[field].points]
    settings = [(field, point) for field in fields for point in profiles[field].points]
    if not settings:
        return ()
    variants = np.tile(matrix, (len(settings), 1, 1))
    for variant, (field, point) in zip(variants, settings, strict=True):
        variant[:, field] = point
    predicted = model.focus(variants.reshape(-1, matrix.shape[1]), np.tile(folds, len(settings)))
    means = predicted.reshape(len(settings), -1).mean(axis=1)
    curves = np.split(means, np.cumsum([len(profiles[field].points) for field in fields])[:-1])
    return tuple(
        _describe(field, curve, profiles[field], model.outcome)
        for field, curve in zip(fields, curves, strict=True)
    )


def good_way(effect: Effect, outcome: Outcome) -> int:
    """+1 where more of the field goes with a better outcome, -1 where less does."""
    return -effect.direction * outcome.bad_sign


def improvement(effect: Effect, field: Field, profile: Profile, outcome: Outcome) -> Change | None:
    """A step to the median, or a good rating if that is more; the best answer."""
    points, way = profile.points, good_way(effect, outcome)
    if effect.worst == effect.best:
        return None
    if field.is_category:
        return Change(effect.field, Move.SET, points[effect.best], only=points[effect.worst])
    if not way or profile.typical is None:
        return None
    from_worst = points[::way]
    goal = profile.typical
    if field.kind is Kind.ORDINAL:
        wanted = from_worst[0] + GOOD_RATING * (from_worst[-1] - from_worst[0])
        good = min(from_worst[1:], key=lambda point: abs(point - wanted))
        goal = way * max(way * good, way * goal)
    elif (goal - from_worst[0]) * way <= 0:
        goal = from_worst[1]
    return Change(effect.field, Move.AT_LEAST if way > 0 else Move.AT_MOST, goal)


def is_borne_out(step: Change, values: Floats, badness: Floats) -> bool:
    """Whether the rows that a step would move do fare worse than those where it leads.

    Among correlated fields, a weak one can turn its sign in a model; that would be no advice.
    """
    moved = differs(step.wanted(values), values)
    there = values == step.amount if step.move is Move.SET else ~moved & ~np.isnan(values)
    return bool(moved.any() and there.any() and badness[moved].mean() > badness[there].mean())


def rating_performance(field: Field, profile: Profile, higher_is_better: bool) -> float:
    """The mean answer, from 0 at the bad end of the scale to 1 at the good end."""
    along = (profile.mean - field.scores[0]) / (field.scores[-1] - field.scores[0] or 1)
    return along if higher_is_better else 1 - along


def curve_performance(effect: Effect, profile: Profile) -> float:
    """Where the rows are on average, from 0 at the curve's worst point to 1 at its best."""
    if effect.worst == effect.best:
        return 1.0
    worst, best = effect.curve[effect.worst], effect.curve[effect.best]
    mean = np.average(effect.curve, weights=profile.point_shares)
    return float(np.clip((mean - worst) / (best - worst), 0, 1))
