"""Background comparisons: a queue that hands one study at a time to a worker process."""

import os
import subprocess
import sys
import threading
from collections import deque
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import satpred
from satpred.comparison.settings import Settings
from satpred.errors import SatpredError
from satpred.i18n import _, language
from satpred.study.files import read_json, write_json
from satpred.study.planning import plan_run
from satpred.study.record import Study
from satpred.study.runs import begin_run
from satpred.study.store import update
from satpred.study.training import sole_trainer

JOB = "job.json"
MOST_ATTEMPTS = 3
"""A job that keeps killing its worker, as by using all memory, is not resumed for ever."""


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
    error: str | None = None


def _spawn() -> subprocess.Popen[bytes]:
    # The path is given because a checkout that was never installed is found only by it.
    paths = [str(Path(satpred.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "satpred.study.worker"],
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
    )


def _end(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    worker.communicate()


class JobQueue:
    """One worker at a time, so that jobs wait their turn and the pages keep a share of the cores.

    A spare worker has its libraries loaded before anyone presses Run.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: deque[Path] = deque()
        self._current: tuple[Path, subprocess.Popen[bytes]] | None = None
        self._spare: subprocess.Popen[bytes] | None = None

    def warm_up(self) -> None:
        with self._lock:
            if self._spare is not None and self._spare.poll() is not None:
                _end(self._spare)
                self._spare = None
            if self._spare is None and self._current is None:
                self._spare = _spawn()

    def start(self, study: Study, settings: Settings) -> Study:
        """Bad settings or data raise here, and leave the study and any running job as they were."""
        dataset, plan = plan_run(study.data.table, study.data.recipe, settings)
        update(study)
        self.stop(study.folder)
        with sole_trainer(study.folder):
            study = begin_run(study, settings, dataset, plan)
        with self._lock:
            write_json(study.folder / JOB, Job(language()))
            self._waiting.append(study.folder)
            self._advance()
        return study

    def stop(self, folder: Path) -> None:
        """At once, even in the middle of a fit. Finished models are on disk already."""
        with self._lock:
            if folder in self._waiting:
                self._waiting.remove(folder)
            if self._current and self._current[0] == folder:
                self._current[1].kill()
                self._current[1].wait()
                self._current = None
            (folder / JOB).unlink(missing_ok=True)
            self._advance()

    def state(self, folder: Path) -> tuple[JobState, str | None]:
        """With the reason for a failure. Looking resumes a job that a crash or restart cut off."""
        with self._lock:
            if self._current and self._current[0] == folder:
                return JobState.RUNNING, None
            if folder in self._waiting:
                return JobState.QUEUED, None
            try:
                with sole_trainer(folder, patience=0):
                    job = read_json(folder / JOB, Job) if (folder / JOB).exists() else None
            except SatpredError:
                return JobState.ELSEWHERE, None
            if job is None:
                return JobState.IDLE, None
            if job.error or job.attempts >= MOST_ATTEMPTS:
                return JobState.FAILED, job.error or _(
                    "The comparison keeps ending early, perhaps for lack of memory; "
                    "try fewer models or rows."
                )
            write_json(folder / JOB, replace(job, attempts=job.attempts + 1))
            self._waiting.append(folder)
            self._advance()
            return self.state(folder)

    def close(self) -> None:
        """End the workers. Their jobs stay on disk, and resume when the study is next opened."""
        with self._lock:
            self._waiting.clear()
            if self._current:
                self._current[1].kill()
                self._current[1].wait()
            if self._spare:
                _end(self._spare)
            self._current = self._spare = None

    def _advance(self) -> None:
        if self._current or not self._waiting:
            return
        self.warm_up()
        folder, worker, self._spare = self._waiting.popleft(), self._spare, None
        assert worker is not None and worker.stdin is not None
        worker.stdin.write(os.fsencode(folder).hex().encode() + b"\n")
        worker.stdin.flush()
        self._current = folder, worker
        threading.Thread(target=self._watch, args=(worker,), daemon=True).start()

    def _watch(self, worker: subprocess.Popen[bytes]) -> None:
        worker.wait()
        _end(worker)
        with self._lock:
            if self._current and self._current[1] is worker:
                self._current = None
                self._advance()
