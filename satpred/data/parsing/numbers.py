"""Numbers as people write them: `28,7`, `1.250.000`, `1,250,000`, `250.000 đ`, `45%`."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from satpred.arrays import Flags, Floats
from satpred.data.parsing.distinct import Distinct, matches
from satpred.data.parsing.units import CURRENCY, DONG, without_lone_measure, without_unit

_SIGNS = rf"(?i)^([-+(]?)\s*(?:{CURRENCY})\s*|\s*(?:{DONG}|{CURRENCY}|%)$"
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$"
_UNDER = {
    ".": r"^[-+]?((\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?$",
    ",": r"^[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?|,\d+)([eE][-+]?\d{1,3})?$",
}
_DOUBTFUL = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_MIGHT_BE_NUMBER = re.compile(r"(?i)^[^\w]*(?:[a-zđ]{2,3}\W*)?\d[\d\s.,'’]*\D{0,6}\d{0,3}\)?$")


@dataclass(frozen=True)
class Numbers:
    """A column's distinct values as numbers; NaN where one is blank or no number."""

    values: Floats
    mark: str | None = None
    """The decimal mark, where the column's own values prove it."""
    doubtful: Flags | None = None
    """Values such as `1.250`, where nothing in the column says whether it is 1.25 or 1250.
    `values` holds the small reading."""
    doubtful_mark: str = ""
    looks_grouped: bool = False
    """Whether the doubtful values look like thousands."""

    def settled(self, as_thousands: bool) -> Floats:
        if self.doubtful is None or not as_thousands:
            return self.values
        return np.where(self.doubtful, np.rint(self.values * 1000), self.values)

    def nearest(self, typical: float | None) -> Floats:
        return self.settled(self.are_thousands(typical))

    def are_thousands(self, typical: float | None) -> bool:
        """Whether that reading is the closer to `typical`, the size that the study knows."""
        if self.doubtful is None or not typical:
            return self.looks_grouped
        small = float(np.median(np.abs(self.values[self.doubtful])))
        return bool(typical > small * 1000**0.5)


def read_numbers(column: Distinct, unit: str = "") -> Numbers:
    if column.holds_numbers:
        return Numbers(_floats(column.values))
    if column.holds_dates:
        return Numbers(np.full(len(column.values), np.nan))
    text = pc.if_else(column.blank, None, column.text)
    if _plainly_written(column.sample):
        try:
            return Numbers(_floats(text), "." if "." in "".join(column.sample) else None)
        except pa.ArrowInvalid:
            pass  # A value outside the sample needs the slower reading.
    return _read_formatted(text, unit)


def might_be_numbers(column: Distinct) -> bool:
    """A quick look that spares columns of names or codes the full reading."""
    if column.holds_numbers or column.holds_dates:
        return column.holds_numbers
    hits = np.array([bool(_MIGHT_BE_NUMBER.match(value)) for value in column.sample], dtype=bool)
    counts = column.counts[column.sampled]
    return bool(hits.mean() > 0.5 or counts[hits].sum() > counts.sum() / 2) if len(hits) else False


def is_plain_number(text: str) -> bool:
    return re.match(_PLAIN, text) is not None


def _plainly_written(sample: list[str]) -> bool:
    if not all(map(is_plain_number, sample)):
        return False
    dotted = [value for value in sample if "." in value]
    return not dotted or not all(re.match(_DOUBTFUL, value) for value in dotted)


def _floats(values: pa.Array) -> Floats:
    numbers = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return np.asarray(np.where(np.isfinite(numbers), numbers, np.nan))


def _bare(text: pa.Array, unit: str) -> pa.Array:
    """Without currency, unit and spaces; an accountant's brackets become a minus sign."""
    if not matches(text, r"[^-\d.,]|\d-$").any():
        return text
    text = pc.utf8_normalize(text, "NFKC") if matches(text, "[０-９]").any() else text
    text = without_unit(text, unit) if unit else without_lone_measure(text)
    for pattern, replacement in (
        ("[−–]", "-"),
        (r"^\((.*)\)$", r"-\1"),
        (r"^(.*\d)-$", r"-\1"),
        (_SIGNS, r"\1"),
        (r"(\d)[ '’](\d{3})\b", r"\1\2"),
        (r"(\d)[ '’](\d{3})", r"\1\2"),
        (r"(?i)^(không|zero)$", "0"),
    ):
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _under(mark: str, text: pa.Array, which: Flags) -> Floats:
    digits = pc.replace_substring(pc.if_else(which, text, None), "," if mark == "." else ".", "")
    return _floats(pc.replace_substring(digits, ",", "."))


def _read_formatted(typed: pa.Array, unit: str) -> Numbers:
    text = _bare(typed, unit)
    dot, comma = matches(text, _UNDER["."]), matches(text, _UNDER[","])
    only_dot, only_comma = int((dot & ~comma).sum()), int((comma & ~dot).sum())
    if only_dot or only_comma:
        mark, other = (".", ",") if only_dot >= only_comma else (",", ".")
        fits, rest = (dot, comma & ~dot) if mark == "." else (comma, dot & ~comma)
        return Numbers(np.where(fits, _under(mark, text, fits), _under(other, text, rest)), mark)

    values = _floats(pc.if_else(dot, pc.replace_substring(text, ",", "."), None))
    doubtful = matches(text, _DOUBTFUL)
    if not doubtful.any():
        return Numbers(values)
    mark = "," if matches(text.filter(doubtful), ",").any() else "."
    # A program that writes 1.250 for 1.25 would write 950 as 950.000.
    mixed = (dot & ~doubtful & (values != 0)).any() and matches(text.filter(doubtful), "0$").any()
    if mixed or matches(typed, rf"(?i)\d\s*({DONG})$|^(₫|vn[dđ])").any():
        grouped = Numbers(values, doubtful=doubtful).settled(as_thousands=True)
        return Numbers(grouped, "." if mark == "," else ",")
    round_sums = bool(matches(text.filter(doubtful), "000$").all())
    return Numbers(values, None, doubtful, mark, looks_grouped=round_sums or mark == ",")
