"""The analyst's choices for a comparison."""

from dataclasses import replace

import streamlit as st

from satpred.comparison.settings import LARGEST_HOLDOUT, MOST_FOLDS, Effort, Settings, Split
from satpred.data.coding import outcome_of
from satpred.data.recipe import Recipe
from satpred.data.schema import Kind, Outcome
from satpred.i18n import _
from satpred.models.catalogue import BASELINE, CATALOGUE
from satpred.models.selection import Selection
from satpred.study.method import selection_names
from satpred.study.record import Study
from satpred.study.runs import last_settings
from satpred.ui import session, text
from satpred.ui.job import run_button
from satpred.ui.widgets import pick


def _key(name: str) -> str:
    return session.widget_key(f"settings-{name}")


def _models(settings: Settings, outcome: Outcome) -> Settings:
    titles = {
        key: model.title(outcome)
        for key, model in CATALOGUE.items()
        if key != BASELINE and not (model.classes_only and outcome.is_score)
    }
    before = [key for key in settings.keys if key in titles]
    chosen = st.pills(
        _("Models"),
        list(titles),
        selection_mode="multi",
        default=before,
        format_func=titles.__getitem__,
        key=_key(f"models-{settings.effort}"),
        wrap=True,
    )
    return (
        settings
        if set(chosen) == set(before)
        else replace(settings, models=tuple(chosen) or (BASELINE,))
    )


def _validation(settings: Settings, recipe: Recipe) -> Settings:
    splits = {
        Split.AUTO: _("Automatic"),
        Split.RANDOM: _("At random"),
        Split.GROUP: _("By a group column"),
        Split.DATE: _("By date"),
    }
    first, second, third, fourth = st.columns(4)
    with first:
        split = pick(_("Split"), splits, settings.split, _key("split"))
    columns = {
        column.name: column.label
        for column in recipe.columns
        if column.name != recipe.target
        and (split is Split.GROUP or column.kind is Kind.DATE or column.is_numeric)
    }
    column = None
    if split in (Split.GROUP, Split.DATE) and columns:
        with first:
            column = pick(_("Column"), columns, settings.split_column, _key(f"column-{split}"))
    folds = second.number_input(_("Folds"), 2, MOST_FOLDS, settings.folds, key=_key("folds"))
    percent = third.number_input(
        _("Test part, in percent"),
        0,
        round(LARGEST_HOLDOUT * 100),
        round((settings.holdout or 0) * 100),
        5,
        key=_key("holdout"),
        help=_("Set aside before anything is learned or chosen. 30 gives a 70/30 split."),
    )
    seed = fourth.number_input(_("Seed"), 0, 2**31 - 1, settings.seed, key=_key("seed"))
    return replace(
        settings,
        split=split,
        split_column=column,
        folds=folds,
        holdout=percent / 100 or None,
        seed=seed,
    )


def _tuning(settings: Settings) -> Settings:
    efforts = {Effort.QUICK: _("Quick"), Effort.THOROUGH: _("Thorough (k-fold)")}
    methods: dict[Selection | str, str] = {"": _("Keep all fields")}
    methods |= selection_names().items()
    first, second, third, fourth = st.columns(4)
    with first:
        effort = pick(_("Tuning"), efforts, settings.effort, _key("effort"))
    with second:
        method = pick(_("Field selection"), methods, settings.selection, _key("selection"))
    keep = third.number_input(
        _("Fields to keep"), 1, None, settings.keep_fields, key=_key("keep"), disabled=not method
    )
    limit = fourth.number_input(
        _("Time limit for a model, seconds"),
        0.01,
        None,
        settings.time_limit,
        10.0,
        placeholder=_("No limit"),
        key=_key("limit"),
    )
    selection = Selection(method) if method else None
    return replace(settings, effort=effort, selection=selection, keep_fields=keep, time_limit=limit)


def _parameters(settings: Settings, outcome: Outcome) -> Settings:
    titles = {
        key: CATALOGUE[key].title(outcome) for key in settings.keys if CATALOGUE[key].parameters
    }
    before = [key for key in settings.parameters if key in titles]
    chosen = st.multiselect(
        _("Fix settings by hand for"),
        list(titles),
        before,
        format_func=titles.__getitem__,
        key=_key("fixed"),
        placeholder=_("No model: all are tuned"),
    )
    parameters: dict[str, dict[str, float]] = {}
    for key in chosen:
        text.section(titles[key])
        for column, parameter in zip(st.columns(4), CATALOGUE[key].parameters, strict=False):
            value = column.number_input(
                str(parameter.name),
                float(parameter.lowest),
                float(parameter.highest),
                settings.parameters.get(key, {}).get(parameter.key),
                step=1.0 if parameter.whole else 0.1,
                format="%g",
                placeholder=_("Automatic"),
                key=_key(f"{key}-{parameter.key}"),
            )
            if value is not None:
                parameters.setdefault(key, {})[parameter.key] = value
    return replace(settings, parameters=parameters)


@st.fragment
def settings_panel(study: Study) -> None:
    recipe = study.data.recipe
    outcome = outcome_of(recipe)
    settings = _models(_tuning(_validation(last_settings(study), recipe)), outcome)
    run_button(study, _("Run the comparison"), _parameters(settings, outcome))
