"""XLSX, XLS and ODS workbooks."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from satpred.data.reading import limits
from satpred.data.reading.body import assemble
from satpred.data.reading.header import HEAD_ROWS, find_header
from satpred.data.table import ReadOptions, Source, Table, cell_text, match_columns, quoted
from satpred.errors import SatpredError
from satpred.findings import Finding
from satpred.i18n import _, later

_CELL_PLACE = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"')
_SCANNED_BYTES = 1 << 21


def read_workbook(path: Path, options: ReadOptions) -> Table:
    try:
        if zipfile.is_zipfile(path):
            _check_archive(path)
        # From an open file, so that the content decides the format, not the ending.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = {
                sheet.name: sheet.visible == SheetVisibleEnum.Visible
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            }
            sheet = _choose_sheet(workbook, sheets, options.sheet)
    except PasswordError:
        raise SatpredError(
            _("“{file}” is locked with a password; save a copy without one.", file=path.name)
        ) from None
    except CalamineError, zipfile.BadZipFile, zlib.error:
        raise limits.damaged(path.name) from None
    if sheet is None or sheet.end is None:
        raise limits.no_rows(path.name)
    limits.check_shape(path.name, sheet.end[0] + 1, sheet.end[1] + 1, limits.MAX_SHEET_CELLS)

    grid = sheet.to_python(skip_empty_area=False)
    first = sheet.start[0] if sheet.start else 0
    head = [
        list(map(cell_text, row)) for row in grid[: first + HEAD_ROWS + (options.header_row or 0)]
    ]
    if not any(cell.strip() for row in head for cell in row):
        raise limits.no_rows(path.name)
    header = find_header(head, options.header_row)
    if len(grid) <= header.body_start:
        raise limits.no_rows(path.name)
    columns = zip(*grid[header.body_start :], strict=True)
    body = pd.DataFrame(dict(enumerate(map(_typed, columns))), copy=False)
    source = Source(ReadOptions(sheet.name, header.row), sheets=tuple(sheets))
    table = assemble(path.name, header, body, source)
    if len(sheets) == 1 or options.sheet:
        return table
    said = later(
        "Of {sheets} sheets, “{sheet}” holds the most data and was read.",
        sheets=len(sheets),
        sheet=sheet.name,
    )
    return replace(table, findings=(Finding("sheet_chosen", said), *table.findings))


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        limits.check_unpacked_size(path.name, sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
                continue
            # Calamine allots every cell up to the farthest, so one stray cell can ask for
            # hundreds of gigabytes. A sheet opens by stating its extent; a small one is scanned.
            with archive.open(part) as sheet:
                opening = sheet.read(_SCANNED_BYTES)
            places = _CELL_PLACE.findall(opening)
            if part.file_size > _SCANNED_BYTES:
                places += re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', opening)
            elif b"<v>" in opening or b"<is>" in opening:
                places = re.findall(_CELL_PLACE.pattern + rb"[^>/]*>", opening)
            if places:
                letters = max({letters for letters, _row in places}, key=lambda at: (len(at), at))
                columns = sum((code - 64) * 26**at for at, code in enumerate(reversed(letters)))
                rows = int(places[-1][1])
                limits.check_shape(path.name, rows, columns, limits.MAX_SHEET_CELLS)


def _choose_sheet(
    workbook: CalamineWorkbook, visible: dict[str, bool], wanted: str | None
) -> CalamineSheet | None:
    names = [name for name in visible if visible[name]] or list(visible)
    if wanted is not None:
        names = list(match_columns(visible, [wanted]).values())
        if not names:
            raise SatpredError(
                _(
                    "There is no sheet “{sheet}”; choose one of {sheets}.",
                    sheet=wanted,
                    sheets=quoted(visible, 12),
                )
            )
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    return max(sheets, key=_filled_cells, default=None)


def _filled_cells(sheet: CalamineSheet) -> float:
    """An estimate from the first rows."""
    head = sheet.to_python(nrows=HEAD_ROWS)
    return sum(cell != "" for row in head for cell in row) * sheet.height / max(len(head), 1)


def _typed(cells: Sequence[Any]) -> pd.Series:
    """Numbers or dates if the column holds nothing else; otherwise text."""
    values = [None if cell == "" else cell for cell in cells]
    types = set(map(type, values)) - {type(None)}
    if types and types <= {int, float}:
        numbers = pd.Series(values, dtype="float64")
        whole = (numbers.dropna() % 1 == 0).all() and numbers.abs().max() < 2**63
        return numbers.astype("Int64" if numbers.hasnans else "int64") if whole else numbers
    if types and types <= {datetime.date, datetime.datetime}:
        return pd.Series(values, dtype="datetime64[us]")
    if types != {str}:
        typed_figures = any(
            isinstance(cell, str) and re.search(r"\d[.,]\d", cell) for cell in cells
        )
        values = [_beside_text(cell, typed_figures) or None for cell in cells]
    return pd.Series(values, dtype="str")


def _beside_text(cell: object, typed_figures: bool) -> str:
    text = cell_text(cell)
    # A stored 1.125 must not be taken for thousands because a neighbour was typed as "28,7".
    doubtful = typed_figures and isinstance(cell, float) and re.search(r"\.\d{3}$", text)
    return f"{text}0" if doubtful else text
