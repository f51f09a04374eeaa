"""From the rows under a header to a table: without empty rows, totals and notes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from satpred.arrays import Flags
from satpred.data.parsing.distinct import Distinct
from satpred.data.parsing.numbers import read_numbers
from satpred.data.parsing.ratings import sentiment
from satpred.data.parsing.words import plain_words, tidy
from satpred.data.reading.header import Header, is_figure
from satpred.data.table import Source, Table, cell_text, unique_headers
from satpred.findings import Finding
from satpred.i18n import nlater

FOOT_ROWS = 12
_TOTALS = {
    *("total", "totals", "grand total", "subtotal", "sum", "average", "mean", "tong", "cong"),
    *("tong cong", "tong so", "trung binh cong"),
}
_OPENS_AS_TOTAL = tuple(f"{total} " for total in _TOTALS)
_NOTES = ("source", "note", "notes", "generated", "exported", "nguon", "ghi chu", "nguoi lap")


def assemble(
    name: str, header: Header, body: pd.DataFrame, source: Source, *, ends_here: bool = True
) -> Table:
    """`body` has a column for each of the header's. Blank cells are missing values."""
    empty = _empty_rows(body)
    footer = np.zeros(len(body), dtype=bool)
    if ends_here:
        footer[_footer_start(body, empty) :] = True
    echoes = _header_echoes(body, header.names)
    if (dropped := empty | footer | echoes).any():
        body = body[~dropped].reset_index(drop=True)

    used = [place for place, said in enumerate(header.names) if said or _has_text(body[place])]
    names, renamed = unique_headers(header.names[place] for place in used)
    labels = {
        column: header.labels[place]
        for column, place in zip(names, used, strict=True)
        if header.labels[place]
    }
    findings = (
        *header.findings,
        *(renamed if header.row else ()),
        *_counted(int(empty.sum()), int((footer & ~empty).sum()), int(echoes.sum())),
    )
    return Table(body[used].set_axis(names, axis=1), name, labels, {}, findings, source)


def _counted(empty: int, footer: int, echoes: int) -> list[Finding]:
    said = {
        "empty_rows": nlater("{n} empty row was skipped.", "{n} empty rows were skipped.", empty),
        "footer_rows": nlater(
            "{n} row of totals or notes below the table was skipped.",
            "{n} rows of totals or notes below the table were skipped.",
            footer,
        ),
        "repeated_header_rows": nlater(
            "{n} row that repeats the header was skipped.",
            "{n} rows that repeat the header were skipped.",
            echoes,
        ),
    }
    return [Finding(code, message) for code, message in said.items() if message.values["n"]]


def _is_blank(cells: pd.Series) -> Flags:
    blank = cells.isna() | cells.str.isspace() if cells.dtype == "str" else cells.isna()
    return np.asarray(blank, dtype=bool)


def _has_text(cells: pd.Series) -> bool:
    return not _is_blank(cells).all()


def _empty_rows(body: pd.DataFrame) -> Flags:
    empty = np.ones(len(body), dtype=bool)
    for place in body:
        empty &= _is_blank(body[place])
        if not empty.any():
            break
    return empty


def _header_echoes(body: pd.DataFrame, names: Sequence[str]) -> Flags:
    """Where exports were pasted one below another."""
    named = [place for place, name in enumerate(names) if name][:5]
    echoes = np.full(len(body), len(named) > 1)
    for place in named:
        if body[place].dtype != "str" or not echoes.any():
            return np.zeros(len(body), dtype=bool)
        echoes &= (body[place] == names[place]).to_numpy()
    return echoes


def _footer_start(body: pd.DataFrame, empty: Flags) -> int:
    """The position of the first row of totals or notes; the length of the body if none."""
    positions = np.flatnonzero(~empty)[-FOOT_ROWS:]
    # Sliced first, since picking rows from the whole body would copy every column.
    first = int(positions.min(initial=len(body)))
    foot = body.iloc[first:].iloc[positions - first]
    rows = [[tidy(cell_text(cell)) for cell in row] for row in foot.to_numpy()]
    width = max((sum(map(bool, row)) for row in rows), default=0)
    start = len(body)
    for position, row in zip(positions[:0:-1], rows[:0:-1], strict=True):
        filled = [cell for cell in row if cell]
        # Signatures stand side by side, so a row without figures may be wider than a note.
        most = width // 3 if any(map(is_figure, filled)) else width // 2
        sparse = len(filled) <= max(1, most) and width > 1
        if _is_total(body, int(position), row) or (
            sparse and _is_note(filled, empty[position - 1])
        ):
            start = int(position)
        elif not sparse:
            break
    return start


def _is_note(filled: Sequence[str], after_gap: bool) -> bool:
    opening = f"{plain_words(filled[0])} "
    if not any(map(str.isalnum, "".join(filled))) and len(filled[0]) > 2:
        return True  # A ruled line.
    is_sentence = opening.count(" ") > 2 and not is_figure(filled[0])
    return opening.startswith(tuple(f"{note} " for note in _NOTES)) or (
        is_sentence and (after_gap or opening.endswith(("rows affected ", "rows selected ")))
    )


def _is_total(body: pd.DataFrame, position: int, row: Sequence[str]) -> bool:
    worded = [place for place, cell in enumerate(row) if any(map(str.isalpha, cell[:2]))]
    if worded:
        place = worded[0]
        label = plain_words(row[place])
        if len(worded) > max(2, len(row) // 4) or not f"{label} ".startswith(_OPENS_AS_TOTAL):
            return False
        if label not in _TOTALS:  # "Total (40 customers)", but also a firm called "Total Energy".
            figures = [at for at, cell in enumerate(row) if is_figure(cell)][:5]
            return any(
                _sums_up(body[at].iloc[: position + 1], roughly=not all(row)) for at in figures
            )
        if (body[place] == body[place].iloc[position]).sum() > 1:
            return False
        # "Average" may also be the one such answer in a column of ratings.
        rated = sentiment(cell_text(body[place].iloc[0])) is not None
        leads = not any(row[:place]) and not rated
        return leads or label not in ("average", "mean")
    if all(row) or position < 5:
        return False
    figures = [place for place, cell in enumerate(row) if cell][:3]
    return all(_sums_up(body[place].iloc[: position + 1]) for place in figures)


def _sums_up(cells: pd.Series, *, roughly: bool = False) -> bool:
    """Whether the last cell is the sum of the rest; roughly, their rounded sum or mean."""
    column = Distinct(cells)
    numbers = column.spread(read_numbers(column).nearest(None))
    above = numbers[:-1][~np.isnan(numbers[:-1])]
    if np.count_nonzero(above > 0) <= 2:
        return False
    if not roughly:
        return bool(np.isclose(above.sum(), numbers[-1]))
    # The row just above may be another total.
    figures = [figure for rows in (above, above[:-1]) for figure in (rows.sum(), rows.mean())]
    return bool(np.isclose(numbers[-1], figures, rtol=0.01).any())
