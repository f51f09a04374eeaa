"""CSV and TSV, in any of the usual encodings, delimiters and line endings."""

import codecs
import csv
import io
import itertools
import statistics
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv

from satpred.data.reading import limits
from satpred.data.reading.body import FOOT_ROWS, assemble
from satpred.data.reading.header import HEAD_ROWS, Header, find_header
from satpred.data.table import ReadOptions, Source, Table
from satpred.errors import SatpredError
from satpred.i18n import _

ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1258")
_CHUNK_BYTES = 1 << 18
_HEAD_CHARACTERS = 1 << 21
_BLOCK_BYTES = 1 << 23


@dataclass(frozen=True)
class _Layout:
    encoding: str
    delimiter: str
    header: Header
    width: int
    """The number of fields in a usual row."""

    @property
    def source(self) -> Source:
        return Source(ReadOptions(None, self.header.row, self.encoding), self.delimiter)


def read_delimited(path: Path, options: ReadOptions) -> Table:
    layout = _layout(path, options)
    _check_length(path, layout.width)
    body = _frame(pa.concat_tables(_blocks(path, layout, _BLOCK_BYTES)))
    return assemble(path.name, layout.header, body, layout.source)


def delimited_batches(path: Path, options: ReadOptions) -> Iterator[Table]:
    layout = _layout(path, options)
    header, held = layout.header, None
    # Arrow reads 32 blocks ahead, so smaller ones keep the memory low.
    for block in _blocks(path, layout, _BLOCK_BYTES // 4):
        held = block if held is None else pa.concat_tables([held, block])
        # The last rows wait, as only the end of the file shows whether they are totals.
        if (ready := len(held) - 2 * FOOT_ROWS) > 10 * HEAD_ROWS and held.nbytes > _BLOCK_BYTES:
            yield assemble(path.name, header, _frame(held[:ready]), layout.source, ends_here=False)
            header, held = replace(header, findings=()), held[ready:]
    yield assemble(path.name, header, _frame(held), layout.source)


def _frame(cells: pa.Table) -> pd.DataFrame:
    return cells.to_pandas().set_axis(range(cells.num_columns), axis=1)


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


def _check_length(path: Path, width: int) -> None:
    if path.stat().st_size < min(limits.MAX_ROWS, limits.MAX_CELLS // width):
        return
    lines = -HEAD_ROWS
    for chunk in _chunks(path):
        lines += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == 10)) or chunk.count(b"\r")
        limits.check_shape(path.name, lines, width)


def _encoding(path: Path) -> str:
    # Plain ASCII tells nothing, so the sample is the first stretch that has anything else.
    telling = (chunk for chunk in _chunks(path) if not chunk.isascii() or b"\0" in chunk)
    sample = next(telling, b"")
    if len(sample) == _CHUNK_BYTES and b"\0" not in sample:
        sample = sample.strip(bytes(range(128, 256)))  # A character may be cut at either end.
    best = charset_normalizer.from_bytes(sample, cp_isolation=list(ENCODINGS)).best()
    if best is None:
        raise _unreadable(path)
    return best.encoding


def _unreadable(path: Path) -> SatpredError:
    return SatpredError(
        _(
            "“{file}” is no table of text in a known encoding; name its encoding, "
            "or save it as CSV UTF-8.",
            file=path.name,
        )
    )


def _head_text(path: Path, encoding: str) -> str:
    try:
        with path.open(encoding=encoding) as file:
            text = file.read(_HEAD_CHARACTERS).removeprefix("\ufeff")
    except LookupError:
        raise SatpredError(
            _("“{encoding}” is no encoding; try utf-8, cp1258 or cp1252.", encoding=encoding)
        ) from None
    except UnicodeError:
        raise _unreadable(path) from None
    if "\0" in text:
        raise _unreadable(path)
    if not text.strip(' \n\t,;"'):
        raise limits.no_rows(path.name)
    return text


def _delimiter(text: str) -> str:
    import clevercsv

    lines = [line for line in text[:200_000].split("\n")[:30] if line.strip()]
    enough = sum(size < 6000 for size in itertools.accumulate(map(len, lines)))
    sample = "\n".join(lines[: max(enough, 3)])[:30_000]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"])
    return str(dialect.delimiter or ",") if dialect else ","


