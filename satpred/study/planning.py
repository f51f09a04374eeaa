"""From a table, its recipe and the analyst's settings to the rows and folds of a run."""

from dataclasses import replace

import numpy as np
import pandas as pd

from satpred.arrays import Floats, blank_if_negative
from satpred.comparison.settings import Settings, Split
from satpred.data.cleaning import clean_columns
from satpred.data.coding import build_dataset
from satpred.data.recipe import Recipe
from satpred.data.schema import Dataset
from satpred.data.table import Table
from satpred.errors import SatpredError
from satpred.findings import Finding
from satpred.i18n import _, later
from satpred.validation.splits import Plan, grouped_by, make_plan


def _times(values: pd.Series) -> Floats:
    unordered = isinstance(values.dtype, pd.CategoricalDtype) and not values.cat.ordered
    if unordered or pd.api.types.is_string_dtype(values):
        raise SatpredError(
            _(
                "“{column}” has no order in time; choose a column of dates or period numbers.",
                column=str(values.name),
            )
        )
    return blank_if_negative(pd.factorize(values, sort=True)[0])


def plan_run(table: Table, recipe: Recipe, settings: Settings) -> tuple[Dataset, Plan]:
    settings.check()
    dataset, times = build_dataset(table, recipe), None
    by_column = settings.split in (Split.GROUP, Split.DATE)
    wanted = dataset.period_column if settings.split is Split.AUTO else None
    if wanted := settings.split_column if by_column else wanted:
        column = recipe.column(wanted).name
        values = clean_columns(table, recipe, [column], dataset.rows).frame[column]
        if settings.split is Split.GROUP:
            dataset = grouped_by(dataset, pd.factorize(values, use_na_sentinel=False)[0])
            said = later("Rows with the same “{column}” stay in one fold.", column=column)
        else:
            times = _times(values)
            said = later(
                "Models learn from the earlier periods of “{column}” and are scored on the latest.",
                column=column,
            )
        dataset = replace(dataset, findings=(*dataset.findings, Finding("split", said, column)))
    plan = make_plan(
        dataset, folds=settings.folds, holdout=settings.holdout, seed=settings.seed, times=times
    )
    if times is not None and (periods := len(np.unique(times[plan.scored]))) > 1:
        said = later(
            "The last {periods} periods are scored together, to have rows enough.", periods=periods
        )
        dataset = replace(dataset, findings=(*dataset.findings, Finding("periods_joined", said)))
    return dataset, plan
