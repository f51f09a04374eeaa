"""Charts, tables and downloads, as every page shows them."""

from collections.abc import Callable
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from satpred.charts.theme import PLOT_CONFIG
from satpred.data.export import table_bytes
from satpred.i18n import _, language, speaking

Frame = pd.DataFrame | Callable[[], pd.DataFrame]


def download(
    label: str,
    build: Callable[[], bytes],
    file_name: str,
    *,
    key: str | None = None,
    look: Literal["primary", "secondary", "tertiary"] = "secondary",
) -> None:
    """The file is built on the click, on another thread, and the page does not run again."""
    code = language()

    def content() -> bytes:
        with speaking(code):
            return build()

    st.download_button(
        label,
        content,
        file_name,
        key=key or f"download-{file_name}",
        on_click="ignore",
        type=look,
        icon=":material/download:",
    )


def download_table(
    table: Frame, name: str, label: str | None = None, suffix: str = ".xlsx"
) -> None:
    """`name` is the file's stem, in our own words, and unique on the page."""
    download(
        label or _("Table"),
        lambda: table_bytes(table() if callable(table) else table, suffix),
        name + suffix,
        look="secondary" if label else "tertiary",
    )


def chart(figure: go.Figure, table: Frame, name: str, **options: Any) -> Any:
    """A chart with its table to download; `options` such as `on_select` go to Streamlit."""
    with st.container(gap=None):
        config = {**PLOT_CONFIG, "displayModeBar": "hover", "modeBarButtons": [["toImage"]]}
        height = figure.layout.height or "content"
        event = st.plotly_chart(
            figure, key=f"chart-{name}", config=config, height=height, **options
        )
        with st.container(horizontal=True, horizontal_alignment="right"):
            download_table(table, name)
    return event


def table(frame: pd.DataFrame, name: str | None = None, **options: Any) -> Any:
    """With a download, where it is given a name."""
    with st.container(gap=None):
        event = st.dataframe(frame, **{"hide_index": True, "placeholder": "", **options})
        if name:
            with st.container(horizontal=True, horizontal_alignment="right"):
                download_table(frame, name)
    return event
