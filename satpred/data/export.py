"""Tables out, as CSV, XLSX or Parquet, with no cell that runs as a formula."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Mapping
from tempfile import TemporaryDirectory
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from satpred.data.parsing.distinct import as_text, contiguous, matches
from satpred.data.table import Table, storable
from satpred.errors import SatpredError
from satpred.findings import Finding, Severity
from satpred.i18n import _, nlater

_FORMULA_START = r"(?:\s*[-=+@]|[\t\r])"
_NEEDS_QUOTES = r'[",\r\n]'
# A signed number or a lone dash cannot run, and must stay as it was typed.
_HARMLESS = r"^ *(?:[-+][\d.,]+(?:[eE][-+]?\d+)?%?|-+) *$"
_PLAIN_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?"
_SHEET_ROWS, _SHEET_COLUMNS = 1_048_576, 16_384
_EXCEL_DIGITS = 15
_CELL_LENGTH = 32_767
"""In UTF-16 units, of which an emoji takes two."""


def table_bytes(frame: pd.DataFrame, suffix: str) -> bytes:
    """`suffix` is .csv, .xlsx or .parquet. The index is not written."""
    buffer = io.BytesIO()
    table_writer(suffix)([frame], buffer)
    return buffer.getvalue()


def workbook_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    buffer = io.BytesIO()
    _write_sheets({name: [frame] for name, frame in sheets.items()}, buffer)
    return buffer.getvalue()


def table_writer(suffix: str) -> Callable[[Iterable[pd.DataFrame], IO[bytes]], list[Finding]]:
    """It writes the frames one below another, and tells what the format could not hold."""
    writers = {"csv": _write_csv, "xlsx": _write_workbook, "parquet": _write_parquet}
    ending = suffix.lower().removeprefix(".")
    if ending not in writers:
        raise SatpredError(
            _("A table cannot be saved as “{ending}”; use .csv, .xlsx or .parquet.", ending=suffix)
        )
    return writers[ending]


def _end_to_end(text: pa.Array, between: str) -> pa.Array:
    """All the cells as one."""
    whole = pa.LargeListArray.from_arrays([0, len(text)], text)
    return pc.binary_join(whole, pa.scalar(between, pa.large_string()))


def _has_signs(text: pa.Array) -> bool:
    """Whether any cell may need defusing or quoting; one search is far faster than one a cell."""
    pattern = rf"(?:^|\x00){_FORMULA_START}|{_NEEDS_QUOTES}"
    return bool(matches(_end_to_end(text, "\0"), pattern).any())


def _csv_cells(cells: pd.Series) -> pa.Array:
    """Defused, and quoted only where that is needed; Arrow's own writer quotes all text."""
    text = as_text(contiguous(storable(cells)))
    if cells.dtype.kind in "biufM" or not _has_signs(text):
        return text
    risky = matches(text, f"^{_FORMULA_START}") & ~matches(text, _HARMLESS)
    text = pc.if_else(risky, pc.utf8_replace_slice(text, 0, 0, "'"), text)
    return pc.replace_substring_regex(
        pc.replace_substring(text, '"', '""'), f"(?s)^.*{_NEEDS_QUOTES}.*$", r'"\0"'
    )


def _csv_lines(frame: pd.DataFrame) -> bytes:
    columns = [_csv_cells(cells) for _name, cells in frame.items()]
    lines = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string()))
    ended = pa.concat_arrays([lines, pa.array([""], pa.large_string())])
    return bytes(_end_to_end(ended, "\r\n")[0].as_buffer())


def _write_csv(frames: Iterable[pd.DataFrame], file: IO[bytes]) -> list[Finding]:
    file.write(codecs.BOM_UTF8)  # Without it, Excel garbles Vietnamese.
    for batch, frame in enumerate(frames):
        if batch == 0:
            file.write(_csv_lines(pd.DataFrame([list(map(str, frame.columns))])))
        file.write(_csv_lines(frame))
    return []


def _write_parquet(frames: Iterable[pd.DataFrame], file: IO[bytes]) -> list[Finding]:
    import pyarrow.parquet as pq

    writer = None
    try:
        for frame in frames:
            columns = [storable(cells) for _name, cells in frame.items()]
            batch = pa.table(list(map(pa.array, columns)), names=list(map(str, frame.columns)))
            writer = writer or pq.ParquetWriter(file, batch.schema)
            writer.write_table(batch.cast(writer.schema))
    finally:
        if writer:
            writer.close()
    return []


def _write_workbook(frames: Iterable[pd.DataFrame], file: IO[bytes]) -> list[Finding]:
    return _write_sheets({_("Data"): frames}, file)


