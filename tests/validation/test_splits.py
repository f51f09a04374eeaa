from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from satpred.data.schema import Task
from satpred.errors import SatpredError
from satpred.validation.splits import EARLIER, HOLDOUT, UNLABELLED, deal, grouped_by, make_plan
from tests.synthetic import planted


@given(st.lists(st.integers(0, 3), min_size=10, max_size=200), st.integers(0, 99))
def test_each_class_is_spread_evenly(classes, seed):
    folds = deal(len(classes), 5, np.array(classes), None, seed)
    for label in set(classes):
        assert np.ptp(np.bincount(folds[np.array(classes) == label], minlength=5)) <= 1


@given(st.integers(0, 99))
def test_a_group_is_never_parted(seed):
    groups = np.random.default_rng(seed).integers(40, size=200)
    part = make_plan(planted(Task.BINARY, 200, groups=groups), holdout=0.3, seed=seed).part
    assert len(set(zip(groups, part, strict=True))) == len(set(groups))


def test_the_test_part_has_its_share_and_rows_without_a_target_have_no_fold():
    dataset = planted(Task.BINARY, 1010)
    dataset.truth[:10] = np.nan
    plan = make_plan(dataset, holdout=0.3)
    assert plan.part[:10].tolist() == [UNLABELLED] * 10
    assert len(plan.holdout) == 300
    assert dataset.truth[plan.holdout].mean() == pytest.approx(np.nanmean(dataset.truth), abs=0.005)
    assert [(len(train), len(test)) for train, test in plan.splits()] == [(560, 140)] * 5


def test_a_split_by_date_scores_the_latest_period_and_tests_on_a_later_one():
    dataset, times = planted(Task.REGRESSION, 100), np.repeat(np.arange(5.0), 20)
    [(train, scored)] = make_plan(dataset, times=times).splits()
    assert (set(times[train]), set(times[scored])) == ({0, 1, 2, 3}, {4})
    part = make_plan(dataset, times=times, holdout=0.2).part
    assert [set(times[rows]) for rows in (part == EARLIER, part >= 0, part == HOLDOUT)] == [
        {0, 1, 2},
        {3},
        {4},
    ]


def test_grouping_by_a_column_keeps_earlier_ties():
    dataset = planted(Task.REGRESSION, 5, groups=np.array([0, 1, 1, 2, 3]))
    groups = grouped_by(dataset, np.array([7, 7, 8, 8, 9])).groups
    assert (groups == groups[0]).tolist() == [True, True, True, True, False]


def test_one_group_or_one_period_is_refused():
    dataset = planted(Task.REGRESSION, 20)
    with pytest.raises(SatpredError, match="too few separate rows or groups"):
        make_plan(replace(dataset, groups=np.zeros(20, int)))
    with pytest.raises(SatpredError, match="needs earlier periods"):
        make_plan(dataset, times=np.ones(20))


@pytest.mark.parametrize(
    ("counts", "holdout", "scored", "tested"),
    [([400] * 6 + [6], None, 406, 0), ([400] * 4, 0.3, 400, 400), ([20] * 50, None, 100, 0)],
)
def test_the_latest_part_has_rows_enough_and_no_more(counts, holdout, scored, tested):
    times = np.repeat(np.arange(len(counts), dtype=float), counts)
    plan = make_plan(planted(Task.REGRESSION, len(times)), times=times, holdout=holdout)
    assert (len(plan.scored), len(plan.holdout)) == (scored, tested)
