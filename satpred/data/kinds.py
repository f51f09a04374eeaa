"""Which kind a column is: number, ordinal, category, ticked answers, date or text."""

import re
from dataclasses import replace

import numpy as np

from satpred.arrays import Flags
from satpred.data import hints
from satpred.data.answers import (
    MAX_LEVELS,
    answer_counts,
    as_category,
    as_ordered_words,
    as_ordinal,
    as_ticks,
    ranks_something,
)
from satpred.data.figures import HIGHEST_RATING, as_number, distinct_numbers, refined
from satpred.data.parsing.dates import might_be_dates
from satpred.data.parsing.distinct import Distinct
from satpred.data.parsing.numbers import is_plain_number, might_be_numbers
from satpred.data.parsing.ratings import is_non_answer, rating_scores
from satpred.data.parsing.units import shared_unit
from satpred.data.parsing.words import answer_key, number_text
from satpred.data.recipe import Column
from satpred.data.schema import Kind
from satpred.data.table import Codebook, Table
from satpred.findings import Finding, Severity
from satpred.i18n import later

_READABLE_SHARE = 0.9
_SLIPS = 0.02
_DIGITS_THAT_MATTER = re.compile(r"0\d{2,}|\d{16,}|(?:\+\d|0)\d[\d .-]{7,}\d\d")


def infer_column(table: Table, name: str) -> Column:
    book = table.codebooks.get(name, Codebook())
    column = Column(name, table.labels.get(name, name), Kind.TEXT, missing=book.missing)
    cells = table.distinct(name)
    if not cells.filled_cells:
        return replace(column, kind=Kind.NUMBER)
    if book.order:
        return as_ordinal(column, {level: place for place, level in enumerate(book.order, 1)})
    if book.value_labels:
        return _from_codebook(table, replace(column, labelled=True), book)
    # Only the header tells 45292 or 20240101 from any other number.
    dated = might_be_dates(cells) or hints.says(hints.DATE, name)
    if dated and _mostly(cells, ~np.isnat(table.dates(name).values)):
        return as_date(table, column)
    # A few amounts, such as 12, 24 and 36 months, are the levels of a choice.
    if len(cells.filled) > HIGHEST_RATING + 1 and shared_unit(cells):
        measured = as_number(table, column)
        if _mostly(cells, ~np.isnan(table.numbers(name, measured.unit).values)):
            return measured
    if holds_numbers(table, name):
        column = as_number(table, column)
        # "1 - Very poor, 2, 3, 4, 5 - Very good" is nearly all numbers too.
        unread = cells.cells(np.isnan(table.numbers(name).values) & ~cells.blank)
        labelled = unread and as_ordered_words(column, list(answer_counts(cells, column.missing)))
        return labelled or refined(table, column)
    return _from_words(cells, column)


def holds_numbers(table: Table, name: str) -> bool:
    """Not codes such as `007` or phone numbers, whose every digit must be kept."""
    cells = table.distinct(name)
    if cells.holds_numbers:
        return True
    if not might_be_numbers(cells) or any(map(_DIGITS_THAT_MATTER.fullmatch, cells.sample)):
        return False
    padded = any(re.fullmatch(r"0\d", value) for value in cells.sample)
    if padded and not hints.says(hints.MEASUREMENT, name):
        return False
    readable = ~np.isnan(table.numbers(name).values)
    unread = np.flatnonzero(~readable & ~cells.blank)
    if 0 < len(unread) <= 5 and readable.sum() > 2:
        readable[unread] = [is_non_answer(text) for text in cells.text.take(unread).to_pylist()]
    # One word, such as "pending", among many different numbers does not make them categories.
    return _mostly(cells, readable) or int(readable.sum()) >= max(15, 10 * len(unread))


