"""The tabs of the Drivers page."""

from itertools import batched

import streamlit as st

from satpred.charts.drivers import (
    LABELLED_POINTS,
    effect_chart,
    importance_chart,
    priority_map,
    scales_chart,
)
from satpred.i18n import _, ngettext
from satpred.study.insights import drivers, priorities
from satpred.study.insights.changeable import changeable_fields, confirm_changeable, is_confirmed
from satpred.study.insights.saved import fields_of, importance_of, ranked_fields
from satpred.study.insights.wording import association_note, short
from satpred.study.results import Results
from satpred.ui import session, text, widgets
from satpred.ui.insights.parts import fix_list, run_key
from satpred.ui.result_tables import show_table

CURVES = 4


def changeable_editor(results: Results) -> None:
    fields, chosen = fields_of(results), changeable_fields(results)
    label = ngettext("You can change {n} field", "You can change {n} fields", len(chosen))
    if not is_confirmed(results):
        label = _("Confirm which fields you can change ({n} proposed)", n=len(chosen))
    order = ranked_fields(results)
    with st.expander(label, icon=":material/rule:"), st.form("changeable", border=False):
        text.aside(_("Only these enter “fix first”, suggestions and scenarios."))
        picked = st.multiselect(
            _("Fields that your organisation can change"),
            order,
            [field for field in order if field in chosen],
            lambda field: fields[field].label,
            key=session.widget_key("changeable"),
            placeholder=_("Choose a column"),
        )
        if st.form_submit_button(_("Confirm"), type="primary"):
            session.edit(lambda study: confirm_changeable(study, results, picked))


def importance_tab(results: Results) -> None:
    table = drivers.importance_table(results)
    text.say(f"{drivers.noise_sentence(results)} {drivers.against_correlation(results)}")
    text.aside(
        _(
            "The first panel ranks them: the longer the bar, the more the predictions depend on "
            "that column. The others are cross-checks, explained beneath the table."
        )
    )
    widgets.chart(importance_chart(importance_of(results).columns), table.frame, "importance")
    show_table(table, short=True)


def scales_tab(results: Results) -> None:
    table = drivers.scales_table(results)
    text.say(drivers.scales_sentence(results))
    widgets.chart(scales_chart(importance_of(results).scales), table.frame, "scale-importance")
    show_table(table)


def effects_tab(results: Results) -> None:
    fields, order = fields_of(results), ranked_fields(results)
    picked = st.multiselect(
        _("Columns to draw"),
        order,
        order[:CURVES],
        lambda field: fields[field].label,
        key=run_key(results, "curves"),
        max_selections=3 * CURVES,
        placeholder=_("Choose a column"),
    )
    curves = [curve for field in picked if (curve := drivers.curve_of(results, field))]
    for pair in batched(curves, 2, strict=False):
        for column, curve in zip(st.columns(2, gap="medium"), pair, strict=False):
            with column, st.container(gap="xsmall"):
                text.section(short(curve.field.label))
                text.aside(curve.sentence)
                chart = effect_chart(curve, drivers.curve_limits(results))
                widgets.chart(chart, curve.table.frame, f"effect-{curve.effect.field + 1}")
    text.aside(drivers.effects_note(results))


def priorities_tab(results: Results) -> None:
    fixes, points = priorities.fix_first(results), priorities.map_points(results)
    text.say(priorities.fix_sentence(results, fixes))
    if not (fixes and points):
        return
    table = priorities.map_table(points)
    plot, listing = st.columns([3, 2], gap="medium")
    with plot:
        widgets.chart(priority_map(points), table.frame, "importance-performance")
    with listing:
        fix_list(results, fixes[:LABELLED_POINTS])
        with st.container(horizontal=True, horizontal_alignment="right"):
            widgets.download_table(priorities.fixes_table(results, fixes).frame, "fix-first")
    text.aside(" ".join([*table.notes, association_note()]))
