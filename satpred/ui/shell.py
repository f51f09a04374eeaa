"""The frame around every page: navigation, the sidebar, and errors as sentences."""

import html
import logging
from pathlib import Path

import streamlit as st

from satpred.errors import SatpredError
from satpred.i18n import LANGUAGES, _
from satpred.settings import load_settings
from satpred.study.record import Study
from satpred.study.survey.questionnaire import has_questionnaire
from satpred.ui import session, text
from satpred.ui.downloads import explain_failures
from satpred.ui.job import job_status
from satpred.ui.streamlit_words import translate_streamlit

SIDEBAR_WIDTH = 236

log = logging.getLogger(__name__)


def _pages(study: Study | None) -> list[st.Page]:
    """Pages with nothing to show are hidden, and still answer a direct link."""
    is_open = study is not None
    has_ratings = study is not None and has_questionnaire(study.data.recipe)
    pages = [
        ("overview", _("Overview") if is_open else _("Start"), "home", True),
        ("data", _("Data"), "table", is_open),
        ("correlations", _("Correlations"), "grid_on", is_open),
        ("survey", _("Survey"), "checklist", has_ratings),
        ("models", _("Models"), "leaderboard", is_open),
        ("drivers", _("Drivers"), "sort", is_open),
        ("what_if", _("What-if"), "tune", is_open),
        ("actions", _("Actions"), "call", is_open),
        ("report", _("Report"), "description", is_open),
        ("studies", _("Studies"), "folder_open", True),
    ]
    return [
        st.Page(
            f"pages/{name}.py",
            title=title,
            icon=f":material/{icon}:",
            default=name == "overview",
            visibility="visible" if shown else "hidden",
        )
        for name, title, icon, shown in pages
    ]


def _sidebar(study: Study | None) -> None:
    if study is not None:
        with st.container(gap="xsmall"):
            text.file_name(study.name)
            if study.manifest.synthetic:
                st.badge(_("Synthetic data"), color="orange")
        job_status(study)
    st.segmented_control(
        _("Language"),
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        key="language",
        required=True,
        label_visibility="collapsed",
    )
    if load_settings().server.password:
        # Streamlit's own links open another tab, which would leave this one showing the study.
        label = html.escape(_("Sign out"))
        st.html(f'<a class="sp-aside sp-quiet" href="sign-out">{label}</a>')


def _watchers(assets: Path) -> None:
    """For what only the browser notices."""
    names = ["failed_downloads.js", *["ended_session.js"] * bool(load_settings().server.password)]
    code = "\n".join((assets / name).read_text(encoding="utf-8") for name in names)
    with st.container(key="watchers"):
        st.html(f"<script>{code}</script>", unsafe_allow_javascript=True)
        explain_failures()


def show_error(error: Exception) -> bool:
    """Streamlit's hook for whatever a page, fragment or callback raises."""
    if isinstance(error, SatpredError):
        text.fault(error)
    else:
        log.error("A page failed", exc_info=error)
        text.fault(
            _("Something went wrong on this page; your study is safe, so reload to try again.")
        )
    return True


def draw(assets: Path) -> None:
    st.set_page_config(
        page_icon=assets / "icon.png", layout="wide", initial_sidebar_state=SIDEBAR_WIDTH
    )
    session.begin()
    study, unreadable = None, None
    try:
        study = session.current_study()
        pages = _pages(study)
    except SatpredError as error:
        session.close_study()
        study, unreadable, pages = None, str(error), _pages(None)
    page = st.navigation(pages, expanded=True)
    st.set_page_config(page_title=f"{page.title} · satpred")
    st.logo(assets / "logo.svg", size="large")
    st.html(assets / "style.css")
    translate_streamlit()
    _watchers(assets)
    with st.sidebar:
        _sidebar(study)
    # Always there, so that a notice does not shift the page's widgets and reset them.
    with st.container():
        if notice := unreadable or session.take_notice():
            text.fault(notice)
    try:
        page.run()
    except SatpredError as error:
        text.fault(error)
    finally:
        session.page_drawn()
