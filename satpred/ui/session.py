"""What one browser tab knows: its study and language. All else is read from the study's folder."""

import atexit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from satpred.data.recipe import Recipe
from satpred.data.table import Table
from satpred.errors import SatpredError
from satpred.i18n import LANGUAGES, follow_reader
from satpred.study import store
from satpred.study.jobs import JobQueue
from satpred.study.library import find_folder, sweep_library
from satpred.study.record import Study

JOBS = JobQueue()
atexit.register(JOBS.close)


def _reader_language() -> str | None:
    if get_script_run_ctx(suppress_warning=True) is None:
        return None
    code: str | None = st.session_state.get("language")
    return code


follow_reader(_reader_language)


def begin() -> None:
    """Settle this tab's language and study. The address holds both, so a refresh keeps them."""
    state, address = st.session_state, st.query_params
    if "language" not in state:
        sweep_library()
    of_browser = (st.context.locale or "")[:2]
    usual = of_browser if of_browser in LANGUAGES else "en"
    if state.get("language") not in LANGUAGES:
        state.language = address["lang"] if address.get("lang") in LANGUAGES else usual
    key = state.pop("opening", None) or address.get("study")
    folder: Path | None = state.get("folder")
    if key and (folder is None or key != folder.name):
        _leave_study()
        folder = find_folder(key)
    if (key or folder) and not (folder and store.is_study(folder)):
        _leave_study()
        folder, state.notice = None, store.deleted_sentence()
    state.folder = folder
    wanted = {"study": folder and folder.name, "lang": state.language != usual and state.language}
    if address.to_dict() != (wanted := {name: value for name, value in wanted.items() if value}):
        address.from_dict(wanted)
    state.revision_acted_on = state.pop("revision_shown", None)
    state.follows_job = False


def _leave_study() -> None:
    """No widget's value outlives the study that it was set for."""
    for key in set(st.session_state) - {"language", "notice"}:
        del st.session_state[key]


def close_study() -> None:
    _leave_study()
    st.query_params.pop("study", None)


def switch_to(study: Study) -> NoReturn:
    st.session_state.opening = study.folder.name
    st.switch_page("pages/overview.py")


def folder() -> Path | None:
    found: Path | None = st.session_state.get("folder")
    return found


def current_study() -> Study | None:
    if (opened := folder()) is None:
        return None
    study = store.open_study(opened)
    st.session_state.setdefault("revision_shown", study.manifest.revision)
    return study


def widget_key(name: str) -> str:
    """For a widget that shows something saved: it starts afresh whenever the study changes."""
    return f"{name}@{st.session_state.get('revision_shown')}"


@contextmanager
def noticing() -> Iterator[None]:
    """A refusal inside is shown at the top of the page when that is next drawn."""
    try:
        yield
    except SatpredError as error:
        st.session_state.notice = str(error)


def save(change: Callable[[Study], Study]) -> None:
    """Change the study as this tab last showed it; the callback form of `edit`.

    A refusal, or a clash with someone else's change, leaves the study alone and becomes a notice.
    """
    state = st.session_state
    with noticing():
        study = store.open_study(state.folder)
        seen = state.get("revision_acted_on")
        seen = state.get("revision_shown", study.manifest.revision) if seen is None else seen
        change(replace(study, manifest=replace(study.manifest, revision=seen)))
    state.pop("revision_shown", None)
    state.pop("revision_acted_on", None)


def edit(change: Callable[[Study], Study]) -> NoReturn:
    """`save`, then draw the page again."""
    save(change)
    st.rerun()


def recipe_change(revise: Callable[[Table, Recipe], Recipe]) -> Callable[[Study], Study]:
    """For `edit` or `save`: one undoable step."""
    return lambda study: store.change_recipe(study, revise(study.data.table, study.data.recipe))


def page_drawn() -> None:
    """From here on, callbacks and fragments act on what this run has shown."""
    st.session_state.pop("revision_acted_on", None)


def take_notice() -> str | None:
    notice: str | None = st.session_state.pop("notice", None)
    return notice


def follow_job() -> None:
    """Draw this page again each time a model finishes."""
    st.session_state.follows_job = True


def follows_job() -> bool:
    return bool(st.session_state.get("follows_job"))
