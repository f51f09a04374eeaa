"""The saved studies: open, rename, export or delete one, and import another."""

import datetime
import io
from pathlib import Path

import streamlit as st

from satpred.errors import SatpredError
from satpred.i18n import _, day
from satpred.study import store
from satpred.study.archive import SUFFIX, import_archive, write_archive
from satpred.study.consent import allow_database, consent_sentence, what_it_reads
from satpred.study.jobs import JobState
from satpred.study.library import delete_study, new_folder, safe_stem
from satpred.study.record import Study
from satpred.ui import session, text
from satpred.ui.downloads import download

STUDIES_A_PAGE = 12


def _describe(study: Study) -> str:
    made = day(datetime.datetime.fromisoformat(study.manifest.created).astimezone().date())
    recipe, state = study.data.recipe, session.JOBS.state(study.folder)[0]
    facts = [made, recipe.column(recipe.target).label if recipe.target else _("No target yet")]
    if study.manifest.synthetic:
        facts.append(_("Synthetic data"))
    if state.busy:
        facts.append(_("Comparison under way"))
    elif state is JobState.FAILED:
        facts.append(_("Comparison failed"))
    if (opened := session.folder()) and study.folder == opened.resolve():
        facts.append(_("Open in this tab"))
    return " · ".join(facts)


# Callbacks get the study as the list showed it, so a change made meanwhile is noticed.
def _save_name(study: Study, key: str) -> None:
    with session.noticing():
        store.rename(study, st.session_state[key])


def _allow(study: Study) -> None:
    with session.noticing():
        allow_database(study)


def _remove(folder: Path) -> None:
    with session.noticing():
        session.JOBS.stop(folder.resolve())
        delete_study(folder)
        if folder == session.folder():
            session.close_study()


def _rename(study: Study) -> None:
    key = f"name-{study.folder.name}-{study.manifest.revision}"
    with st.popover(_("Rename"), key=f"rename-{key}"), st.form(f"form{key}", border=False):
        st.text_input(_("New name"), study.name, max_chars=store.LONGEST_NAME, key=key)
        st.form_submit_button(_("Save"), on_click=_save_name, args=(study, key))


def _export(study: Study) -> None:
    def build() -> bytes:
        file = io.BytesIO()
        write_archive(store.open_study(study.folder), file)
        return file.getvalue()

    with st.popover(_("Export")):
        text.say(_("One file, with the results, every row of the table, and the uploaded file."))
        name = safe_stem(study.name) + SUFFIX
        download(_("Download"), build, name, key=f"export-{study.folder.name}")


def _delete(folder: Path, name: str) -> None:
    with st.popover(_("Delete"), key=f"deleting-{folder.name}"):
        text.say(_("Delete “{name}” with its data and results? This cannot be undone.", name=name))
        st.button(
            _("Delete for good"),
            key=f"delete-{folder.name}",
            type="primary",
            on_click=_remove,
            args=(folder,),
        )


def _consent(study: Study) -> None:
    if source := study.manifest.imported_database:
        with st.expander(_("Refreshing from the database is off"), icon=":material/database:"):
            text.say(consent_sentence(source))
            st.code(what_it_reads(source), language="sql", wrap_lines=True)
            key = f"allow-{study.folder.name}"
            st.button(_("Allow refreshing"), key=key, on_click=_allow, args=(study,))


def study_row(folder: Path) -> None:
    try:
        study = store.open_study(folder)
        name, detail = study.name, _describe(study)
    except SatpredError as error:
        study, name, detail = None, folder.name, str(error)
    with st.container(border=True, key=f"study-{folder.name}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                text.section(name)
                text.aside(detail)
            if study is not None:
                if st.button(_("Open"), key=f"open-{folder.name}", type="primary"):
                    session.switch_to(study)
                _rename(study)
                _export(study)
            _delete(folder, name)
        if study is not None:
            _consent(study)


def study_list(folders: list[Path]) -> None:
    pages, rows = -(-len(folders) // STUDIES_A_PAGE), st.container()
    page = st.pagination(pages, key=f"studies-of-{pages}") if pages > 1 else 1
    with rows:
        for folder in folders[(page - 1) * STUDIES_A_PAGE : page * STUDIES_A_PAGE]:
            study_row(folder)


def import_button() -> None:
    # A new key empties the box and closes it, so that one upload makes one study.
    imports = st.session_state.get("imports", 0)
    with st.popover(_("Import a study"), icon=":material/upload:", key=f"importing-{imports}"):
        upload = st.file_uploader(_("A study exported from satpred"), SUFFIX, key=f"zip-{imports}")
        if upload is not None:
            st.session_state.imports = imports + 1
            with session.noticing(), st.spinner(_("Reading the file")):
                import_archive(upload, new_folder(), upload.name)
            st.rerun()
