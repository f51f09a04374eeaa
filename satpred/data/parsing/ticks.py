"""Cells that hold several ticked answers, such as `Coffee;Pastries`."""

import re
from collections import Counter
from collections.abc import Mapping

from satpred.data.parsing.words import answer_key

_SEPARATORS = (";", "|", ",")
_MOST_OPTIONS = 60


def split_ticks(cell: str, separator: str) -> list[str]:
    """The options in a cell. A separator inside brackets belongs to its option."""
    parts = re.split(rf"[;{re.escape(separator)}](?![^()]*\))", cell)
    return [option for part in parts if (option := part.strip())]


def find_options(counts: Mapping[str, int]) -> tuple[str, tuple[str, ...]] | None:
    """The separator and the options, commonest first, if the cells are lists of options."""
    for separator in _SEPARATORS:
        lists = [cell for cell in counts if separator in cell]
        # With two options there is only one list, and each option also stands alone.
        pair = len(lists) == 1 and set(split_ticks(lists[0], separator)) <= counts.keys()
        if (len(lists) >= 2 or pair) and _recur(counts, separator):
            return separator, options_of(counts, separator)
    return None


def likeliest_separator(counts: Mapping[str, int]) -> str:
    return next((mark for mark in _SEPARATORS if any(mark in cell for cell in counts)), ";")


def options_of(counts: Mapping[str, int], separator: str) -> tuple[str, ...]:
    ticks: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for cell, count in counts.items():
        for option in split_ticks(cell, separator):
            ticks[spelling.setdefault(answer_key(option), option)] += count
    # What one person wrote under "Other" is no option.
    least = 2 if len(ticks) > 8 else 1
    ranked = sorted(ticks, key=lambda option: (-ticks[option], option))[:_MOST_OPTIONS]
    return tuple(option for option in ranked if ticks[option] >= least)


def _recur(counts: Mapping[str, int], separator: str) -> bool:
    """Options recur in varied company; the parts of an address or a sentence do not."""
    cells = {cell: [answer_key(part) for part in split_ticks(cell, separator)] for cell in counts}
    company = Counter(option for options in cells.values() for option in set(options))
    common = {option for option, seen in company.most_common(_MOST_OPTIONS) if seen > 1}
    ticks = sum(counts[cell] * len(options) for cell, options in cells.items())
    known = sum(counts[cell] * len(common.intersection(options)) for cell, options in cells.items())
    opening = {options[0] for options in cells.values() if options}
    following = {option for options in cells.values() for option in options[1:]}
    return len(common) >= 2 and known >= 0.7 * ticks and bool(opening & following & common)
