"""`predict` and `predict_file`: a study's model on new rows."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from satpred.api.explanations import results_of
from satpred.api.outputs import writing_output
from satpred.api.sources import StudySource, TableSource, as_table, database_of
from satpred.data.export import table_writer
from satpred.data.reading.files import read_batches
from satpred.data.table import ReadOptions, Table
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.file_check import FileCheck
from satpred.study.insights.wording import caution
from satpred.study.scoring import scored_batches


def predict(
    study: StudySource,
    data: TableSource,
    *,
    reasons: int = 0,
    model: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The rows in order, with `prediction` and either `probability` or `lower` and `upper`.

    `attrs["findings"]` tells of new answers, blanks and drift, and `attrs["caution"]` of a study
    that is unfinished, or whose models do no better than guessing.
    """
    results = results_of(study, model)
    table, check = as_table(data, ReadOptions(sheet, header_row, encoding)), FileCheck(results)
    [frame] = scored_batches(results, [table], check, reasons)
    frame.attrs["findings"] = [finding.worded() for finding in check.findings]
    frame.attrs["caution"] = caution(results)
    return frame.set_axis(data.index) if isinstance(data, pd.DataFrame) else frame


def _batches(data: TableSource, out: Path, options: ReadOptions) -> Iterable[Table]:
    if isinstance(data, pd.DataFrame) or database_of(data):
        return [as_table(data)]
    source = Path(data).expanduser()
    if source.exists() and out.exists() and source.samefile(out):
        raise SatpredError(_("The output would overwrite the input; give it another name."))
    if out.suffix.lower() == ".parquet" and source.resolve() in out.resolve().parents:
        raise SatpredError(
            _("The output would become part of the input; write it to another folder.")
        )
    return read_batches(source, options)


def predict_file(
    study: StudySource,
    data: TableSource,
    out: str | os.PathLike[str],
    *,
    reasons: int = 0,
    model: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    force: bool = False,
) -> FileCheck:
    """Like `predict`, into a CSV, XLSX or Parquet file; CSV and Parquet are streamed."""
    results, path = results_of(study, model), Path(out).expanduser()
    tables, check = (
        _batches(data, path, ReadOptions(sheet, header_row, encoding)),
        FileCheck(results),
    )
    write = table_writer(path.suffix)
    with writing_output(path, force=force) as partial, partial.open("wb") as file:
        frames = scored_batches(results, tables, check, reasons, cluster, path.suffix)
        for finding in write(frames, file):
            check.count(finding)
    return check
