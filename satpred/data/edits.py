"""The user's changes to roles, rows and the target. Each returns a new recipe, audited afresh.

Changes to how one column is read are in `column_edits`.
"""

from collections.abc import Sequence
from dataclasses import replace

from satpred.data.audit.review import reviewed
from satpred.data.cleaning import kept_rows
from satpred.data.column_edits import retyped
from satpred.data.kinds import holds_numbers
from satpred.data.parsing.numbers import is_plain_number
from satpred.data.parsing.words import number_text
from satpred.data.recipe import Column, Derivation, Method, Recipe, RowFilter
from satpred.data.schema import Kind, Role, Scale, Scaling, Task
from satpred.data.table import Table, find_column, match_columns, unique_headers
from satpred.data.target import check_several_columns, find_event
from satpred.errors import SatpredError
from satpred.i18n import _


def with_target(
    table: Table, recipe: Recipe, column: str, task: Task | None = None, event: str | None = None
) -> Recipe:
    """`column` may also name a scale, whose mean is then the target. For a score, `event` is
    "low" or "high". What is left None is inferred."""
    check_several_columns(table)
    scales = [scale.name for scale in recipe.scales]
    if not match_columns(recipe.names, [column]) and match_columns(scales, [column]):
        return with_scale_target(table, recipe, column, task, event)
    target = _usable_target(table, recipe.column(column), task)
    recipe = _without_target(recipe, keeping=target.name).replacing(target)
    recipe = reviewed(table, replace(recipe, target=target.name, task=task))
    if task is Task.BINARY and recipe.task is not Task.BINARY:
        raise SatpredError(
            _(
                "“{column}” has more than two values, so it is no yes/no target; "
                "cut it or merge its answers into two first.",
                column=target.name,
            )
        )
    if event is not None and (event := find_event(recipe, event)) != recipe.event:
        return reviewed(table, replace(recipe, event=event))
    return recipe


def _usable_target(table: Table, column: Column, task: Task | None) -> Column:
    if column.kind is Kind.TEXT and holds_numbers(table, column.name):
        column = retyped(table, column, Kind.NUMBER)  # Taken for an ID, but the user knows better.
    if column.kind in (Kind.DATE, Kind.TEXT, Kind.MULTI):
        raise SatpredError(
            _(
                "“{column}” holds dates, IDs, free text or several answers, so it cannot be the "
                "target; choose another, or make the target from whether it is filled.",
                column=column.name,
            )
        )
    if task is Task.REGRESSION and not column.is_numeric:
        if column.derivation or not all(map(is_plain_number, column.levels)):
            raise SatpredError(
                _(
                    "The answers of “{column}” have no order, so it is no score; "
                    "predict it as classes, or make it an ordinal first.",
                    column=column.name,
                )
            )
        column = retyped(table, column, Kind.NUMBER)
    return replace(column, role_chosen=False)


def _without_target(recipe: Recipe, keeping: str) -> Recipe:
    """A column that was made only to be the target goes with it."""
    needed = {keeping, *recipe.sources_of(keeping), *(rule.column for rule in recipe.filters)}
    made_for_it = {recipe.target, *recipe.sources_of(recipe.target)} if recipe.target else set()
    columns = tuple(
        column
        for column in recipe.columns
        if column.derivation is None or column.name in needed or column.name not in made_for_it
    )
    return replace(recipe, columns=columns, target=None, task=None, event=None)


def with_scale_target(
    table: Table, recipe: Recipe, scale: str, task: Task | None = None, event: str | None = None
) -> Recipe:
    """The target is the mean of the scale's answered items."""
    mean = _scale_mean(recipe, scale)
    return with_target(table, recipe.replacing(mean), mean.name, task, event)


def with_cut_target(table: Table, recipe: Recipe, column: str, threshold: float) -> Recipe:
    """A yes/no target: whether a number or rating is `threshold` or more."""
    source = recipe.column(column)
    if not source.is_numeric:
        raise SatpredError(
            _(
                "Only a number or a rating can be cut, and “{column}” is neither.",
                column=source.name,
            )
        )
    words = dict(zip(source.scores, source.levels, strict=True))
    point = words.get(threshold, number_text(threshold))
    made = Column(
        _new_name(recipe, f"{source.name} ≥ {point}"),
        f"{source.label} ≥ {point}",
        Kind.CATEGORY,
        levels=(f"< {point}", f"≥ {point}"),
        derivation=Derivation(Method.CUT, (source.name,), threshold=float(threshold)),
    )
    return with_target(table, recipe.replacing(made), made.name)


def with_filled_target(table: Table, recipe: Recipe, column: str) -> Recipe:
    """A yes/no target: whether a column, such as a cancel date, is filled."""
    source = recipe.column(column)
    made = Column(
        _new_name(recipe, _("{column} is filled", column=source.name)),
        _("{column} is filled", column=source.label),
        Kind.CATEGORY,
        levels=(_("No"), _("Yes")),
        derivation=Derivation(Method.FILLED, (source.name,)),
    )
    return with_target(table, recipe.replacing(made), made.name)


