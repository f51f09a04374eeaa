"""Which columns a click on a chart means."""

import streamlit as st


def clicked_positions(chart: str) -> list[int]:
    """The `customdata` of the selected point of `widgets.chart(..., chart)`; none if deselected."""
    points = st.session_state[f"chart-{chart}"].selection.points
    return list(points[0]["customdata"]) if points else []
