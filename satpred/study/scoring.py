"""Scoring a later table, a batch at a time, with its cells left as they were typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.comparison.workers import workers_at
from satpred.data.coding import CodedRows, code_rows
from satpred.data.export import with_number_cells
from satpred.data.recipe import Recipe
from satpred.data.table import Table, match_columns
from satpred.errors import SatpredError
from satpred.explain.model import NEW, Model
from satpred.explain.reasons import MOST_NAMED
from satpred.i18n import _, language, ngettext, speaking
from satpred.study.file_check import FileCheck
from satpred.study.insights.cases import as_typed, is_opinion, model_of
from satpred.study.insights.contacts import (
    EXPLAINED,
    advice_columns,
    band_names,
    band_of,
    usual_carried,
)
from satpred.study.insights.saved import (
    basis_of,
    explanation_of,
    fields_of,
    profiles_of,
    reasons_for,
    row_notes,
)
from satpred.study.insights.wording import measure_of, reason_text
from satpred.study.result_table import COUNT, ResultTable, result_table
from satpred.study.results import Results
from satpred.validation.metrics import decide


@dataclass(frozen=True, eq=False)
class ScoredTable:
    table: Table
    coded: CodedRows
    predictions: Floats


def _score(table: Table, recipe: Recipe, model: Model, code: str) -> tuple[CodedRows, Floats]:
    with speaking(code):
        coded = code_rows(table, recipe)
    return coded, model.predict_many(coded.matrix)


def scored_tables(
    results: Results, tables: Iterable[Table], check: FileCheck, cluster: str | None = None
) -> Iterator[ScoredTable]:
    """The next batches are scored while the caller writes this one."""
    shared = results.data.recipe, model_of(results), language()
    with workers_at(cluster) as workers:
        for table, (coded, predictions) in workers.in_order(_score, tables, *shared):
            check.add(coded, predictions)
            yield ScoredTable(table, coded, predictions)


def score_table(results: Results, table: Table, check: FileCheck) -> ScoredTable:
    [scored] = scored_tables(results, [table], check)
    return scored


def _prediction_columns(results: Results, predictions: Floats) -> dict[str, object]:
    classes = results.outcome.classes
    if not classes:
        lower, upper = results.interval(predictions[:, 0])
        return {"prediction": predictions[:, 0], "lower": lower, "upper": upper}
    decided = {"prediction": pd.array(classes, dtype="str").take(decide(predictions))}
    if len(classes) == 2:
        return decided | {"probability": predictions[:, 1]}
    return decided | {f"probability_{name}": predictions[:, k] for k, name in enumerate(classes)}


def _reason_columns(results: Results, matrix: Floats, count: int) -> dict[str, object]:
    """The strongest first, whichever way they push, each with its size."""
    fields, profiles, measure = fields_of(results), profiles_of(results), measure_of(results)
    named = basis_of(results).named
    parts = reasons_for(results, matrix, np.full(len(matrix), NEW)).parts[:, :-1]
    columns: list[list[str | None]] = [[None] * len(matrix) for _reason in range(count)]
    for column, places in zip(columns, np.argsort(-np.abs(parts), axis=1).T, strict=False):
        for row, place in enumerate(places):
            if size := parts[row, place]:
                field = named[place]
                said = reason_text(fields[field], matrix[row, field], profiles[field])
                column[row] = f"{said} [{measure.shift(size)}]"
    return {f"reason_{n}": pd.array(column, dtype="str") for n, column in enumerate(columns, 1)}


def scored_frame(
    results: Results, scored: ScoredTable, reasons: int = 0, suffix: str = ""
) -> pd.DataFrame:
    """For a file with this ending. An input column named like a new one gets `_input` after it."""
    added = _prediction_columns(results, scored.predictions)
    if reasons:
        added |= _reason_columns(results, scored.coded.matrix, reasons)
    cells = scored.table.cells
    if suffix.lower() == ".xlsx":
        numeric = [column.name for column in results.data.recipe.columns if column.is_numeric]
        cells = with_number_cells(scored.table, match_columns(scored.table.names, numeric).values())
    renamed = {}
    for name in match_columns(scored.table.names, added).values():
        renamed[name] = name
        while renamed[name] in cells:
            renamed[name] += "_input"
    return pd.concat([cells.rename(columns=renamed), pd.DataFrame(added, cells.index)], axis=1)


def scored_batches(
    results: Results,
    tables: Iterable[Table],
    check: FileCheck,
    reasons: int = 0,
    cluster: str | None = None,
    suffix: str = "",
) -> Iterator[pd.DataFrame]:
    if not 0 <= reasons <= MOST_NAMED:
        raise SatpredError(_("Ask for 0 to {most} reasons.", most=MOST_NAMED))
    return (
        scored_frame(results, one, reasons, suffix)
        for one in scored_tables(results, tables, check, cluster)
    )


def file_sentence(results: Results, scored: ScoredTable) -> str:
    bands = band_of(results, results.outcome.focus(scored.predictions))
    return ngettext(
        "{n} of the {total} rows of “{file}” is at high risk.",
        "{n} of the {total} rows of “{file}” are at high risk.",
        int((bands == 2).sum()),
        total=len(bands),
        file=scored.table.name,
    )


def urgent_table(results: Results, scored: ScoredTable, rows: int = EXPLAINED) -> ResultTable:
    """The file's own contact list: its most urgent rows with reasons, less those who have left."""
    measure, focus = measure_of(results), results.outcome.focus(scored.predictions)
    order = np.argsort(-results.outcome.bad_sign * focus, kind="stable")
    if scored.coded.truth is not None and not is_opinion(results):
        order = order[scored.coded.truth[order] != results.outcome.event]
    top = order[:rows]
    matrix = scored.coded.matrix[top]
    notes = row_notes(results, explanation_of(results).steps, matrix, np.full(len(top), NEW))
    wanted = filter(None, [results.run.id_column, *usual_carried(results)])
    carried = match_columns(scored.table.names, wanted).values()
    return result_table(
        _("Contact list"),
        (_("Row"), top + 1, COUNT),
        *((name, as_typed(scored.table.cells[name]).array[top], None) for name in carried),
        (measure.brief, focus[top].round(6), measure.spec),
        (_("Band"), np.array(band_names())[band_of(results, focus[top])], None),
        *advice_columns(results, matrix, notes, len(top)),
    )
