"""A table of results, worded for its reader, that pages, commands and reports all show alike."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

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

    def as_text(self) -> pd.DataFrame:
        """Every cell as it is to be read, with the reader's separators."""
        columns = {
            header: [_cell(value, spec) for value in cells.tolist()]
            for (header, cells), spec in zip(self.frame.items(), self.formats, strict=True)
        }
        return pd.DataFrame(columns, dtype="str")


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
