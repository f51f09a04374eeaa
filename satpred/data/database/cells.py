"""Database values as the cells that a spreadsheet would hold."""

import datetime
import json
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

_LARGEST_EXACT = 2**53


def frame_of(rows: Sequence[Sequence[object]]) -> pd.DataFrame:
    """One batch in compact columns, so that Python objects never outlive their batch."""
    columns = zip(*rows, strict=True)
    return pd.DataFrame(dict(enumerate(map(_column, columns))))


def joined(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    frame = pd.concat(batches, ignore_index=True)
    # A column that is blank throughout one batch has no type until it meets the others.
    for position in np.flatnonzero(frame.dtypes == "object"):
        frame[position] = frame[position].convert_dtypes()
    return frame


def _column(values: Sequence[object]) -> pd.Series:
    """The common types are converted a column at a time, which is several times faster."""
    types = set(map(type, values)) - {type(None)}
    if types == {str}:
        return pd.Series(values, dtype="str")
    if types == {datetime.date}:
        return pd.Series(values, dtype="datetime64[us]")
    if types and types <= {int, float, Decimal}:
        numbers = pd.Series(np.array(values, dtype=float))
        if numbers.abs().max() < _LARGEST_EXACT:
            return numbers.convert_dtypes()
    return pd.Series(list(map(_cell, values)), dtype=object).convert_dtypes()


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
