"""The queue, with real worker processes."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import psutil
import pytest

from satpred.comparison.settings import Settings
from satpred.errors import SatpredError
from satpred.i18n import _, speaking
from satpred.study import jobs, store
from satpred.study.files import read_json, write_json
from satpred.study.insights.saved import is_explained
from satpred.study.jobs import JOB, MOST_ATTEMPTS, Job, JobQueue, JobState
from satpred.study.leftovers import partial_name
from satpred.study.library import delete_study
from satpred.study.results import finished_results
from satpred.study.runs import finished_keys
from satpred.study.training import sole_trainer
from tests.studies import (
    ENDLESS,
    QUICK,
    begun,
    contents,
    eventually,
    fits,
    fitting_process,
    is_gone,
    leftovers,
    new_study,
    room_for,
)


def workers():
    return [one for one in psutil.Process().children() if "study.worker" in str(one.cmdline())]


@pytest.fixture
def queue():
    queue = JobQueue()
    yield queue
    queue.close()
    assert workers() == []


def kill_worker(queue):
    psutil.Process(killed := queue.worker_id).kill()
    eventually(lambda: queue.worker_id != killed)


def test_jobs_take_turns_and_stop_keeps_the_finished_models(queue, tmp_path):
    first = queue.start(new_study(tmp_path / "first"), ENDLESS)
    second = queue.start(new_study(tmp_path / "second", "Fee"), QUICK)
    third = queue.start(new_study(tmp_path / "third"), QUICK)
    eventually(lambda: finished_keys(first, ("linear",)))
    states = [queue.state(study.folder)[0] for study in (first, second, third)]
    assert states == [JobState.RUNNING, JobState.QUEUED, JobState.QUEUED]
    [worker] = workers()
    assert worker.nice() != psutil.Process().nice()

    before = contents(first.folder)
    with pytest.raises(SatpredError, match="between 2 and 20 folds"):
        queue.start(first, replace(QUICK, folds=1))
    assert contents(first.folder) == before and queue.worker_id == worker.pid

    queue.stop(third.folder)
    queue.stop(first.folder)
    assert not worker.is_running() and queue.state(first.folder) == (JobState.IDLE, None)
    assert set(finished_results(first).records) == {"baseline", "linear"}
    eventually(lambda: queue.worker_id is None)
    results = finished_results(second)
    assert results.complete and is_explained(results) and results.outcome.column == "Fee"
    assert finished_keys(third, QUICK.keys) == []
    assert list(tmp_path.rglob(JOB)) == leftovers(tmp_path) == []


def test_a_killed_worker_is_replaced_without_anyone_looking(queue, tmp_path):
    settings = replace(ENDLESS, folds=2, parameters={"random_forest": {"trees": 200.0}})
    study = queue.start(new_study(tmp_path / "study"), settings)
    kill_worker(queue)
    eventually(lambda: finished_keys(study, ("linear",)))
    before = fits(study.folder)
    kill_worker(queue)
    eventually(lambda: not (study.folder / JOB).exists())
    assert finished_results(study).complete and leftovers(tmp_path) == []
    assert fits(study.folder)["linear.model"] == before["linear.model"]


def test_a_job_resumes_when_one_of_its_fitting_processes_is_killed(queue, tmp_path):
    settings = replace(ENDLESS, folds=2, parameters={"random_forest": {"trees": 1000.0}})
    study = queue.start(new_study(tmp_path / "study"), settings)
    eventually(lambda: finished_keys(study, ("linear",)))
    fitting_process(first := queue.worker_id).kill()
    eventually(lambda: queue.worker_id not in (first, None))
    eventually(lambda: not (study.folder / JOB).exists())
    assert finished_results(study).records["random_forest"].status == "ok"


def test_a_server_killed_again_and_again_leaves_no_worker_and_its_job_resumes(queue, tmp_path):
    models = ("linear", "random_forest", "adaboost", "blend")
    study = begun(new_study(tmp_path / "study"), Settings(models=models))
    write_json(study.folder / JOB, Job("en"))
    server = (
        "import sys, pathlib; from satpred.study.jobs import JobQueue; "
        "JobQueue().state(pathlib.Path(sys.argv[1])); print(flush=True); input()"
    )
    kept = {}
    for awaited in (None, "baseline", "random_forest", "blend"):
        command = [sys.executable, "-c", server, study.folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            if awaited:
                eventually(partial(finished_keys, study, (awaited,)))
            children = psutil.Process(process.pid).children(recursive=True)
            process.kill()
        for child in children:
            eventually(partial(is_gone, child))
        now = fits(study.folder)
        assert kept.items() <= now.items()
        kept = {f"{key}.model": now[f"{key}.model"] for key in finished_keys(study, models[:-1])}
    eventually(lambda: queue.state(study.folder)[0] is JobState.IDLE)
    assert finished_results(study).complete and is_explained(finished_results(study))


def test_a_job_that_keeps_killing_its_worker_fails_and_can_be_tried_again(queue, tmp_path):
    study = queue.start(new_study(tmp_path / "study"), ENDLESS)
    for _attempt in range(MOST_ATTEMPTS + 1):
        eventually(lambda: queue.state(study.folder)[0] is JobState.RUNNING)
        kill_worker(queue)
    for looking in (queue, JobQueue()):
        state, reason = looking.state(study.folder)
        assert state is JobState.FAILED and "keeps ending early" in reason
    assert workers() == []
    assert queue.state(queue.start(study, QUICK).folder)[0] is JobState.RUNNING


def test_restarts_count_against_a_job_only_while_it_gets_nowhere(queue, tmp_path):
    study = begun(new_study(tmp_path / "study"))
    write_json(study.folder / JOB, Job("en", attempts=MOST_ATTEMPTS, done=-1))
    assert queue.state(study.folder)[0] is JobState.RUNNING
    assert read_json(study.folder / JOB, Job) == Job("en", attempts=1, done=0)


def test_a_disk_that_fills_in_a_job_fails_it_once_with_a_sentence(queue, tmp_path, monkeypatch):
    study = new_study(tmp_path / "study")
    with room_for(0):
        queue.warm_up()
    monkeypatch.setattr(jobs, "_spawn", lambda: pytest.fail("A second worker was started"))
    with speaking("vi"):
        study = queue.start(study, QUICK)
        sentence = _("The disk is full, so this could not be saved; free some space and try again.")
    with room_for(0):
        eventually(lambda: queue.worker_id is None)
        states = [queue.state(study.folder), JobQueue().state(study.folder)]
    assert states[0] == (JobState.FAILED, sentence) == queue.state(study.folder)
    assert states[1][0] is JobState.FAILED and "The disk is full" in states[1][1]
    assert leftovers(tmp_path) == [] and store.open_study(study.folder) == study


def test_a_study_that_another_program_trains_is_left_to_it(queue, tmp_path):
    study = new_study(tmp_path / "study")
    with sole_trainer(study.folder), ThreadPoolExecutor(1) as other:
        assert other.submit(queue.state, study.folder).result()[0] is JobState.ELSEWHERE
        for attempt in (lambda: queue.start(study, QUICK), lambda: delete_study(study.folder)):
            with pytest.raises(SatpredError, match="running already"):
                other.submit(attempt).result()
    assert store.open_study(study.folder) == study


def test_a_damaged_job_file_fails_and_a_deleted_study_stays_deleted(queue, tmp_path):
    study = new_study(tmp_path / "study")
    (study.folder / JOB).write_text("{")
    assert queue.state(study.folder)[0] is JobState.FAILED
    delete_study(study.folder)
    assert queue.state(study.folder) == (JobState.IDLE, None)
    with pytest.raises(SatpredError, match="has been deleted"):
        store.rename(study, "back")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="The launcher is a shell script")
def test_stop_clears_the_files_of_a_worker_behind_a_launcher(queue, tmp_path, monkeypatch):
    """As in a virtual environment on Windows: the process that is started is not the Python."""
    stalling = "import os, time; os.fsync = lambda file: time.sleep(600); "
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$1" "$2" "{stalling}$3"\nexit $?\n')
    launcher.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(launcher))
    study = queue.start(new_study(tmp_path / "study"), QUICK)
    eventually(lambda: leftovers(study.folder))
    [python] = psutil.Process(queue.worker_id).children()
    (someone_elses := study.folder / partial_name()).touch()
    queue.stop(study.folder)
    assert leftovers(study.folder) == [someone_elses]
    eventually(partial(is_gone, python))
    assert queue.state(study.folder) == (JobState.IDLE, None)
