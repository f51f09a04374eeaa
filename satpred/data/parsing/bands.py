"""Bands of age, pay or time, such as `Từ 25 tuổi đến 34 tuổi` or `$150,000+`, put in order."""

import math
import re
from collections.abc import Sequence

from satpred.data.parsing.words import unaccented

_UNITS = {
    r"min(?:ute)?s?|phut": 1 / 1440,
    r"h(?:ou)?rs?|h|gio|tieng": 1 / 24,
    r"days?|ngay": 1,
    r"weeks?|tuan": 7,
    r"months?|thang": 30,
    r"y(?:ea)?rs?|nam": 360,
    r"k|km|nghin|ngan|thousand": 1e3,
    r"tr|trieu|m|mn|million": 1e6,
    r"ty|ti|billion": 1e9,
}
_AMOUNT = re.compile(rf"(\d+(?:[.,]\d+)*)\s*(?:({'|'.join(_UNITS)})\b)?")
_BELOW = re.compile(
    r"<|≤|\b(?:under|below|less|fewer|younger|up to|within|at most|duoi|it hon|thap hon|nho hon"
    r"|tro xuong|chua den|chua toi|khong qua)\b"
)
_ABOVE = re.compile(
    r">|≥|\d\s*\w*\+|\b(?:over|above|more|older|greater|at least|and up|plus|tren|hon|tro len)\b"
)
_RANGE = re.compile(r"\d[^\d]{0,12}?(?:[-–—~]|\b(?:to|and|den|toi)\b)[^\d]{0,14}\d")
_SPELLED = {
    r"\b(?:an?|one|mot)(?= (?:hour|day|week|month|year|gio|ngay|tuan|thang|nam|lan|trieu)\b)": "1",
    r"^once$": "1 time",
    r"^twice$": "2 times",
}
_NOTHING = re.compile(r"zero|none|nothing|never|no \w+|(?:khong|chua)(?: \w+){0,3}")


def band_scores(answers: Sequence[str]) -> list[float] | None:
    """Each answer's place, counted from 1, if together they are bands of one quantity."""
    texts = [unaccented(answer).lower() for answer in answers]
    for spelled, figure in _SPELLED.items():
        texts = [re.sub(spelled, figure, text) for text in texts]
    starts = [start for text in texts if (start := _start(text)) is not None]
    if len(set(starts)) < len(texts):
        return None
    banded = sum(any(sign.search(text) for sign in (_RANGE, _BELOW, _ABOVE)) for text in texts)
    counted = all(text[0].isdigit() for text in texts)
    with_units = all((amount := _AMOUNT.fullmatch(text)) and amount[2] for text in texts)
    if not (banded >= max(2, len(texts) / 2) or (counted and banded) or with_units):
        return None
    order = sorted(starts)
    return [order.index(start) + 1.0 for start in starts]


def _start(text: str) -> tuple[float, int] | None:
    """Where the band begins, then whether it lies below, at or above that amount."""
    amounts = _AMOUNT.findall(text)
    if not amounts:
        return (-math.inf, 0) if _NOTHING.fullmatch(text) else None
    if len(amounts) > 2:
        return None
    digits, unit = amounts[0]
    size = _value(digits)
    # In "5-10 triệu" the unit is said once; in "500.000 - 1 triệu" it is the second's alone.
    if not unit and size <= _value(amounts[-1][0]):
        unit = amounts[-1][1]
    size *= next((factor for said, factor in _UNITS.items() if re.fullmatch(said, unit)), 1)
    if len(amounts) == 2:
        return size, 1
    return size, -1 if _BELOW.search(text) else 2 if _ABOVE.search(text) else 0


def _value(digits: str) -> float:
    whole, _mark, fraction = re.sub(r"[.,](?=\d{3}\b)", "", digits).replace(",", ".").partition(".")
    return float(f"{whole}.{fraction.replace('.', '')}")
