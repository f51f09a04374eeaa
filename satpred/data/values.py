"""One column of any file, read under its rule in the recipe, with a count of all that changed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from satpred.arrays import Flags, Floats, Integers
from satpred.data.answers import order_of
from satpred.data.figures import HIGHEST_RATING, NEGATIVE_CODES, RATING_CODES, listed_as_missing
from satpred.data.parsing.distinct import Distinct, flags
from satpred.data.parsing.numbers import is_plain_number
from satpred.data.parsing.ratings import rating_scores, without_number
from satpred.data.parsing.ticks import split_ticks
from satpred.data.parsing.words import answer_key, yes_or_no
from satpred.data.recipe import Column
from satpred.data.schema import Kind, Role
from satpred.data.table import Codebook, Table, quoted
from satpred.findings import Finding, Severity
from satpred.i18n import nlater

_CHANGES = {
    "missing_code": nlater(
        "In “{column}”, {n} cell of {examples} means no answer and counts as blank.",
        "In “{column}”, {n} cells of {examples} mean no answer and count as blank.",
        0,
    ),
    "unreadable_value": nlater(
        "In “{column}”, {n} cell could not be read and counts as blank: {examples}.",
        "In “{column}”, {n} cells could not be read and count as blank: {examples}.",
        0,
    ),
    "new_category": nlater(
        "In “{column}”, {n} cell holds an answer that the study does not know, "
        "which counts as blank: {examples}.",
        "In “{column}”, {n} cells hold answers that the study does not know, "
        "which count as blank: {examples}.",
        0,
    ),
    "other_option": nlater(
        "In “{column}”, {n} cell ticks an answer too rare or new to have a column: {examples}.",
        "In “{column}”, {n} cells tick answers too rare or new to have a column: {examples}.",
        0,
    ),
    "answers_merged": nlater(
        "In “{column}”, {n} cell was merged with another answer or spelling: {examples}.",
        "In “{column}”, {n} cells were merged with other answers or spellings: {examples}.",
        0,
    ),
}
_WARNINGS = ("unreadable_value", "new_category")


@dataclass(frozen=True)
class Reading:
    """The column's distinct values, typed, and which of them were changed in what way."""

    cells: Distinct
    typed: pd.api.extensions.ExtensionArray
    changed: dict[str, Flags]

    def series(self, rows: Integers) -> pd.Series:
        codes = self.cells.codes if len(rows) == len(self.cells.codes) else self.cells.codes[rows]
        return pd.Series(self.typed.take(codes), copy=False)

    def findings(self, column: str) -> list[Finding]:
        found = []
        for code, which in self.changed.items():
            if which.any():
                said = _CHANGES[code]
                examples = quoted(self.cells.text.take(np.flatnonzero(which)[:4]).to_pylist(), 3)
                values: dict[str, str | int | float] = {
                    "n": self.cells.cells(which),
                    "column": column,
                    "examples": examples,
                }
                severity = Severity.WARNING if code in _WARNINGS else Severity.NOTE
                found.append(Finding(code, replace(said, values=values), column, severity))
        return found


def read_column(table: Table, column: Column, name: str) -> Reading:
    """`name` is the column's header in this table, which may be spelled another way."""
    cells = table.distinct(name)
    book = table.codebooks.get(name, Codebook())
    if column.kind is Kind.TEXT or column.role is Role.ID:
        return Reading(cells, pd.array(pc.if_else(cells.blank, None, cells.text), dtype="str"), {})
    if column.kind is Kind.DATE:
        moments = table.dates(name, column.day_first).values
        coded = _listed(cells, column.missing)
        unread = np.isnat(moments) & ~cells.blank & ~coded
        typed = pd.array(np.where(coded, np.datetime64("NaT", "s"), moments))
        return Reading(cells, typed, {"missing_code": coded, "unreadable_value": unread})
    if column.kind is Kind.NUMBER:
        return _measurements(table, column, name, book)
    if column.kind is Kind.MULTI:
        return _ticks(cells, column)
    return _levels(table, column, name, book)


def _listed(cells: Distinct, missing: tuple[str, ...]) -> Flags:
    if not missing:
        return np.zeros(len(cells.values), dtype=bool)
    listed = pc.is_in(pc.utf8_lower(cells.text), value_set=pc.utf8_lower(list(missing)))
    return flags(listed)


def _marks(cells: Distinct) -> Flags:
    """Blanks that were typed, such as `N/A`."""
    if cells.holds_numbers or cells.holds_dates or not cells.blank.any():
        return np.zeros(len(cells.values), dtype=bool)
    return cells.blank & flags(pc.not_equal(cells.text, ""))


def _measurements(table: Table, column: Column, name: str, book: Codebook) -> Reading:
    cells = table.distinct(name)
    numbers = table.numbers(name, column.unit).nearest(column.typical)
    coded = listed_as_missing(numbers, column) | _listed(cells, (*column.missing, *book.missing))
    if column.never_negative and (numbers < 0).any():
        coded |= np.isin(numbers, NEGATIVE_CODES)
    changed = {
        "missing_code": coded | _marks(cells),
        "unreadable_value": np.isnan(numbers) & ~cells.blank & ~coded,
    }
    return Reading(cells, pd.arrays.NumpyExtensionArray(np.where(coded, np.nan, numbers)), changed)


