"""Files that are built on a click, and the sentence for one that could not be built."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from satpred.errors import SatpredError
from satpred.i18n import _, language, speaking
from satpred.ui import text


def _problems() -> list[str]:
    """This tab's, in a list that a download's thread can reach."""
    problems: list[str] = st.session_state.setdefault("download_problems", [])
    return problems


def download(
    label: str,
    build: Callable[[], bytes],
    file_name: str,
    *,
    key: str | None = None,
    look: Literal["primary", "secondary", "tertiary"] = "secondary",
) -> None:
    """The file is built on the click, on another thread, and the page does not run again."""
    code, problems = language(), _problems()

    def content() -> bytes:
        try:
            with speaking(code):
                return build()
        except SatpredError as error:
            problems.append(str(error))
            raise

    st.download_button(
        label,
        content,
        file_name,
        key=key or f"download-{file_name}",
        on_click="ignore",
        type=look,
        icon=":material/download:",
    )


@st.fragment
def explain_failures() -> None:
    """Streamlit words every failed download alike. The style sheet hides its sentence, and
    `failed_downloads.js` presses this hidden button for ours."""
    if st.button(_("Download"), key="explain-download"):
        problems = _problems()
        unknown = _("The file could not be made; your study is safe, so reload to try again.")
        for said in dict.fromkeys(problems or [unknown]):
            st.toast(text.literal(said), icon=":material/error:", duration="infinite")
        problems.clear()
