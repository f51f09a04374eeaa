"""Loading what other pages need while the user still reads the first one."""

import importlib
from functools import cache

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from satpred.i18n import Message
from satpred.models.lightgbm_loading import NoOpenMPError, load_lightgbm
from satpred.study.insights.cases import contact_order
from satpred.study.results import Results

_LIBRARIES = (
    "sklearn",
    "babel.dates",
    "scipy.cluster.hierarchy",
    "statsmodels.stats.oneway",
)
_PRELOADED = "preloaded"


def preload() -> None:
    """Call it last on a page. The browser fetches Plotly and the grid, several megabytes, only
    when it meets them, so it is given one of each that the style sheet hides."""
    if not st.session_state.get(_PRELOADED):
        with st.container(key="preload"):
            st.plotly_chart(go.Figure(), key="preload-chart", config={"staticPlot": True})
            st.dataframe(pd.DataFrame())
    for name in _LIBRARIES:
        importlib.import_module(name)
    missing_model()
    st.session_state[_PRELOADED] = True


@cache
def missing_model() -> Message | None:
    """What to install, where LightGBM cannot load."""
    try:
        load_lightgbm()
    except NoOpenMPError as error:
        return error.remedy
    return None


def preload_study(results: Results) -> None:
    """Also the study's table and its contact list, which take a second at a million rows."""
    preload()
    _table = results.study.data.table
    contact_order(results)
