"""Columns of numbers: measurements, ratings and codes, and the codes that mean no answer."""

from dataclasses import replace

import numpy as np

from satpred.arrays import Flags, Floats
from satpred.data import hints
from satpred.data.answers import as_category, as_ordinal
from satpred.data.parsing.numbers import Numbers, is_plain_number, might_be_numbers
from satpred.data.parsing.units import shared_unit
from satpred.data.parsing.words import number_text
from satpred.data.recipe import Column
from satpred.data.schema import Kind
from satpred.data.table import Table
from satpred.findings import Finding, Severity
from satpred.i18n import later

NEGATIVE_CODES = (-99.0, -999.0, -9999.0, -99999.0, -98.0, -97.0, -88.0, -77.0)
RATING_CODES = (*NEGATIVE_CODES, -9.0, -8.0, 77.0, 88.0, 97.0, 98.0, 99.0, 998.0, 999.0, 9999.0)
HIGHEST_RATING = 10


def listed_as_missing(values: Floats, column: Column) -> Flags:
    codes = [float(code) for code in column.missing if is_plain_number(code)]
    return np.isin(values, codes) if codes else np.zeros(len(values), dtype=bool)


def as_number(table: Table, column: Column) -> Column:
    """A measurement, with its doubtful separators settled and its no-answer codes noted."""
    column = replace(column, unit=shared_unit(table.distinct(column.name)))
    values, notes = _settled(table, column)
    values = values[~np.isnan(values) & ~listed_as_missing(values, column)]
    codes = _no_answer_codes(values, column)
    values = values[~np.isin(values, codes)] if codes else values
    sizes = np.abs(values[values != 0][:: 1 + len(values) // 5000])
    return replace(
        column,
        kind=Kind.NUMBER,
        levels=(),
        scores=(),
        missing=(*column.missing, *map(number_text, codes)),
        typical=float(np.median(sizes)) if len(sizes) else None,
        never_negative=bool(len(values) and values.min() >= 0),
        notes=notes,
    )


def distinct_numbers(table: Table, column: Column) -> Floats:
    """Those of a column that `as_number` has read; two spellings of one number count twice."""
    values = table.numbers(column.name, column.unit).nearest(column.typical)
    return values[~np.isnan(values) & ~listed_as_missing(values, column)]


def refined(table: Table, column: Column) -> Column:
    """A number column as a rating or a category, where its values and header say so."""
    values = distinct_numbers(table, column)
    if not 0 < len(values) <= 5000 or np.any(values != np.rint(values)):
        return column
    values = np.unique(values)
    levels = {number_text(float(value)): float(value) for value in values}
    if _is_count(column) and not _asks_opinion(column) and len(values) > 1:
        return column
    two_way = set(values) in ({0, 1}, {1, 2}, {-1, 1})
    named_code = hints.says(hints.NOMINAL, column.name)
    if two_way or len(values) == 1 or (named_code and not _asks_opinion(column)):
        return as_category(column, levels)
    if _could_be_rating(values):
        return as_ordinal(column, levels)
    return column


def _asks_opinion(column: Column) -> bool:
    """A long header is a question or a statement to rate, whatever words are in it."""
    is_sentence = column.name.count(" ") > 5 and "how many" not in column.name.lower()
    return is_sentence or hints.says(hints.OPINION, column.name, column.label)


def _is_count(column: Column) -> bool:
    return hints.says(hints.COUNT, column.name)


def _could_be_rating(values: Floats) -> bool:
    low, high = values.min(), values.max()
    return bool((low >= 0 and high <= HIGHEST_RATING) or (low == -high and high <= 5))


def _no_answer_codes(values: Floats, column: Column) -> list[float]:
    """Only codes far outside the other values, so that an age of 99 stays an age."""
    if len(values) <= 60 and np.all(values == np.rint(values)):
        coded = np.isin(values, RATING_CODES)
        if 0 not in values and values.max(initial=0) >= 4:
            coded |= values == -1
        rest = values[~coded]
        if len(set(rest)) > 1 and _could_be_rating(rest):
            if rest.min() >= 1 and rest.max() == 9 and not _is_count(column):
                # A 9 in an item that otherwise stops at 5.
                coded |= (values == 9) & (len(set(rest)) > 3 and not np.isin(rest, (6, 7, 8)).any())
            if rest.min() >= 0:
                return sorted(set(values[coded].tolist()))
    if len(values) < 3:
        return []
    low, high = values.min(), values.max()
    codes = []
    if low < 0 and np.isin(negative := values[values < 0], NEGATIVE_CODES).all():
        codes += sorted(set(negative.tolist()))
    elif low == -1 and np.all(values[values != -1] >= 10):
        codes.append(-1.0)
    if high in (999, 9999, 99999) and not hints.says(hints.PRICE, column.name):
        codes += [float(high)] if np.all(values[values < high] < high / 5) else []
    return codes


def _settled(table: Table, column: Column) -> tuple[Floats, tuple[Finding, ...]]:
    numbers = table.numbers(column.name, column.unit)
    if numbers.doubtful is None:
        return numbers.values, ()
    mark = _file_decimal_mark(table)
    thousands = _reads_as_thousands(table, column, numbers, mark)
    values = numbers.settled(thousands)
    if mark is not None and thousands == (mark != numbers.doubtful_mark):
        return values, ()
    first = int(np.argmax(numbers.doubtful))
    said = later(
        "In “{column}”, {typed} could be read two ways and was taken as {value}; "
        "change the column's number format if that is wrong.",
        column=column.name,
        typed=table.distinct(column.name).text[first].as_py(),
        value=number_text(float(values[first])),
    )
    return values, (Finding("doubtful_number", said, column.name, Severity.WARNING),)


def _reads_as_thousands(table: Table, column: Column, numbers: Numbers, mark: str | None) -> bool:
    dotted = numbers.doubtful_mark == "."
    if dotted and hints.says(hints.MONEY_IN_DONG, column.name) and numbers.looks_grouped:
        return True
    if mark is not None:
        return mark != numbers.doubtful_mark
    if table.source.delimiter == ";":  # Spreadsheets use it where the comma marks decimals.
        return dotted
    return numbers.looks_grouped or hints.says(hints.MONEY_IN_DONG, column.name)


def _file_decimal_mark(table: Table) -> str | None:
    """What the file's other columns prove."""
    names = [name for name in table.names[:200] if might_be_numbers(table.distinct(name))]
    marks = {table.numbers(name).mark for name in names} - {None}
    return marks.pop() if len(marks) == 1 else None
