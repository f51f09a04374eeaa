"""The open study's correlations, computed once for each choice of method and rows."""

from functools import lru_cache

import streamlit as st

from satpred.i18n import _, language
from satpred.stats.correlation import Method
from satpred.study.correlations.columns import Columns, analysed_columns, quick_for
from satpred.study.correlations.pairs import METHOD_NAMES, Correlations, correlations_of
from satpred.study.record import Data

EVERY_ROW = "correlate-every-row"


@lru_cache(2)
def _columns(data: Data, every_row: bool, _language: str) -> Columns:
    return analysed_columns(data.table, data.recipe, every_row)


@lru_cache(4)
def _correlations(data: Data, method: Method, every_row: bool, code: str) -> Correlations:
    columns = _columns(data, every_row, code)
    return correlations_of(columns if every_row else quick_for(columns, method), method)


def choose_method() -> Method:
    return st.segmented_control(
        _("Measure for numbers and ratings"),
        list(Method),
        default=Method.PEARSON,
        format_func=lambda method: str(METHOD_NAMES[method]),
        required=True,
        key="correlation-method",
        label_visibility="collapsed",
    )


def chosen_correlations(data: Data, method: Method) -> Correlations:
    with st.spinner(_("Correlating the columns")):
        return _correlations(data, method, bool(st.session_state.get(EVERY_ROW)), language())
