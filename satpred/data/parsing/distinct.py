"""A column as its distinct values, so that each is parsed once however many rows repeat it."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from satpred.arrays import Flags, Integers
from satpred.data.parsing.words import tidy

# "None" and "Không" are absent on purpose: people give them as answers.
_NOTHING = (
    *("", "-", "--", "---", "–", "—", ".", "?", "n/a", "na", "n.a.", "n.a", "nan", "NaN", "NaT"),
    *("null", "(null)", "<na>", "\\n", "(blank)", "#n/a", "#null!", "#div/0!", "#value!"),
    *("#ref!", "#num!", "#name?"),
)
BLANK_MARKS = {form for mark in _NOTHING for form in (mark, mark.upper(), mark.title())}
_BLANKS = pa.array(sorted(BLANK_MARKS))
_SAMPLE_SIZE = 300
_LONG, _PEEK = 50_000, 4000


def flags(mask: pa.Array) -> Flags:
    return np.asarray(mask.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)


def matches(text: pa.Array, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(text, pattern))


def contiguous(cells: pd.Series | pa.Array) -> pa.Array:
    column = pa.array(cells)
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def as_text(values: pa.Array) -> pa.Array:
    """Stored numbers, dates and truth values as people write them; a blank is the empty string."""
    if pa.types.is_floating(values.type):
        numbers = values.to_numpy(zero_copy_only=False)
        if np.all(np.isnan(numbers) | ((numbers == np.rint(numbers)) & (abs(numbers) < 1e18))):
            values = values.cast(pa.int64(), safe=False)  # Or a long ID would be 1.2e+10.
    elif pa.types.is_boolean(values.type):
        values = pc.if_else(values, "True", "False")
    elif pa.types.is_timestamp(values.type):
        seconds = values.cast(pa.timestamp("s"), safe=False).cast(pa.string())
        values = pc.replace_substring(seconds, " 00:00:00", "")
    return values.cast(pa.large_string()).fill_null("")


def _fine_measurements(first: pa.Array) -> bool:
    """Decimals that hardly repeat. Finding their few repeats would cost more than it saves."""
    if len(first) < _PEEK / 2 or len(first.unique()) < 0.9 * len(first):
        return False
    return bool(matches(first.cast(pa.string()), r"^-?\d{1,9}[.,]\d*[1-9]\d*$").mean() > 0.8)


def _as_plain_decimals(column: pa.Array) -> pa.Array:
    """As numbers, unless a value needs the careful reading or may be thousands, like `1.250`."""
    if matches(column[:_PEEK].drop_null().cast(pa.string()), r"\.\d{3}$").mean() > 0.5:
        return column
    try:
        return column.cast(pa.float64())
    except pa.ArrowInvalid:
        return column


class Distinct:
    """`values[codes]` is the column. Every other array here has one entry per value."""

    def __init__(self, cells: pd.Series) -> None:
        column = contiguous(cells)
        self.values: pa.Array
        self.codes: Integers
        self.counts: Integers
        if len(column) > _LONG and _fine_measurements(column[:_PEEK].drop_null()):
            self.codes = np.arange(len(column), dtype=np.int32)
            self.counts = np.broadcast_to(1, len(column))
            # The table's own cells, so that the joined copy is freed.
            self._typed, self.values = cells, _as_plain_decimals(column)
        else:
            encoded = column.dictionary_encode(null_encoding="encode")
            self._typed = self.values = encoded.dictionary
            self.codes = encoded.indices.to_numpy()
            self.counts = np.bincount(self.codes, minlength=len(self.values))

    @property
    def holds_numbers(self) -> bool:
        """Whether the values are numbers already, and need no parsing."""
        kind = self.values.type
        return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))

    @property
    def holds_dates(self) -> bool:
        return bool(pa.types.is_timestamp(self.values.type))

    @cached_property
    def text(self) -> pa.Array:
        """Trimmed, with composed accents; an empty cell is the empty string."""
        text = pc.utf8_trim_whitespace(as_text(contiguous(self._typed)))
        if pc.all(pc.string_is_ascii(text)).as_py() is False:
            return pa.array([tidy(value) for value in text.to_pylist()], pa.large_string())
        return text

    @cached_property
    def blank(self) -> Flags:
        """Empty, or a mark for nothing, such as `N/A` or `-`."""
        if self.holds_numbers or self.holds_dates:
            return flags(self.values.is_null(nan_is_null=True))
        return flags(pc.is_in(self.text, value_set=_BLANKS))

    @cached_property
    def answers(self) -> list[str]:
        """`text` in Python: for columns with few values."""
        return list(self.text.to_pylist())

    @cached_property
    def filled(self) -> Integers:
        """Positions of the values that are not blank."""
        return np.flatnonzero(~self.blank).astype(np.int32)

    @cached_property
    def sampled(self) -> Integers:
        """Positions of a few hundred filled values, spread evenly."""
        return self.filled[:: max(1, len(self.filled) // _SAMPLE_SIZE)]

    @cached_property
    def sample(self) -> list[str]:
        return list(self.text.take(self.sampled).to_pylist())

    @cached_property
    def filled_cells(self) -> int:
        return self.cells(~self.blank)

    def cells(self, which: Flags) -> int:
        """How many cells hold one of these values."""
        return int(self.counts.sum(where=which))

    def spread(self, per_value: NDArray[Any]) -> NDArray[Any]:
        """From one entry per value to one per row."""
        return np.asarray(per_value.take(self.codes))
