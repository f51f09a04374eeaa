"""Replaying a recipe on a table: typed columns, the rows that stay, and a count of every change."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from satpred.arrays import Flags, Floats, Integers, blank_if_negative
from satpred.data.flipping import oriented
from satpred.data.recipe import Column, Method, Recipe, RowFilter
from satpred.data.schema import Kind
from satpred.data.table import Table, match_columns, quoted
from satpred.data.threads import each_column
from satpred.data.values import Reading, read_column
from satpred.errors import SatpredError
from satpred.findings import Finding
from satpred.i18n import ngettext, nlater


@dataclass(frozen=True, eq=False)
class Cleaned:
    frame: pd.DataFrame
    """Indexed by position in the table. Numbers and ordinal scores are float64, categories and
    ticked answers Categorical, dates datetime, IDs and text str."""
    findings: tuple[Finding, ...] = ()
    unique: frozenset[str] = frozenset()
    """Columns known to repeat no value, which spares a search for shared IDs."""


def clean(table: Table, recipe: Recipe) -> Cleaned:
    """Every column of the rows that stay, with all that reading, audit and cleaning did."""
    rows, dropped = kept_rows(table, recipe)
    cleaned = clean_columns(table, recipe, recipe.names, rows)
    return replace(
        cleaned, findings=(*recipe.findings, *table.findings, *dropped, *cleaned.findings)
    )


def clean_columns(
    table: Table, recipe: Recipe, names: Sequence[str], rows: Integers | None = None
) -> Cleaned:
    """These columns at these ascending positions, or at all; no filter applies."""
    rows = np.arange(len(table)) if rows is None else rows
    columns = {column.name: column for column in recipe.columns}
    headers = _headers(table, recipe, names)
    made: dict[str, pd.Series] = {}
    findings: list[Finding] = []
    unique: set[str] = set()

    def read(name: str) -> tuple[Reading, pd.Series]:
        reading = read_column(table, columns[name], headers[name])
        return reading, reading.series(rows)

    needed = dict.fromkeys(_sources_first(names, columns, headers))
    in_file = [name for name in needed if name in headers]
    readings = dict(zip(in_file, each_column(read, in_file, len(table)), strict=True))

    for name in needed:
        column = columns[name]
        if name in headers:
            reading, made[name] = readings[name]
            findings.extend(reading.findings(name))
            if column.kind is Kind.TEXT and len(reading.cells.values) == len(table):
                unique.add(name)
        else:
            sources = column.derivation.sources if column.derivation else ()
            made[name] = _derived(column, [(columns[s], made[s]) for s in sources])

    frame = pd.DataFrame({name: made[name] for name in names}, range(len(rows)), copy=False)
    return Cleaned(frame.set_axis(rows), tuple(findings), frozenset(unique))


def absent_columns(table: Table, recipe: Recipe, names: Sequence[str]) -> list[str]:
    """The file's columns that these need and the table lacks."""
    present = match_columns(table.names, recipe.names)
    columns = {column.name: column for column in recipe.columns}
    needed = dict.fromkeys(_sources_first(names, columns, present))
    return [name for name in needed if name not in present and not columns[name].derivation]


def _sources_first(
    names: Sequence[str], columns: dict[str, Column], in_file: Container[str]
) -> Iterator[str]:
    # A closure that called itself would be a cycle, and keep each batch in memory.
    for name in names:
        if name not in in_file and (derivation := columns[name].derivation):
            yield from _sources_first(derivation.sources, columns, in_file)
        yield name


def _headers(table: Table, recipe: Recipe, names: Sequence[str]) -> dict[str, str]:
    if absent := absent_columns(table, recipe, names):
        raise SatpredError(
            ngettext(
                "“{file}” lacks the column {names}, which the study needs; add it.",
                "“{file}” lacks {n} columns that the study needs, {names}; add them.",
                len(absent),
                file=table.name,
                names=quoted(absent, 10),
            )
        )
    return match_columns(table.names, recipe.names)