def _layout(path: Path, options: ReadOptions) -> _Layout:
    encoding = options.encoding or _encoding(path)
    text = _head_text(path, encoding)
    delimiter = _delimiter(text)
    try:
        rows = csv.reader(io.StringIO(text), delimiter=delimiter)
        head = list(itertools.islice(rows, HEAD_ROWS + (options.header_row or 0)))
    except csv.Error:
        raise _open_quote(path) from None
    limits.check_shape(path.name, 0, max(map(len, head)))
    header = find_header(head, options.header_row)
    usual = statistics.mode([len(row) for row in head[header.body_start :] if any(row)] or [0])
    if not usual:
        raise limits.no_rows(path.name)
    width = max(
        usual, max((place for place, name in enumerate(header.names, 1) if name), default=0)
    )
    header = replace(header, names=header.names[:width], labels=header.labels[:width])
    return _Layout(codecs.lookup(encoding).name, delimiter, header, width)


def _open_quote(path: Path) -> SatpredError:
    return SatpredError(
        _(
            "“{file}” has a quotation mark that is never closed, or a line too long to be a row; "
            "export it again.",
            file=path.name,
        )
    )


def _blocks(path: Path, layout: _Layout, block_bytes: int) -> Iterator[pa.Table]:
    """The rows below the header, in order, as text."""
    names = [str(place) for place in range(layout.width)]
    schema = pa.schema([(name, pa.large_string()) for name in names])
    uneven: deque[arrow_csv.InvalidRow] = deque()

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    done, last_cell = 0, None
    try:
        with arrow_csv.open_csv(
            path,
            arrow_csv.ReadOptions(
                column_names=names,
                encoding=layout.encoding,
                block_size=block_bytes,
                use_threads=False,  # With threads, Arrow cannot number the uneven rows.
            ),
            arrow_csv.ParseOptions(
                delimiter=layout.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=schema, null_values=[""], strings_can_be_null=True
            ),
        ) as reader:
            for batch in itertools.chain(reader, [pa.RecordBatch.from_pylist([], schema)]):
                block = _with_uneven_rows(pa.table(batch), done, uneven, layout)
                yield block[max(0, layout.header.body_start - done) :]
                done += len(block)
                last_cell = block[-1][-1].as_py() if len(block) else last_cell
    except UnicodeError:
        raise _unreadable(path) from None
    except pa.ArrowInvalid as error:
        raise (_unreadable if "UTF8" in str(error) else _open_quote)(path) from None
    # Arrow takes all that follows an unclosed quotation mark for one last cell.
    if last_cell and len(last_cell.splitlines()) > 1 and _last_sign(path) != b'"':
        raise _open_quote(path)


def _last_sign(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 64))
        return file.read().rstrip(b"\r\n\0 ,;\t")[-1:]


def _with_uneven_rows(
    block: pa.Table, done: int, uneven: deque[arrow_csv.InvalidRow], layout: _Layout
) -> pa.Table:
    """Put back, in their places, the rows with too few or too many fields, which Arrow skips."""
    places: list[int] = []
    rows: list[list[str | None]] = []
    while uneven and uneven[0].number - 1 - done <= len(block) + len(rows):
        row = uneven.popleft()
        places.append(row.number - 1 - done - len(rows))
        rows.append(_fitted(row, layout))
    if not rows:
        return block
    restored = pa.table(list(zip(*rows, strict=True)), schema=block.schema)
    order = np.insert(np.arange(len(block)), places, len(block) + np.arange(len(rows)))
    return pa.concat_tables([block, restored]).take(order)


def _fitted(row: arrow_csv.InvalidRow, layout: _Layout) -> list[str | None]:
    if row.number <= layout.header.body_start:
        return [None] * layout.width
    try:
        cells = next(csv.reader([row.text], delimiter=layout.delimiter, strict=True), [])
    except csv.Error:
        raise SatpredError(
            _("Row {row} has a quotation mark out of place; correct that row.", row=row.number)
        ) from None
    if any(cell.strip() for cell in cells[layout.width :]):
        raise SatpredError(
            _(
                "Row {row} has {found} cells where the others have {expected}; "
                "put quotation marks around any cell that contains “{delimiter}”.",
                row=row.number,
                found=len(cells),
                expected=layout.width,
                delimiter=layout.delimiter,
            )
        )
    return [cell or None for cell in cells[: layout.width]] + [None] * (layout.width - len(cells))
