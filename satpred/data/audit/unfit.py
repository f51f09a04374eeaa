"""Columns that are no features whatever the target. A check is one function in `CHECKS`."""

import re
from dataclasses import replace

import numpy as np

from satpred.arrays import Floats
from satpred.data import hints
from satpred.data.figures import distinct_numbers
from satpred.data.recipe import Column
from satpred.data.schema import Kind
from satpred.data.table import Table
from satpred.findings import Finding
from satpred.i18n import Message, later

IDENTIFIER = "identifier"
_NEARLY_UNIQUE = 0.95
_ENOUGH_FOR_DIGITS = 300
_EVEN_DIGITS = 26.1
"""Chance exceeds this chi-square, of eight degrees of freedom, once in a thousand times."""


def examined(table: Table, column: Column) -> Column:
    """The column with the first reason, if any, not to learn from it."""
    for code, check in CHECKS:
        if said := check(table, column):
            unfit = Finding(code, replace(said, values={"column": column.name}), column.name)
            return replace(column, unfit=unfit)
    return replace(column, unfit=None)


def _all_blank(table: Table, column: Column) -> Message | None:
    if table.distinct(column.name).filled_cells:
        return None
    return later("“{column}” is blank in every row and was left out.")


def _constant(table: Table, column: Column) -> Message | None:
    cells = table.distinct(column.name)
    one_answer = len(cells.filled) == 1 or (column.kind is Kind.CATEGORY and len(column.levels) < 2)
    # One answer among many blanks is a box that some people ticked.
    if not one_answer or cells.filled_cells < 0.95 * len(table):
        return None
    return later("“{column}” has the same value throughout and was left out.")


def _submission_time(table: Table, column: Column) -> Message | None:
    if column.kind is not Kind.DATE:
        return None
    moments = table.dates(column.name).values
    moments = moments[~np.isnat(moments)]
    timed = bool((moments != moments.astype("datetime64[D]")).any())
    brief = timed and np.ptp(moments) < np.timedelta64(366, "D")
    # A form writes its rows in the order they arrive, and puts the time first.
    arrival_order = brief and column.name in table.names[:3] and (moments[1:] >= moments[:-1]).all()
    if hints.says(hints.SUBMISSION, column.name, column.label) or (
        arrival_order or (brief and hints.says(hints.SITTING, column.name))
    ):
        return later("“{column}” records when the form was sent and was left out.")
    return None


def _survey_tool(table: Table, column: Column) -> Message | None:
    qualtrics = "ResponseId" in table.cells and column.name in ("Status", "Progress", "Finished")
    if qualtrics or hints.says(hints.SURVEY_TOOL, column.name):
        return later("“{column}” is the survey tool's own bookkeeping and was left out.")
    return None


def _identifier(table: Table, column: Column) -> Message | None:
    if column.kind in (Kind.DATE, Kind.MULTI):
        return None
    if _named_as_id(table, column) or _unique_codes(table, column) or _numbers_rows(table, column):
        return later("“{column}” identifies rows, so it travels with them but enters no model.")
    return None


def _named_as_id(table: Table, column: Column) -> bool:
    cells = table.distinct(column.name)
    distinct, filled = len(cells.filled), cells.filled_cells
    if hints.says(hints.PERSON, column.name):
        # One person may have many rows. A bare "Contract" or "Customer" may also be a type.
        named = hints.says(hints.IDENTIFIER, column.name)
        enough = distinct >= 10 if named else distinct > 20 and column.kind is not Kind.NUMBER
        if enough and _whole(table, column):
            return True
    if hints.says(hints.CONTACT, column.name):
        return distinct > min(filled / 2, 50) and not column.is_numeric
    named = hints.says(hints.IDENTIFIER, column.name)
    return named and distinct > max(filled / 2, 4) and _whole(table, column)


def _whole(table: Table, column: Column) -> bool:
    if column.kind is not Kind.NUMBER:
        return True
    numbers = distinct_numbers(table, column)
    return bool(np.all(numbers == np.rint(numbers)))


def _unique_codes(table: Table, column: Column) -> bool:
    cells = table.distinct(column.name)
    if column.kind is not Kind.TEXT or len(cells.filled) < _NEARLY_UNIQUE * cells.filled_cells:
        return False
    coded = sum(" " not in text or not re.search(r"[^\W\d]{4}", text) for text in cells.sample)
    return cells.filled_cells > len(table) / 2 and coded > 0.9 * len(cells.sample)


def _numbers_rows(table: Table, column: Column) -> bool:
    """Whole numbers that repeat far less than measurements of their range would."""
    cells = table.distinct(column.name)
    count = cells.filled_cells
    if not column.is_numeric or count < 8 or len(cells.filled) < _NEARLY_UNIQUE * count:
        return False
    measured = column.unit or hints.says(hints.MEASUREMENT, column.name, column.label)
    if measured or not _whole(table, column):
        return False
    numbers = distinct_numbers(table, column)
    if len(numbers) < 8 or numbers.min() < 0:
        return False
    if np.mean(np.abs(np.diff(numbers)) == 1) > 0.9:
        return True
    # The birthday problem: so many draws from so narrow a range would collide this often.
    collisions = count**2 / (2 * (np.ptp(numbers) + 1))
    if collisions > 12 and count - len(numbers) < collisions / 10:
        return True
    return _drawn_as_codes(numbers)


def _drawn_as_codes(numbers: Floats) -> bool:
    """All of one length and not rounded; and too long for an amount, or as likely to begin with
    any digit as with another. Amounts thin out towards one end of their range, or both."""
    digits = len(f"{numbers.min():.0f}")
    if digits < 6 or numbers.max() >= 10.0**digits or np.mean(numbers % 10 == 0) >= 0.5:
        return False
    if digits >= 9:
        return True
    leading = np.bincount((numbers // 10 ** (digits - 1)).astype(int), minlength=10)[1:]
    chi_square = np.sum((leading - leading.mean()) ** 2) / leading.mean()
    return bool(len(numbers) >= _ENOUGH_FOR_DIGITS and chi_square < _EVEN_DIGITS)


def _free_text(table: Table, column: Column) -> Message | None:
    if column.kind is not Kind.TEXT:
        return None
    return later("“{column}” is free text, or has too many different answers, and was left out.")


CHECKS = (
    ("all_blank", _all_blank),
    ("constant", _constant),
    ("timestamp", _submission_time),
    ("survey_tool", _survey_tool),
    (IDENTIFIER, _identifier),
    ("free_text", _free_text),
)
