"""A run's files, read so that a damaged one is made again from the table and the settings.

What is rebuilt is saved too, unless the folder is read-only or full.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from satpred.arrays import Floats
from satpred.comparison.blend import blend
from satpred.comparison.engine import train_models
from satpred.comparison.predictors import Trained
from satpred.comparison.records import Finished, ModelRecord, Status
from satpred.comparison.settings import Settings
from satpred.comparison.workers import fitting_workers
from satpred.data.schema import Dataset
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.models.catalogue import BLEND
from satpred.study.files import unless_damaged
from satpred.study.model_files import load_model, save_model
from satpred.study.planning import plan_run
from satpred.study.record import TABLES_IN_MEMORY, Data
from satpred.study.runs import (
    Run,
    agrees_with_stored,
    read_cases,
    read_predictions,
    read_record,
    read_run,
    run_choices,
    save_finished,
    write_run,
)
from satpred.study.store import sole_editor
from satpred.validation.splits import Plan


class RunLostError(SatpredError):
    def __init__(self) -> None:
        super().__init__(
            _("The study's results are damaged; run the comparison again to rebuild them.")
        )


def _keep(folder: Path, settings: Settings, save: Callable[[], None]) -> None:
    """Unless a new comparison has put other settings in the place of those it was made with."""
    with suppress(SatpredError), sole_editor(folder.parents[1]):
        if (now := run_choices(folder)) and now.settings == settings:
            save()


def _rebuilt_run(folder: Path) -> tuple[Run, Dataset, Plan]:
    if not folder.is_dir() or (chosen := run_choices(folder)) is None:
        raise RunLostError
    data = Data(folder.parents[1], chosen.version)
    dataset, plan = plan_run(data.table, data.recipe, chosen.settings)
    if not agrees_with_stored(folder, dataset, plan):
        raise RunLostError
    run = Run.of(chosen, dataset)
    _keep(folder, run.settings, partial(write_run, folder, run, dataset, plan))
    return run, dataset, plan


def sound_run(folder: Path) -> Run:
    return unless_damaged(read_run, folder) or _rebuilt_run(folder)[0]


def _cases(folder: Path) -> tuple[Dataset, Plan]:
    return unless_damaged(read_cases, folder) or _rebuilt_run(folder)[1:]


sound_cases = lru_cache(TABLES_IN_MEMORY)(_cases)


def blended(folder: Path, records: dict[str, ModelRecord]) -> Finished:
    members = {
        key: Finished(record, sound_predictions(folder, key))
        for key, record in records.items()
        if record.status is Status.OK
    }
    return blend(*sound_cases(folder), members)


def _retrained(folder: Path, key: str, settings: Settings) -> Finished:
    if key == BLEND:
        return blended(folder, sound_records(folder, tuple(k for k in settings.keys if k != BLEND)))
    dataset, plan = sound_cases(folder)
    with fitting_workers(dataset) as workers:
        [finished] = train_models(dataset, plan, settings, [key], workers)
    return finished


def _retrained_in_full(folder: Path, key: str, settings: Settings) -> Finished:
    """For a model that finished once, and so is given all the time that it needs."""
    finished = _retrained(folder, key, replace(settings, time_limit=None))
    if finished.record.status is not Status.OK:
        raise SatpredError(str(finished.record.notes[0]))
    return finished


def _rebuilt(folder: Path, key: str, *, once_finished: bool) -> Finished:
    settings = sound_run(folder).settings
    finished = (_retrained_in_full if once_finished else _retrained)(folder, key, settings)
    _keep(folder, settings, partial(save_finished, folder, finished))
    return finished


def sound_records(folder: Path, keys: tuple[str, ...]) -> dict[str, ModelRecord]:
    """Of the models that have finished."""
    records = {}
    for key in keys:
        # Asked before and after, as a running comparison may write or remove the record meanwhile.
        was_due = _is_due(folder, key)
        if record := unless_damaged(read_record, folder, key):
            records[key] = record
        elif was_due and _is_due(folder, key):
            predicted = (folder / f"{key}.parquet").exists()
            records[key] = _rebuilt(folder, key, once_finished=predicted).record
    return records


def _is_due(folder: Path, key: str) -> bool:
    """Whether the model should have a record. The blend's is the last to be written, and the
    first to be removed."""
    if (folder / f"{key}.json").exists():
        return True
    return (folder / f"{key}.parquet").exists() and (folder / f"{BLEND}.json").exists()


def sound_predictions(folder: Path, key: str) -> Floats:
    predictions = unless_damaged(read_predictions, folder, key)
    if predictions is None:
        predictions = _rebuilt(folder, key, once_finished=True).predictions
        assert predictions is not None
    return predictions


def sound_model(folder: Path, key: str) -> Trained:
    """Where only the fitted model is rebuilt, as after an import, its recorded scores stay."""
    path = folder / f"{key}.model"
    if (trained := load_model(path)) is None:
        settings = sound_run(folder).settings
        trained = _retrained_in_full(folder, key, settings).trained
        assert trained is not None
        _keep(folder, settings, partial(save_model, path, trained))
    return trained


def rebuild_damaged(folder: Path) -> None:
    """All that a copy of the run needs."""
    _cases(folder)
    for key, record in sound_records(folder, sound_run(folder).settings.keys).items():
        if record.status is Status.OK:
            sound_predictions(folder, key)
