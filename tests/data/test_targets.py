import numpy as np
import pytest

from satpred.data.coding import build_dataset, outcome_of
from satpred.data.edits import with_target
from satpred.data.proposal import guess_target, propose_recipe
from satpred.data.schema import Task
from satpred.errors import SatpredError
from tests.tables import counted, subscribers, table_of


def with_answers(name, answers):
    return table_of({"x": np.random.default_rng(0).normal(size=len(answers)), name: answers})


@pytest.mark.parametrize(
    ("name", "common", "rare", "event"),
    [
        ("Churn", "Yes", "No", "Yes"),
        ("LeaveOrNot", 1, 0, "1"),
        ("Exited", True, False, "True"),
        ("Rời mạng", "Có", "Không", "Có"),
        ("Renewed", "No", "Yes", "No"),
        ("Hài lòng", "Không", "Có", "Không"),
        ("Result", "neutral or dissatisfied", "satisfied", "neutral or dissatisfied"),
        ("Kết quả", "Không hài lòng", "Hài lòng", "Không hài lòng"),
        ("Status", "Attrited Customer", "Existing Customer", "Attrited Customer"),
        ("Trạng thái", "Đã nghỉ việc", "Đang làm", "Đã nghỉ việc"),
        ("Result (1=stayed, 2=left)", 2, 1, "2"),
        ("Churn", 1, 2, "2"),
        ("Group", "A", "B", "B"),
    ],
)
def test_the_bad_class_comes_from_the_words_or_else_is_the_rarer(name, common, rare, event):
    table = with_answers(name, [common, common, rare] * 10)
    dataset = build_dataset(table, propose_recipe(table, name))
    assert (dataset.outcome.task, dataset.outcome.classes[1]) == ("binary", event)
    assert dataset.truth.sum() == (20 if str(common) == event else 10)


@pytest.mark.parametrize(("name", "low"), [("Quality", True), ("Ý định nghỉ việc", False)])
def test_the_bad_end_of_a_score(name, low):
    outcome = outcome_of(propose_recipe(with_answers(name, [1, 2, 3, 4, 5] * 6), name))
    assert (outcome.task, outcome.low_is_bad) == ("regression", low)


def test_task_and_bad_end_can_be_changed():
    table = with_answers("y", list(range(10)) * 5)
    recipe = propose_recipe(table)
    assert not outcome_of(with_target(table, recipe, "y", event="High")).low_is_bad
    classes = build_dataset(table, with_target(table, recipe, "y", Task.MULTICLASS, "7"))
    assert (classes.outcome.event_label, classes.truth[:10].tolist()) == ("7", list(range(10)))
    with pytest.raises(SatpredError, match="more than two values"):
        with_target(table, recipe, "y", Task.BINARY)
    with pytest.raises(SatpredError, match="choose one of “low”, “high”"):
        with_target(table, recipe, "y", event="Yes")


def test_blank_targets_and_too_rare_classes_are_scored_but_not_learned():
    table = with_answers("y", ["a", "b", "c"] * 10 + ["odd", None, None])
    dataset = build_dataset(table, propose_recipe(table, "y"))
    assert (dataset.outcome.classes, len(dataset.labelled), len(dataset.matrix)) == (
        tuple("abc"),
        30,
        33,
    )
    assert counted(dataset.findings) == {"rare_class": 1, "no_target": 2}


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        (["Yes"] * 30, "only one value"),
        (["No"] * 29 + ["Yes"], "“Yes” of “y” is too rare"),
        (["Yes", "No"] * 4, "Too few rows"),
        ([None] * 30, "Too few rows"),
    ],
)
def test_an_untrainable_target_is_explained(answers, cause):
    table = with_answers("y", answers)
    recipe = propose_recipe(table, "y")
    with pytest.raises(SatpredError, match=cause):
        build_dataset(table, recipe)


def test_the_target_is_guessed_from_its_name():
    frame = subscribers()
    assert guess_target(propose_recipe(table_of(frame[frame.columns[::-1]]))) == "Churn"
    items = {name: [1, 2, 3, 4, 5] * 4 for name in ("Hài lòng [a]", "Hài lòng [b]", "Giá")}
    assert guess_target(propose_recipe(table_of(items))) == "Hài lòng"
