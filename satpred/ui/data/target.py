"""Choosing the target, or making one from other columns."""

import streamlit as st

from satpred.data.edits import with_cut_target, with_filled_target, with_scale_target
from satpred.data.schema import Role
from satpred.i18n import _
from satpred.study.columns import blanks_of
from satpred.study.record import Data, Study
from satpred.study.table_summary import cleaned_column, summary_of
from satpred.ui import text, widgets
from satpred.ui.data.steps import apply
from satpred.ui.setup import target_controls


def target_tab(study: Study) -> None:
    target_controls(study)
    text.section(_("Or make the target"))
    ways = (_from_scale, _from_cut, _from_filled)
    for place, draw in zip(st.columns(3, border=True), ways, strict=True):
        with place:
            draw(study.data)


def _from_scale(data: Data) -> None:
    text.say(_("The mean of a scale's items, such as four questions on satisfaction."))
    if not data.recipe.scales:
        text.aside(_("No rating scale was found in this table."))
        return
    scale = st.selectbox(_("Scale"), [scale.name for scale in data.recipe.scales])
    if st.button(_("Predict its mean")):
        apply(with_scale_target, scale)


def _from_cut(data: Data) -> None:
    text.say(_("Yes or no from a cut, such as “satisfied is 4 or more”."))
    numeric = {
        column.name: column.label
        for column in data.recipe.columns
        if column.is_numeric and column.role is not Role.ID and not column.unfit
    }
    if not numeric:
        text.aside(_("The table has no number or rating to cut."))
        return
    column = data.recipe.column(
        widgets.pick(_("Number or rating"), numeric, data.recipe.target, "cut-column")
    )
    key = f"cut-at-{column.name}"
    if len(column.levels) > 1:
        points = dict(zip(column.scores[1:], column.levels[1:], strict=True))
        upper_half = column.scores[(len(column.scores) + 1) // 2]
        threshold = widgets.pick(_("This value or more"), points, upper_half, key)
    else:
        middle = float(cleaned_column(data, column.name).median())
        threshold = st.number_input(_("This value or more"), value=middle, format="%g", key=key)
    if st.button(_("Predict this cut")):
        apply(with_cut_target, column.name, threshold)


def _from_filled(data: Data) -> None:
    text.say(_("Whether a column is filled, such as a cancel date."))
    partly_filled = {
        column.name: column.label
        for column in data.recipe.columns
        if not column.derivation and 0 < blanks_of(data)[column.name] < summary_of(data).rows_in_use
    }
    if not partly_filled:
        text.aside(_("No column is filled for only some rows."))
        return
    emptiest = max(partly_filled, key=blanks_of(data).__getitem__)
    name = widgets.pick(_("Column with blanks"), partly_filled, emptiest, "filled-column")
    if st.button(_("Predict whether it is filled")):
        apply(with_filled_target, name)