def _write_sheets(sheets: Mapping[str, Iterable[pd.DataFrame]], file: IO[bytes]) -> list[Finding]:
    import xlsxwriter

    options = {
        "constant_memory": True,
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "remove_timezone": True,
        "use_zip64": True,
        "default_date_format": "yyyy-mm-dd",
    }
    cut = 0

    # Even with `strings_to_formulas` off, `write` takes "{=...}" for an array formula. And
    # `write_row` gives up on the rest of a row after a text that is too long.
    def write_text(sheet: Any, row: int, column: int, text: str, look: Any = None) -> Any:
        nonlocal cut
        fitting = excel_text(text)
        cut += fitting is not text
        return sheet.write_string(row, column, fitting, look)

    # After a failure, XlsxWriter would leave the rows in its temporary files, and its zip open.
    packed = io.BytesIO()
    try:
        with (
            TemporaryDirectory(prefix="satpred-", ignore_cleanup_errors=True) as aside,
            xlsxwriter.Workbook(packed, options | {"tmpdir": aside}) as workbook,
        ):
            heading = workbook.add_format({"bold": True, "text_wrap": True, "valign": "top"})
            for name, frames in zip(sheet_names(sheets), sheets.values(), strict=True):
                sheet = workbook.add_worksheet(name)
                sheet.add_write_handler(str, write_text)
                _fill_sheet(sheet, frames, heading)
    except xlsxwriter.exceptions.FileCreateError as wrapped:
        # The traceback holds the zip, which has to close before its buffer does.
        raise wrapped.args[0].with_traceback(None) from None
    file.write(packed.getbuffer())
    said = nlater(
        "{n} cell is too long for Excel, so it was cut and marked; CSV keeps it whole.",
        "{n} cells are too long for Excel, so they were cut and marked; CSV keeps them whole.",
        cut,
    )
    return [Finding("cells_cut", said, severity=Severity.WARNING)] if cut else []


def excel_text(cell: str) -> str:
    """The text itself or, where no cell can hold it, its start and a mark that says so."""
    if len(cell) <= _CELL_LENGTH // 2 or len(units := cell.encode("utf-16-le")) <= 2 * _CELL_LENGTH:
        return cell
    mark = _("… [cut from {length} characters]", length=len(cell))
    return units[: 2 * (_CELL_LENGTH - len(mark))].decode("utf-16-le", errors="ignore") + mark


def _fill_sheet(sheet: Any, frames: Iterable[pd.DataFrame], heading: Any) -> None:
    sheet.freeze_panes(1, 0)
    row = 0
    for frame in frames:
        if row + len(frame) >= _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
            raise SatpredError(_("The table is too large for Excel; save it as CSV or Parquet."))
        if row == 0:
            for place, (name, cells) in enumerate(frame.head(50).items()):
                longest = max(len(str(cell)) for cell in (name, *cells))
                sheet.set_column(place, place, min(max(longest + 2, 10), 45))
                sheet.write(0, place, str(name), heading)
        for cells in zip(*(excel_cells(cells) for _name, cells in frame.items()), strict=True):
            row += 1
            sheet.write_row(row, 0, cells)


def with_number_cells(table: Table, names: Iterable[str]) -> pd.DataFrame:
    """Excel sums no text. A column changes only if each of its numbers is beyond doubt."""
    cells = table.cells.copy(deep=False)
    for name in names:
        typed = table.cells[name]
        if typed.dtype != "str" or table.numbers(name).doubtful is not None:
            continue
        plain = typed.str.fullmatch(_PLAIN_NUMBER)
        if (plain | ~typed.str.contains(r"\d")).all():
            cells[name] = typed.astype(object).mask(plain, typed[plain].astype(float))
    return cells


def excel_cells(cells: pd.Series) -> list[Any]:
    if cells.dtype.kind in "iu" and (cells.abs() >= 10**_EXCEL_DIGITS).any():
        cells = cells.astype("str")
    absent = cells.isna() | cells.isin([float("inf"), -float("inf")])
    return list(cells.astype(object).mask(absent, None).tolist())


def sheet_names(wanted: Iterable[str]) -> list[str]:
    """Excel allows 31 characters, not all signs, and no two names that differ only in case."""
    names: list[str] = []
    for typed in wanted:
        stem = name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", str(typed))[:31].strip("' ") or "_"
        copy = 1
        while name.lower() in (taken.lower() for taken in names):
            copy += 1
            name = f"{stem[:25]} ({copy})"
        names.append(name)
    return names
