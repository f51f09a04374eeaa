"""The one door for files. A new format is a reader and a line in `_FORMATS`."""

import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from satpred.data.reading import limits
from satpred.data.table import ReadOptions, Table
from satpred.errors import SatpredError
from satpred.i18n import _


@dataclass(frozen=True)
class _Format:
    """Readers are named, not imported, so that a CSV file loads no SPSS library."""

    suffixes: tuple[str, ...]
    signatures: tuple[bytes, ...]
    reader: str
    batch_reader: str | None = None


_TEXT = _Format(
    (".csv", ".tsv", ".txt"), (), "delimited:read_delimited", "delimited:delimited_batches"
)
_FORMATS = (
    _TEXT,
    _Format(
        (".xlsx", ".xlsm", ".xls", ".ods"),
        (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
        "workbook:read_workbook",
    ),
    _Format((".sav", ".zsav"), (b"$FL2", b"$FL3"), "labelled:read_spss"),
    _Format((".dta",), (b"<stata_dta>",), "labelled:read_stata"),
    _Format((".parquet",), (b"PAR1",), "parquet:read_parquet", "parquet:parquet_batches"),
)
_PARTITIONED = _Format((), (), "partitioned:read_folder", "partitioned:folder_batches")
SUFFIXES = tuple(suffix for known in _FORMATS for suffix in known.suffixes)
_NO_TABLES = (
    *(b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b", b"{\\rtf", b'{"', b"[{"),
    *(b"{\n", b"[\n", b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml", b"<table"),
)
_AS_FOUND = ReadOptions()


def read_table(path: Path, options: ReadOptions = _AS_FOUND) -> Table:
    table: Table = pkgutil.resolve_name(f"{__package__}.{_format_of(path).reader}")(path, options)
    if table.cells.empty:
        raise limits.no_rows(path.name)
    return table


def read_batches(path: Path, options: ReadOptions = _AS_FOUND) -> Iterator[Table]:
    """The file's rows in order; CSV and Parquet come a part at a time, in bounded memory."""
    reader = _format_of(path).batch_reader
    if reader is None:
        yield read_table(path, options)
        return
    rows = 0
    for batch in pkgutil.resolve_name(f"{__package__}.{reader}")(path, options):
        rows += len(batch)
        if len(batch):
            yield batch
    if not rows:
        raise limits.no_rows(path.name)


def _format_of(path: Path) -> _Format:
    """By the first bytes where they tell, as systems often export under the wrong ending."""
    if path.is_dir():
        return _PARTITIONED
    try:
        with path.open("rb") as file:
            opening = file.read(16)
    except FileNotFoundError:
        raise SatpredError(
            _("There is no file “{file}”; check its name and folder.", file=str(path))
        ) from None
    except OSError:
        raise SatpredError(
            _(
                "“{file}” cannot be opened; choose a file that you may read.",
                file=str(path),
            )
        ) from None
    limits.check_file_size(path.name, path.stat().st_size)
    suffix = path.suffix.lower()
    if opening.startswith(_NO_TABLES) or suffix in (".pdf", ".doc", ".docx", ".pptx", ".zip"):
        raise SatpredError(
            _(
                "“{file}” is not a table; choose a CSV, Excel, ODS, SPSS, Stata or Parquet file.",
                file=path.name,
            )
        )
    signed = (known for known in _FORMATS if opening.startswith(known.signatures))
    # Many systems' "Excel export" is tab-separated text named .xls.
    named = (known for known in _FORMATS if suffix in known.suffixes and suffix != ".xls")
    return next(signed, None) or next(named, _TEXT)
