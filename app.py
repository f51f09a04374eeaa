"""The dashboard. Start it with `satpred`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from satpred.server.guards import guards
from satpred.ui.shell import draw, show_error


def main() -> None:
    draw(Path(__file__).parent / "assets")


# Given as a function, `main` runs before every page, also for a direct link on a cold server.
app = st.App(main, middleware=guards(st.get_option), on_script_error=show_error)
