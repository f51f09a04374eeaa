"""What the models saw of each field: its range, its typical value, and how its values spread."""

import datetime
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from satpred.arrays import Floats, Integers, thinned
from satpred.data.schema import Dataset, Field, Kind
from satpred.i18n import _, day, number

EXACT_UP_TO = 2**24
"""Beyond this, the coded matrix has lost a number's last digits."""
PROFILE_ROWS = 50_000
MOST_POINTS = 12
QUANTILES = (0.02, 0.1, 0.22, 0.36, 0.5, 0.64, 0.78, 0.9, 0.98)
COMMON = 0.03
"""A rarer answer is drawn, but never called the best or the worst."""
EPOCH = datetime.date(1970, 1, 1)


@dataclass(frozen=True)
class Profile:
    is_category: bool
    points: tuple[float, ...] = ()
    """Real values that span the field, rising: all of them, the commonest, or some quantiles."""
    shares: tuple[float, ...] = (0.0, 1.0)
    """Of the rows nearest each point, then of a category's rarer answers, then of blanks."""
    typical: float | None = None
    mean: float = 0.0
    low: float = 0.0
    high: float = 0.0
    whole: bool = True
    answers: tuple[float, ...] = ()
    """All that a category has had."""
    implied: tuple[float, ...] = ()
    """Answers that another field dictates, such as "No internet service": not a choice."""

    @property
    def open_points(self) -> Integers:
        """Positions of the points that rows could be moved to: common, and not implied."""
        shares = np.where(np.isin(self.points, self.implied), 0, self.point_shares)
        return np.flatnonzero(shares >= min(COMMON, shares.max()))

    @property
    def point_shares(self) -> Floats:
        return np.array(self.shares[:-2])

    def bins(self, values: Floats) -> Integers:
        """Each value's position in `shares`."""
        points = np.array(self.points)
        nearest = np.searchsorted((points[1:] + points[:-1]) / 2, values)
        if self.is_category and self.points:
            nearest = np.where(points[nearest] == values, nearest, len(points))
        return np.where(np.isnan(values), len(points) + 1, nearest)

    def counts(self, values: Floats) -> Integers:
        return np.bincount(self.bins(values), minlength=len(self.shares))

    def has_seen(self, value: float) -> bool:
        if np.isnan(value):
            return self.shares[-1] > 0
        if self.is_category:
            return value in self.answers
        return bool(self.points) and self.low <= float(np.float32(value)) <= self.high


def _profile(column: Floats, sample: Floats, is_category: bool) -> Profile:
    answered = sample[~np.isnan(sample)]
    if not len(answered):
        return Profile(is_category)
    points, counts = np.unique(answered, return_counts=True)
    typical = points[counts.argmax()] if is_category else np.quantile(answered, 0.5, method="lower")
    if len(points) > MOST_POINTS and is_category:
        points = np.sort(points[np.argsort(-counts, kind="stable")[:MOST_POINTS]])
    elif len(points) > MOST_POINTS:
        points = np.unique(np.quantile(answered, QUANTILES, method="nearest"))
    bins = Profile(is_category, tuple(points.tolist())).bins(sample)
    return Profile(
        is_category,
        points=tuple(points.tolist()),
        shares=tuple((np.bincount(bins, minlength=len(points) + 2) / len(sample)).tolist()),
        typical=float(typical),
        mean=float(answered.mean(dtype=np.float64)),
        low=float(np.nanmin(column)),
        high=float(np.nanmax(column)),
        whole=bool((answered == answered.round()).all()),
        answers=tuple(np.unique(column[~np.isnan(column)]).tolist()) if is_category else (),
    )


def _with_implied(profiles: list[Profile], sample: Floats) -> tuple[Profile, ...]:
    """An answer is implied where exactly the same rows give one answer of another field."""
    givers = [
        {point: np.packbits(values == point).tobytes() for point in one.points if one.is_category}
        for one, values in zip(profiles, sample.T, strict=True)
    ]
    times = Counter(rows for answers in givers for rows in answers.values())
    implied = (tuple(point for point, rows in one.items() if times[rows] > 1) for one in givers)
    return tuple(
        replace(profile, implied=points) if len(profile.points) - len(points) > 1 else profile
        for profile, points in zip(profiles, implied, strict=True)
    )


def profile_fields(dataset: Dataset, cases: Integers) -> tuple[Profile, ...]:
    sample = thinned(np.arange(len(cases)), PROFILE_ROWS)
    columns = (dataset.matrix[cases, position] for position in range(len(dataset.fields)))
    profiles = [
        _profile(column, column[sample], field.is_category)
        for column, field in zip(columns, dataset.fields, strict=True)
    ]
    return _with_implied(profiles, dataset.matrix[cases[sample]])


def answer_codes(field: Field) -> dict[float, str]:
    """Each answer by its value in the coded matrix; empty for numbers and dates."""
    codes = field.scores if field.kind is Kind.ORDINAL else range(len(field.levels))
    return {
        float(np.float32(code)): level for code, level in zip(codes, field.answers, strict=True)
    }


def value_text(field: Field, value: float) -> str:
    """A coded value in the user's own words."""
    if np.isnan(value):
        return _("blank")
    if field.is_category:
        return field.answers[int(value)]
    if field.kind is Kind.DATE:
        return day(EPOCH + datetime.timedelta(days=float(value)))
    # A year takes no thousands mark.
    spec = ".0f" if 1900 <= value <= 2100 and value % 1 == 0 else ",.6g"
    figure = number(float(value), ",.0f" if abs(value) >= 1e5 else spec)
    if abs(value) > EXACT_UP_TO:
        figure = "≈" + number(float(f"{value:.6g}"), ",.0f")
    return answer_codes(field).get(float(np.float32(value)), figure)
