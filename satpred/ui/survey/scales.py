"""Editing the scales, and putting their scores into the comparison of models."""

from functools import partial

import streamlit as st

from satpred.data.recipe import Recipe
from satpred.data.scales import short_labels
from satpred.data.schema import Role, Scale
from satpred.i18n import _
from satpred.study.survey.scale_edits import with_scale, with_scores_in_use, without_scale
from satpred.study.survey.scores import scored_scales
from satpred.ui import session, text, widgets


def scales_tab(recipe: Recipe) -> None:
    editing, using = st.columns([3, 2], gap="large")
    with editing:
        _editor(recipe)
    if recipe.scales:
        with using:
            _scores_in_comparison(recipe)


def _editor(recipe: Recipe) -> None:
    text.section(_("Edit a scale"))
    scales = {scale.name: scale for scale in recipe.scales}
    options = {name: name for name in scales} | {"": _("A new scale")}
    chosen = widgets.pick(_("Scale to edit"), options, None, "edited-scale")
    scale = scales.get(chosen, Scale("", ()))
    labels = short_labels([column.label for column in recipe.columns])
    ratings = {
        column.name: label
        for column, label in zip(recipe.columns, labels, strict=True)
        if column.name in scale.items
        or (column.is_numeric and not column.derivation and column.role is not Role.ID)
    }
    key = session.widget_key(f"scale-{chosen}")
    with st.container(border=True):
        name = st.text_input(_("Name"), scale.name, key=f"{key}-name")
        choose = partial(st.multiselect, format_func=ratings.__getitem__, placeholder=_("None"))
        items = choose(_("Items"), ratings, scale.items, key=f"{key}-items")
        still_flipped = [item for item in scale.flipped if item in items]
        flipped = choose(_("Flipped (reverse-worded)"), items, still_flipped, key=f"{key}-flipped")
        with st.container(horizontal=True):
            if st.button(_("Save the scale"), type="primary"):
                edited = Scale(name, tuple(items), tuple(flipped))
                change = partial(with_scale, scale=edited, instead_of=chosen or None)
                session.edit(session.recipe_change(change))
            if chosen and st.button(_("Remove the scale")):
                session.edit(session.recipe_change(partial(without_scale, name=chosen)))


def _scores_in_comparison(recipe: Recipe) -> None:
    text.section(_("Scale scores in the models"))
    text.say(
        _(
            "A score is the mean of a scale's answered items. It takes their place in the "
            "comparison, and is worked out for new rows too."
        )
    )
    names, scored = [scale.name for scale in recipe.scales], scored_scales(recipe)
    current = next((name for name in names if scored.get(name, "") == recipe.target), "")
    targets = ({} if current else {"": _("Leave the target as it is")}) | {n: n for n in names}
    with st.container(border=True):
        target = widgets.pick(_("As the target"), targets, current, session.widget_key("as-target"))
        others = [name for name in names if name != target]
        features = st.multiselect(
            _("As features"),
            others,
            [name for name in others if name in scored],
            placeholder=_("None; the items are used"),
            key=session.widget_key("as-features"),
        )
        if st.button(_("Use these scores")):
            change = partial(with_scores_in_use, target=target or None, features=features)
            session.edit(session.recipe_change(change))
    if scored:
        st.page_link("pages/overview.py", label=_("Go to the comparison"), icon=":material/home:")