def _places(column: Column) -> dict[str, int]:
    """The position of the level that each spelling means."""
    position = {level: place for place, level in enumerate(column.levels)}
    places = {answer_key(level): place for level, place in position.items()}
    return places | {answer_key(said): position[level] for said, level in column.aliases}


def _levels(table: Table, column: Column, name: str, book: Codebook) -> Reading:
    cells = table.distinct(name)
    places = _places(column)
    keys = [answer_key(answer) for answer in cells.answers]
    by_name = {answer_key(level): place for place, level in enumerate(column.levels)}
    only_a_code = (key in places and key not in by_name and is_plain_number(key) for key in keys)
    if column.labelled and not cells.holds_numbers and not any(only_a_code):
        # The file holds labels, so its "3" is the label 3, whichever code that has.
        places |= by_name
    listed = set(map(answer_key, (*column.missing, *book.missing)))
    coded = np.array([key in listed for key in keys], dtype=bool)
    found = np.array([places.get(key, -1) for key in keys], dtype=int)
    found[coded] = -1
    # "4. Agree" is the study's "Agree"; without its number, a band would be another band.
    rated = by_name if column.kind is Kind.ORDINAL else {}
    unnumbered = {
        words: place
        for key, place in rated.items()
        if not any(map(str.isdigit, words := without_number(key))) and rating_scores([words])
    }
    for at in np.flatnonzero((found < 0) & ~coded & ~cells.blank):
        label = answer_key(book.value_labels.get(cells.answers[at], keys[at]))
        known = (by_name.get(label), places.get(label), unnumbered.get(without_number(label)))
        found[at] = next((place for place in known if place is not None), _yes_no(label, column))
    unknown = (found < 0) & ~coded & ~cells.blank

    if column.kind is Kind.CATEGORY:
        typed = pd.Categorical.from_codes(found, categories=column.levels, validate=False)
    else:
        scores = np.array([*column.scores, np.nan])[found]
        if unknown.any():
            numbers = table.numbers(name, column.unit).values
            coded |= unknown & np.isin(numbers, RATING_CODES)
            scores[unknown] = _unseen_scores(cells, column, numbers, np.flatnonzero(unknown))
            unknown &= np.isnan(scores) & ~coded
        typed = pd.arrays.NumpyExtensionArray(scores)
    changed = {
        "missing_code": coded | (_marks(cells) & (found < 0)),
        "new_category": unknown,
        "answers_merged": _merged(cells, column, found),
    }
    return Reading(cells, typed, changed)


def _yes_no(answer: str, column: Column) -> int:
    """`TRUE` in a later file is the study's `Yes`."""
    if len(column.levels) != 2:
        return -1
    meanings = [yes_or_no(level) for level in column.levels]
    meaning = yes_or_no(answer)
    return meanings.index(meaning) if meaning is not None and {*meanings} == {True, False} else -1


def _unseen_scores(cells: Distinct, column: Column, numbers: Floats, unknown: Integers) -> Floats:
    """A point of the scale that nobody in the study chose is still a point of the scale."""
    numbered = any(
        is_plain_number(said) and float(said) == column.scores[place]
        for said, place in _places(column).items()
    )
    # Where the levels are words, a later file may give their scores instead.
    ends = (*column.scores, *((0, HIGHEST_RATING) if numbered else (1,)))
    low, high = min(ends), max(ends)
    scores = np.where(
        (numbers[unknown] >= low) & (numbers[unknown] <= high), numbers[unknown], np.nan
    )
    for at in np.flatnonzero(np.isnan(numbers[unknown]))[:50]:
        widened = order_of([*column.levels, cells.answers[unknown[at]]])
        if widened and len(shifts := set(np.subtract(column.scores, widened[:-1]))) == 1:
            scores[at] = widened[-1] + shifts.pop()
    return scores


def _merged(cells: Distinct, column: Column, found: Integers) -> Flags:
    """Values that share their level with another and are not spelled as it is."""
    shared = np.bincount(found + 1)[found + 1] > 1
    merged = np.zeros(len(found), dtype=bool)
    for at in np.flatnonzero(shared & (found >= 0)):
        merged[at] = cells.values[int(at)].as_py() != column.levels[found[at]]
    return merged


def _ticks(cells: Distinct, column: Column) -> Reading:
    """Each cell as its known options in the recipe's order, joined by semicolons."""
    places = _places(column)
    coded = _listed(cells, column.missing)
    listed = set(map(answer_key, column.missing))
    joined, others = [], []
    for answer, blank in zip(cells.answers, cells.blank | coded, strict=True):
        keys = set() if blank else set(map(answer_key, split_ticks(answer, column.separator)))
        ticked = sorted({places[key] for key in keys - listed if key in places})
        joined.append(None if blank else "; ".join(column.levels[place] for place in ticked))
        others.append(bool(keys - listed - places.keys()))
    changed = {"missing_code": coded | _marks(cells), "other_option": np.array(others, dtype=bool)}
    return Reading(cells, pd.Categorical(joined), changed)
