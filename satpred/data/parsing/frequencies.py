"""Answers that say how often, such as `1-2 times a month` or `Vài lần/tuần`, put in order."""

import re
from collections.abc import Sequence

from satpred.data.parsing.words import plain_words

_A_YEAR = {
    "days?|daily|ngay": 365,
    "weeks?|weekly|tuan": 52,
    "months?|monthly|thang": 12,
    "quarters?|quarterly|quy": 4,
    "years?|yearly|annually|nam": 1,
}
_COUNTS = {
    **dict.fromkeys(("once", "one", "mot"), 1),
    **dict.fromkeys(("twice", "two", "hai"), 2),
    **dict.fromkeys(("three", "ba", "few", "vai"), 3),
    **dict.fromkeys(("several", "many", "multiple", "nhieu"), 4),
}
_COUNT = rf"\d+|{'|'.join(_COUNTS)}"
_RATE = re.compile(
    r"(?:(?P<less>less than|fewer than|under|almost|it hon|duoi|hau nhu) "
    r"|(?P<more>more than|over|nhieu hon|hon|tren) |(?:about|at least|khoang|tu) )?"
    rf"(?:(?:a )?(?P<times>{_COUNT})(?: (?:to |or |den )?(?:{_COUNT}|more))?"
    r"(?: (?:times?|days?|lan|ngay))?(?: or more)? )?"
    rf"(?:(?:a|per|every|each|mot|moi|hang|trong) ?(?:(?P<gap>{_COUNT}) )?)?"
    rf"(?P<period>{'|'.join(_A_YEAR)})(?: or (?:(?P<or_less>less)|more)(?: often)?)?"
)
_SAYS_HOW_OFTEN = re.compile(r"ly\b|\b(?:once|twice|times?|lan|every|hang|moi|(?:a|per) \w+)\b")
_WITHOUT_A_PERIOD = {
    **dict.fromkeys(("never", "khong bao gio", "chua bao gio", "chua tung"), 0.0),
    **dict.fromkeys(("rarely", "seldom", "less often", "hiem khi", "it khi"), 0.5),
}


def frequency_scores(answers: Sequence[str]) -> list[float] | None:
    """Each answer's place, counted from 1, if every one is a different rate."""
    rates = [rate for answer in answers if (rate := _times_a_year(answer)) is not None]
    if len(set(rates)) < len(answers):
        return None
    return [sorted(rates).index(rate) + 1.0 for rate in rates]


def _times_a_year(answer: str) -> float | None:
    words = plain_words(answer)
    rate = _RATE.fullmatch(words)
    # "3 months" is a length of time, not a rate.
    if not rate or not _SAYS_HOW_OFTEN.search(words):
        return _WITHOUT_A_PERIOD.get(words)
    periods = next(n for said, n in _A_YEAR.items() if re.fullmatch(said, rate["period"]))
    nudge = 0.9 if rate["less"] or rate["or_less"] else 1.1 if rate["more"] else 1
    return periods * nudge * _count(rate["times"]) / max(_count(rate["gap"]), 1)


def _count(said: str | None) -> int:
    return 1 if said is None else _COUNTS.get(said) or int(said)
