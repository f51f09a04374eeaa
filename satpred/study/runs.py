"""A run's folder: the coded rows and their folds, and each model's record as it finishes."""

import shutil
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from satpred.arrays import Floats
from satpred.comparison.records import Finished, ModelRecord, Status
from satpred.comparison.settings import Settings
from satpred.data.schema import Dataset, Field, Outcome, Scale, Scaling
from satpred.findings import Finding
from satpred.models.catalogue import BLEND, CATALOGUE
from satpred.study.files import fingerprint, read_json, replacing, saving, write_json
from satpred.study.model_files import save_model
from satpred.study.record import TABLES_IN_MEMORY, Study, Version
from satpred.study.store import update
from satpred.validation.splits import Plan

RUNS_KEPT = 3
RUN = "run.json"
FIELD_COST = "field_cost.json"
_DATASET_FACTS = (
    "fields",
    "outcome",
    "id_column",
    "period_column",
    "scales",
    "scaling",
    "findings",
)


@dataclass(frozen=True)
class Run:
    version: Version
    settings: Settings
    fields: tuple[Field, ...]
    outcome: Outcome
    id_column: str | None
    period_column: str | None
    scales: tuple[Scale, ...]
    scaling: Scaling
    findings: tuple[Finding, ...]


def run_folder(study: Study) -> Path | None:
    return None if study.manifest.run is None else study.folder / "runs" / study.manifest.run


def read_run(folder: Path) -> Run:
    return read_json(folder / RUN, Run)


def last_settings(study: Study) -> Settings:
    folder = run_folder(study)
    return Settings() if folder is None else read_run(folder).settings


def finished_keys(study: Study, keys: tuple[str, ...]) -> list[str]:
    folder = run_folder(study)
    return [key for key in keys if folder and (folder / f"{key}.json").exists()]


def _write_columns(path: Path, columns: dict[str, object]) -> None:
    with replacing(path) as partial:
        pq.write_table(pa.table(columns), partial, use_dictionary=False, write_statistics=False)


def _forget_changed(folder: Path, before: Settings, now: Settings) -> None:
    """Drop the records that the new settings would not give, and those that failed."""
    stale = {key for key in CATALOGUE if before.parameters.get(key) != now.parameters.get(key)}
    records = read_records(folder, tuple(CATALOGUE))
    stale |= {key for key, record in records.items() if record.status is Status.FAILED}
    if stale or before.keys != now.keys:
        for name in (f"{BLEND}.json", FIELD_COST, *(f"{key}.json" for key in stale)):
            (folder / name).unlink(missing_ok=True)


def begin_run(study: Study, settings: Settings, dataset: Dataset, plan: Plan) -> Study:
    """Make the run the study's own. Models finished under the same data and protocol stay."""
    version = study.manifest.version
    name = fingerprint(version.table, version.recipe, settings.protocol)
    folder = study.folder / "runs" / name
    # Refuses a study that someone else has changed, before any record is dropped.
    update(study)
    with saving(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / RUN).exists():
            _forget_changed(folder, read_run(folder).settings, settings)
        else:
            cases = {"row": dataset.rows, "part": plan.part, "truth": dataset.truth}
            groups = {} if plan.groups is None else {"group": plan.groups}
            _write_columns(folder / "cases.parquet", {**cases, **groups})
            with replacing(folder / "matrix.npy") as partial:
                np.save(partial, dataset.matrix)
        facts = {fact: getattr(dataset, fact) for fact in _DATASET_FACTS}
        write_json(folder / RUN, Run(version, settings, **facts))
        study = update(study, run=name)
        others = sorted(
            set(folder.parent.iterdir()) - {folder}, key=lambda run: -run.stat().st_mtime
        )
        for old in others[RUNS_KEPT - 1 :]:
            shutil.rmtree(old)
    return study


@lru_cache(TABLES_IN_MEMORY)
def read_cases(folder: Path) -> tuple[Dataset, Plan]:
    run, stored = read_run(folder), pq.ParquetFile(folder / "cases.parquet").read()
    cases = {name: stored[name].to_numpy() for name in stored.column_names}
    dataset = Dataset(
        matrix=np.load(folder / "matrix.npy"),
        truth=cases["truth"],
        rows=cases["row"],
        groups=cases.get("group"),
        **{fact: getattr(run, fact) for fact in _DATASET_FACTS},
    )
    return dataset, Plan(cases["part"], dataset.groups)


def save_finished(folder: Path, finished: Finished) -> None:
    """The record is written last, so that a model counts as finished only when all of it is."""
    key = finished.record.key
    if finished.trained is not None:
        save_model(folder / f"{key}.model", finished.trained)
    if finished.predictions is not None:
        columns = {str(at): column for at, column in enumerate(finished.predictions.T)}
        _write_columns(folder / f"{key}.parquet", {**columns})
    write_json(folder / f"{key}.json", finished.record)


def read_records(folder: Path, keys: tuple[str, ...]) -> dict[str, ModelRecord]:
    paths = {key: folder / f"{key}.json" for key in keys}
    return {key: read_json(path, ModelRecord) for key, path in paths.items() if path.exists()}


def read_predictions(folder: Path, key: str) -> Floats:
    stored = pq.ParquetFile(folder / f"{key}.parquet").read()
    return np.column_stack([column.to_numpy() for column in stored.columns])
