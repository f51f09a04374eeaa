"""Which rows train, which are scored, and which are set aside."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.data.schema import Dataset
from satpred.errors import SatpredError
from satpred.i18n import _

EARLIER, HOLDOUT, UNLABELLED = -1, -2, -3
LATEST_SHARE = 0.2
"""With more dates than `MOST_PERIODS`, this share of the rows counts as the latest period."""
MOST_PERIODS = 60
ENOUGH_ROWS = 200
FEWEST_ROWS = 4


@dataclass(frozen=True)
class Plan:
    """The part of every case: a fold's number, or EARLIER, HOLDOUT or UNLABELLED.

    A forward plan trains once on the earlier periods and scores the latest. Its folds only divide
    that period, so that calibration and blending can be judged on rows that did not set them.
    """

    part: Integers
    groups: Integers | None = None

    @cached_property
    def folds(self) -> int:
        return int(self.part.max()) + 1

    @cached_property
    def forward(self) -> bool:
        return bool((self.part == EARLIER).any())

    @cached_property
    def scored(self) -> Integers:
        return np.flatnonzero(self.part >= 0)

    @cached_property
    def learned(self) -> Integers:
        """Cases that some model trains on."""
        return np.flatnonzero(self.part >= EARLIER)

    @cached_property
    def holdout(self) -> Integers:
        return np.flatnonzero(self.part == HOLDOUT)

    @cached_property
    def outside(self) -> Integers:
        """Cases that no model trains on."""
        return np.flatnonzero(self.part <= HOLDOUT)

    def split(self, fold: int) -> tuple[Integers, Integers]:
        """The cases to train on, and those to score."""
        if self.forward:
            return np.flatnonzero(self.part == EARLIER), self.scored
        own = self.part == fold
        return np.flatnonzero((self.part >= 0) & ~own), np.flatnonzero(own)

    def splits(self) -> list[tuple[Integers, Integers]]:
        return [self.split(fold) for fold in range(1 if self.forward else self.folds)]


def _shuffled_units(
    rows: int, classes: Floats | Integers | None, groups: Integers | None, seed: int
) -> Integers:
    """Each row's group's place in a random order that runs class by class, large groups first."""
    unit = np.arange(rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(unit)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    strata = np.zeros(len(sizes))
    if classes is not None:
        np.maximum.at(strata, unit, classes)
    order = shuffled[np.lexsort((-sizes[shuffled], strata[shuffled]))]
    place = np.empty(len(sizes), np.int64)
    place[order] = np.arange(len(sizes))
    return place[unit]


def deal(
    rows: int, folds: int, classes: Floats | Integers | None, groups: Integers | None, seed: int
) -> Integers:
    """A fold for each row, with classes spread evenly and groups kept whole."""
    return _shuffled_units(rows, classes, groups, seed) % folds


def set_aside(
    rows: int, share: float, classes: Floats | Integers | None, groups: Integers | None, seed: int
) -> Flags:
    """Mark a share of the rows, with classes spread evenly and groups kept whole."""
    place = _shuffled_units(rows, classes, groups, seed)
    return np.asarray(np.floor((place + 1) * share + 0.5) > np.floor(place * share + 0.5))


def _latest(times: Floats, share: float | None) -> Flags:
    """The periods nearest to a share of the rows; by default the last, if it has rows enough."""
    periods, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    if len(periods) < 2:
        raise SatpredError(
            _("A split by date needs earlier periods to learn from; choose a random split.")
        )
    from_each = counts[::-1].cumsum()[::-1][1:]
    if share is None and len(periods) <= MOST_PERIODS:
        # A month that has just begun cannot judge a model alone.
        enough = max(min(len(times) / 10, ENOUGH_ROWS), float(np.median(counts)) / 4)
        start = max(int((from_each >= enough).sum()) - 1, 0)
    else:
        start = int(np.abs(from_each - (share or LATEST_SHARE) * len(times)).argmin())
    return np.asarray(times >= periods[1 + start])


def make_plan(
    dataset: Dataset,
    *,
    folds: int = 5,
    holdout: float | None = None,
    seed: int = 0,
    times: Floats | None = None,
) -> Plan:
    """Share out the cases; by `times`, where given, so that no model learns from the future."""
    part = np.full(len(dataset.truth), UNLABELLED, np.int8)

    def layout(cases: Integers) -> tuple[Floats | None, Integers | None, int]:
        classes = None if dataset.outcome.is_score else dataset.truth[cases]
        return classes, None if dataset.groups is None else dataset.groups[cases], seed

    cases = dataset.labelled
    if holdout:
        aside = (
            set_aside(len(cases), holdout, *layout(cases))
            if times is None
            else _latest(times[cases], holdout)
        )
        part[cases[aside]] = HOLDOUT
        cases = cases[~aside]
    if times is not None:
        part[cases] = EARLIER
        cases = cases[_latest(times[cases], None)]
    if len(cases) >= FEWEST_ROWS:
        part[cases] = deal(len(cases), folds, *layout(cases))
    plan = Plan(part, dataset.groups)
    if plan.folds < 2 or (holdout and not len(plan.holdout)):
        raise SatpredError(
            _(
                "This split leaves too few separate rows or groups to test on; "
                "choose another split or test share, or add rows."
            )
        )
    return plan


def grouped_by(dataset: Dataset, codes: Integers) -> Dataset:
    """Keep cases that share a code in one fold, without parting those that are tied already."""
    if dataset.groups is None:
        return replace(dataset, groups=codes)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    tied = np.unique(dataset.groups, return_inverse=True)[1]
    shared = np.unique(codes, return_inverse=True)[1] + tied.max() + 1
    links = coo_array((np.ones(len(tied)), (tied, shared)), shape=(shared.max() + 1,) * 2)
    return replace(dataset, groups=connected_components(links, directed=False)[1][tied])
