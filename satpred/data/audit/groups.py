"""Rows that must stay in one fold: those that share an ID, and copies beyond chance."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Flags, Floats, Integers
from satpred.data import hints
from satpred.data.cleaning import Cleaned, as_floats
from satpred.data.recipe import Column, Recipe
from satpred.data.schema import Kind, Role
from satpred.findings import Finding
from satpred.i18n import nlater

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LONE_SHARE = 0.25
"""Of repeated rows, the most that chance leaves without a near miss."""


@dataclass(frozen=True, eq=False)
class Grouping:
    groups: Integers | None
    id_column: str | None
    period_column: str | None
    findings: tuple[Finding, ...]


def main_id(recipe: Recipe) -> Column | None:
    """The ID that names a person, before one that numbers rows."""

    def preference(column: Column) -> tuple[bool, bool, bool, bool]:
        return (
            hints.says(hints.PERSON, column.name) and column.name.lower() != "id",
            column.role_chosen,
            hints.says(hints.IDENTIFIER, column.name) and not hints.says(hints.ROW, column.name),
            not column.name.startswith("Column ") and not hints.says(hints.ROW, column.name),
        )

    return max(recipe.with_role(Role.ID), key=preference, default=None)


def find_groups(cleaned: Cleaned, recipe: Recipe) -> Grouping:
    """The target plays no part."""
    frame, person = cleaned.frame, main_id(recipe)
    findings, period, by_id, by_copy = [], None, None, None
    if person and recipe.keep_together and len(frame) and person.name not in cleaned.unique:
        # A name is no proof that two rows are one person.
        ids = frame[person.name].str.lower().factorize()[0]
        named = hints.says(hints.CONTACT, person.name) and not person.role_chosen
        if not named and (shared := _rows_in_groups(ids := _without_crowds(ids))):
            by_id, period = ids, _period(frame, recipe, ids)
            said = nlater(
                "{n} row shares its “{column}” with another; such rows stay in one fold.",
                "{n} rows share their “{column}” with another; such rows stay in one fold.",
                shared,
                column=person.name,
            )
            findings.append(Finding("shared_id", said, person.name))
    if recipe.features and len(frame) and not _told_apart_by_measurements(frame, recipe):
        by_copy, found = _copies([as_floats(frame[c.name]) for c in recipe.features], recipe)
        findings += found
    return Grouping(
        _joined(by_id, by_copy), person.name if person else None, period, tuple(findings)
    )


def _rows_in_groups(groups: Integers) -> int:
    sizes = np.bincount(groups)
    return int(sizes[sizes > 1].sum())


def _without_crowds(groups: Integers) -> Integers:
    """Blanks stand alone, and so does a stock value that fills more than a fold could hold."""
    sizes = np.bincount(groups + 1)
    alone = (groups < 0) | (sizes[groups + 1] > max(len(groups) // 8, 3))
    if not alone.any():
        return groups
    return np.asarray(pd.factorize(np.where(alone, -1 - np.arange(len(groups)), groups))[0])


def _patterns(columns: Iterable[Floats], rows: int) -> Integers:
    """One number for each distinct row."""
    return np.asarray(pd.factorize(_hashed(columns, rows))[0])


def _hashed(columns: Iterable[Floats], rows: int) -> Integers:
    mixed = np.zeros(rows, dtype=np.uint64)
    for values in columns:
        mixed ^= np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
        mixed ^= mixed >> np.uint64(32)
        mixed *= _MIXER
        mixed ^= mixed >> np.uint64(29)
    return mixed


def _told_apart_by_measurements(frame: pd.DataFrame, recipe: Recipe) -> bool:
    """In most large tables a few columns show that no row is a copy, which spares the rest."""
    measured = [column.name for column in recipe.features if column.kind is Kind.NUMBER][:5]
    hashes = np.sort(_hashed((as_floats(frame[name]) for name in measured), len(frame)))
    return not np.any(hashes[1:] == hashes[:-1])


def _copies(columns: list[Floats], recipe: Recipe) -> tuple[Integers | None, list[Finding]]:
    rows = len(columns[0])
    patterns = _patterns(columns, rows)
    sizes = np.bincount(patterns)
    if not (repeats := rows - len(sizes)):
        return None, []
    if recipe.keep_together and _beyond_chance(columns, patterns):
        said = nlater(
            "{n} row is a copy of another, which chance cannot explain; copies stay in one fold, "
            "so that no model is tested on a row it has seen.",
            "{n} rows are copies of others, more than chance can explain; copies stay in one "
            "fold, so that no model is tested on a row it has seen.",
            repeats,
        )
        return _without_crowds(patterns), [Finding("copies", said)]
    said = nlater(
        "{n} row has the same features as another and counts as a different case.",
        "{n} rows have the same features as others and count as different cases.",
        repeats,
    )
    return None, [Finding("same_answers", said)]


def _beyond_chance(columns: list[Floats], patterns: Integers) -> bool:
    """Against the repeats that remain when each column is shuffled on its own."""
    sizes = np.bincount(patterns)
    # A table pasted twice has every pattern an even number of times, however coarse its columns.
    if len(sizes) >= 20 and any(np.mean(sizes % times == 0) > 0.95 for times in (2, 3, 5)):
        return True
    rows = len(columns[0])
    random = np.random.default_rng(0)
    order = random.permutation(rows)
    shuffled = (np.roll(values[order], random.integers(rows)) for values in columns)
    by_chance = rows - int(_patterns(shuffled, rows).max()) - 1
    if rows - len(sizes) <= 2 * by_chance + 3 * by_chance**0.5:
        return False
    if _too_many_pairs(sizes):
        return True
    # Related columns make repeats too, but only among common answers, where near misses abound.
    firsts = np.unique(patterns, return_index=True)[1]
    near = _has_near_miss(columns, firsts)
    lone = ~near[sizes > 1]
    error = (_LONE_SHARE * (1 - _LONE_SHARE) / len(lone)) ** 0.5 if near.sum() > len(lone) else 0
    return bool(lone.mean() > _LONE_SHARE + 2 * error)


def _too_many_pairs(sizes: Integers) -> bool:
    """However the columns are related, rows drawn independently give patterns seen once, twice
    and three times with 2·twice² ≤ 3·once·thrice (Cauchy–Schwarz on Poisson counts)."""
    once, twice, thrice = (np.count_nonzero(sizes == times) for times in (1, 2, 3))
    least_twice, most_thrice = max(twice - 2 * twice**0.5, 0), thrice + 2 * thrice**0.5 + 1
    return bool(2 * least_twice**2 > 3 * once * most_thrice)


def _has_near_miss(columns: list[Floats], distinct: Integers) -> Flags:
    """For each of these different rows, whether another differs from it in one column only."""

    def share(place: int) -> Integers:
        return _hashed(
            [columns[place][distinct], np.full(len(distinct), place + 0.5)], len(distinct)
        )

    whole = sum(map(share, range(len(columns))))
    near = np.zeros(len(distinct), dtype=bool)
    for place in range(len(columns)):
        near |= pd.Index(whole - share(place)).duplicated(keep=False)
    return near


def _lie_within(inner: Integers, outer: Integers) -> bool:
    """Whether no inner group spans two outer ones."""
    home = np.empty_like(outer)
    home[inner] = outer
    return np.array_equal(home[inner], outer)


def _joined(by_id: Integers | None, by_copy: Integers | None) -> Integers | None:
    """Rows linked through either kind of group, unless that chains too many together."""
    if by_id is None or by_copy is None:
        return by_copy if by_id is None else by_id
    # Rows pasted with their IDs need no graph, nor the import that it costs.
    for inner, outer in ((by_copy, by_id), (by_id, by_copy)):
        if _lie_within(inner, outer):
            return outer
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = len(by_id)
    links = coo_array((np.ones(rows), (by_id, rows + by_copy)), shape=(2 * rows, 2 * rows))
    groups = pd.factorize(connected_components(links, directed=False)[1][by_id])[0]
    return by_id if np.bincount(groups).max() > rows / 8 else np.asarray(groups)


def _period(frame: pd.DataFrame, recipe: Recipe, ids: Integers) -> str | None:
    """A date, or a column named as a period, in which each ID occurs once."""
    if len(ids) < 1.2 * (int(ids.max()) + 1):
        return None
    for column in sorted(recipe.columns, key=lambda column: column.kind is not Kind.DATE):
        dated = column.kind is Kind.DATE or (
            column.is_numeric and hints.says(hints.PERIOD, column.name)
        )
        if not dated or column.role in (Role.TARGET, Role.ID) or column.leak:
            continue
        if hints.says(hints.DURATION, column.name):
            continue
        periods = frame[column.name].factorize()[0]
        count = int(periods.max()) + 1
        if 1 < count <= len(ids) / 5 and (periods >= 0).mean() > 0.95:
            pairs = pd.unique(ids * (count + 1) + periods + 1)
            if len(pairs) >= 0.95 * len(ids):
                return column.name
    return None
