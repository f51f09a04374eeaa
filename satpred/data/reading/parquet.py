"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from satpred.data.reading import limits
from satpred.data.table import ReadOptions, Table, table_from_frame

_BATCH_CELLS = 2_000_000


def read_parquet(path: Path, options: ReadOptions) -> Table:
    with _opened(path) as file:
        limits.check_shape(path.name, file.metadata.num_rows, file.metadata.num_columns)
        return _table(file.read(), path)


def parquet_batches(path: Path, options: ReadOptions) -> Iterator[Table]:
    with _opened(path) as file:
        limits.check_shape(path.name, 0, file.metadata.num_columns)
        for batch in file.iter_batches(_BATCH_CELLS // max(file.metadata.num_columns, 1)):
            yield _table(batch, path)


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path) as file:
            yield file
    except pa.ArrowException, OSError:
        raise limits.damaged(path.name) from None


def _table(cells: pa.Table | pa.RecordBatch, path: Path) -> Table:
    # As floats, which is pandas' way with blanks among whole numbers, long IDs would lose digits.
    whole = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    frame = cells.to_pandas(types_mapper=whole.get, date_as_object=False)
    return table_from_frame(frame, path.name)
