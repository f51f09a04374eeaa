"""Columns of worded answers: categories, ordered levels and ticked options."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from satpred.data.parsing.bands import band_scores
from satpred.data.parsing.distinct import Distinct
from satpred.data.parsing.frequencies import frequency_scores
from satpred.data.parsing.numbers import is_plain_number
from satpred.data.parsing.ratings import (
    has_no_opinion,
    is_non_answer,
    numbered_scores,
    rating_scores,
    without_number,
)
from satpred.data.parsing.ticks import find_options
from satpred.data.parsing.words import answer_key, tidy
from satpred.data.recipe import Column
from satpred.data.schema import Kind

MAX_LEVELS = 2000
_MAX_ORDERED_LEVELS = 25
_POINTS = re.compile(r"(?i)(\d\d?) ?(?:stars?|sao|points?|điểm|(?:/|out of) ?(?:5|7|10))")


def answer_counts(cells: Distinct, missing: Iterable[str] = ()) -> dict[str, int]:
    """The commonest answers, each under its commonest spelling, with their counts."""
    answered = ~cells.blank
    if _na_is_a_code(cells):
        answered |= np.array([answer == "NA" for answer in cells.answers])
    places = np.flatnonzero(answered)
    places = places[np.argsort(-cells.counts[places], kind="stable")[: 3 * MAX_LEVELS]]
    typed = zip(cells.text.take(places).to_pylist(), cells.counts[places].tolist(), strict=True)
    skipped = set(map(answer_key, missing))
    counts: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for text, count in sorted(typed, key=_preferred_spelling):
        if (key := answer_key(text)) not in skipped:
            name = key if is_plain_number(key) else tidy(text)
            counts[spelling.setdefault(key, name)] += count
    return dict(counts.most_common(MAX_LEVELS))


def _preferred_spelling(typed: tuple[str, int]) -> tuple[int, bool, str]:
    text, count = typed
    return -count, text.isupper() or text.islower(), text


def _na_is_a_code(cells: Distinct) -> bool:
    """Among `EU` and `APAC`, `NA` is North America."""
    if not 2 <= len(cells.filled) <= 300 or len(cells.filled) == len(cells.values):
        return False
    codes = set(cells.sample)
    return not codes <= {"YES", "NO", "TRUE", "FALSE"} and all(
        code.isalpha() and code.isupper() and 2 <= len(code) <= 5 for code in codes
    )


def as_category(column: Column, answers: Iterable[str]) -> Column:
    levels = sorted(answers, key=answer_key)
    if all(map(is_plain_number, levels)):
        levels.sort(key=float)
    return replace(column, kind=Kind.CATEGORY, levels=tuple(levels), scores=())


def as_ordinal(column: Column, scores: Mapping[str, float]) -> Column:
    levels = tuple(sorted(scores, key=scores.__getitem__))
    ordered = tuple(scores[level] for level in levels)
    return replace(column, kind=Kind.ORDINAL, levels=levels, scores=ordered)


def as_ordered_words(column: Column, answers: Sequence[str]) -> Column | None:
    """An ordinal, if the answers are a rating scale or bands. `Don't know` becomes a blank."""
    if len(answers) > _MAX_ORDERED_LEVELS:
        return None
    given = [answer for answer in answers if not is_non_answer(answer)]
    for scale in (given, [answer for answer in given if not has_no_opinion(answer)]):
        if len(scale) >= 3 and (scores := order_of(scale)):
            skipped = tuple(answer for answer in answers if answer not in scale)
            column = replace(column, missing=(*column.missing, *skipped))
            return as_ordinal(column, dict(zip(scale, scores, strict=True)))
    return None


def order_of(answers: Sequence[str]) -> list[float] | None:
    if scores := rating_scores(answers) or frequency_scores(answers) or band_scores(answers):
        return scores
    points = [float(found[1]) for answer in answers if (found := _POINTS.fullmatch(answer))]
    if len(set(points)) == len(answers):
        return points
    numbers = numbered_scores(answers)
    words = [without_number(answer) for answer in answers]
    # "1. North, 2. South, 3. East" numbers its answers without ranking them.
    return numbers if numbers and ranks_something(words) else None


def ranks_something(labels: Sequence[str]) -> bool:
    """Whether labels given to numbers are those of a scale, if only at its ends."""
    worded = [label for label in labels if not is_plain_number(label)]
    if len(worded) < len(labels) or band_scores(worded):
        return True
    return sum(rating_scores([label]) is not None for label in worded) >= max(2, len(worded) / 2)


def as_ticks(column: Column, counts: Mapping[str, int]) -> Column | None:
    if found := find_options(counts):
        return replace(column, kind=Kind.MULTI, separator=found[0], levels=found[1], scores=())
    return None


def share_scales(columns: Sequence[Column]) -> list[Column]:
    """Items that use one set of rating words get the same levels and scores, even where nobody
    gave some of the answers."""
    alike: dict[frozenset[str], list[int]] = defaultdict(list)
    for place, column in enumerate(columns):
        worded = 0 < len(column.levels) <= 11 and not column.aliases
        if worded and column.kind is not Kind.MULTI and not is_plain_number(column.levels[0]):
            alike[frozenset(column.levels)].append(place)

    pools: list[tuple[dict[str, str], list[int]]] = []
    for levels in sorted(alike, key=len, reverse=True):
        keyed = {answer_key(level): level for level in sorted(levels)}
        for words, places in pools:
            shared = len(keyed.keys() & words.keys())
            # Two scales may share some words; pooled, each would get the other's points as gaps.
            added, size = len(keyed) - shared, len(keyed | words)
            same_scale = not added or size <= 5 or (added == 1 and size == 7)
            if shared >= 2 and same_scale and rating_scores(list((keyed | words).values())):
                words.update(keyed | words)
                places.extend(alike[levels])
                break
        else:
            if len(levels) > 2 and rating_scores(list(levels)):
                pools.append((keyed, list(alike[levels])))

    pooled = list(columns)
    for words, places in pools:
        scale = list(words.values())
        scores = dict(zip(scale, rating_scores(scale) or (), strict=True))
        for place in places:
            pooled[place] = as_ordinal(pooled[place], scores)
    return pooled
