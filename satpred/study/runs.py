"""A run's folder: the coded rows and their folds, and each model's record as it finishes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from satpred.arrays import Floats
from satpred.comparison.records import Finished, ModelRecord, Status
from satpred.comparison.settings import Settings
from satpred.data.schema import Dataset, Field, Outcome, Scale, Scaling
from satpred.findings import Finding
from satpred.models.catalogue import BLEND, CATALOGUE
from satpred.study.files import fingerprint, read_json, reading, replacing, write_json
from satpred.study.leftovers import discard
from satpred.study.model_files import save_model
from satpred.study.record import RUN, TABLES_IN_MEMORY, Study, Version
from satpred.study.store import commit, drop_unused, editing, open_study
from satpred.validation.splits import Plan

RUNS_KEPT = 3
CASES, MATRIX = "cases.parquet", "matrix.npy"
FIELD_COST = "field_cost.json"
_FACTS = ("fields", "outcome", "id_column", "period_column", "scales", "scaling", "findings")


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


def _read_columns(path: Path) -> dict[str, Any]:
    with reading(path), pq.ParquetFile(path) as file:
        stored = file.read()
    return {name: stored[name].to_numpy() for name in stored.column_names}


def _write_cases(folder: Path, dataset: Dataset, plan: Plan) -> None:
    cases = {"row": dataset.rows, "part": plan.part, "truth": dataset.truth}
    groups = {} if plan.groups is None else {"group": plan.groups}
    _write_columns(folder / CASES, {**cases, **groups})
    with replacing(folder / MATRIX) as partial, partial.open("wb") as file:
        # Given a real file, NumPy writes it through C and can miss that the disk is full.
        np.lib.format.write_array(SimpleNamespace(write=file.write), dataset.matrix)


def _forget_changed(folder: Path, before: Settings, now: Settings) -> None:
    """Drop the records that the new settings would not give, and those that failed."""
    stale = {key for key in CATALOGUE if before.parameters.get(key) != now.parameters.get(key)}
    records = read_records(folder, tuple(CATALOGUE))
    stale |= {key for key, record in records.items() if record.status is Status.FAILED}
    if stale or before.keys != now.keys or set(now.keys) - records.keys():
        for name in (f"{BLEND}.json", FIELD_COST, *(f"{key}.json" for key in stale)):
            (folder / name).unlink(missing_ok=True)


def _drop_old_runs(study_folder: Path) -> None:
    """Keep the study's own run and the latest others, but none that was never begun in full."""
    with suppress(OSError):
        others = set(study_folder.glob("runs/[0-9a-f]*")) - {run_folder(open_study(study_folder))}
        begun = [run for run in others if (run / RUN).exists()]
        begun.sort(key=lambda run: -(run / RUN).stat().st_mtime)
        for old in others - set(begun[: RUNS_KEPT - 1]):
            discard(old)
    drop_unused(study_folder)


def begin_run(study: Study, settings: Settings, dataset: Dataset, plan: Plan) -> Study:
    """Make the run the study's own. Models finished under the same data and protocol stay.

    Cut off between any two steps, it leaves the study with a run that can be carried on.
    """
    version = study.manifest.version
    name = fingerprint(version.table, version.recipe, settings.protocol)
    folder = study.folder / "runs" / name
    with editing(study):
        try:
            if before := read_run(folder) if (folder / RUN).exists() else None:
                _forget_changed(folder, before.settings, settings)
                # The stored rows stay, so the fields that describe them must stay too.
                run = replace(before, version=version, settings=settings)
            else:
                folder.mkdir(parents=True, exist_ok=True)
                _write_cases(folder, dataset, plan)
                run = Run(version, settings, **{fact: getattr(dataset, fact) for fact in _FACTS})
            write_json(folder / RUN, run)
            # Other settings alone are a revision too, or they could replace someone's unnoticed.
            return study if (run, name) == (before, study.manifest.run) else commit(study, run=name)
        finally:
            _drop_old_runs(study.folder)


@lru_cache(TABLES_IN_MEMORY)
def read_cases(folder: Path) -> tuple[Dataset, Plan]:
    run, cases = read_run(folder), _read_columns(folder / CASES)
    with reading(folder / MATRIX):
        matrix = np.load(folder / MATRIX, allow_pickle=False)
    dataset = Dataset(
        matrix=matrix,
        truth=cases["truth"],
        rows=cases["row"],
        groups=cases.get("group"),
        **{fact: getattr(run, fact) for fact in _FACTS},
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
    return np.column_stack(list(_read_columns(folder / f"{key}.parquet").values()))
