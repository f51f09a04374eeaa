"""Dates as people write them: ISO, day first, month first, month names, months and quarters."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from satpred.arrays import Integers
from satpred.data.parsing.distinct import Distinct, flags, matches
from satpred.data.parsing.numbers import read_numbers

_MONTH_NAMES = (
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?"),
    *("aug(?:ust)?", "sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
)
_DATE = (
    r"(?i)^(?P<a>\d{4}|\d\d?)[-/.] ?(?P<b>\d\d?)[-/.] ?(?P<c>\d{4}|\d\d?)"
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>am|pm|sa|ch)? ?(?:z|[a-z]{3,4})?(?:[-+]\d\d?:?\d{0,2})?)?$"
)
_SERIAL = re.compile(r"[1-5]\d{4}(\.\d+)?")
_YEAR = r"((?:19|20)\d\d)"
_MIGHT_BE_DATE = re.compile(
    rf"(?i)\d[-/.] ?\d\d?[-/.] ?\d|(?<!\d){_YEAR}(?!\d)|\b(?:{'|'.join(_MONTH_NAMES)})\b.*\d"
)


def _rewrites() -> list[tuple[str, str]]:
    """Other ways to write a date, each turned into year-month-day."""
    rules = [
        (r"^(?:ngày )?(\d\d?) (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})", r"\3-\2-\1"),
        (rf"^(?:tháng |t)?(\d\d?)(?:[-/]| năm ){_YEAR}$", r"\2-\1-1"),
        (rf"^{_YEAR}[-/m](\d\d?)$", r"\1-\2-1"),
        (rf"^{_YEAR}(\d\d)(\d\d)$", r"\1-\2-\3"),
        (rf"^{_YEAR}(\d\d)$", r"\1-\2-1"),
        (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", ""),
    ]
    for quarter in range(1, 5):
        start = rf"\1-{3 * quarter - 2}-1"
        rules.append((rf"^{_YEAR}[- /]?q{quarter}$", start))
        rules.append((rf"^(?:q|quý ){quarter}[- /]?{_YEAR}$", start))
    for month, name in enumerate(_MONTH_NAMES, 1):
        rules.append((rf"^(\d\d?)[- /]{name}[- /,.]+(\d{{4}})", rf"\2-{month}-\1"))
        rules.append((rf"^(\d\d?)[- /]{name}[- /](\d\d)\b", rf"\1/{month}/\2"))
        rules.append((rf"^{name}\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})", rf"\2-{month}-\1"))
        rules.append((rf"^{name}[- /]{_YEAR}$", rf"\1-{month}-1"))
    return rules


@dataclass(frozen=True)
class Dates:
    """A column's distinct values as moments on the writer's clock; NaT where one is no date."""

    values: NDArray[np.datetime64]
    day_first: bool = True
    doubtful: bool = False
    """Nothing in the column says whether 01/02/2024 is in January or February."""


def might_be_dates(column: Distinct) -> bool:
    if column.holds_dates or column.holds_numbers:
        return column.holds_dates
    hits = sum(len(value) < 45 and bool(_MIGHT_BE_DATE.search(value)) for value in column.sample)
    return hits > 0 and hits >= len(column.sample) / 2


def read_dates(column: Distinct, day_first: bool = True) -> Dates:
    """`day_first` settles only what the column leaves open."""
    if column.holds_dates:
        return Dates(column.values.to_numpy(zero_copy_only=False).astype("datetime64[s]"))
    if len(column.sample) and all(map(_SERIAL.fullmatch, column.sample)):
        return _from_serials(column)
    parts = pc.extract_regex(_standardised(column), _DATE)
    found = flags(parts.is_valid())
    a, b, c, hour, minute, second = (
        _whole(parts, name) for name in ("a", "b", "c", "hour", "minute", "second")
    )
    year_first = a > 31
    local = found & ~year_first
    days_lead, months_lead = int((local & (a > 12)).sum()), int((local & (b > 12)).sum())
    named_months = matches(column.text, r"^\d\d?[- /][A-Za-z]{3}").any()
    if days_lead or months_lead or named_months:
        day_first = days_lead >= months_lead
    doubtful = bool((local & (a != b)).any() and not (days_lead or months_lead or named_months))

    year = np.where(year_first, a, c)
    year = np.where(year < 100, year + np.where(year < 50, 2000, 1900), year)
    month = np.where(year_first | day_first, b, a)
    day = np.where(year_first, c, a if day_first else b)
    half = pc.utf8_lower(pc.struct_field(parts, "half"))
    hour = np.where(matches(half, "."), hour % 12 + 12 * matches(half, "pm|ch"), hour)

    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = found & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    moments = days + (hour * 3600 + minute * 60 + second).astype("timedelta64[s]")
    return Dates(np.where(real, moments, np.datetime64("NaT", "s")), day_first, doubtful)


def _from_serials(column: Distinct) -> Dates:
    """A spreadsheet's day numbers, which show where a date has lost its format."""
    days = read_numbers(column).values
    known = (days > 0) & (days < 100_000)
    seconds = np.rint(np.where(known, days, 0) * 86_400).astype("timedelta64[s]")
    return Dates(np.where(known, np.datetime64("1899-12-30") + seconds, np.datetime64("NaT", "s")))


def _standardised(column: Distinct) -> pa.Array:
    text = column.text
    unusual = ~matches(text, _DATE) & ~column.blank
    if not unusual.any():
        return text
    rewritten = text.filter(unusual)
    for pattern, replacement in _rewrites():
        rewritten = pc.replace_substring_regex(rewritten, f"(?i){pattern}", replacement)
    return pc.replace_with_mask(text, pa.array(unusual), rewritten)


def _whole(parts: pa.Array, name: str) -> Integers:
    digits = pc.utf8_lpad(pc.struct_field(parts, name).fill_null(""), 1, "0")
    return np.asarray(digits.cast(pa.int64()))
