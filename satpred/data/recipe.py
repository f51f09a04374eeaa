"""The recipe: every choice that turns a table into a dataset, saved and replayed on later files."""

from dataclasses import dataclass, replace
from enum import StrEnum

from satpred.data.schema import Fill, Kind, Role, Scale, Scaling, Task
from satpred.data.table import find_column
from satpred.findings import Finding


class Method(StrEnum):
    MEAN = "mean"
    CUT = "cut"
    FILLED = "filled"


@dataclass(frozen=True)
class Derivation:
    """How a column that the file lacks is made from others."""

    method: Method
    sources: tuple[str, ...]
    flipped: tuple[str, ...] = ()
    threshold: float = 0.0
    """A cut's second level means this value or more."""


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    kind: Kind
    role: Role = Role.FEATURE
    levels: tuple[str, ...] = ()
    """A category's answers, an ordinal's from low to high, or the options that can be ticked."""
    scores: tuple[float, ...] = ()
    """The number behind each level of an ordinal."""
    aliases: tuple[tuple[str, str], ...] = ()
    """Pairs of what a file may say and the level it means: codes, merged and renamed answers."""
    labelled: bool = False
    """The levels are the labels of an SPSS or Stata file's codes."""
    missing: tuple[str, ...] = ()
    """Values that mean no answer."""
    typical: float | None = None
    """The usual size of a number, which settles a doubtful `1.250`."""
    unit: str = ""
    """The word after each number, such as `months`. A number of anything else is unreadable."""
    never_negative: bool = False
    """Then -99 in a later file means no answer too."""
    day_first: bool = True
    separator: str = ";"
    fill: Fill | None = None
    cap_outliers: bool = False
    derivation: Derivation | None = None
    role_chosen: bool = False
    """The user set the role, so the audit leaves it alone."""
    unfit: Finding | None = None
    """Why the column is no feature whatever the target: an ID, a constant, free text."""
    leak: Finding | None = None
    """How it gives the present target away."""
    notes: tuple[Finding, ...] = ()
    """Guesses made in reading it, which the user should know of."""

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.ORDINAL)

    @property
    def reason(self) -> Finding | None:
        """Why the audit would leave the column out."""
        return self.leak or self.unfit


@dataclass(frozen=True)
class RowFilter:
    """Keeps the rows with one of `levels`, or from `low` to `high` (days since 1970 for a date)."""

    column: str
    levels: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    keep_blanks: bool = False


@dataclass(frozen=True)
class Recipe:
    columns: tuple[Column, ...]
    target: str | None = None
    task: Task | None = None
    classes: tuple[str, ...] = ()
    """The target's classes that have rows enough to learn from."""
    event: str | None = None
    """The bad class; for a score, "low" or "high"."""
    scales: tuple[Scale, ...] = ()
    filters: tuple[RowFilter, ...] = ()
    drop_repeats: bool = False
    keep_together: bool = True
    """Whether rows that share an ID, and copies, stay in one fold."""
    scaling: Scaling = Scaling.STANDARD
    cautions: tuple[Finding, ...] = ()
    """What the audit noticed about the target and did not act on."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def features(self) -> tuple[Column, ...]:
        return self.with_role(Role.FEATURE)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What the audit did and guessed, leaks first."""
        unused = [c for c in self.columns if c.role in (Role.ID, Role.EXCLUDED)]
        leaks = [column.leak for column in unused if column.leak]
        unfit = [column.unfit for column in unused if column.unfit and not column.leak]
        notes = [note for column in self.columns for note in column.notes]
        return (*leaks, *self.cautions, *unfit, *notes)

    def with_role(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is role)

    def column(self, name: str) -> Column:
        """Whatever the case and outer spaces of `name`."""
        exact = next((column for column in self.columns if column.name == name), None)
        return exact or self.column(find_column(self.names, name))

    def replacing(self, *changed: Column) -> Recipe:
        """With these columns in place of their namesakes; new ones go last."""
        by_name = {column.name: column for column in (*self.columns, *changed)}
        return replace(self, columns=tuple(by_name.values()))

    def sources_of(self, name: str) -> list[str]:
        """Every column that `name` is made from, at any remove."""
        derivation = self.column(name).derivation
        direct = derivation.sources if derivation else ()
        return [found for source in direct for found in (source, *self.sources_of(source))]
