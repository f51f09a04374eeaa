"""What-if for everyone, or for one group."""

import streamlit as st

from satpred.data.schema import Kind
from satpred.explain.changes import Change, Move
from satpred.explain.profile import answer_codes
from satpred.i18n import _
from satpred.study.insights import scenarios
from satpred.study.insights.changeable import changeable_fields
from satpred.study.insights.saved import fields_of, ranked_fields
from satpred.study.insights.wording import association_note, measure_of, short
from satpred.study.results import Results
from satpred.ui import text, widgets
from satpred.ui.insights.parts import run_key, segment_picker

MOST_CHANGES = 6


def _change_editor(results: Results, at: int) -> Change:
    field, first = fields_of(results)[at], scenarios.first_change(results, at)
    key, answers = run_key(results, f"change-{at}"), answer_codes(field)
    label = text.literal(short(field.label))
    if field.is_category:
        sources = {-1.0: _("Any answer"), **answers}
        only = widgets.pick(label, sources, first.only, f"{key}-from")
        goal = widgets.pick(_("becomes"), answers, first.amount, f"{key}-to")
        return Change(at, Move.SET, goal, None if only < 0 else only)
    moves = {
        Move.SHIFT: _("Up or down by"),
        Move.PERCENT: _("Up or down by a percentage"),
        Move.AT_LEAST: _("At least"),
        Move.AT_MOST: _("At most"),
        Move.SET: _("The same for all"),
    }
    if field.kind is Kind.ORDINAL:
        del moves[Move.PERCENT]
    move = widgets.pick(label, moves, first.move, f"{key}-move")
    usual, key = scenarios.usual_amount(results, at, move), f"{key}-{move}"
    if answers and move is not Move.SHIFT:
        return Change(at, move, widgets.pick(_("Answer"), answers, usual, key))
    relative = move in (Move.SHIFT, Move.PERCENT)
    title = _("Amount (minus for down)") if relative else _("Value")
    return Change(at, move, st.number_input(title, -1e15, 1e15, usual, 1.0, "%f", key=key))


@st.fragment
def group_tab(results: Results) -> None:
    fields, allowed = fields_of(results), changeable_fields(results)
    if not allowed:
        text.headline(_("No field is marked as one that you can change."))
        label = _("Confirm which fields you can change")
        st.page_link("pages/drivers.py", label=label, icon=":material/rule:")
        return
    finding = st.container()
    controls, outcome = st.columns(2, gap="medium")
    with controls:
        with st.container(horizontal=True):
            segment = segment_picker(results, "scenario")[1]
        picked = st.multiselect(
            _("What changes"),
            [at for at in ranked_fields(results) if at in allowed],
            scenarios.opening_field(results),
            lambda at: fields[at].label,
            key=run_key(results, f"scenario-fields-{hash(allowed)}"),
            max_selections=MOST_CHANGES,
            placeholder=_("Choose a column"),
        )
        changes = []
        for at in picked:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                changes.append(_change_editor(results, at))
    if not changes:
        with finding:
            text.headline(_("Choose what changes, to see what the model predicts for everyone."))
        return
    found, measure = scenarios.run_scenario(results, tuple(changes), segment), measure_of(results)
    with finding:
        text.headline(scenarios.scenario_sentence(results, found))
    with outcome, st.container(key="scenario"):
        text.section(measure.predicted)
        text.figures(
            (_("Before"), measure.text(found.before)),
            (_("After"), measure.text(found.after)),
            (_("Change"), measure.shift(found.shift)),
        )
        text.aside(" ".join(scenarios.scenario_notes(found)))
        text.note(association_note())
