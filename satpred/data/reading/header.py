"""Finding the header among the first rows of a sheet or text file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from satpred.data.parsing.distinct import BLANK_MARKS
from satpred.data.parsing.words import tidy
from satpred.errors import SatpredError
from satpred.findings import Finding, Severity
from satpred.i18n import _, later, nlater

HEAD_ROWS = 80
Row = Sequence[str]

_FIGURE = re.compile(r"[-+($€£]*\d[\d\s.,:/-]*[%)đ₫]?")
_DASHES = re.compile(r"[(\[]?[-–—−]+[)\]]?")
_NO_SUBHEADING = {"Response", "Open-Ended Response"}


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One for each column of the grid; blank where the file has none."""
    labels: list[str]
    row: int
    """Counted from 1; 0 if there is no header."""
    body_start: int
    """How many rows come before the data."""
    findings: tuple[Finding, ...] = ()


def find_header(head: Sequence[Row], chosen_row: int | None = None) -> Header:
    """`head` holds the first rows as text, and at least one filled cell."""
    width = max(map(len, head))
    rows = [[tidy(cell) for cell in row] + [""] * (width - len(row)) for row in head]
    if chosen_row is not None and not 0 <= chosen_row <= len(rows):
        raise SatpredError(
            _("There is no row {row} to take headers from; choose an earlier one.", row=chosen_row)
        )
    top = chosen_row - 1 if chosen_row else _first_table_row(rows)
    findings = []
    if above := sum(map(any, rows[:top])):
        said = nlater(
            "{n} row above the header was skipped.",
            "{n} rows above the header were skipped.",
            above,
        )
        findings.append(Finding("title_rows", said))
    if chosen_row == 0 or (chosen_row is None and _is_data(rows[top], rows[top + 1 :])):
        said = later("The table seems to have no header, so its columns are numbered.")
        findings.append(Finding("no_header", said, severity=Severity.WARNING))
        return Header([""] * width, [""] * width, 0, top, tuple(findings))

    names, labels, depth = _read_header(rows[top:])
    if depth > 1:
        said = later("The header takes {rows} rows, which were read together.", rows=depth)
        findings.append(Finding("header_rows", said))
    return Header(names, labels, top + 1, top + depth, tuple(findings))


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _first_table_row(rows: list[list[str]]) -> int:
    used = [place for place, row in enumerate(rows) if any(row)]
    # Not the very widest row, which may have a remark beside it.
    width = sorted(_filled(rows[place]) for place in used)[-1 - len(used) // 20]
    for place, following in pairwise(used):
        row, below = rows[place], rows[following]
        if following == place + 1 and _is_upper_header(row, below, rows[following + 1 :]):
            return place
        if following > place + 1 and _heads_figures(below, rows[following + 1 :], _filled(row)):
            continue
        if _filled(row) >= 0.6 * width and not _is_caption(row, below, following > place + 1):
            return place
    return used[0]


def _heads_figures(row: Row, body: Sequence[Row], least_width: int) -> bool:
    """Words above every column of figures: a header, however wide the title before it."""
    above = [row[place] for place in _figure_columns(body)]
    worded = bool(above) and not BLANK_MARKS.intersection(above) and not any(map(is_figure, row))
    recurs = any(
        cell and cell == other[place] for other in body[:20] for place, cell in enumerate(row)
    )
    return worded and not recurs and _filled(row) >= least_width


def _is_caption(row: Row, below: Row, gap: bool) -> bool:
    """Such as `Exported:, 2024-05-01` above a narrow table."""
    if _filled(row) >= _filled(below) or any(map(is_figure, below)):
        return False
    return gap or any(cell.endswith(":") or is_figure(cell) for cell in row)


def _is_upper_header(upper: Row, lower: Row, body: Sequence[Row]) -> bool:
    """Whether `upper` holds questions, each spanning the items that `lower` names."""
    if _filled(upper) < 2 or not body:
        return False
    if _NO_SUBHEADING.intersection(lower):
        return not any(_NO_SUBHEADING.intersection(row) for row in body)
    first = next(place for place, cell in enumerate(upper) if cell)
    spanned = [low for up, low in zip(upper[first:], lower[first:], strict=True) if low and not up]
    if not spanned or any(map(is_figure, lower)):
        return False
    # A header with a gap, above a first row with a gap, has neither of these signs.
    alone = [place for place, cell in enumerate(upper) if cell and not lower[place]]
    over_figures = any(lower[place] for place in _figure_columns(body))
    always_filled = any(all(row[place] for row in body if any(row)) for place in alone)
    return always_filled and (over_figures or len(spanned) > 1)


def _figure_columns(body: Sequence[Row]) -> list[int]:
    columns = ([cell for cell in column if cell] for column in zip(*body[:20], strict=True))
    return [place for place, cells in enumerate(columns) if cells and all(map(is_figure, cells))]


def _is_data(row: Row, body: Sequence[Row]) -> bool:
    """Figures wherever the rows below have them, and not in a run such as 1, 2, 3 or years."""
    figures = [row[place] for place in _figure_columns(body) if row[place]]
    if len(figures) < max(2, _filled(row) / 4) or not all(map(is_figure, figures)):
        return False
    return figures != sorted(set(figures), key=lambda cell: (len(cell), cell)) or any(
        cell and not is_figure(cell) and any(cell == other[place] for other in body)
        for place, cell in enumerate(row)
    )


def _read_header(rows: list[list[str]]) -> tuple[list[str], list[str], int]:
    """The names, the labels and the number of rows that they take."""
    first, unlabelled = rows[0], [""] * len(rows[0])
    if len(rows) < 3:
        return first, unlabelled, 1
    second, body = rows[1], rows[2:]
    if any(cell.startswith('{"ImportId"') for cell in body[0]):
        return first, second, 3
    # A units row where nothing has a unit, or a ruled line.
    if _filled(second) > 1 and all(_DASHES.fullmatch(cell) for cell in second if cell):
        return first, unlabelled, 2
    if _is_upper_header(first, second, body):
        return _joined(first, second), unlabelled, 2
    wording = [second[place] for place in _figure_columns(body)]
    worded = all(
        len(cell) > 3 and cell not in BLANK_MARKS and not is_figure(cell) for cell in wording
    )
    if worded and len(set(wording)) >= 2 and _filled(second) >= _filled(first):
        return first, second, 2
    if _holds_units(second, body):
        pairs = zip(first, second, strict=True)
        return (
            first,
            [
                "" if unit in BLANK_MARKS else f"{name} ({unit.strip('()[]')})"
                for name, unit in pairs
            ],
            2,
        )
    return first, unlabelled, 1


def _holds_units(row: Row, body: Sequence[Row]) -> bool:
    """No figure, yet units above the columns of figures, and nothing that the rows repeat."""
    units = [row[place] for place in _figure_columns(body) if row[place]]
    units = [unit for unit in units if unit not in BLANK_MARKS]
    recurs = any(
        cell not in BLANK_MARKS and cell == other[at]
        for other in body
        for at, cell in enumerate(row)
    )
    said = [cell for cell in row if cell not in BLANK_MARKS]
    return (len(units) > 1 or units == said != []) and not recurs and not any(map(is_figure, row))


def _joined(upper: Row, lower: Row) -> list[str]:
    """`Question [item]`, as Google Forms writes a grid."""
    names, question = [], ""
    for above, item in zip(upper, lower, strict=True):
        question = above or question
        if not item or item in _NO_SUBHEADING:
            names.append(above)
        else:
            names.append(f"{question} [{item}]" if question else item)
    return names
