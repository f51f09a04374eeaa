"""The coded form of a table: all that models and explanations know of it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.findings import Finding
from satpred.i18n import _


class Kind(StrEnum):
    NUMBER = "number"
    ORDINAL = "ordinal"
    CATEGORY = "category"
    MULTI = "multi"
    DATE = "date"
    TEXT = "text"


class Role(StrEnum):
    FEATURE = "feature"
    TARGET = "target"
    ID = "id"
    EXCLUDED = "excluded"


class Task(StrEnum):
    REGRESSION = "regression"
    BINARY = "binary"
    MULTICLASS = "multiclass"


class Fill(StrEnum):
    """How blank numbers are filled. A blank category is always an answer of its own."""

    MEDIAN = "median"
    MEAN = "mean"
    COMMONEST = "commonest"
    ZERO = "zero"


class Scaling(StrEnum):
    STANDARD = "standard"
    MIN_MAX = "min_max"
    ROBUST = "robust"
    NONE = "none"


@dataclass(frozen=True)
class Scale:
    """Rating columns that measure one thing; the score is the mean of the answered items."""

    name: str
    items: tuple[str, ...]
    flipped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Field:
    """One column of the coded matrix, where a blank is NaN.

    A number is itself, a date is days since 1970, an ordinal is its level's score, and a category
    is its level's position. A cell of ticked answers becomes one no/yes category per option.
    """

    name: str
    column: str
    """The file's column; it differs from `name` only for a ticked option."""
    label: str
    kind: Kind
    levels: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    """For an ordinal, the number behind each level, low to high."""
    fill: Fill | None = None
    """None: models that can read a blank keep it, and the others take the median."""
    cap_outliers: bool = False

    @property
    def is_category(self) -> bool:
        return self.kind is Kind.CATEGORY

    @property
    def answers(self) -> tuple[str, ...]:
        """The levels as they are read. A ticked option's are our words, not the user's."""
        return self.levels if self.name == self.column else (_("No"), _("Yes"))


@dataclass(frozen=True)
class Outcome:
    """The target, and which end of it is bad.

    Predictions have a row per case, and one column for a score or one per class.
    """

    column: str
    label: str
    task: Task
    classes: tuple[str, ...] = ()
    """For yes/no, the event comes second, whatever its spelling."""
    event: int = 0
    """The position of the bad class."""
    low_is_bad: bool = True
    """For a score."""

    @property
    def is_score(self) -> bool:
        return self.task is Task.REGRESSION

    @property
    def event_label(self) -> str | None:
        return None if self.is_score else self.classes[self.event]

    @property
    def bad_sign(self) -> int:
        """+1 where a higher `focus` is worse, -1 where it is better."""
        return -1 if self.is_score and self.low_is_bad else 1

    def focus(self, predictions: Floats) -> Floats:
        """The one number that users follow: the score, or the probability of the event."""
        return predictions[:, 0 if self.is_score else self.event]

    def observed(self, truth: Floats) -> Floats:
        """What `focus` predicts: the score, or 1 for the event and 0 for the rest; NaN stays."""
        return truth if self.is_score else np.where(np.isnan(truth), np.nan, truth == self.event)


@dataclass(frozen=True)
class Dataset:
    """The rows that the recipe keeps, coded. Nothing in it was learned from the target."""

    matrix: Floats
    """float32, a row per case and a column per field."""
    fields: tuple[Field, ...]
    truth: Floats
    """float64: the score or the class's position. NaN marks a row that is scored, not learned."""
    outcome: Outcome
    rows: Integers
    """Each case's position in the table as read."""
    groups: Integers | None = None
    """Cases with one number stay in one fold: a shared ID, or copies that chance cannot explain."""
    id_column: str | None = None
    period_column: str | None = None
    """A date or period column under which IDs repeat."""
    scales: tuple[Scale, ...] = ()
    scaling: Scaling = Scaling.STANDARD
    findings: tuple[Finding, ...] = ()

    @property
    def labelled(self) -> Integers:
        """Positions of the cases that have a target."""
        return np.flatnonzero(~np.isnan(self.truth))
