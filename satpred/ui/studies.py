"""One saved study on the list: open, rename or delete it."""

import datetime
from pathlib import Path

import streamlit as st

from satpred.errors import SatpredError
from satpred.i18n import _, day
from satpred.study import store
from satpred.study.library import delete_study
from satpred.study.record import Study
from satpred.ui import session, text


def _describe(study: Study) -> str:
    made = day(datetime.datetime.fromisoformat(study.manifest.created).astimezone().date())
    recipe = study.data.recipe
    facts = [made, recipe.column(recipe.target).label if recipe.target else _("No target yet")]
    if study.manifest.synthetic:
        facts.append(_("Synthetic data"))
    if study.folder == (session.folder() or Path()).resolve():
        facts.append(_("Open in this tab"))
    return " · ".join(facts)


def _rename(study: Study, key: str) -> None:
    with st.popover(_("Rename")), st.form(f"rename-{key}-{study.manifest.revision}", border=False):
        name = st.text_input(_("New name"), study.name, max_chars=store.LONGEST_NAME)
        if st.form_submit_button(_("Save")):
            store.rename(study, name)
            st.rerun()


def _delete(folder: Path, name: str) -> None:
    with st.popover(_("Delete")):
        text.say(_("Delete “{name}” with its data and results? This cannot be undone.", name=name))
        if st.button(_("Delete for good"), key=f"delete-{folder.name}", type="primary"):
            session.JOBS.stop(folder.resolve())
            delete_study(folder)
            st.rerun()


def study_row(folder: Path) -> None:
    try:
        study = store.open_study(folder)
        name, detail = study.name, _describe(study)
    except SatpredError as error:
        study, name, detail = None, folder.name, str(error)
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", key=f"study-{folder.name}"
    ):
        with st.container(gap=None):
            text.section(name)
            text.aside(detail)
        if study is not None:
            if st.button(_("Open"), key=f"open-{folder.name}", type="primary"):
                session.switch_to(study)
            _rename(study, folder.name)
        _delete(folder, name)
