"""The contact list, the groups at risk, and the profit curve."""

from typing import Any

import streamlit as st

from satpred.arrays import Integers
from satpred.charts.decisions import payoff_chart
from satpred.data.export import workbook_bytes
from satpred.explain.profit import Campaign, payoff
from satpred.i18n import _
from satpred.study.insights import contacts, priorities
from satpred.study.insights.cases import contact_order, is_opinion
from satpred.study.insights.saved import LISTED
from satpred.study.insights.segments import segment_columns, within
from satpred.study.insights.wording import association_note, short
from satpred.study.results import Results
from satpred.ui import text, widgets
from satpred.ui.downloads import download
from satpred.ui.insights.parts import group_list, run_key, segment_picker
from satpred.ui.result_tables import show_listing, show_table

EXPORTED = 500


def listed_cases(results: Results) -> Integers:
    """Who is on the list, under the page's filter."""
    outcome, with_past = results.outcome, None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        segment = segment_picker(results, "contacts")[1]
        if not outcome.is_score:
            label = _(
                "Include those who already have “{target}” = {event}",
                target=short(outcome.label),
                event=outcome.event_label,
            )
            key = run_key(results, "with-past")
            with_past = st.toggle(text.literal(label), is_opinion(results), key=key)
    return within(results, segment, contact_order(results, with_past))


def _exports(results: Results, cases: Integers, carried: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = min(st.session_state.get(run_key(results, "cut")) or EXPORTED, len(cases))
        rows = st.number_input(_("Rows to export"), 1, len(cases), wanted, 50, width=140)
        parts = {"": _("One sheet"), **segment_columns(results)}
        by = widgets.pick(_("A sheet for each"), parts, "", run_key(results, "sheets"), width=180)
        top = cases[:rows]

        def workbook() -> bytes:
            table = contacts.contacts_table(results, top, carried)
            sheets = contacts.sheets_by(results, top, table.frame, by) if by else None
            return workbook_bytes(sheets or {table.title: table.frame})

        download(_("Excel"), workbook, "contact-list.xlsx", look="primary")
        widgets.download_table(
            lambda: contacts.contacts_table(results, top, carried).frame,
            "contact-list",
            _("CSV"),
            ".csv",
        )
    if rows > contacts.EXPLAINED:
        text.aside(_("Reasons are given for the first {rows} rows.", rows=contacts.EXPLAINED))


def list_tab(results: Results) -> None:
    finding, cases = st.container(), listed_cases(results)
    with finding:
        text.headline(contacts.contacts_sentence(results, cases))
    if not len(cases):
        return
    columns = contacts.carried_columns(results)
    listing = st.container(gap="xsmall")
    carrying, exporting = st.columns([2, 3], vertical_alignment="bottom")
    carried = carrying.multiselect(
        _("Columns to carry, such as a name or a phone number"),
        list(columns),
        contacts.usual_carried(results),
        columns.__getitem__,
        key=run_key(results, "carried"),
        persist_state="session",
        placeholder=_("Choose a column"),
    )
    with listing:
        table = contacts.contacts_table(results, cases[:LISTED], carried)
        show_listing(table)
        said = _(
            "The first {rows}, each scored by models that never saw it.", rows=len(table.frame)
        )
        text.aside(" ".join([said, *table.notes]))
    with exporting:
        _exports(results, cases, carried)


def groups_tab(results: Results) -> None:
    groups = priorities.risk_groups(results)
    text.headline(priorities.groups_sentence(results, groups))
    if groups:
        group_list(results, groups, advise=True)
        show_table(priorities.groups_table(results, groups), "groups-at-risk")
        text.aside(association_note())


def _campaign() -> Campaign:
    def amount(label: str, key: str, value: float | None = None) -> float | None:
        options: dict[str, Any] = {
            "key": f"campaign-{key}",
            "placeholder": _("Optional"),
            "format": "%f",
        }
        typed: float | None = st.number_input(
            label, 0.0, 1e15, value, 1.0, persist_state="session", **options
        )
        return typed

    cost = amount(_("Cost of one contact"), "cost", 10.0)
    value = amount(_("Value of one kept"), "value")
    label, key = _("Success rate (%)"), "campaign-success"
    success = st.number_input(label, 0, 100, 30, 5, key=key, persist_state="session")
    return Campaign(cost or 0, value, success / 100, amount(_("Budget"), "budget"))


def profit_tab(results: Results) -> None:
    finding, cases = st.container(), listed_cases(results)
    with st.container(horizontal=True):
        campaign = _campaign()
    if campaign.value is None and campaign.budget is None:
        with finding:
            text.headline(_("Give the value of one kept, or a budget, to see where to stop."))
        text.aside(
            _(
                "The value of one kept is what you gain when a person stays, such as a year's "
                "fees. Give every amount in the same currency."
            )
        )
        return
    found = payoff(contacts.chances_of_loss(results, cases), campaign)
    st.session_state[run_key(results, "cut")] = found.cut
    with finding:
        text.headline(contacts.payoff_sentence(found, campaign))
    widgets.chart(payoff_chart(found), contacts.payoff_table(found, campaign).frame, "profit-curve")
    text.aside(
        _(
            "The success rate is your own estimate of how many of those about to be lost a contact "
            "keeps. Whoever answered badly counts as about to be lost. The contact list's export "
            "now ends at this cut."
        )
    )
