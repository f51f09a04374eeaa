"""Starting, following and stopping a study's background job."""

import time
from dataclasses import dataclass

import streamlit as st

from satpred.comparison.settings import Settings
from satpred.i18n import _
from satpred.study.jobs import JobState
from satpred.study.record import Study
from satpred.study.runs import finished_keys, last_settings
from satpred.study.store import is_study, open_study
from satpred.study.table_summary import keep_summary
from satpred.ui import session, text

EAGER_POLL_SECONDS, POLL_SECONDS = 0.25, 0.6
"""For the first result and the drivers, and between them: a look costs the browser 0.1 s."""
FIRST_MODEL_SECONDS = 0.6
"""Run waits this long for a first result, which spares drawing the page once without any."""
REDRAW_SECONDS = 1.5
"""Drawing charts for every model that finishes would take the cores from those that follow."""


@dataclass(frozen=True)
class _Progress:
    state: JobState
    done: int
    total: int

    @property
    def wording(self) -> str:
        if self.state is JobState.QUEUED:
            return _("Waiting for another study's comparison to end")
        if self.done == self.total:
            return _("Measuring the drivers")
        return _("{done} of {total} models done", done=self.done, total=self.total)


def _progress(study: Study) -> _Progress:
    keys = last_settings(study).keys
    return _Progress(
        session.JOBS.state(study.folder)[0], len(finished_keys(study, keys)), len(keys)
    )


def job_is_busy(study: Study) -> bool:
    return session.JOBS.state(study.folder)[0].busy


def _start(study: Study, settings: Settings) -> Study:
    study = session.JOBS.start(study, settings)
    patience = time.monotonic() + FIRST_MODEL_SECONDS
    keep_summary(study, study.data.table)
    while time.monotonic() < patience and not finished_keys(study, settings.keys):
        time.sleep(0.02)
    return study


def run_button(
    study: Study, label: str, settings: Settings | None = None, key: str = "run"
) -> None:
    """By default, with the settings of the last run."""
    session.JOBS.warm_up()
    if st.button(label, key=key, type="primary", icon=":material/play_arrow:"):
        with st.spinner(_("Preparing the rows")):
            session.edit(lambda latest: _start(latest, settings or last_settings(study)))


def progress_panel(study: Study) -> None:
    session.follow_job()
    progress = _progress(study)
    st.progress(progress.done / progress.total, progress.wording)


def _watch(study: Study, drawn: _Progress, drawn_at: float) -> None:
    # Someone else may have deleted the study, or started another run of it.
    if not is_study(study.folder) or open_study(study.folder).manifest.run != study.manifest.run:
        st.rerun()
    now = _progress(study)
    due = not drawn.done or time.monotonic() - drawn_at > REDRAW_SECONDS
    moved = now.done != drawn.done and ((session.follows_job() and due) or now.done == now.total)
    if moved or now.state is not drawn.state:
        st.rerun()
    st.progress(now.done / now.total, now.wording)


def job_status(study: Study) -> None:
    """For the sidebar, on every page."""
    state, reason = session.JOBS.state(study.folder)
    if state is JobState.FAILED:
        text.fault(reason)
        run_button(study, _("Try again"), key="run-failed")
    if state.busy:
        drawn = _progress(study)
        eager = state is JobState.RUNNING and drawn.done in (0, drawn.total)
        watch = st.fragment(_watch, run_every=EAGER_POLL_SECONDS if eager else POLL_SECONDS)
        watch(study, drawn, time.monotonic())
    if state in (JobState.QUEUED, JobState.RUNNING):
        st.button(
            _("Stop"),
            icon=":material/stop_circle:",
            width="stretch",
            on_click=session.JOBS.stop,
            args=(study.folder,),
        )