def _new_name(recipe: Recipe, wanted: str) -> str:
    return unique_headers([*recipe.names, wanted])[0][-1]


def with_role(table: Table, recipe: Recipe, column: str, role: Role) -> Recipe:
    """Overrules the audit for this column."""
    chosen = recipe.column(column)
    if role is Role.TARGET:
        return with_target(table, recipe, chosen.name)
    if chosen.name == recipe.target:
        raise SatpredError(
            _("“{column}” is the target; choose another target first.", column=chosen.name)
        )
    if role is Role.FEATURE and chosen.kind is Kind.TEXT:
        kind = Kind.NUMBER if holds_numbers(table, chosen.name) else Kind.CATEGORY
        chosen = retyped(table, chosen, kind)
    computing = (other.derivation.sources for other in recipe.columns if other.derivation)
    if role is Role.ID and (chosen.derivation or any(chosen.name in used for used in computing)):
        raise SatpredError(
            _("“{column}” is part of a computed column, so it cannot be an ID.", column=chosen.name)
        )
    if role is Role.ID:
        others = tuple(rule for rule in recipe.filters if rule.column != chosen.name)
        scales = tuple(scale for scale in recipe.scales if chosen.name not in scale.items)
        recipe = replace(recipe, filters=others, scales=scales)
    return reviewed(table, recipe.replacing(replace(chosen, role=role, role_chosen=True)))


def with_scales(table: Table, recipe: Recipe, scales: Sequence[Scale]) -> Recipe:
    """Replaces the recipe's scales. A mean column follows its scale's new items."""
    checked = tuple(_checked(table, recipe, scale) for scale in scales)
    items = {item for scale in checked for item in scale.items}
    flipped = {item for scale in checked for item in scale.flipped}
    as_ratings = (
        retyped(table, column, Kind.ORDINAL)
        for column in recipe.columns
        if column.name in flipped or (column.name in items and not column.is_numeric)
    )
    recipe = replace(recipe.replacing(*as_ratings), scales=checked)
    scored = [scale.name for scale in checked if _mean_column(recipe, scale.name)]
    return reviewed(table, recipe.replacing(*(_scale_mean(recipe, name) for name in scored)))


def _checked(table: Table, recipe: Recipe, scale: Scale) -> Scale:
    items = [recipe.column(item) for item in scale.items]
    for item in items:
        if not item.is_numeric and not (item.levels and all(map(is_plain_number, item.levels))):
            raise SatpredError(
                _(
                    "“{column}” is no rating, so it fits no scale; make it an ordinal first.",
                    column=item.name,
                )
            )
    flipped = tuple(recipe.column(item).name for item in scale.flipped)
    return Scale(scale.name, tuple(dict.fromkeys(item.name for item in items)), flipped)


def with_scale_scores(table: Table, recipe: Recipe, names: Sequence[str]) -> Recipe:
    """Adds each named scale's mean as a feature, in place of its items."""
    return reviewed(table, recipe.replacing(*(_scale_mean(recipe, name) for name in names)))


def scale_score_name(recipe: Recipe, scale: str) -> str:
    """The name that the scale's mean has, or would have, as a column."""
    return _scale_mean(recipe, scale).name


def _mean_column(recipe: Recipe, scale: str) -> Column | None:
    made = (column for column in recipe.columns if column.derivation)
    return next((column for column in made if column.label == scale), None)


def _scale_mean(recipe: Recipe, name: str) -> Column:
    scales = {scale.name: scale for scale in recipe.scales}
    scale = scales[find_column(scales, name)]
    derivation = Derivation(Method.MEAN, scale.items, scale.flipped)
    if existing := _mean_column(recipe, scale.name):
        return replace(existing, derivation=derivation)
    return Column(_new_name(recipe, scale.name), scale.name, Kind.NUMBER, derivation=derivation)


def with_filter(table: Table, recipe: Recipe, rule: RowFilter) -> Recipe:
    """Replaces any filter on the same column."""
    rule = replace(rule, column=recipe.column(rule.column).name)
    others = tuple(other for other in recipe.filters if other.column != rule.column)
    filtered = replace(recipe, filters=(*others, rule))
    if not len(kept_rows(table, filtered)[0]):
        raise SatpredError(_("That filter would leave no rows; widen it."))
    return reviewed(table, filtered)


def without_filter(table: Table, recipe: Recipe, column: str) -> Recipe:
    name = recipe.column(column).name
    others = tuple(rule for rule in recipe.filters if rule.column != name)
    return reviewed(table, replace(recipe, filters=others))


def with_repeats_dropped(table: Table, recipe: Recipe, drop: bool = True) -> Recipe:
    return reviewed(table, replace(recipe, drop_repeats=drop))


def with_rows_kept_together(table: Table, recipe: Recipe, together: bool) -> Recipe:
    return replace(recipe, keep_together=together)


def with_scaling(table: Table, recipe: Recipe, scaling: Scaling) -> Recipe:
    return replace(recipe, scaling=scaling)
