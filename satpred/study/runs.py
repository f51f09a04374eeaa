"""A run's folder: the coded rows and their folds, and each model's record as it finishes."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from satpred.arrays import Floats
from satpred.comparison.field_cost import FieldCost
from satpred.comparison.records import Finished, ModelRecord, Status
from satpred.comparison.settings import Settings
from satpred.data.schema import Dataset, Field, Outcome, Scale, Scaling
from satpred.findings import Finding
from satpred.models.catalogue import BLEND, CATALOGUE
from satpred.study.files import (
    fingerprint,
    read_json,
    reading,
    replacing,
    unless_damaged,
    write_json,
)
from satpred.study.leftovers import discard
from satpred.study.model_files import save_model
from satpred.study.record import RUN, RunChoices, Study
from satpred.study.store import commit_if_changed, drop_unused, editing, open_study
from satpred.validation.splits import Plan

RUNS_KEPT = 3
CASES, MATRIX = "cases.parquet", "matrix.npy"
FIELD_COST = "field_cost.json"
_FACTS = ("fields", "outcome", "id_column", "period_column", "scales", "scaling", "findings")


@dataclass(frozen=True)
class Run(RunChoices):
    fields: tuple[Field, ...]
    outcome: Outcome
    id_column: str | None
    period_column: str | None
    scales: tuple[Scale, ...]
    scaling: Scaling
    findings: tuple[Finding, ...]
    matrix_checksum: int | None = None

    @classmethod
    def of(cls, chosen: RunChoices, dataset: Dataset) -> Self:
        facts = {fact: getattr(dataset, fact) for fact in _FACTS}
        return cls(
            chosen.version, chosen.settings, **facts, matrix_checksum=_checksum(dataset.matrix)
        )


def _checksum(matrix: Floats) -> int:
    return zlib.crc32(np.asfortranarray(matrix).T.data)


def run_folder(study: Study) -> Path | None:
    return None if study.manifest.run is None else study.folder / "runs" / study.manifest.run


def read_run(folder: Path) -> Run:
    return read_json(folder / RUN, Run)


def run_choices(folder: Path) -> RunChoices | None:
    """From the run's own file or, where that is damaged, from the manifest."""
    if run := unless_damaged(read_run, folder):
        return RunChoices(run.version, run.settings)
    manifest = open_study(folder.parents[1]).manifest
    return manifest.run_choices if manifest.run == folder.name else None


def last_settings(study: Study) -> Settings:
    folder = run_folder(study)
    chosen = folder and run_choices(folder)
    return chosen.settings if chosen else Settings()


def finished_keys(study: Study, keys: tuple[str, ...]) -> list[str]:
    folder = run_folder(study)
    return [key for key in keys if folder and (folder / f"{key}.json").exists()]


def _write_columns(path: Path, columns: dict[str, object]) -> None:
    with replacing(path) as partial:
        pq.write_table(
            pa.table(columns),
            partial,
            use_dictionary=False,
            write_statistics=False,
            write_page_checksum=True,
        )


