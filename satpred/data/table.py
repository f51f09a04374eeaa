"""A table as its file has it: cells as typed, and what the file said about them."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa

from satpred.arrays import Integers
from satpred.data.parsing.dates import Dates, read_dates
from satpred.data.parsing.distinct import Distinct
from satpred.data.parsing.numbers import Numbers, read_numbers
from satpred.data.parsing.words import answer_key, number_text, plain_words, tidy
from satpred.errors import SatpredError
from satpred.findings import Finding
from satpred.i18n import _, later


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None
    """Counted from 1, as a spreadsheet does; 0 for a table without headers."""
    encoding: str | None = None


@dataclass(frozen=True)
class Source:
    """How a file was read."""

    options: ReadOptions = ReadOptions()
    delimiter: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Codebook:
    """What an SPSS or Stata file declares about a column. Codes are written as text."""

    value_labels: dict[str, str] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    measure: str = "unknown"
    order: tuple[str, ...] = ()
    """The levels of an ordered pandas category."""


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame
    """Text, or the numbers, dates and truth values that the file stored. Never changed."""
    name: str
    labels: dict[str, str] = field(default_factory=dict)
    codebooks: dict[str, Codebook] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    source: Source = Source()
    _parsed: dict[tuple[str, str], Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def take(self, positions: Integers | Sequence[int]) -> Table:
        return replace(self, cells=self.cells.take(positions).reset_index(drop=True))

    def distinct(self, name: str) -> Distinct:
        if ("distinct", name) not in self._parsed:
            self._parsed["distinct", name] = Distinct(self.cells[name])
        found: Distinct = self._parsed["distinct", name]
        return found

    def numbers(self, name: str, unit: str = "") -> Numbers:
        key = (f"numbers of {unit}", name)
        if key not in self._parsed:
            self._parsed[key] = read_numbers(self.distinct(name), unit)
        found: Numbers = self._parsed[key]
        return found

    def dates(self, name: str, day_first: bool = True) -> Dates:
        key = ("day first" if day_first else "month first", name)
        if key not in self._parsed:
            self._parsed[key] = read_dates(self.distinct(name), day_first)
        found: Dates = self._parsed[key]
        return found


@dataclass(frozen=True)
class _Notes:
    name: str
    labels: dict[str, str]
    codebooks: dict[str, Codebook]
    findings: tuple[Finding, ...]
    source: Source


def unique_headers(headers: Iterable[object]) -> tuple[list[str], list[Finding]]:
    """Trimmed headers; a blank one is named by its place, and a repeated one numbered."""
    typed = [tidy(cell_text(header)) for header in headers]
    reserved = {answer_key(header) for header in typed}
    taken: set[str] = set()
    names, findings = [], []
    for place, header in enumerate(typed, 1):
        # Not translated: a later file must get the same names whoever opens it.
        stem = name = header or f"Column {place}"
        copy = 1
        while answer_key(name) in taken or (name != header and answer_key(name) in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        taken.add(answer_key(name))
        names.append(name)
        if not header:
            said = later("A column without a header is called “{column}”.", column=name)
            findings.append(Finding("blank_header", said, name))
        elif name != header:
            said = later("A repeated header is called “{column}”.", column=name)
            findings.append(Finding("repeated_header", said, name))
    return names, findings


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or cell is pd.NA or cell != cell:
        return ""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else number_text(cell)
    return str(cell)


def table_from_frame(frame: pd.DataFrame, name: str) -> Table:
    """A named index becomes a column; any other index is dropped."""
    named_index = any(level is not None and level not in frame for level in frame.index.names)
    frame = frame.reset_index(drop=not named_index)
    names, findings = unique_headers(frame.columns)
    columns, codebooks = {}, {}
    for header, (_typed, cells) in zip(names, frame.items(), strict=True):
        columns[header] = storable(cells)
        if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.ordered:
            codebooks[header] = Codebook(order=tuple(map(cell_text, cells.cat.categories)))
    return Table(pd.DataFrame(columns, copy=False), name, {}, codebooks, tuple(findings))


def storable(cells: pd.Series) -> pd.Series:
    """The column in a type that Parquet holds. A mix of types becomes text."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.astype(object)
    if cells.dtype.kind == "M":
        moments = pd.Series(pd.DatetimeIndex(cells).tz_localize(None), cells.index)
        return moments.astype("datetime64[us]")
    if cells.dtype == "float32":
        # Through text, or 0.1 would become 0.10000000149.
        return pa.array(cells).cast(pa.string()).cast(pa.float64()).to_pandas()
    if cells.dtype.kind in "biuf" or cells.dtype == "str":
        return cells
    held = pd.api.types.infer_dtype(cells, skipna=True)
    if held in ("floating", "mixed-integer-float", "decimal"):
        return cells.astype("Float64").astype("float64")
    if held == "integer" and cells.dropna().abs().max() < 2**63:
        return cells.astype("Int64")
    return cells.map(lambda cell: _joined(cell) or None).astype("str")


def _joined(cell: Any) -> str:
    return "; ".join(map(cell_text, cell)) if pd.api.types.is_list_like(cell) else cell_text(cell)


def save_table(table: Table, path: Path) -> None:
    import pyarrow.parquet as pq

    notes = _Notes(table.name, table.labels, table.codebooks, table.findings, table.source)
    stored = pa.Table.from_pandas(table.cells, preserve_index=False)
    metadata = {**stored.schema.metadata, b"satpred": msgspec.json.encode(notes)}
    pq.write_table(stored.replace_schema_metadata(metadata), path)


def load_table(path: Path) -> Table:
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        stored = file.read()
    notes = msgspec.json.decode(stored.schema.metadata[b"satpred"], type=_Notes)
    return Table(stored.to_pandas(), **vars(notes))


def match_columns(names: Iterable[str], wanted: Iterable[str]) -> dict[str, str]:
    """Each wanted name that is among `names`, mapped to its spelling there."""
    names, wanted = list(names), list(wanted)
    found: dict[str, str] = {}
    for key in (str, answer_key):
        spelling = {key(name): name for name in names}
        found = {name: spelling[key(name)] for name in wanted if key(name) in spelling} | found
    return found


def find_column(names: Iterable[str], wanted: str) -> str:
    """The column's own spelling, whatever the case and outer spaces of `wanted`."""
    names = list(names)
    if found := match_columns(names, [wanted]):
        return found[wanted]
    spelling = {plain_words(name): name for name in names}
    words = plain_words(wanted)
    near = difflib.get_close_matches(words, spelling, n=1) or [
        key for key in spelling if words and words in key
    ]
    if near:
        raise SatpredError(
            _(
                "There is no column “{wanted}”; did you mean “{nearest}”?",
                wanted=wanted,
                nearest=spelling[near[0]],
            )
        )
    raise SatpredError(
        _(
            "There is no column “{wanted}”; choose one of the table's own, such as {names}.",
            wanted=wanted,
            names=quoted(names),
        )
    )


def quoted(names: Iterable[str], most: int = 5) -> str:
    """A short list for a message."""
    names = list(names)
    shown = [f"“{name if len(name) <= 80 else name[:79] + '…'}”" for name in names[:most]]
    return ", ".join(shown + ["…"] * (len(names) > most))
