"""The form of one record. Edits are kept apart from the widgets, and so outlast them."""

import datetime
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from satpred.data.schema import Field, Kind
from satpred.explain.profile import EPOCH, Profile, answer_codes, value_text
from satpred.i18n import _
from satpred.study.insights.saved import fields_of, profiles_of, ranked_fields
from satpred.study.insights.what_if import Draft, row_of
from satpred.study.insights.wording import short
from satpred.study.results import Results
from satpred.ui import text
from satpred.ui.insights.parts import run_key

LEADING, MOST_SHOWN = 10, 160
_LARGEST = 1e15


def current_draft(results: Results, start: int) -> Draft:
    draft: Draft | None = st.session_state.get(run_key(results, "draft"))
    return draft if draft and draft.start == start else Draft(start)


def load_draft(results: Results, draft: Draft) -> None:
    """The widgets start afresh, with this draft's answers."""
    st.session_state[run_key(results, "draft")] = draft
    st.session_state.form_version = st.session_state.get("form_version", 0) + 1


def _edit(results: Results, start: int, field: int, key: str, code: Callable[[Any], float]) -> None:
    typed = st.session_state[key]
    edits = {field: None if typed is None else code(typed)}
    st.session_state[run_key(results, "draft")] = current_draft(results, start).edited(edits)


def _days(date: datetime.date) -> float:
    return float((date - EPOCH).days)


def _widget(field: Field, profile: Profile, value: float | None, **options: Any) -> None:
    """Each begins empty and is given its value through its key, so that it can be cleared."""
    label, state, key = text.literal(short(field.label)), st.session_state, options["key"]
    if field.kind is Kind.DATE:
        state.setdefault(
            key, None if value is None else EPOCH + datetime.timedelta(int(value // 1))
        )
        st.date_input(label, None, datetime.date.min, datetime.date.max, **options)
        return
    options["placeholder"] = _("blank")
    if field.kind is Kind.NUMBER:
        # Through its shortest text, or float32's 70.35 would show as 70.349998.
        state.setdefault(key, None if value is None else float(str(np.float32(value))))
        span = profile.high - profile.low or 1
        step = max(10.0 ** np.floor(np.log10(span / 20)), float(profile.whole))
        limit = max(_LARGEST, abs(value or 0) * 2)
        st.number_input(label, -limit, limit, None, float(step), "%f", **options)
        return
    codes = sorted({*answer_codes(field), *([] if value is None else [value])})
    state.setdefault(key, value)
    st.selectbox(label, codes, None, lambda code: value_text(field, code), **options)


def record_form(results: Results, draft: Draft) -> None:
    """The top drivers first; the other fields by search, or all at once."""
    fields, profiles, order = fields_of(results), profiles_of(results), ranked_fields(results)
    row, version = row_of(results, draft), st.session_state.get("form_version", 0)

    def draw(shown: list[int]) -> None:
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
            for at in shown:
                key = run_key(results, f"answer-{version}-{draft.start}-{at}")
                code = _days if fields[at].kind is Kind.DATE else float
                value = None if np.isnan(row[at]) else float(row[at])
                edit = {"on_change": _edit, "args": (results, draft.start, at, key, code)}
                _widget(fields[at], profiles[at], value, key=key, **edit)

    with st.container(key="form-leading"):
        draw(order[:LEADING])
    if not (others := order[LEADING:]):
        return
    found = st.multiselect(
        _("Other fields"),
        others,
        format_func=lambda at: fields[at].label,
        placeholder=_("Search the other {n} fields", n=len(others)),
        label_visibility="collapsed",
        key=run_key(results, "other-fields"),
    )
    if len(others) <= MOST_SHOWN and st.toggle(_("Show every field"), key="every-field"):
        found = others
    edited = dict(draft.edits)
    with st.container(key="form-others"):
        draw([at for at in others if at in found or at in edited])
