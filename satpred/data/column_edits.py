"""The user's changes to how one column is read. Each returns a new recipe, audited afresh."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from satpred.data.answers import answer_counts, as_category, as_ordered_words, as_ordinal
from satpred.data.audit.review import reviewed
from satpred.data.audit.unfit import IDENTIFIER, examined
from satpred.data.figures import as_number, distinct_numbers
from satpred.data.kinds import as_date
from satpred.data.parsing.numbers import is_plain_number
from satpred.data.parsing.ticks import likeliest_separator, options_of
from satpred.data.parsing.words import answer_key, tidy
from satpred.data.recipe import Column, Recipe
from satpred.data.schema import Fill, Kind, Role
from satpred.data.table import Table
from satpred.errors import SatpredError
from satpred.i18n import _

MAX_ORDINAL_LEVELS = 101


def with_kind(table: Table, recipe: Recipe, column: str, kind: Kind) -> Recipe:
    before = _from_file(recipe, column)
    after = examined(table, retyped(table, before, kind))
    if after.unfit and after.unfit.code == IDENTIFIER and kind is not Kind.TEXT:
        after = replace(after, unfit=None)
    if kind is Kind.TEXT and after.role is Role.FEATURE:
        after = replace(after, role_chosen=False)
    if before.name == recipe.target and kind in (Kind.TEXT, Kind.DATE, Kind.MULTI):
        raise SatpredError(
            _("“{column}” is the target; choose another target first.", column=before.name)
        )
    if not after.is_numeric:
        _check_unused(recipe, before)
        scales = (
            replace(scale, items=tuple(item for item in scale.items if item != before.name))
            for scale in recipe.scales
        )
        recipe = replace(recipe, scales=tuple(scale for scale in scales if len(scale.items) > 1))
    if before.name == recipe.target:
        recipe = replace(recipe, task=None)
    filters = tuple(rule for rule in recipe.filters if rule.column != before.name)
    return reviewed(table, replace(recipe.replacing(after), filters=filters))


def _from_file(recipe: Recipe, name: str) -> Column:
    column = recipe.column(name)
    if column.derivation:
        raise SatpredError(
            _(
                "“{column}” is computed; change the columns that it is made from.",
                column=column.name,
            )
        )
    return column


def _check_unused(recipe: Recipe, column: Column) -> None:
    for made in recipe.columns:
        if made.derivation and column.is_numeric and column.name in made.derivation.sources:
            raise SatpredError(
                _(
                    "“{made}” is computed from “{column}”, which must stay a number or a rating.",
                    made=made.name,
                    column=column.name,
                )
            )


def retyped(table: Table, column: Column, kind: Kind) -> Column:
    """The column under another kind; merged and renamed answers carry over where they can."""
    if kind is column.kind:
        return column
    cells = table.distinct(column.name)
    bare = replace(column, kind=kind, levels=(), scores=(), aliases=(), notes=())
    if kind is Kind.TEXT:
        return bare
    if kind is Kind.NUMBER:
        changed = as_number(table, bare)
        return _if_readable(changed, len(distinct_numbers(table, changed)) > 0)
    if kind is Kind.DATE:
        return _if_readable(
            as_date(table, bare), not np.isnat(table.dates(column.name).values).all()
        )
    counts = answer_counts(cells, column.missing)
    if kind is Kind.MULTI:
        separator = likeliest_separator(counts)
        options = options_of(counts, separator)
        return _if_readable(replace(bare, separator=separator, levels=options), bool(options))
    if column.kind not in (Kind.CATEGORY, Kind.ORDINAL):
        column = as_category(bare, counts)
    if kind is Kind.CATEGORY:
        return replace(column, kind=kind, scores=(), fill=None, cap_outliers=False)
    _if_readable(column, 0 < len(column.levels) <= MAX_ORDINAL_LEVELS)
    if all(map(is_plain_number, column.levels)):
        return as_ordinal(column, {level: float(level) for level in column.levels})
    worded = None if column.aliases else as_ordered_words(column, column.levels)
    return worded or as_ordinal(column, {level: at + 1.0 for at, level in enumerate(column.levels)})


def _if_readable(column: Column, readable: bool) -> Column:
    if not readable:
        raise SatpredError(
            _("The values of “{column}” do not fit that kind; choose another.", column=column.name)
        )
    return column


def with_level_order(table: Table, recipe: Recipe, column: str, levels: Sequence[str]) -> Recipe:
    """Makes the column an ordinal that runs from the first of `levels` to the last."""
    before = _from_file(recipe, column)
    if sorted(levels) != sorted(before.levels) or not levels:
        raise SatpredError(
            _("Name each answer of “{column}” once, from low to high.", column=before.name)
        )
    if before.kind is Kind.MULTI:
        return recipe.replacing(replace(before, levels=tuple(levels)))
    scores = before.scores or tuple(place + 1.0 for place in range(len(levels)))
    after = as_ordinal(before, dict(zip(levels, scores, strict=True)))
    return reviewed(table, recipe.replacing(after))


def with_answers_renamed(
    table: Table, recipe: Recipe, column: str, names: Mapping[str, str]
) -> Recipe:
    """`names` maps answers to new names. Answers that get one name are merged."""
    before = _from_file(recipe, column)
    if set(names) - set(before.levels) or not all(map(tidy, names.values())):
        raise SatpredError(
            _("Choose answers that “{column}” has, and give them a name.", column=before.name)
        )
    spelling = {answer_key(level): level for level in before.levels if level not in names}
    renamed = {
        level: spelling.setdefault(answer_key(name := tidy(names.get(level, level))), name)
        for level in before.levels
    }
    scores: dict[str, float] = {}
    # An answer that others are merged into keeps its own place on the scale.
    for level, score in zip(before.levels, before.scores, strict=False):
        if renamed[level] == level or renamed[level] not in scores:
            scores[renamed[level]] = score
    aliases = {level: name for level, name in renamed.items() if name != level}
    aliases |= {said: renamed[level] for said, level in before.aliases}
    levels = tuple(dict.fromkeys(renamed.values()))
    after = replace(before, levels=levels, aliases=tuple(aliases.items()))
    filters = tuple(
        replace(rule, levels=tuple(renamed.get(level, level) for level in rule.levels))
        if rule.column == before.name
        else rule
        for rule in recipe.filters
    )
    if before.name == recipe.target and recipe.classes:
        recipe = replace(recipe, event=renamed.get(recipe.event or "", recipe.event))
    recipe = replace(recipe, filters=filters)
    return reviewed(table, recipe.replacing(as_ordinal(after, scores) if scores else after))


def with_missing(table: Table, recipe: Recipe, column: str, values: Sequence[str]) -> Recipe:
    """`values` are all that mean no answer in this column; one dropped from the list is an
    answer again."""
    before = _from_file(recipe, column)
    gone = {answer_key(value) for value in values}
    codes = [said for said, level in before.aliases if answer_key(level) in gone]
    missing = tuple(dict.fromkeys((*map(tidy, values), *codes)))
    restored = [value for value in before.missing if value not in missing]
    after = replace(before, missing=missing, never_negative=before.never_negative and not restored)
    if before.kind in (Kind.CATEGORY, Kind.ORDINAL, Kind.MULTI):
        kept = [level for level in before.levels if answer_key(level) not in gone]
        aliases = tuple(pair for pair in before.aliases if pair[1] in kept)
        known = {answer_key(said) for said in (*kept, *dict(aliases))}
        added = [value for value in restored if answer_key(value) not in known]
        after = replace(after, levels=(*kept, *added), aliases=aliases)
        if before.kind is Kind.ORDINAL:
            scores = dict(zip(before.levels, before.scores, strict=True))
            for value in added:
                free = is_plain_number(value) and float(value) not in scores.values()
                scores[value] = float(value) if free else max(scores.values(), default=0.0) + 1
            after = as_ordinal(after, {level: scores[level] for level in after.levels})
    return reviewed(table, recipe.replacing(after))


def with_thousands(table: Table, recipe: Recipe, column: str, thousands: bool) -> Recipe:
    """Settles a doubtful `1.250` as 1250, or as 1.25."""
    before = _from_file(recipe, column)
    numbers = table.numbers(before.name, before.unit)
    if numbers.doubtful is None:
        return recipe
    typical = float(np.median(np.abs(numbers.settled(thousands)[numbers.doubtful])))
    return reviewed(table, recipe.replacing(replace(before, typical=typical, notes=())))


def with_day_first(table: Table, recipe: Recipe, column: str, day_first: bool) -> Recipe:
    """Settles a doubtful `01/02/2024`."""
    after = replace(_from_file(recipe, column), day_first=day_first, notes=())
    return reviewed(table, recipe.replacing(after))


def with_fill(table: Table, recipe: Recipe, columns: Sequence[str], fill: Fill | None) -> Recipe:
    """The recipe holds the choice; each fold learns the value."""
    return recipe.replacing(*(replace(recipe.column(name), fill=fill) for name in columns))


def with_capping(table: Table, recipe: Recipe, columns: Sequence[str], cap: bool = True) -> Recipe:
    """The recipe holds the choice; each fold learns the limits."""
    return recipe.replacing(*(replace(recipe.column(name), cap_outliers=cap) for name in columns))
