"""Reading all of a stranger's study once, so that no page is the first to meet a fault in it."""

import dataclasses
import datetime
import re
import string
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from satpred.comparison.records import Status
from satpred.data.reading.limits import MAX_FILE_BYTES, check_shape
from satpred.i18n import Message
from satpred.study.files import file_fingerprint
from satpred.study.insights.what_if import BLANK, kept_drafts
from satpred.study.record import Data, Study, Version, version_paths
from satpred.study.results import Results, open_results
from satpred.study.runs import read_cases, read_predictions, read_records, read_run, run_folder
from satpred.study.store import UNDO_STEPS
from satpred.validation.splits import UNLABELLED

_PLAIN_FORMAT = re.compile(r"[+ ]?,?(?:\.\d)?[dfgn%]?")


def require(condition: object) -> None:
    if not condition:
        raise ValueError("The study is not as satpred writes it")


def _vet_messages(record: object) -> None:
    """A saved sentence is a template, and a template could name attributes or ask for any width."""
    if isinstance(record, Message):
        for template in (record.template, record.plural or ""):
            for _text, name, form, conversion in string.Formatter().parse(template):
                if name is not None:
                    require(name.isidentifier() and not conversion)
                    require(_PLAIN_FORMAT.fullmatch(form or ""))
        str(record)
    elif dataclasses.is_dataclass(record):
        _vet_messages(tuple(vars(record).values()))
    elif isinstance(record, tuple):
        for part in record:
            _vet_messages(part)


def _vet_parquet_size(path: Path) -> None:
    stated = pq.read_metadata(path)
    check_shape(path.name, stated.num_rows, stated.num_columns)
    groups = map(stated.row_group, range(stated.num_row_groups))
    require(sum(group.total_byte_size for group in groups) <= MAX_FILE_BYTES)


def _vet_versions(folder: Path, versions: set[Version]) -> None:
    for path in {path for version in versions for path in version_paths(folder, version)}:
        # A recipe's fingerprint is of the record, which later versions give more fields.
        require(path.parent.name == "recipes" or file_fingerprint(path) == path.name[:16])
    for version in sorted(versions, key=lambda version: version.table):
        data = Data(folder, version)
        _vet_messages((data.table.findings, data.recipe))
        own = {column.name for column in data.recipe.columns if column.derivation is None}
        require(own <= set(data.table.names) and data.recipe.target in (None, *data.recipe.names))
        for name in set(data.recipe.names) - own:
            data.recipe.sources_of(name)


def _vet_run(study: Study, folder: Path) -> None:
    run, (dataset, plan) = read_run(folder), read_cases(folder)
    run.settings.check()
    records = read_records(folder, run.settings.keys)
    _vet_messages((run, *records.values()))
    # A record's key becomes part of a path.
    require(all(record.key == key for key, record in records.items()))
    finished = {key for key, record in records.items() if record.status is Status.OK}
    for record in records.values():
        require(set(record.weights).union(*record.fold_weights) <= finished - {record.key})
    for key in finished:
        shape = len(dataset.rows), len(run.outcome.classes) or 1
        require(read_predictions(folder, key).shape == shape)
    data = Data(study.folder, run.version)
    require({field.column for field in run.fields} | {run.outcome.column} <= {*data.recipe.names})
    require(dataset.matrix.shape == (len(dataset.rows), len(run.fields)))
    require(dataset.matrix.dtype == np.float32 and dataset.truth.dtype == np.float64)
    require(dataset.rows.dtype.kind == plan.part.dtype.kind == "i")
    require(0 <= dataset.rows.min() <= dataset.rows.max() < len(data.table))
    require(plan.part.min() >= UNLABELLED and 0 < plan.folds <= run.settings.folds)
    for values, field in zip(dataset.matrix.T, run.fields, strict=True):
        require(not field.is_category or _are_positions(values, len(field.levels)))
    if not run.outcome.is_score:
        require(
            _are_positions(np.append(dataset.truth, run.outcome.event), len(run.outcome.classes))
        )


def _are_positions(values: np.ndarray, count: int) -> bool:
    return bool(np.isin(values[~np.isnan(values)], np.arange(count)).all())


def _vet_results(results: Results) -> None:
    cases, fields = results.dataset.matrix.shape
    require(results.verdict_sentence)
    _vet_messages(results.field_cost)
    for draft in kept_drafts(results.folder):
        require(BLANK <= draft.start < cases and all(0 <= at < fields for at, _to in draft.edits))


def vet_study(study: Study) -> None:
    """Raises whatever the fault makes a reader raise."""
    manifest, folder = study.manifest, run_folder(study)
    datetime.datetime.fromisoformat(manifest.created).astimezone()
    require(len(manifest.history) <= UNDO_STEPS)
    for path in study.folder.rglob("*.parquet"):
        if path.parent.name != "sources":
            _vet_parquet_size(path)
    of_run = [] if folder is None else [read_run(folder).version]
    _vet_versions(study.folder, {manifest.version, *manifest.history, *of_run})
    _vet_messages(study.data.cleaned.findings)
    if folder is not None:
        _vet_run(study, folder)
    if results := open_results(study):
        _vet_results(results)
