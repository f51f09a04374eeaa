"""Carrying a run through: train what is missing, and save each model as it finishes."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from satpred.comparison.engine import train_models
from satpred.comparison.field_cost import field_cost
from satpred.comparison.records import ModelRecord, Status
from satpred.comparison.verdict import ranking
from satpred.comparison.workers import Workers, fitting_workers
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.models.catalogue import BASELINE, BLEND
from satpred.study.files import PARTIAL, write_json
from satpred.study.rebuilding import blended, sound_cases, sound_records, sound_run
from satpred.study.record import Study
from satpred.study.runs import (
    FIELD_COST,
    read_field_cost,
    run_folder,
    save_finished,
)
from satpred.validation.metrics import find_metric

LOCK_PATIENCE = 0.5
"""Seconds; a page that only looks whether the lock is held takes it for an instant."""


@contextmanager
def sole_trainer(study_folder: Path, patience: float = LOCK_PATIENCE) -> Iterator[None]:
    """The system releases the lock however its holder ends."""
    try:
        held = FileLock(study_folder / "job.lock").acquire(timeout=patience)
    except Timeout as error:
        raise SatpredError(
            _("A comparison of this study is running already; wait for it or stop it.")
        ) from error
    with held:
        yield


def complete_run(study: Study, workers: Workers | None = None) -> Iterator[ModelRecord]:
    """Yield each record once it is on disk."""
    if (folder := run_folder(study)) is None:
        return
    for leftover in folder.glob(f"{PARTIAL}*"):
        leftover.unlink(missing_ok=True)
    settings, (dataset, plan) = sound_run(folder).settings, sound_cases(folder)
    records = sound_records(folder, settings.keys)
    singles = [key for key in settings.keys if key != BLEND]
    with nullcontext(workers) if workers else fitting_workers(dataset) as workers:
        missing = [key for key in singles if key not in records]
        for finished in train_models(dataset, plan, settings, missing, workers) if missing else ():
            save_finished(folder, finished)
            records[finished.record.key] = finished.record
            yield finished.record
        done = {key: records[key] for key in singles if records[key].status is Status.OK}
        if BLEND in settings.keys and BLEND not in records:
            finished = blended(folder, done)
            save_finished(folder, finished)
            yield finished.record
        learners = [key for key in ranking(done, find_metric(dataset.outcome)) if key != BASELINE]
        if settings.selection and learners and not read_field_cost(folder):
            cost = field_cost(dataset, plan, settings, settings.selection, learners[0], workers)
            write_json(folder / FIELD_COST, cost)