def _derived(column: Column, sources: list[tuple[Column, pd.Series]]) -> pd.Series:
    derivation = column.derivation
    assert derivation is not None
    if derivation.method is Method.MEAN:
        return oriented(sources, derivation.flipped).mean(axis=1)
    ((_source_column, source),) = sources
    if derivation.method is Method.FILLED:
        codes = source.notna().to_numpy().astype(int)
    else:
        # A mean of 3.9999999999 is 4.
        codes = np.where(source.isna(), -1, source >= derivation.threshold - 1e-9)
    return pd.Series(pd.Categorical.from_codes(codes, categories=column.levels))


def as_floats(values: pd.Series) -> Floats:
    """A cleaned column as numbers: a level's position, days since 1970; NaN for a blank."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.array.codes
    elif values.dtype.kind == "M":
        moments = values.to_numpy()
        return np.asarray((moments - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    elif values.dtype.kind == "f":
        return np.asarray(values.to_numpy())
    else:
        codes = values.factorize()[0]
    return blank_if_negative(codes)


def kept_rows(table: Table, recipe: Recipe) -> tuple[Integers, list[Finding]]:
    """The positions that the filters and the dropping of repeats leave."""
    keep = np.ones(len(table), dtype=bool)
    findings = []
    for rule in recipe.filters:
        values = clean_columns(table, recipe, [rule.column]).frame[rule.column]
        passes = _passes(rule, recipe.column(rule.column), values)
        said = nlater(
            "The filter on “{column}” leaves out {n} row.",
            "The filter on “{column}” leaves out {n} rows.",
            int((keep & ~passes).sum()),
            column=rule.column,
        )
        findings.append(Finding("rows_filtered", said, rule.column))
        keep &= passes
    rows = np.flatnonzero(keep)
    if recipe.drop_repeats:
        repeats = repeated_rows(table, recipe, rows)
        said = nlater(
            "{n} row that repeats an earlier one was dropped.",
            "{n} rows that repeat an earlier one were dropped.",
            int(repeats.sum()),
        )
        findings.append(Finding("repeats_dropped", said))
        rows = rows[~repeats]
    return rows, findings


def repeated_rows(table: Table, recipe: Recipe, rows: Integers) -> Flags:
    """Rows with the features and the target of an earlier one, whatever their ID."""
    names = [column.name for column in recipe.features] + [recipe.target] * bool(recipe.target)
    frame = clean_columns(table, recipe, [name for name in names if name], rows).frame
    return np.asarray(frame.duplicated()) if names else np.zeros(len(rows), dtype=bool)


def _passes(rule: RowFilter, column: Column, values: pd.Series) -> Flags:
    if not rule.levels:
        low = -np.inf if rule.low is None else rule.low
        high = np.inf if rule.high is None else rule.high
        numbers = np.floor(as_floats(values)) if column.kind is Kind.DATE else as_floats(values)
        passes = (numbers >= low) & (numbers <= high)
    elif column.kind is Kind.ORDINAL:
        scores = zip(column.levels, column.scores, strict=True)
        passes = np.isin(values, [score for level, score in scores if level in rule.levels])
    elif column.kind is Kind.MULTI:
        passes = np.any([ticked(values, level) == 1 for level in rule.levels], axis=0)
    else:
        passes = np.asarray(values.isin(rule.levels))
    return np.asarray(passes | (values.isna().to_numpy() & rule.keep_blanks))


def ticked(values: pd.Series, option: str) -> Floats:
    """1 where a cleaned cell of ticked answers has the option, 0 where not, NaN where blank."""
    has = [f"; {option}; " in f"; {cell}; " for cell in values.cat.categories]
    return np.asarray(np.array([*has, np.nan])[values.array.codes])


def readable(cleaned: Cleaned, recipe: Recipe) -> pd.DataFrame:
    """The cleaned table for people: an ordinal shows its words, and whole numbers no decimals."""
    shown = {}
    for column in recipe.columns:
        values = cleaned.frame[column.name]
        if values.dtype.kind == "f":
            if column.kind is Kind.ORDINAL and not _named_by_score(column):
                values = values.map(dict(zip(column.scores, column.levels, strict=True)))
            elif (values.dropna() % 1 == 0).all() and not (values.abs() > 2**53).any():
                values = values.astype("Int64")
        shown[column.name] = values
    return pd.DataFrame(shown, copy=False)


def _named_by_score(column: Column) -> bool:
    return column.levels == tuple(f"{score:g}" for score in column.scores)
