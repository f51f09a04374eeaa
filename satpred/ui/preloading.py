"""Loading what charts and statistics need while the user still reads the first page."""

import importlib

import plotly.graph_objects as go
import streamlit as st

_LIBRARIES = ("scipy.stats", "scipy.cluster.hierarchy", "statsmodels.stats.oneway")


def preload() -> None:
    """Call it last on a page without charts. The browser fetches Plotly, several megabytes, only
    when it meets a chart, so it is given one that the style sheet hides."""
    st.plotly_chart(go.Figure(), key="preload", config={"staticPlot": True})
    for name in _LIBRARIES:
        importlib.import_module(name)
