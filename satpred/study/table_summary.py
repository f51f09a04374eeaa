"""What the Data page tells of a whole table, kept so that a long one need not be cleaned for it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from satpred.arrays import Integers, thinned
from satpred.data.cleaning import Cleaned, clean, clean_columns, kept_rows
from satpred.data.recipe import Recipe
from satpred.data.summary import Distribution, all_findings, distribution
from satpred.data.table import Table
from satpred.errors import SatpredError
from satpred.findings import Finding
from satpred.i18n import cached_wording
from satpred.study.kept import kept, kept_path
from satpred.study.record import TABLES_IN_MEMORY, Data, Study
from satpred.study.runs import read_run, run_folder
from satpred.study.sampled_rows import quick_rows
from satpred.study.store import open_study

SKETCH_ROWS = 20_000


@dataclass(frozen=True)
class TableSummary:
    rows_in_use: int
    findings: tuple[Finding, ...]
    blanks: dict[str, int]
    sketches: tuple[Distribution, ...]
    """For each column of the recipe, from at most `SKETCH_ROWS` rows."""


def _summarise(cleaned: Cleaned, recipe: Recipe) -> TableSummary:
    frame = cleaned.frame
    sample = frame.iloc[thinned(np.arange(len(frame)), SKETCH_ROWS)]
    return TableSummary(
        len(frame),
        all_findings(cleaned, recipe),
        {name: int(values.isna().sum()) for name, values in frame.items()},
        tuple(distribution(sample[column.name], column) for column in recipe.columns),
    )


def _summary(data: Data, table: Table, cleaned: Callable[[], Cleaned]) -> TableSummary:
    def compute() -> TableSummary:
        return _summarise(cleaned(), data.recipe)

    if len(table) > quick_rows(data.recipe):
        with suppress(SatpredError):
            folder = run_folder(open_study(data.folder))
            if folder and read_run(folder).version == data.version:
                return kept(kept_path(folder, "table"), TableSummary, compute)
    return compute()


@cached_wording(TABLES_IN_MEMORY)
def summary_of(data: Data) -> TableSummary:
    return _summary(data, data.table, lambda: data.cleaned)


def keep_summary(study: Study, table: Table) -> None:
    """For whoever has just begun a run, and so has the study's table parsed already."""
    recipe = study.data.recipe
    if len(table) > quick_rows(recipe):
        _summary(study.data, table, lambda: clean(table, recipe))


@lru_cache(TABLES_IN_MEMORY)
def _rows_in_use(data: Data) -> Integers:
    return kept_rows(data.table, data.recipe)[0]


@lru_cache(TABLES_IN_MEMORY)
def cleaned_column(data: Data, name: str) -> pd.Series:
    """As in `data.cleaned`, without the cost of the other columns."""
    return clean_columns(data.table, data.recipe, [name], _rows_in_use(data)).frame[name]
