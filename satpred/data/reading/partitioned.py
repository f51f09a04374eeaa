"""A partitioned Parquet table: a folder of files, perhaps under `column=value` subfolders."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from satpred.data.reading import limits
from satpred.data.reading.parquet import parquet_batches
from satpred.data.table import ReadOptions, Table, table_from_frame
from satpred.errors import SatpredError
from satpred.i18n import _

BLANK_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def _files(folder: Path) -> list[Path]:
    """Part 2 comes before part 10. Writers keep their own notes under `_` and `.` names."""
    found = [file.relative_to(folder) for file in folder.rglob("*.parquet") if file.is_file()]
    files = [file for file in found if not any(part[0] in "._" for part in file.parts)]
    if not files:
        raise SatpredError(
            _("“{file}” is a folder without Parquet files; choose a file.", file=str(folder))
        )
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def folder_batches(folder: Path, options: ReadOptions) -> Iterator[Table]:
    names: list[str] = []
    for file in _files(folder):
        # Kept as text, so that a branch code such as 007 keeps its zeros.
        pairs = (map(unquote, part.split("=", 1)) for part in file.parent.parts if "=" in part)
        keys = {name: "" if value == BLANK_PARTITION else value for name, value in pairs}
        for batch in parquet_batches(folder / file, options):
            cells = batch.cells.assign(**keys)
            names = names or list(cells)
            if set(cells) != set(names):
                raise SatpredError(
                    _(
                        "“{file}” has other columns than the files before it; "
                        "keep one table in a folder.",
                        file=str(file),
                    )
                )
            yield table_from_frame(cells[names], folder.name)


def read_folder(folder: Path, options: ReadOptions) -> Table:
    frames, rows = [], 0
    for batch in folder_batches(folder, options):
        rows += len(batch)
        limits.check_shape(folder.name, rows, len(batch.names))
        frames.append(batch.cells)
    return table_from_frame(pd.concat(frames or [pd.DataFrame()]), folder.name)
