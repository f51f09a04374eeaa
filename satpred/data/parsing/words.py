"""Comparing what people type, whatever its case, spacing and accents."""

import re
import unicodedata
from functools import lru_cache

_MARKS = re.compile("[\u0300-\u036f]")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)")
# Vietnamese is spelled both "hòa" and "hoà", both "thủy" and "thuỷ".
_EARLY_TONE = re.compile("([ou])([\u0300\u0301\u0303\u0309\u0323])([aey])")
_PADDED_DECIMAL = re.compile(r"(-?\d+)[.,]0{1,2}")
_TYPOGRAPHY = str.maketrans("’‘“”–—", "''\"\"--")

_YES = {"yes", "y", "true", "t", "1", "co", "roi", "da", "dung", "si", "x"}
_NO = {"no", "n", "false", "f", "0", "khong", "chua", "sai"}


def tidy(text: str) -> str:
    """One line, single spaces, composed accents."""
    visible = text.replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", " ".join(visible.split()))


@lru_cache(maxsize=50_000)
def answer_key(text: str) -> str:
    """Equal for two spellings of one answer or header, such as `Yes` and `yes `, `1` and `1.0`."""
    key = unicodedata.normalize("NFKC", tidy(text)).casefold()
    if key.endswith(".") and key[-2:-1].isalpha():
        key = key[:-1]
    if whole := _PADDED_DECIMAL.fullmatch(key):
        return whole[1]
    if key.isascii():
        return key
    return _EARLY_TONE.sub(r"\1\3\2", unicodedata.normalize("NFD", key.translate(_TYPOGRAPHY)))


def unaccented(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).replace("đ", "d").replace("Đ", "D")


@lru_cache(maxsize=50_000)
def plain_words(text: str) -> str:
    """Lower-case words without accents or punctuation: `Mã_KH` is `ma kh`, `userID` `user id`."""
    spaced = _WORD_BREAK.sub(" ", re.sub("['’]", "", unaccented(text)))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def any_of(phrases: str) -> re.Pattern[str]:
    """A pattern that finds any of these `|`-separated phrases, whole, among `plain_words`."""
    return re.compile(rf"\b(?:{phrases})\b")


def yes_or_no(answer: str) -> bool | None:
    """True for `Yes`, `Có`, `1` or `True`; False for their opposites; otherwise None."""
    words = plain_words(re.split(r"[(,]", answer_key(answer))[0])
    return True if words in _YES else False if words in _NO else None


def number_text(value: float) -> str:
    """A number as a level's name: `3`, never `3.0`."""
    return format(value + 0.0, ".15g")
