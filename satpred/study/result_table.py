"""A table of results, worded for its reader, that pages, commands and reports all show alike."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satpred.i18n import number

COUNT, SHARE, TWO_PLACES, THREE_PLACES, P_VALUE = ",.0f", ".1%", ",.2f", ",.3f", "p"
SIGNIFICANCE = 0.05


@dataclass(frozen=True, eq=False)
class ResultTable:
    title: str
    frame: pd.DataFrame
    """Unrounded numbers under worded headers; NaN where a figure does not exist."""
    formats: tuple[str | None, ...]
    """Per column, a format spec, `P_VALUE`, or None for text."""
    notes: tuple[str, ...] = ()
    flagged: frozenset[tuple[int, int]] = frozenset()
    """Row and column of each cell that misses a customary cut-off."""

    def flagging(self, column: ArrayLike, where: ArrayLike) -> ResultTable:
        """Flags the rows `where`, in one column or in each row's own."""
        columns = np.broadcast_to(column, len(self.frame))
        cells = {(int(row), int(columns[row])) for row in np.flatnonzero(where)}
        return replace(self, flagged=self.flagged | cells)

    def head(self, rows: int) -> ResultTable:
        return replace(self, frame=self.frame.head(rows))

    def as_text(self) -> pd.DataFrame:
        """Every cell as it is to be read, with the reader's separators."""
        columns = {
            header: [_cell(value, spec) for value in cells.tolist()]
            for (header, cells), spec in zip(self.frame.items(), self.formats, strict=True)
        }
        return pd.DataFrame(columns, dtype="str")

    def as_plain_text(self) -> str:
        """For a terminal: the title, aligned columns with long texts cut short, and the notes."""
        lines = [""] * (len(self.frame) + 1)
        for (header, cells), spec in zip(self.as_text().items(), self.formats, strict=True):
            texts = [text if len(text) <= 60 else f"{text[:59]}…" for text in (header, *cells)]
            width, align = max(map(len, texts)), str.ljust if spec is None else str.rjust
            lines = [f"{line}  {align(t, width)}" for line, t in zip(lines, texts, strict=True)]
        return "\n".join([self.title, *map(str.rstrip, lines), *(f"  {n}" for n in self.notes)])


@dataclass(frozen=True)
class Section:
    """One step of an analysis: its finding (or why there is none), advice, and its tables."""

    finding: str
    advice: tuple[str, ...] = ()
    tables: tuple[ResultTable, ...] = ()


def result_table(
    title: str, *columns: tuple[str, Iterable[object], str | None], notes: Iterable[str] = ()
) -> ResultTable:
    """Each column is its header, its cells and their format. Empty notes are dropped."""
    headers = distinct_labels(header for header, _cells, _spec in columns)
    frame = pd.DataFrame({header: c[1] for header, c in zip(headers, columns, strict=True)})
    return ResultTable(title, frame, tuple(c[2] for c in columns), tuple(filter(None, notes)))


def distinct_labels(labels: Iterable[str]) -> list[str]:
    """Numbers the repeats, as two columns of an SPSS file may carry one label."""
    taken: dict[str, None] = {}
    for label in labels:
        candidate, copy = label, 1
        while candidate in taken:
            copy += 1
            candidate = f"{label} ({copy})"
        taken[candidate] = None
    return list(taken)


def p_text(p: float) -> str:
    return f"< {number(0.001)}" if p < 0.001 else number(p, ".3f")


def p_statement(p: float) -> str:
    """`p = 0.031` or `p < 0.001`, which read the same in every language."""
    return f"p {p_text(p)}" if p < 0.001 else f"p = {p_text(p)}"


def _cell(value: object, spec: str | None) -> str:
    if pd.isna(value):
        return ""
    if spec is None or not isinstance(value, int | float):
        return str(value)
    return p_text(value) if spec == P_VALUE else number(value, spec).replace("inf", "∞")
