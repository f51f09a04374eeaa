"""Database values as the cells that a spreadsheet would hold."""

import datetime
import json
from collections.abc import Iterable, Sequence
from decimal import Decimal

import pandas as pd

_PLAIN = {type(None), str, bool, float}
_LARGEST_EXACT = 2**53


def frame_of(rows: Sequence[Sequence[object]]) -> pd.DataFrame:
    """One batch in compact columns, so that Python objects never outlive their batch."""
    columns = zip(*rows, strict=True)
    return pd.DataFrame(dict(enumerate(map(_column, columns))))


def joined(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    # A column that is blank throughout one batch has no type until it meets the others.
    return pd.concat(batches, ignore_index=True).convert_dtypes()


def _column(values: Sequence[object]) -> pd.Series:
    if not set(map(type, values)) <= _PLAIN:
        values = [_cell(value) for value in values]
    return pd.Series(values, dtype=object).convert_dtypes()


def _cell(value: object) -> object:
    match value:
        case int():
            # A long whole number is an identifier, whose last digits a float would change.
            return value if abs(value) <= _LARGEST_EXACT else str(value)
        case None | str() | float() | list():
            return value
        case Decimal():
            is_whole = value.is_finite() and value == value.to_integral_value()
            return _cell(int(value)) if is_whole else float(value)
        case datetime.datetime():
            return value.replace(tzinfo=None)
        case datetime.date():
            return datetime.datetime.combine(value, datetime.time())
        case datetime.timedelta():
            return value / datetime.timedelta(hours=1)
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
        case bytes():
            return value.hex()
        case _:
            return str(value)
