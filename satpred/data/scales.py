"""Which rating columns belong together, as far as their headers tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from satpred.data.schema import Scale

_LETTERS = r"[^\W\d_]"
_LONG_HEADER = 60
_CODE_END = r"(?=$|[\W_])"
# Tried in order; each names the part that the items of one scale share.
_PATTERNS = tuple(
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"(?P<stem>[^\[]*[^\[\s])\s*\[(?P<item>.+)\]$",  # Scale [item]
        rf"(?P<stem>(?:{_LETTERS}+[ _]?)?\d+)[_.-]\d+[rR]?{_CODE_END}",  # p5_1, Câu 2.1, 2.1
        rf"(?P<stem>{_LETTERS}+(?:[ _.-]{_LETTERS}+){{0,3}})[ _.-]?\d{{1,3}}[rR]?$",  # job_sat_1
        rf"\[?(?P<stem>{_LETTERS}+(?:_{_LETTERS}+)*)[ _.-]?\d{{1,3}}[rR]?{_CODE_END}",  # TC1. Text
        rf"(?P<stem>{_LETTERS}*\d+)_?[a-z]{_CODE_END}",  # Q5a
    )
)
# These count the questions of a whole survey; they name no subject.
_NUMBERING = re.compile(
    r"q|qn|qu|question|item|v|var|variable|col|column|unnamed|c[aâ]u(?:[ _]?h[oỏ]i)?|pregunta|frage"
)
_EXPECTED = r"e|ex|exp|expect(?:ed|ations?)?|kv|md|kỳ vọng|kì vọng|mong đợi"
_PERCEIVED = (
    r"p|s|per[cf]?|perce(?:ived|ptions?)|performance|sat|satisfaction|cn|tt|cảm nhận|thực tế"
)


def propose_scales(names: Sequence[str]) -> tuple[Scale, ...]:
    """Scales of two or more items, in the file's order, from the headers of rating columns."""
    families: dict[str, list[str]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for name in names:
        if stem := _stem(name):
            families[spellings.setdefault(stem.casefold(), stem)].append(name)
    stems = [stem for stem, items in families.items() if len(items) > 1]
    return tuple(
        Scale(stem, tuple(families[stem])) for stem in stems if not _only_numbers(stem, stems)
    )


def propose_gap_pairs(names: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """(expectation, perception) headers that differ only in the word or letter that says which."""
    perceived = {key: name for name in names if (key := _without(_PERCEIVED, name))}
    pairs = tuple(
        (name, perceived[key])
        for name in names
        if (key := _without(_EXPECTED, name)) and perceived.get(key, name) != name
    )
    # E1..E5 beside S1..S3 are empathy and satisfaction: paired scales have no item left over.
    paired = {name for pair in pairs for name in pair}
    uneven = {_stem(name) for name in names if name not in paired} - {None}
    pairs = tuple(pair for pair in pairs if uneven.isdisjoint(map(_stem, pair)))
    return pairs if len(pairs) > 1 else ()


def grid_row(header: str) -> str:
    """The item's own words in `Scale [item]`; any other header as it is."""
    match = _PATTERNS[0].match(header)
    return match["item"].strip() if match else header


def short_labels(headers: Sequence[str]) -> list[str]:
    """A long `Scale [item]` becomes the item alone, unless another header has the same item."""
    uses = Counter(map(grid_row, headers))
    return [
        grid_row(header) if len(header) > _LONG_HEADER and uses[grid_row(header)] == 1 else header
        for header in headers
    ]


def _stem(name: str) -> str | None:
    match = next(filter(None, (pattern.match(name) for pattern in _PATTERNS)), None)
    return " ".join(match["stem"].split()) if match else None


def _only_numbers(stem: str, stems: Sequence[str]) -> bool:
    """A lone letter (X1..X20, or p8 and p9 beside p5_1) numbers questions; A1.. and B1.. do not."""
    if _NUMBERING.fullmatch(stem.casefold()):
        return True
    if len(stem) > 1 or not stem.isalpha():
        return False
    return len(stems) == 1 or any(re.fullmatch(rf"{stem}\d+", other) for other in stems)


def _without(marker: str, name: str) -> str | None:
    """The header with its marker blanked. Of a coded header, only the code counts: the two
    statements of a pair are seldom worded alike."""
    code = re.match(r"(\S*\d)[.:)]?\s", name)
    subject = (code[1] if code and not code[1][0].isdigit() else name).casefold()
    key, found = re.subn(rf"(?<!{_LETTERS})(?:{marker})(?!{_LETTERS})", "*", subject, count=1)
    return key if found else None
