"""What-if for one record."""

from typing import Any

import streamlit as st

from satpred.charts.decisions import waterfall_chart
from satpred.i18n import _
from satpred.study.insights import what_if
from satpred.study.insights.contacts import band_limits
from satpred.study.insights.what_if import BLANK, TYPICAL, Draft
from satpred.study.insights.wording import association_note, measure_of
from satpred.study.results import Results
from satpred.ui import text, widgets
from satpred.ui.insights.parts import run_key
from satpred.ui.insights.record_form import current_draft, load_draft, record_form
from satpred.ui.result_tables import show_table


def _starting_point(results: Results) -> int:
    starts = {0: _("A record"), TYPICAL: _("A typical record"), BLANK: _("A blank form")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = st.segmented_control(
            _("Start from"),
            list(starts),
            format_func=starts.__getitem__,
            default=0,
            required=True,
            key="start-from",
            persist_state="session",
        )
        if start != 0:
            return start
        wanted = st.selectbox(
            text.literal(results.run.id_column or _("Row")),
            what_if.offered_records(results),
            accept_new_options=True,
            help=_("The most urgent are listed; type any other and press Enter."),
            key=run_key(results, "record"),
            persist_state="session",
            width=260,
        )
    return what_if.find_record(results, wanted) if wanted else TYPICAL


def _before_and_after(results: Results, draft: Draft) -> None:
    measure = measure_of(results)
    cards = [
        (title, measure.text(what_if.focus_of(results, one)), what_if.certainty_text(results, one))
        for title, one in ((_("Before"), Draft(draft.start)), (_("After"), draft))
    ]
    with st.container(key="prediction"):
        text.figures(*cards, (_("Change"), measure.shift(what_if.shift_of(results, draft))))
    for warning in what_if.unseen_values(results, draft):
        text.warn(warning)


def _goal_search(results: Results, draft: Draft) -> None:
    is_score, average = results.outcome.is_score, band_limits(results)[0]
    text.section(_("What would it take?"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept: dict[str, Any] = {"key": run_key(results, "goal"), "width": 200}
        if is_score:
            goal = st.number_input(_("Score to reach"), value=round(average, 1), step=0.1, **kept)
        else:
            usual = max(round(100 * average), 1)
            goal = st.number_input(_("Risk to get under (%)"), 1, 100, usual, **kept)
        wanted = st.button(_("Find the smallest changes"), icon=":material/route:")
    if wanted:
        advice = what_if.what_it_takes(results, draft, goal if is_score else goal / 100)
        text.say(advice.sentence)
        text.bullets(advice.steps)
        if advice.steps:
            text.aside(association_note())
            st.button(_("Put these in the form"), on_click=load_draft, args=(results, advice.draft))


def _kept_scenarios(results: Results) -> None:
    if drafts := what_if.kept_drafts(results.folder):
        show_table(what_if.drafts_table(results, drafts), "scenarios")
        st.button(_("Clear the kept scenarios"), on_click=what_if.forget_drafts, args=(results,))


@st.fragment
def _workbench(results: Results, start: int) -> None:
    """Runs alone on each edit. The prediction is sent first, and its slower reasons last."""
    draft = current_draft(results, start)
    text.headline(what_if.record_sentence(results, draft))
    form, outcome = st.columns([5, 6], gap="medium")
    with outcome:
        with st.container():
            _before_and_after(results, draft)
        reasons = st.container(gap="xsmall")
    with form:
        record_form(results, draft)
        with st.container(horizontal=True):
            st.button(
                _("Keep this scenario"),
                icon=":material/bookmark:",
                on_click=what_if.keep_draft,
                args=(results, draft),
            )
            st.button(
                _("Undo the changes"),
                icon=":material/undo:",
                disabled=not draft.edits,
                on_click=load_draft,
                args=(results, Draft(start)),
            )
    with reasons:
        text.section(_("Why"))
        waterfall = what_if.waterfall_of(results, draft)
        widgets.chart(waterfall_chart(waterfall), waterfall.table.frame, "reasons")
    with st.container(border=True):
        _goal_search(results, draft)
    _kept_scenarios(results)


def record_tab(results: Results) -> None:
    _workbench(results, _starting_point(results))