def as_date(table: Table, column: Column) -> Column:
    dates = table.dates(column.name)
    notes: tuple[Finding, ...] = ()
    if dates.doubtful:
        said = later(
            "The dates in “{column}” could be read two ways and were taken as day first; "
            "change the column's date order if that is wrong.",
            column=column.name,
        )
        notes = (Finding("doubtful_date", said, column.name, Severity.WARNING),)
    return replace(
        column, kind=Kind.DATE, levels=(), scores=(), day_first=dates.day_first, notes=notes
    )


def _mostly(cells: Distinct, readable: Flags) -> bool:
    return cells.cells(readable & ~cells.blank) >= _READABLE_SHARE * cells.filled_cells


def _from_words(cells: Distinct, column: Column) -> Column:
    if len(cells.filled) > 3 * MAX_LEVELS:
        return column
    counts = answer_counts(cells, column.missing)
    ordered = as_ordered_words(column, list(counts)) or _scale_with_slips(column, counts)
    if found := ordered or as_ticks(column, counts):
        return found
    return column if _is_free_text(counts, cells.filled_cells) else as_category(column, counts)


def _scale_with_slips(column: Column, counts: dict[str, int]) -> Column | None:
    """A few slips of the keyboard leave a scale a scale; they are counted, and become blanks."""
    if len(counts) > 25:
        return None
    rated = [answer for answer in counts if rating_scores([answer]) or is_non_answer(answer)]
    if sum(counts[answer] for answer in rated) < (1 - _SLIPS) * sum(counts.values()):
        return None
    return as_ordered_words(column, rated)


def _is_free_text(counts: dict[str, int], filled: int) -> bool:
    if sum(counts.values()) < 0.9 * filled and len(counts) == MAX_LEVELS:
        return True
    said_once = sum(count == 1 for count in counts.values())
    words = np.mean([answer.count(" ") + 1 for answer in counts]) if counts else 0
    if len(counts) > 8 and said_once > 0.6 * filled:
        return True
    return bool(words >= 4 and said_once >= max(5, len(counts) / 2))


def _from_codebook(table: Table, column: Column, book: Codebook) -> Column:
    """Codes under their labels. The file's own codes are the scores of a scale."""
    unanswered = [code for code, label in book.value_labels.items() if is_non_answer(label)]
    labels = {code: said for code, said in book.value_labels.items() if code not in book.missing}
    if table.distinct(column.name).holds_numbers:
        scale = {code: label for code, label in labels.items() if code not in unanswered}
        measured = as_number(table, replace(column, missing=(*column.missing, *unanswered)))
        # A labelled code is an answer, however much it looks like a code for none.
        measured = replace(measured, missing=tuple(c for c in measured.missing if c not in scale))
        values = distinct_numbers(table, measured)
        unlabelled = [code for code in map(number_text, values[:200]) if code not in scale]
        if len(unlabelled) > HIGHEST_RATING or not scale:
            return refined(table, measured)
        points = {code: scale.get(code, code) for code in (*scale, *unlabelled)}
        ordered = book.measure == "ordinal" or len(unlabelled) >= len(scale) > 1
        if len(points) > 2 and (ordered or ranks_something(list(scale.values()))):
            names = _level_names(points)
            scores = {names[code]: float(code) for code in points if is_plain_number(code)}
            return as_ordinal(replace(measured, aliases=tuple(names.items())), scores)
    seen = answer_counts(table.distinct(column.name), column.missing)
    in_order = as_category(column, seen).levels
    names = _level_names({code: labels.get(code, code) for code in in_order})
    return replace(
        column, kind=Kind.CATEGORY, levels=tuple(names.values()), aliases=tuple(names.items())
    )


def _level_names(labels: dict[str, str]) -> dict[str, str]:
    """Each code's label; with the code beside it where two codes share one."""
    keys = [answer_key(label) for label in labels.values()]
    return {
        code: label if keys.count(key) == 1 else f"{label} ({code})"
        for (code, label), key in zip(labels.items(), keys, strict=True)
    }
