"""With no study open: bring a file, a database table or a sample."""

import streamlit as st

from satpred.data.reading.files import SUFFIXES
from satpred.data.samples.catalogue import SAMPLES
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.library import study_from_sample, study_from_upload
from satpred.ui import session, text
from satpred.ui.database import database_picker
from satpred.ui.preloading import missing_model, preload


def _upload() -> None:
    formats = ", ".join(suffix.lstrip(".").upper() for suffix in SUFFIXES)
    upload = st.file_uploader(_("Your table: one row per person or customer"), key="upload")
    text.aside(
        _("Reads {formats}. Your data stays on the computer that runs satpred.", formats=formats)
    )
    if upload is not None:
        try:
            with st.spinner(_("Reading the file")):
                study = study_from_upload(upload.name, upload.getvalue())
        except SatpredError as error:
            text.fault(error)
        else:
            session.switch_to(study)


def _samples() -> None:
    text.section(_("Or try a synthetic sample"))
    for column, (key, sample) in zip(st.columns(len(SAMPLES)), SAMPLES.items(), strict=True):
        with column.container(border=True, height="stretch", vertical_alignment="distribute"):
            with st.container(gap="xsmall"):
                text.section(sample.title)
                text.aside(sample.description)
            if st.button(_("Open sample"), key=f"sample-{key}"):
                session.switch_to(study_from_sample(key))


def start_screen() -> None:
    st.title(_("What drives satisfaction, who is about to leave, and what to change"), anchor=False)
    text.say(_("Upload survey answers or customer records, confirm what to predict, and run."))
    on_top = st.container()
    _upload()
    database_picker()
    _samples()
    session.JOBS.warm_up()
    preload()
    if remedy := missing_model():
        with on_top:
            text.note(_("{remedy} The other models work without it.", remedy=str(remedy)))
