"""What a synthetic sample is, and the draws that all of them share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.i18n import Message


@dataclass(frozen=True)
class Effect:
    """A column that enters the formula of the outcome."""

    column: str
    direction: int = 0
    """+1 if the expected outcome rises with the column, -1 if it falls, 0 for a category."""
    worst: str | None = None
    """For a category, the level with the worst outcome."""


@dataclass(frozen=True)
class Sample:
    title: Message
    description: Message
    target: str
    event: str | None
    """The bad class, or None where the target is a score."""
    id_column: str
    group_column: str
    rows: int
    effects: tuple[Effect, ...]
    """Strongest first. A column in neither this nor `noise` only goes with one of these."""
    noise: tuple[str, ...]
    """Columns drawn independently of all others."""
    draw_cases: Callable[[np.random.Generator, int], pd.DataFrame]
    expected: Callable[[pd.DataFrame], Floats]
    """The true mean score, or probability of the event, of any rows: changed or blank ones too."""

    def generate(self, seed: int = 0, rows: int | None = None) -> pd.DataFrame:
        random = np.random.default_rng(seed)
        cases = self.draw_cases(random, self.rows if rows is None else rows)
        # Drawn after the blanks are made, so that `expected` is exact for the table as given.
        expected = self.expected(cases)
        if self.event is None:
            return cases.assign(**{self.target: _marks_out_of_ten(random, expected)})
        happened = random.random(len(cases)) < expected
        return cases.assign(**{self.target: np.where(happened, self.event, "No")})


def _marks_out_of_ten(random: np.random.Generator, means: Floats) -> Floats:
    """Half marks. A beta draw stays within the scale without clipping, which would bias it."""
    concentration = 45
    shares = random.beta(concentration * means / 10, concentration * (1 - means / 10))
    return np.round(shares * 20) / 2


def logistic(odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-odds)))


def pick(random: np.random.Generator, shares: Mapping[str, float], rows: int) -> pd.Series:
    return pd.Series(random.choice(list(shares), size=rows, p=list(shares.values())))


def identifiers(prefix: str, rows: int) -> list[str]:
    return [f"{prefix}{number:0{len(str(rows)) + 1}d}" for number in range(1, rows + 1)]


def with_blanks(
    random: np.random.Generator, cases: pd.DataFrame, shares: Mapping[str, float]
) -> pd.DataFrame:
    """Blank this share of each named column at random. Whole numbers stay whole."""
    cases = cases.astype({name: "Int64" for name in shares if cases[name].dtype.kind == "i"})
    return cases.assign(
        **{
            name: cases[name].mask(random.random(len(cases)) < share)
            for name, share in shares.items()
        }
    )


def numbers(column: pd.Series, blank: float) -> Floats:
    """The column as floats, with the value that a blank counts as in the formula."""
    return np.asarray(column.astype("float64").fillna(blank))


def by_level(column: pd.Series, amounts: Mapping[str, float]) -> Floats:
    """Each row's amount; a blank or an unlisted level has none."""
    return numbers(column.map(amounts), blank=0)
