"""Groups at risk as short rules: found on one half of the rows, and measured on the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.data.schema import Dataset
from satpred.explain.profile import Profile
from satpred.stats.groups import GroupMeans, group_means, group_rates
from satpred.validation.splits import set_aside

MOST_GROUPS, MOST_CONDITIONS, BEAM = 5, 3, 6
SMALLEST_SHARE, LARGEST_SHARE, FEWEST_ROWS = 0.03, 0.4, 10
SIZE_POWER = 0.35
"""A rule's merit is its excess times its size to this power: sharp groups before broad ones."""
WORTH_A_CONDITION = 1.05
TELLING = 2.5
"""In standard errors: how much better the rows that a condition shuts out must fare."""
ATTEMPTS, MOSTLY_NEW = 9, 0.25


@dataclass(frozen=True)
class Condition:
    """From `low` to `high`, both included; one answer where they are equal."""

    field: int
    low: float | None = None
    high: float | None = None

    def holds(self, matrix: Floats) -> Flags:
        values = matrix[:, self.field]
        above = True if self.low is None else values >= self.low
        return np.asarray(above & (True if self.high is None else values <= self.high))


@dataclass(frozen=True)
class Group:
    """Its size and outcome come from rows that took no part in finding the rule."""

    conditions: tuple[Condition, ...]
    rows: int
    share: float
    value: float
    """The mean score, or the rate of the bad class."""
    low: float
    high: float
    overall: float
    shifts: tuple[float, ...] = ()
    """The mean predicted change in the group under each of the study's improvements."""


def members(conditions: Sequence[Condition], matrix: Floats) -> Flags:
    return np.asarray(np.all([condition.holds(matrix) for condition in conditions], axis=0))


def outcome_by_group(dataset: Dataset, cases: Integers, codes: Floats | None = None) -> GroupMeans:
    """Of cases with a target; without codes, of them all. Intervals widen as far as the rows of
    one person say the same thing."""
    outcome = dataset.outcome
    values = outcome.observed(dataset.truth[cases])
    codes = np.zeros(len(cases)) if codes is None else codes
    found = (group_means if outcome.is_score else group_rates)(values, codes)
    if dataset.groups is None:
        return found
    known, count = ~np.isnan(codes), len(found.groups)
    place = np.searchsorted(found.groups, codes[known])
    residuals = values[known] - found.mean[place]
    people = dataset.groups[cases][known].astype(np.int64)
    cells, cell = np.unique(people * count + place, return_inverse=True)
    together = np.bincount(cells % count, np.bincount(cell, residuals) ** 2, count)
    apart = np.bincount(place, residuals**2, count)
    widening = np.sqrt(np.maximum(together / np.where(apart > 0, apart, 1), 1))
    limits = (-np.inf, np.inf) if outcome.is_score else (0, 1)
    low, high = (
        np.clip(found.mean + (end - found.mean) * widening, *limits)
        for end in (found.low, found.high)
    )
    return replace(found, low=low, high=high)


def _candidates(field: int, profile: Profile) -> list[Condition]:
    if profile.is_category:
        return [Condition(field, point, point) for point in profile.points]
    return [
        *(Condition(field, high=point) for point in profile.points[:-1]),
        *(Condition(field, low=point) for point in profile.points[1:]),
    ]


def _best_rule(holds: Floats, excess: Floats, fewest: float, most: float) -> tuple[int, ...]:
    """Beam search over conjunctions. `holds` is shaped (condition, row), in 0 and 1."""
    beam: list[tuple[int, ...]] = [()]
    best, best_merit = beam[0], 0.0
    for _depth in range(MOST_CONDITIONS):
        inside = np.array([holds[list(rule)].prod(axis=0) for rule in beam])
        sizes, sums = inside @ holds.T, (inside * excess) @ holds.T
        merit = np.where(sizes >= fewest, sums * np.maximum(sizes, 1) ** (SIZE_POWER - 1), 0)
        order = np.dstack(np.unravel_index(np.argsort(-merit, axis=None), merit.shape))[0]
        rules = [
            ((*beam[at], int(added)), merit[at, added], sizes[at, added]) for at, added in order
        ]
        for rule, worth, size in rules:
            if size <= most and worth > best_merit * WORTH_A_CONDITION:
                best, best_merit = rule, worth
        beam = [rule for rule, _worth, _size in rules[:BEAM]]
    return best


