"""The tables and studies that the verbs accept."""

import os
from pathlib import Path

import pandas as pd

from satpred.data.database.source import DatabaseSource, parse_source
from satpred.data.reading.files import read_table
from satpred.data.reading.limits import no_rows
from satpred.data.table import ReadOptions, Table, table_from_frame
from satpred.study.record import Study
from satpred.study.store import open_study

type TableSource = str | os.PathLike[str] | pd.DataFrame
type StudySource = str | os.PathLike[str]
"""A study's folder; what `compare` returns is one too."""


SAMPLE_TITLE = "satpred_sample"
"""In a DataFrame's `attrs`, it marks a synthetic sample."""


def is_synthetic(source: TableSource) -> bool:
    return isinstance(source, pd.DataFrame) and SAMPLE_TITLE in source.attrs


def database_of(source: TableSource) -> DatabaseSource | None:
    return parse_source(source) if isinstance(source, str) else None


def as_table(source: TableSource, options: ReadOptions | None = None) -> Table:
    if isinstance(source, pd.DataFrame):
        if source.empty:
            raise no_rows("DataFrame")
        return table_from_frame(source, source.attrs.get(SAMPLE_TITLE, "DataFrame"))
    if database := database_of(source):
        from satpred.data.database.reading import read_database

        return read_database(database)
    return read_table(Path(source).expanduser(), options or ReadOptions())


def as_study(source: StudySource) -> Study:
    return open_study(Path(source).expanduser())