def _read_columns(path: Path) -> dict[str, Any]:
    with reading(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        stored = file.read()
    return {name: stored[name].to_numpy() for name in stored.column_names}


def _case_columns(dataset: Dataset, plan: Plan) -> dict[str, Any]:
    groups = {} if plan.groups is None else {"group": plan.groups}
    return {"row": dataset.rows, "part": plan.part, "truth": dataset.truth, **groups}


def write_run(folder: Path, run: Run, dataset: Dataset, plan: Plan) -> None:
    _write_columns(folder / CASES, _case_columns(dataset, plan))
    with replacing(folder / MATRIX) as partial, partial.open("wb") as file:
        # Given a real file, NumPy writes it through C and can miss that the disk is full.
        np.lib.format.write_array(SimpleNamespace(write=file.write), dataset.matrix)
    write_json(folder / RUN, run)


def _read_matrix(folder: Path, run: Run | None) -> Floats:
    with reading(folder / MATRIX):
        matrix: Floats = np.load(folder / MATRIX, allow_pickle=False)
        if run and (
            matrix.shape[1:] != (len(run.fields),)
            or run.matrix_checksum not in (None, _checksum(matrix))
        ):
            raise ValueError("These are not the numbers that were written")
    return matrix


def agrees_with_stored(folder: Path, dataset: Dataset, plan: Plan) -> bool:
    """Whether the files that are left hold these very rows. Another version of satpred may code
    or split a table otherwise, and its models would then be fed what they never learned."""
    run = unless_damaged(read_run, folder)
    if run and (run.fields, run.outcome) != (dataset.fields, dataset.outcome):
        return False
    # The matrix or its checksum may be what is damaged, so either one can vouch.
    witnesses = [run.matrix_checksum] if run and run.matrix_checksum is not None else []
    if (matrix := unless_damaged(_read_matrix, folder, None)) is not None:
        witnesses.append(_checksum(matrix))
    if witnesses and _checksum(dataset.matrix) not in witnesses:
        return False
    stored = unless_damaged(_read_columns, folder / CASES) or {}
    return all(
        np.array_equal(stored[name], new, equal_nan=True)
        for name, new in _case_columns(dataset, plan).items()
        if name in stored
    )


def _forget_changed(folder: Path, before: Settings | None, now: Settings) -> None:
    """Drop the records that the new settings may not give, and those that failed or are damaged."""
    valid = {
        key
        for key in CATALOGUE
        if before
        and before.parameters.get(key) == now.parameters.get(key)
        and (record := unless_damaged(read_record, folder, key))
        and record.status is not Status.FAILED
    }
    if not before or before.keys != now.keys or set(now.keys) - valid:
        for name in (f"{BLEND}.json", FIELD_COST):
            (folder / name).unlink(missing_ok=True)
    for key in CATALOGUE.keys() - valid:
        (folder / f"{key}.json").unlink(missing_ok=True)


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
    chosen = RunChoices(version := study.manifest.version, settings)
    name = fingerprint(version.table, version.recipe, settings.protocol)
    folder = study.folder / "runs" / name
    with editing(study):
        try:
            before, is_whole = run_choices(folder), bool(unless_damaged(read_cases, folder))
            if not is_whole and not agrees_with_stored(folder, dataset, plan):
                discard(folder)
            if folder.exists():
                _forget_changed(folder, before.settings if before else None, settings)
            if is_whole:
                # The stored rows stay, so the fields that describe them must stay too.
                write_json(folder / RUN, replace(read_run(folder), **vars(chosen)))
            else:
                folder.mkdir(parents=True, exist_ok=True)
                write_run(folder, Run.of(chosen, dataset), dataset, plan)
            # Other settings alone are a revision too, or they could replace someone's unnoticed.
            return commit_if_changed(study, run=name, run_choices=chosen)
        finally:
            _drop_old_runs(study.folder)


def read_cases(folder: Path) -> tuple[Dataset, Plan]:
    run, cases = read_run(folder), _read_columns(folder / CASES)
    matrix = _read_matrix(folder, run)
    with reading(folder / CASES):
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


def read_record(folder: Path, key: str) -> ModelRecord:
    return read_json(folder / f"{key}.json", ModelRecord)


def read_field_cost(folder: Path) -> FieldCost | None:
    """None where it is still to be measured, or is damaged."""
    return unless_damaged(read_json, folder / FIELD_COST, FieldCost)


def read_records(folder: Path, keys: tuple[str, ...]) -> dict[str, ModelRecord]:
    return {key: read_record(folder, key) for key in keys if (folder / f"{key}.json").exists()}


def read_predictions(folder: Path, key: str) -> Floats:
    return np.column_stack(list(_read_columns(folder / f"{key}.parquet").values()))