def _pruned(rule: tuple[int, ...], holds: Floats, excess: Floats) -> tuple[int, ...]:
    """Without the conditions that chance could have picked."""
    inside = holds[list(rule)].all(axis=0)
    for dropped in rule[::-1] if len(rule) > 1 else ():
        others = tuple(at for at in rule if at != dropped)
        shut_out = holds[list(others)].all(axis=0) & ~inside
        error = excess.std() * np.sqrt(1 / inside.sum() + 1 / (shut_out.sum() or 1))
        if not shut_out.any() or excess[inside].mean() - excess[shut_out].mean() < TELLING * error:
            return _pruned(others or rule[:1], holds, excess)
    return rule


def _merged(conditions: list[Condition]) -> tuple[Condition, ...]:
    """One condition a field."""
    by_field: dict[int, Condition] = {}
    for one in conditions:
        other = by_field.get(one.field, one)
        lows = [end for end in (one.low, other.low) if end is not None]
        highs = [end for end in (one.high, other.high) if end is not None]
        by_field[one.field] = replace(
            one, low=max(lows, default=None), high=min(highs, default=None)
        )
    return tuple(by_field.values())


def find_groups(
    dataset: Dataset, cases: Integers, fields: Sequence[int], profiles: Sequence[Profile], seed: int
) -> tuple[Group, ...]:
    """Worst first. A rule is kept only if the other half confirms it, beyond its 95% interval."""
    outcome = dataset.outcome
    candidates = [one for field in fields for one in _candidates(field, profiles[field])]
    together = None if dataset.groups is None else dataset.groups[cases]
    classes = None if outcome.is_score else dataset.truth[cases]
    aside = set_aside(len(cases), 0.5, classes, together, seed)
    finding, checking = dataset.matrix[cases[~aside]], dataset.matrix[cases[aside]]
    if not candidates or min(len(finding), len(checking)) < 2 * FEWEST_ROWS:
        return ()
    badness = outcome.bad_sign * outcome.observed(dataset.truth[cases[~aside]])
    excess = (badness - badness.mean()).astype(np.float32)
    holds = np.array([one.holds(finding) for one in candidates], np.float32)
    fewest, most = max(SMALLEST_SHARE * len(finding), FEWEST_ROWS), LARGEST_SHARE * len(finding)
    truth = dataset.truth[cases[aside]]
    overall = float(outcome.observed(truth).mean())
    groups: list[Group] = []
    uncovered = np.ones(len(finding), bool)
    for _attempt in range(ATTEMPTS):
        # A rule must earn its place among rows that no earlier one covers.
        left = holds[:, uncovered], excess[uncovered]
        if len(groups) == MOST_GROUPS or not (rule := _best_rule(*left, fewest, most)):
            break
        rule = _pruned(rule, *left)
        covered = holds[list(rule)].all(axis=0)
        is_new, uncovered = uncovered[covered].mean() >= MOSTLY_NEW, uncovered & ~covered
        conditions = _merged([candidates[at] for at in rule])
        inside = members(conditions, checking)
        if (rows := int(inside.sum())) < FEWEST_ROWS / 2 or not is_new:
            continue
        if any(inside[members(one.conditions, checking)].all() for one in groups):
            continue
        found = outcome_by_group(dataset, cases[aside][inside])
        value, low, high = float(found.mean[0]), float(found.low[0]), float(found.high[0])
        if min(outcome.bad_sign * (end - overall) for end in (low, high)) > 0:
            groups.append(Group(conditions, rows, rows / len(inside), value, low, high, overall))
    return tuple(sorted(groups, key=lambda group: -outcome.bad_sign * group.value))
