"""Charts, tables and downloads, as every page shows them."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from satpred.charts.theme import PLOT_CONFIG
from satpred.data.export import table_bytes
from satpred.i18n import _, language
from satpred.ui.downloads import download

type Frame = pd.DataFrame | Callable[[], pd.DataFrame]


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
        event = st.plotly_chart(
            figure, key=f"chart-{name}", config=config, height=figure.layout.height, **options
        )
        with st.container(horizontal=True, horizontal_alignment="right"):
            download_table(table, name)
    return event


def _local_formats(frame: pd.DataFrame) -> dict[Any, Any]:
    """The grid writes decimals and dates the English way unless told otherwise."""
    if language() == "en":
        return {}
    decimals = (
        name for name, cells in frame.select_dtypes("floating").items() if (cells % 1).any()
    )
    return {
        **dict.fromkeys(decimals, st.column_config.NumberColumn(format="localized")),
        **dict.fromkeys(
            frame.select_dtypes("datetime"), st.column_config.DatetimeColumn(format="DD/MM/YYYY")
        ),
    }


def table(frame: pd.DataFrame, name: str | None = None, **options: Any) -> Any:
    """With a download, where it is given a name."""
    with st.container(gap=None):
        options["column_config"] = _local_formats(frame) | options.get("column_config", {})
        event = st.dataframe(frame, **{"hide_index": True, "placeholder": "", **options})
        if name:
            with st.container(horizontal=True, horizontal_alignment="right"):
                download_table(frame, name)
    return event


def pick[Option](
    label: str, options: Mapping[Option, str], chosen: object, key: str, **more: Any
) -> Option:
    """A select box over values and their names. It starts at `chosen`, or else at the first."""
    values = list(options)
    start = next((at for at, value in enumerate(values) if value == chosen), 0)
    picked: Option = st.selectbox(label, values, start, options.__getitem__, key=key, **more)
    return picked


def lazy_tabs(key: str, tabs: Mapping[str, Callable[..., object]], *arguments: object) -> None:
    """Tabs of which only the open one is computed, by calling it with the arguments."""
    shown = st.tabs(list(tabs), key=f"{key}-{language()}", on_change="rerun")
    for tab, draw in zip(shown, tabs.values(), strict=True):
        if tab.open:
            with tab:
                draw(*arguments)
