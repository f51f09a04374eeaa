"""From the coded matrix to what a model reads. Every value here is learned from training rows."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.data.schema import Field, Fill, Scaling

MOST_INDICATORS = 40
"""A category's rarer answers share the state in which none of its indicators is on."""
FEWEST_BLANKS = 5
"""With this many blanks, being blank becomes an input of its own."""
OUTLIER_FENCE = 1.5
BLANK = -1


class View(StrEnum):
    CODED = "coded"
    """A column per field: categories as codes, and blanks kept unless the recipe fills them."""
    FLAT = "flat"
    """Numbers in their own units with blanks filled, then a 0/1 indicator per answer."""
    SCALED = "scaled"
    """As FLAT, with the numbers scaled."""


@dataclass(frozen=True)
class Encoder:
    kept: Integers
    """The fields in use; all other positions here count within these."""
    categorical: Flags
    low: Floats
    high: Floats
    fill: Floats
    always_filled: Flags
    centre: Floats
    spread: Floats
    indicator_fields: Integers
    indicator_levels: Integers
    """A level's code, or BLANK."""

    def encode(self, matrix: Floats, view: View) -> Floats:
        kept = np.asarray(matrix[:, self.kept], dtype=np.float32)
        np.clip(kept, self.low, self.high, out=kept)
        blank = np.isnan(kept)
        if view is View.CODED:
            return np.where(blank & self.always_filled, self.fill, kept)
        numeric = np.flatnonzero(~self.categorical)
        # Filled column by column, which is also how trees read it.
        shape = len(kept), len(numeric) + len(self.indicator_fields)
        encoded = np.empty(shape, np.float32, order="F")
        numbers = np.where(blank[:, numeric], self.fill[numeric], kept[:, numeric])
        if view is View.SCALED:
            numbers = (numbers - self.centre[numeric]) / self.spread[numeric]
        encoded[:, : len(numeric)] = numbers
        kept[:, numeric] = 0
        np.copyto(kept, BLANK, where=blank)
        encoded[:, len(numeric) :] = kept[:, self.indicator_fields] == self.indicator_levels
        return encoded

    def sources(self, view: View) -> list[tuple[int, int | None]]:
        """For each encoded column: its field, and the level it indicates, if any."""
        if view is View.CODED:
            return [(int(field), None) for field in self.kept]
        numbers = [(int(field), None) for field in self.kept[~self.categorical]]
        indicated = self.kept[self.indicator_fields].tolist()
        return [*numbers, *zip(indicated, self.indicator_levels.tolist(), strict=True)]


def _indicated_levels(values: Floats) -> list[int]:
    counts = np.bincount(np.nan_to_num(values, nan=BLANK).astype(np.int64) - BLANK)
    common = np.argsort(-counts, kind="stable")[:MOST_INDICATORS]
    levels = sorted((common[counts[common] > 0] + BLANK).tolist())
    return levels[1:] if len(levels) <= 2 else levels


def _fill(values: Floats, fill: Fill | None, median: float) -> float:
    match fill:
        case Fill.MEAN:
            return float(values.mean())
        case Fill.COMMONEST:
            distinct, counts = np.unique(values, return_counts=True)
            return float(distinct[counts.argmax()])
        case Fill.ZERO:
            return 0.0
    return median


def _number_rule(values: Floats, field: Field, scaling: Scaling) -> tuple[float, ...]:
    """Lowest and highest value let through, fill, centre and spread."""
    values = np.sort(values[~np.isnan(values)]).astype(np.float64)
    if not len(values):
        return 0, 0, 0, 0, 1
    first, median, third = np.interp(
        np.array([0.25, 0.5, 0.75]) * (len(values) - 1), np.arange(len(values)), values
    )
    low, high = -np.inf, np.inf
    if field.cap_outliers and third > first:
        reach = OUTLIER_FENCE * (third - first)
        low, high = first - reach, third + reach
        values = values.clip(low, high)
    deviation = values.std() if values[-1] > values[0] else 1.0
    centre, spread = {
        Scaling.STANDARD: (values.mean(), deviation),
        Scaling.MIN_MAX: (values[0], values[-1] - values[0] or 1.0),
        Scaling.ROBUST: (median, third - first or deviation),
        Scaling.NONE: (0.0, 1.0),
    }[scaling]
    return low, high, _fill(values, field.fill, median), centre, spread


def learn_encoder(
    matrix: Floats, fields: tuple[Field, ...], scaling: Scaling, kept: Integers | None = None
) -> Encoder:
    kept = np.arange(len(fields)) if kept is None else np.sort(kept)
    rules = np.tile(np.array([-np.inf, np.inf, 0, 0, 1], np.float32), (len(kept), 1))
    indicators: list[tuple[int, int]] = []
    for position, index in enumerate(kept):
        field, values = fields[index], matrix[:, index]
        if field.is_category:
            indicators += [(position, level) for level in _indicated_levels(values)]
            continue
        rules[position] = _number_rule(values, field, scaling)
        if field.fill is None and FEWEST_BLANKS <= np.isnan(values).sum() < len(values):
            indicators.append((position, BLANK))
    low, high, fill, centre, spread = rules.T.copy()
    indicator_fields, indicator_levels = np.array(indicators, np.int32).reshape(-1, 2).T.copy()
    categorical = np.array([fields[index].is_category for index in kept])
    filled = np.array([fields[index].fill is not None for index in kept]) & ~categorical
    return Encoder(
        kept, categorical, low, high, fill, filled, centre, spread,
        indicator_fields, indicator_levels,
    )  # fmt: skip
