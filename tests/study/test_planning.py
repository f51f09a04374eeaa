"""Splits by a column of the table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from satpred.comparison.settings import Settings, Split
from satpred.data import cleaning
from satpred.data.proposal import propose_recipe
from satpred.data.recipe import RowFilter
from satpred.study.planning import plan_run
from tests.tables import subscribers, table_of


def test_a_group_split_follows_the_filtered_rows_and_rereads_only_its_column(monkeypatch):
    frame = subscribers(200).assign(Branch=[f"B{row % 20}" for row in range(200)])
    table = table_of(frame)
    recipe = replace(propose_recipe(table, "Churn"), filters=(RowFilter("Faults", low=1),))
    read, read_column = [], cleaning.read_column

    def watched(table, column, name):
        read.append(name)
        return read_column(table, column, name)

    monkeypatch.setattr(cleaning, "read_column", watched)
    dataset, _plan = plan_run(table, recipe, Settings(split=Split.GROUP, split_column=" branch"))
    branches = frame["Branch"][frame["Faults"] >= 1]
    np.testing.assert_array_equal(pd.factorize(dataset.groups)[0], branches.factorize()[0])
    assert (read.count("Branch"), read.count("Fee")) == (2, 1)
