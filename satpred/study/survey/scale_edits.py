"""The changes that an analyst makes to scales. Each returns a new recipe."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from satpred.data.edits import with_scale_scores, with_scales, with_target
from satpred.data.parsing.words import answer_key, tidy
from satpred.data.recipe import Recipe
from satpred.data.schema import Kind, Scale
from satpred.data.table import Table, quoted
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.survey.scores import scored_scales


def with_scale(table: Table, recipe: Recipe, scale: Scale, instead_of: str | None = None) -> Recipe:
    """Adds the scale, or puts it in the place of another; a renamed scale keeps its score."""
    scale = replace(scale, name=tidy(scale.name))
    others = {answer_key(other.name) for other in recipe.scales if other.name != instead_of}
    if not scale.name or answer_key(scale.name) in others:
        raise SatpredError(_("Each scale needs a name of its own; type another."))
    if len(set(scale.items)) < 2:
        raise SatpredError(
            _("The scale “{scale}” needs at least two items; add one.", scale=scale.name)
        )
    if strays := [item for item in scale.flipped if item not in scale.items]:
        raise SatpredError(
            _("Only a scale's own items can be flipped; add {items} first.", items=quoted(strays))
        )
    if unrated := [item for item in scale.flipped if recipe.column(item).kind is Kind.NUMBER]:
        raise SatpredError(
            _(
                "{items} has no fixed ends, so it cannot be flipped; make it an ordinal first.",
                items=quoted(unrated[:1]),
            )
        )
    if mean := scored_scales(recipe).get(instead_of or ""):
        recipe = recipe.replacing(replace(recipe.column(mean), label=scale.name))
    scales = [scale if old.name == instead_of else old for old in recipe.scales]
    return with_scales(table, recipe, scales if scale in scales else [*scales, scale])


def without_scale(table: Table, recipe: Recipe, name: str) -> Recipe:
    kept = [scale for scale in recipe.scales if scale.name != name]
    return with_scales(table, _without_scores(recipe, [name]), kept)


def with_flipped(table: Table, recipe: Recipe, scale: Scale, items: Collection[str]) -> Recipe:
    """Turns these items round; one that was flipped is turned back."""
    flipped = tuple(item for item in scale.items if (item in items) != (item in scale.flipped))
    return with_scale(table, recipe, replace(scale, flipped=flipped), scale.name)


def without_item(table: Table, recipe: Recipe, scale: Scale, item: str) -> Recipe:
    items, flipped = (
        tuple(n for n in names if n != item) for names in (scale.items, scale.flipped)
    )
    return with_scale(table, recipe, Scale(scale.name, items, flipped), scale.name)


def with_scores_in_use(
    table: Table, recipe: Recipe, target: str | None, features: Sequence[str]
) -> Recipe:
    """Exactly these scales' scores stand in for their items. None leaves the target as it is."""
    if target is not None:
        recipe = with_scale_scores(table, recipe, [target])
        if (mean := scored_scales(recipe)[target]) != recipe.target:
            recipe = with_target(table, recipe, mean)
    needed = _needed_columns(recipe)
    unwanted = [
        name
        for name, mean in scored_scales(recipe).items()
        if name not in features and mean not in needed
    ]
    return with_scale_scores(table, _without_scores(recipe, unwanted), features)


def _needed_columns(recipe: Recipe) -> set[str]:
    target = {recipe.target, *recipe.sources_of(recipe.target)} if recipe.target else set()
    return target | {rule.column for rule in recipe.filters}


def _without_scores(recipe: Recipe, scales: Collection[str]) -> Recipe:
    means = {mean for name, mean in scored_scales(recipe).items() if name in scales}
    if needed := means & _needed_columns(recipe):
        raise SatpredError(
            _("The target or a filter uses {scale}; change that first.", scale=quoted(needed))
        )
    return replace(recipe, columns=tuple(c for c in recipe.columns if c.name not in means))
