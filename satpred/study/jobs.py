"""Background comparisons: a queue that hands one study at a time to a worker process."""

import os
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

import msgspec

from satpred.comparison.pool import import_path
from satpred.comparison.settings import Settings
from satpred.errors import SatpredError
from satpred.i18n import _, language
from satpred.study.files import read_json, saving, write_json
from satpred.study.leftovers import WRITER, sweep_after
from satpred.study.planning import plan_run
from satpred.study.record import Study
from satpred.study.runs import begin_run, finished_keys, last_settings
from satpred.study.store import is_study, open_study, update
from satpred.study.training import sole_trainer

JOB = "job.json"
MOST_ATTEMPTS = 3
"""A job that keeps killing its worker, as by using all memory, is not resumed for ever."""
ENDING_PATIENCE = 5
"""Seconds."""


class JobState(StrEnum):
    IDLE = "idle"
    QUEUED = "queued"
    RUNNING = "running"
    ELSEWHERE = "elsewhere"
    """Another program, such as the command line, is training this study."""
    FAILED = "failed"

    @property
    def busy(self) -> bool:
        return self in (JobState.QUEUED, JobState.RUNNING, JobState.ELSEWHERE)


@dataclass(frozen=True)
class Job:
    """On disk from Run until the work is done or stopped, so that it outlives the server."""

    language: str
    attempts: int = 0
    """How often it was resumed since a model last finished."""
    done: int = 0
    error: str | None = None


@dataclass(frozen=True)
class Order:
    """The one line that a worker reads."""

    folder: bytes
    language: str


@dataclass(frozen=True)
class Worker:
    process: subprocess.Popen[bytes]
    """On Windows, this is a launcher, which the Python behind it briefly outlives."""
    mark: str
    """In the names of the files that it has not finished."""
    silent: threading.Event = field(default_factory=threading.Event)
    """Set when its output closes, which is when the Python has ended."""


def _spawn() -> Worker:
    mark = uuid.uuid4().hex[:8]
    process = subprocess.Popen(
        # Not with -m, which would have each fitting process load the worker's modules again.
        [sys.executable, "-P", "-c", "from satpred.study.worker import main; main()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        env=os.environ | import_path() | {WRITER: mark},
        # Windows only; elsewhere the worker lowers its own priority.
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    return Worker(process, mark)


def _end(folder: Path, worker: Worker) -> None:
    worker.process.kill()
    worker.process.wait()
    assert worker.process.stdin is not None
    worker.process.stdin.close()
    worker.silent.wait(ENDING_PATIENCE)
    sweep_after(folder, worker.mark)


def _models_done(folder: Path) -> int:
    study = open_study(folder)
    return len(finished_keys(study, last_settings(study).keys))


def _trained_elsewhere(folder: Path) -> bool:
    # In a read-only folder there is no lock to take, and nobody trains.
    try:
        with suppress(OSError), sole_trainer(folder, patience=0):
            pass
    except SatpredError:
        return True
    return False


class JobQueue:
    """One worker at a time, so that jobs wait their turn and the pages keep a share of the cores.

    A spare worker has its libraries loaded before anyone presses Run.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: dict[Path, Job] = {}
        self._current: tuple[Path, Worker] | None = None
        self._spare: Worker | None = None
        # Kept here as well as on disk, since a full disk is one of the reasons.
        self._failures: dict[Path, str] = {}

    @property
    def worker_id(self) -> int | None:
        """The process that is training now."""
        current = self._current
        return None if current is None else current[1].process.pid

    def warm_up(self) -> None:
        with self._lock:
            if self._spare is not None and self._spare.process.poll() is not None:
                self._drop_spare()
            if self._spare is None and self._current is None:
                self._spare = _spawn()

    def start(self, study: Study, settings: Settings) -> Study:
        """Bad settings or data raise here, and leave the study and any running job as they were."""
        dataset, plan = plan_run(study.data.table, study.data.recipe, settings)
        # Refuses a study that someone else has changed, before their job is stopped.
        update(study)
        self.stop(study.folder)
        with saving(study.folder), sole_trainer(study.folder):
            study = begin_run(study, settings, dataset, plan)
        with self._lock:
            self._enqueue(study.folder, Job(language(), done=_models_done(study.folder)))
        return study

    def stop(self, folder: Path) -> None:
        """At once, even in the middle of a fit. Finished models are on disk already."""
        with self._lock:
            self._waiting.pop(folder, None)
            self._failures.pop(folder, None)
            if self._current and self._current[0] == folder:
                _end(*self._current)
                self._current = None
            self._advance()
            with saving(folder):
                (folder / JOB).unlink(missing_ok=True)

    def state(self, folder: Path) -> tuple[JobState, str | None]:
        """With the reason for a failure. Looking resumes a job that a crash or restart cut off."""
        with self._lock:
            if self._current and self._current[0] == folder:
                return JobState.RUNNING, None
            if folder in self._waiting:
                return JobState.QUEUED, None
            if not is_study(folder):
                return JobState.IDLE, None
            if _trained_elsewhere(folder):
                return JobState.ELSEWHERE, None
            if not (folder / JOB).exists():
                return JobState.IDLE, None
            if reason := self._failures.get(folder) or self._resume(folder):
                return JobState.FAILED, reason
            return self.state(folder)

    def close(self) -> None:
        """End the workers. Their jobs stay on disk, and resume when the study is next opened."""
        with self._lock:
            self._waiting.clear()
            if self._current:
                _end(*self._current)
            self._current = None
            self._drop_spare()

    def _drop_spare(self) -> None:
        if self._spare is not None:
            with self._spare.process as process:
                process.kill()
        self._spare = None

    def _resume(self, folder: Path) -> str | None:
        """Queue the job on disk again, or say why not."""
        try:
            job, done = read_json(folder / JOB, Job), _models_done(folder)
            attempts = 1 if done > job.done else job.attempts + 1
            if job.error or attempts > MOST_ATTEMPTS:
                return job.error or _(
                    "The comparison keeps ending early, perhaps for lack of memory; "
                    "try fewer models or rows."
                )
            self._enqueue(folder, replace(job, attempts=attempts, done=done))
        except SatpredError as error:
            return str(error)
        return None

    def _enqueue(self, folder: Path, job: Job) -> None:
        write_json(folder / JOB, job)
        self._waiting[folder] = job
        self._advance()

    def _advance(self) -> None:
        if self._current or not self._waiting:
            return
        self.warm_up()
        folder = next(iter(self._waiting))
        job, worker, self._spare = self._waiting.pop(folder), self._spare, None
        assert worker is not None and worker.process.stdin is not None
        # A worker that has just died is noticed below, like one that dies later.
        with suppress(OSError):
            order = Order(os.fsencode(folder), job.language)
            worker.process.stdin.write(msgspec.json.encode(order) + b"\n")
        self._current = folder, worker
        threading.Thread(target=self._watch, args=(folder, job, worker), daemon=True).start()

    def _watch(self, folder: Path, job: Job, worker: Worker) -> None:
        with worker.process as process:
            assert process.stdout is not None
            reason = process.stdout.read().decode(errors="replace")
            worker.silent.set()
        with self._lock:
            if self._current != (folder, worker):
                return
            self._current = None
            sweep_after(folder, worker.mark)
            if reason:
                self._failures[folder] = reason
                with suppress(SatpredError):
                    write_json(folder / JOB, replace(job, error=reason))
            self._advance()
            # A worker that was killed left its job, which goes to the back of the queue.
            self.state(folder)
