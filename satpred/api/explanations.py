"""`drivers`, `contacts` and `what_if`: what a study's models say, as DataFrames and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from satpred.api.sources import StudySource, as_study
from satpred.data.coding import code_rows
from satpred.data.table import find_column, table_from_frame
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.insights import what_if as records
from satpred.study.insights.cases import contact_order, using
from satpred.study.insights.contacts import contacts_table
from satpred.study.insights.drivers import curve_of, drivers_sentence
from satpred.study.insights.priorities import fix_first, fixes_table, groups_table, risk_groups
from satpred.study.insights.saved import driver_of, importance_of
from satpred.study.insights.wording import caution
from satpred.study.results import Results, finished_results

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from satpred.explain.importance import Driver

_FIGURES = ("impurity", "permutation", "low", "high")


def results_of(study: StudySource, model: str | None) -> Results:
    return using(finished_results(as_study(study)), model)


def _described(driver: Driver) -> dict[str, object]:
    return {"label": driver.label} | {name: getattr(driver, name) for name in _FIGURES}


@dataclass(frozen=True)
class Drivers:
    results: Results

    def __repr__(self) -> str:
        return f"<Drivers: {self.summary}>"

    @property
    def summary(self) -> str:
        return f"{caution(self.results)} {drivers_sentence(self.results)}".strip()

    @property
    def records(self) -> list[dict[str, object]]:
        """Strongest first. `low` and `high` bound `permutation` at 95%."""
        return [
            {"column": driver.name, **_described(driver), "beats_noise": driver.beats_noise}
            | {"hits": driver.hits, "pearson": driver.pearson, "kendall": driver.kendall}
            for driver in importance_of(self.results).columns
        ]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.records)

    @property
    def scales(self) -> pd.DataFrame:
        scales = [_described(scale) for scale in importance_of(self.results).scales]
        return pd.DataFrame(scales, columns=["label", *_FIGURES]).rename(columns={"label": "scale"})

    @property
    def fix_first(self) -> pd.DataFrame:
        return fixes_table(self.results, fix_first(self.results)).frame

    @property
    def groups(self) -> pd.DataFrame:
        return groups_table(self.results, risk_groups(self.results)).frame

    def chart(self, column: str | None = None) -> Figure:
        """The importance plot, or one column's effect curve."""
        from satpred.charts.drivers import effect_chart, importance_chart

        if column is None:
            return importance_chart(importance_of(self.results).columns)
        if (curve := curve_of(self.results, driver_of(self.results, column).field)) is None:
            raise SatpredError(_("“{column}” is always blank; choose another.", column=column))
        return effect_chart(curve)


def drivers(study: StudySource, *, model: str | None = None) -> Drivers:
    """What matters most. `model` draws the effects; importance is the random forest's."""
    results = results_of(study, model)
    importance_of(results)
    return Drivers(results)


def contacts(
    study: StudySource, rows: int = 100, *, columns: Sequence[str] = (), model: str | None = None
) -> pd.DataFrame:
    """The head of the contact list, with reasons; `columns` are carried along, such as a phone."""
    results = results_of(study, model)
    carried = [find_column(results.data.recipe.names, name) for name in columns]
    frame = contacts_table(results, contact_order(results)[:rows], carried, rows).frame
    frame.attrs["caution"] = caution(results)
    return frame


def _coded_edits(results: Results, changes: Mapping[str, object]) -> dict[int, float | None]:
    """Read as a file's cells would be, so that answers go by their labels."""
    recipe, fields = results.data.recipe, results.run.fields
    names = [column.name for column in recipe.features]
    given = {find_column(names, name): [value] for name, value in changes.items()}
    cells = pd.DataFrame({name: [None] for name in names} | given)
    coded = code_rows(table_from_frame(cells, "changes"), recipe)
    for finding in coded.findings:
        if finding.code in ("new_category", "unreadable_value"):
            raise SatpredError(
                _("“{column}” cannot take this value; use one of its own.", column=finding.column)
            )
    row = coded.matrix[0].tolist()
    edited = (at for at, field in enumerate(fields) if field.column in given)
    return {at: None if np.isnan(row[at]) else row[at] for at in edited}


def what_if(
    study: StudySource,
    record: object = None,
    changes: Mapping[str, object] | None = None,
    *,
    model: str | None = None,
) -> pd.DataFrame:
    """The reasons for one record's score or risk: the average, each part, and their sum.

    `record` is an ID, or a row number where there are no IDs; without it, a typical record.
    """
    results = results_of(study, model)
    start = records.TYPICAL if record is None else records.find_record(results, str(record))
    draft = records.Draft(start).edited(_coded_edits(results, changes or {}))
    frame = records.waterfall_of(results, draft).table.frame
    frame.attrs |= {"caution": caution(results), "unseen": records.unseen_values(results, draft)}
    return frame
