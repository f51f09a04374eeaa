"""SPSS and Stata files, with their variable labels, value labels and declared missing codes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from satpred.data.parsing.words import tidy
from satpred.data.reading import limits
from satpred.data.table import Codebook, ReadOptions, Source, Table, cell_text, table_from_frame


def read_spss(path: Path, options: ReadOptions) -> Table:
    return _read(pyreadstat.read_sav, path, options, user_missing=True)


def read_stata(path: Path, options: ReadOptions) -> Table:
    # Stata's missing codes, .a to .z, are no values, so they arrive as blanks.
    return _read(pyreadstat.read_dta, path, options, user_missing=False)


def _read(
    reader: Callable[..., Any], path: Path, options: ReadOptions, user_missing: bool
) -> Table:
    try:
        _nothing, about = reader(path, metadataonly=True, encoding=options.encoding)
        limits.check_shape(path.name, about.number_rows or 0, about.number_columns)
        frame, about = reader(
            path,
            user_missing=user_missing,
            encoding=options.encoding,
            dates_as_pandas_datetime=True,
        )
    except pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError:
        raise limits.damaged(path.name) from None
    table = table_from_frame(frame, path.name)
    labels, codebooks = {}, {}
    for name, variable in zip(table.names, frame.columns, strict=True):
        if label := tidy(about.column_names_to_labels.get(variable) or ""):
            labels[name] = label
        value_labels = about.variable_value_labels.get(variable, {})
        codebooks[name] = Codebook(
            {cell_text(code): tidy(label) for code, label in value_labels.items() if label.strip()},
            _missing_codes(frame[variable], about.missing_ranges.get(variable, [])),
            about.variable_measure.get(variable, "unknown"),
        )
    source = Source(ReadOptions(encoding=options.encoding))
    return replace(table, labels=labels, codebooks=codebooks, source=source)


def _missing_codes(cells: pd.Series, ranges: list[dict[str, Any]]) -> tuple[str, ...]:
    codes = {span["lo"] for span in ranges if span["lo"] == span["hi"]}
    for span in ranges:
        if span["lo"] != span["hi"]:
            codes.update(cells[cells.between(span["lo"], span["hi"])].unique().tolist())
    return tuple(sorted(map(cell_text, codes)))
