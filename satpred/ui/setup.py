"""Between the upload and the first run: how the file was read, and what to predict."""

import streamlit as st

from satpred.data.edits import scale_score_name, with_scale_target, with_target
from satpred.data.recipe import Recipe
from satpred.data.schema import Kind, Role, Task
from satpred.data.table import Table
from satpred.i18n import _
from satpred.study.columns import columns_table, findings_of, read_sentence
from satpred.study.record import Study
from satpred.study.result_table import COUNT, ResultTable
from satpred.ui import session, text
from satpred.ui.job import run_button
from satpred.ui.preloading import preload
from satpred.ui.result_tables import show_table


def _scale_means(recipe: Recipe) -> dict[str, str]:
    """Each scale, by the name that its mean has or would have as a column."""
    return {scale_score_name(recipe, scale.name): scale.name for scale in recipe.scales}


def _retarget(key: str, setting: str) -> None:
    value = st.session_state[key]

    def revise(table: Table, recipe: Recipe) -> Recipe:
        if setting == "target":
            if scale := _scale_means(recipe).get(value):
                return with_scale_target(table, recipe, scale)
            return with_target(table, recipe, value)
        task, event = (value, None) if setting == "task" else (recipe.task, value)
        return with_target(table, recipe, str(recipe.target), task, event)

    session.save(session.recipe_change(revise))


def _choice(label: str, setting: str, options: dict[str, str], chosen: str | None) -> None:
    key = session.widget_key(setting)
    st.selectbox(
        label,
        list(options),
        index=list(options).index(chosen) if chosen in options else None,
        format_func=options.__getitem__,
        placeholder=_("Choose a column"),
        key=key,
        on_change=_retarget,
        args=(key, setting),
    )


def target_controls(study: Study) -> None:
    """The target, its task and its bad end. Each change is one undoable step."""
    recipe = study.data.recipe
    candidates = {
        name: _("{scale} (mean of its items)", scale=scale)
        for name, scale in _scale_means(recipe).items()
    }
    for column in recipe.columns:
        if column.kind not in (Kind.TEXT, Kind.MULTI, Kind.DATE) and column.role is not Role.ID:
            candidates.setdefault(column.name, column.label)
    left, middle, right = st.columns([2, 1, 1])
    with left:
        _choice(_("What to predict"), "target", candidates, recipe.target)
    if recipe.target is None:
        return
    tasks: dict[str, str] = {
        Task.REGRESSION: _("A score"),
        Task.BINARY: _("Yes or no"),
        Task.MULTICLASS: _("Several classes"),
    }
    with middle:
        _choice(_("Kind of target"), "task", tasks, recipe.task)
    ends = {label: label for label in recipe.classes}
    if recipe.task is Task.REGRESSION:
        ends = {"low": _("A low score"), "high": _("A high score")}
    with right:
        _choice(_("The bad outcome"), "event", ends, recipe.event)


def setup_screen(study: Study) -> None:
    table, recipe = study.data.table, study.data.recipe
    st.title(_("Confirm the target"), anchor=False)
    text.headline(read_sentence(len(table), recipe))
    with st.container(border=True):
        target_controls(study)
        if recipe.target is not None:
            run_button(study, _("Run the comparison"))
    listing, changes = st.columns([2, 1], gap="medium")
    with listing:
        formats = (None, None, None, COUNT, None)
        show_table(ResultTable(_("Columns"), columns_table(study.data), formats), short=True)
    with changes:
        text.section(_("What cleaning did"))
        found = findings_of(study.data)
        with st.container(height=304, border=False, gap="xsmall", key="cleaning"):
            text.findings(found)
            if not found:
                text.say(_("Nothing needed cleaning."))
        st.page_link("pages/data.py", label=_("Review or change it"), icon=":material/table:")
    preload()
