"""The unit that a column's numbers all carry, as in `14 tháng`, `12 months` or `5kg`."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from satpred.data.parsing.distinct import Distinct, matches
from satpred.data.parsing.words import unaccented

DONG = r"vnđ|vnd|đồng|dong|đ|₫|d"
CURRENCY = r"us\$|[$€£¥₫₹]|usd|eur|gbp|vnd|vnđ|rm"
_MEASURES = "kg|km|ha|m2|m²|m3|m³|gb|mbps"
_FIGURE = r"[-+−]?\d+(?:[.,]\d+| \d{3})*"
_WORDS = r"[^\W\d_]+[23]?(?:[ /][^\W\d_]+)?"
# Capitals that touch the number, as in 12A, make a code.
_AMOUNT = re.compile(rf"(?!0\d){_FIGURE}(?: |(?=[a-z]|(?i:{_MEASURES})$))({_WORDS})\.?")
_SHARED = 0.98


def shared_unit(cells: Distinct) -> str:
    """Empty unless most cells have a unit, and next to none has another or is a range."""
    if cells.holds_numbers or cells.holds_dates:
        return ""
    worded = (value for value in cells.sample if not value[-1].isdigit() or value[-2:-1].isalpha())
    units = Counter(found[1].lower() for value in worded if (found := _AMOUNT.fullmatch(value)))
    if units.total() <= len(cells.sample) / 2:
        return ""
    unit = units.most_common(1)[0][0]
    if re.fullmatch(f"{DONG}|{CURRENCY}", unit):
        return ""
    others = ~matches(without_unit(cells.text, unit), f"^{_FIGURE}$") & matches(cells.text, r"\d")
    return unit if cells.cells(others) <= (1 - _SHARED) * cells.filled_cells else ""


def without_unit(text: pa.Array, unit: str) -> pa.Array:
    """Whatever its case, with or without accents and an English plural."""
    stem = re.sub(r"(?<=\w\w)e?s$|(?<=\w\w)e$", "", unit)
    spellings = "|".join(map(re.escape, (stem, unaccented(stem))))
    ending = "(?:e|e?s)?" if len(stem) > 1 else ""
    return pc.replace_substring_regex(text, rf"(?i)(\d)\s*(?:{spellings}){ending}\.?$", r"\1")


def without_lone_measure(text: pa.Array) -> pa.Array:
    """A few `5 ha` among bare numbers need no recipe; `5 ha` beside `300 m2` is left as typed."""
    measure = rf"(?i)\s*(?P<unit>{_MEASURES})$"
    found = pc.extract_regex(text.filter(matches(text, rf"\d{measure}")), measure)
    units = {unaccented(unit).lower() for unit in found.field("unit").unique().to_pylist()}
    return pc.replace_substring_regex(text, measure, "") if len(units) == 1 else text
