"""The cards of the Overview."""

import streamlit as st

from satpred.charts.decisions import MOST_ANSWERS, ranking_chart, trend_chart
from satpred.charts.drivers import leading_chart
from satpred.i18n import _
from satpred.study.insights import priorities, segments
from satpred.study.insights.changeable import is_confirmed
from satpred.study.insights.drivers import importance_table, kept_curves, top_drivers
from satpred.study.insights.segments import Segment
from satpred.study.results import Results
from satpred.ui import text, widgets
from satpred.ui.insights.parts import fix_list, group_list

DRIVERS, FIXES, GROUPS = 7, 3, 3


def _heading(name: str, title: str, page: str, link: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"heading-{name}"):
        text.section(title)
        st.page_link(f"pages/{page}.py", label=link)


def drivers_card(results: Results, segment: Segment | None) -> None:
    title = _("What matters most, for everyone") if segment else _("What matters most")
    _heading("drivers", title, "drivers", _("All drivers"))
    if drivers := top_drivers(results, DRIVERS):
        chart = leading_chart(drivers, kept_curves(results))
        widgets.chart(chart, lambda: importance_table(results).frame, "leading-drivers")
    else:
        text.say(_("Nothing stands out. More rows, or other columns, may show what matters."))


def fixes_card(results: Results, segment: Segment | None) -> None:
    fixes = priorities.fix_first(results, segment)
    if fixes and is_confirmed(results):
        _heading("fixes", _("What to fix first"), "what_if", _("Try a change"))
    else:
        _heading(
            "fixes", _("What to fix first"), "drivers", _("Confirm which fields you can change")
        )
    fix_list(results, fixes[:FIXES], segment)
    if not fixes:
        text.say(priorities.fix_sentence(results, fixes))
    elif results.outcome.is_score:
        text.aside(_("The predicted change in the mean score: an association, not a promise."))
    else:
        text.aside(_("The predicted change in the rate: an association, not a promise."))


def groups_card(results: Results, segment: Segment | None) -> None:
    title = _("Groups at risk, among everyone") if segment else _("Groups at risk")
    _heading("groups", title, "actions", _("Whom to contact"))
    groups = priorities.risk_groups(results)
    group_list(results, groups[:GROUPS])
    if not groups:
        text.say(priorities.groups_sentence(results, groups))


def ranking_card(results: Results, found: segments.Comparison, segment: Segment | None) -> None:
    text.section(found.table.title)
    text.aside(segments.ranking_sentence(found))
    chosen = segments.segment_answers(results, segment.column)[segment.code] if segment else None
    widgets.chart(ranking_chart(found, chosen), found.table.frame, "by-category")
    if len(found.names) > MOST_ANSWERS:
        text.aside(_("The first {rows} rows; the download has all.", rows=MOST_ANSWERS))


def trend_card(found: segments.Comparison) -> None:
    text.section(_("Over time, by “{column}”", column=found.label))
    text.aside(segments.trend_sentence(found))
    widgets.chart(trend_chart(found), found.table.frame, "by-period")
