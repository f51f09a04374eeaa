from collections import Counter
from dataclasses import astuple
from math import inf, log2, nan

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from satpred.models.c45 import C45Classifier, pessimistic_errors
from satpred.models.id3 import ID3Classifier
from satpred.models.multiway_tree import LEAF, Condition

both = pytest.mark.parametrize("method", [ID3Classifier, C45Classifier])


def table(*groups):
    """Each group is how many rows, their cells, then their class."""
    rows = np.repeat([group[1:] for group in groups], [group[0] for group in groups], axis=0)
    return rows[:, :-1].astype(float), rows[:, -1].astype(int)


def messy_table(seed, rows=150, blanks=0.1):
    """Two categories, a rating and a measure; three classes."""
    random = np.random.default_rng(seed)
    matrix = np.column_stack(
        [*random.integers(0, [[3], [6], [5]], (3, rows)), random.normal(size=rows).round(2)]
    ).astype(np.float32)
    signal = (matrix[:, 0] == 1) + 0.4 * matrix[:, 2] + matrix[:, 3] + random.normal(0, 0.5, rows)
    matrix[random.random(matrix.shape) < blanks] = nan
    return matrix, np.digitize(signal, [0.5, 1.8])


@parametrize_with_checks([ID3Classifier(), C45Classifier()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@both
def test_play_tennis_gets_its_textbook_tree(method, real_data):
    days = pd.read_csv(real_data / "play_tennis.csv", index_col=0).astype("category")
    played = days.pop("PlayTennis")
    model = method(categorical=range(4)).fit(days.apply(lambda column: column.cat.codes), played)
    tree = model.tree_

    def worded(step):
        column = days.iloc[:, step.feature]
        return f"{column.name}={column.cat.categories[step.category]}"

    assert tree.gain[0] == pytest.approx(0.247, abs=5e-4)
    assert {
        " ".join(map(worded, tree.rule(leaf))): model.classes_[tree.counts[leaf].argmax()]
        for leaf in tree.leaves
    } == {
        "Outlook=Overcast": "Yes",
        "Outlook=Rain Wind=Strong": "No",
        "Outlook=Rain Wind=Weak": "Yes",
        "Outlook=Sunny Humidity=High": "No",
        "Outlook=Sunny Humidity=Normal": "Yes",
    }


@both
def test_a_tree_worked_by_hand(method):
    # Column 1 leaves 4 of 12 rows evenly mixed, so it gains 1 - 4/12 bits; column 0 settles those.
    matrix, classes = table(
        (2, 0, 0, 0), (2, 1, 0, 0), (2, 0, 1, 1), (2, 1, 1, 1), (2, 0, 2, 0), (2, 1, 2, 1)
    )
    tree = method(categorical=[0, 1]).fit(matrix, classes).tree_
    assert tree.feature.tolist() == [1, LEAF, LEAF, 0, LEAF, LEAF]
    assert tree.gain == pytest.approx([2 / 3, 0, 0, 1, 0, 0])
    assert tree.counts.tolist() == [[6, 6], [4, 0], [0, 4], [2, 2], [2, 0], [0, 2]]
    assert tree.children(3) == range(4, 6)
    assert tree.predict([[0, 1], [0, 2]])[:, 1] == pytest.approx([4.5 / 5, 0.5 / 3])


def test_gain_favours_many_values_and_gain_ratio_does_not():
    matrix, classes = table(*[(2, value, value // 4, value // 4) for value in range(8)])
    assert ID3Classifier(categorical=[0, 1]).fit(matrix, classes).tree_.feature[0] == 0
    assert C45Classifier(categorical=[0, 1]).fit(matrix, classes).tree_.feature[0] == 1


def test_id3_goes_on_where_no_single_column_gains():
    matrix, classes = table((1, 0, 0, 0), (1, 0, 1, 1), (1, 1, 0, 1), (1, 1, 1, 0))
    assert ID3Classifier().fit(matrix, classes).score(matrix, classes) == 1


def test_id3_bins_numbers_evenly_and_gives_blanks_a_branch():
    matrix = np.append(np.arange(1, 13), [nan, nan])[:, None]
    model = ID3Classifier(bins=3).fit(matrix, [*"aaaabbbbaaaa", *"cc"])
    assert [model.tree_.condition(node) for node in (1, 2, 3)] == [
        Condition(0, -inf, 4),
        Condition(0, 4, 8),
        Condition(0, 8, inf),
    ]
    assert model.tree_.condition(4).is_blank
    assert model.predict([[-50], [4], [4.5], [99], [nan]]).tolist() == [*"aabac"]


def test_id3_still_splits_a_column_that_is_nearly_all_its_largest_value():
    matrix, classes = table(*[(1, value, 0) for value in range(6)], (94, 10, 1))
    assert ID3Classifier().fit(matrix, classes).score(matrix, classes) == 1


def test_c45_tests_a_number_again_at_thresholds_that_occur():
    matrix, classes = table((10, 1, 0), (10, 4, 1), (10, 9, 0))
    tree = C45Classifier().fit(matrix, classes).tree_
    assert [tree.rule(leaf) for leaf in tree.leaves] == [
        (Condition(0, -inf, 1),),
        (Condition(0, 1, 4),),
        (Condition(0, 4, inf),),
    ]


def test_c45_shares_a_blank_among_the_branches():
    matrix, classes = table((6, 0, 0), (2, 1, 1), (2, nan, 1))
    tree = C45Classifier(categorical=[0]).fit(matrix, classes).tree_
    assert tree.gain[0] == pytest.approx(0.8 * 0.811278)
    assert tree.counts.tolist() == [[6, 4], [6, 1.5], [0, 2.5]]
    left, right, blank = tree.predict([[0], [1], [nan]])
    assert blank == pytest.approx(0.75 * left + 0.25 * right)


@both
def test_an_unseen_category_gets_the_shares_of_the_node_that_tests_it(method):
    tree = method(categorical=[0]).fit(*table((6, 1, 0), (4, 3, 1))).tree_
    assert tree.predict([[0], [2], [7]]) == pytest.approx(tree.probabilities[[0, 0, 0]])


def test_pruning_drops_a_test_that_mends_one_row():
    # With no errors in n rows, the limit is 1 - 0.25 ** (1 / n).
    errors = pessimistic_errors(np.array([[6.0, 0], [9, 0], [0, 1], [15, 1]]), 0.25)
    assert errors / [6, 9, 1, 16] == pytest.approx([0.206, 0.143, 0.75, 0.160], abs=5e-4)
    rows = table((6, 0, 0), (9, 1, 0), (1, 2, 1))
    assert len(C45Classifier(categorical=[0], confidence=None).fit(*rows).tree_.leaves) == 3
    assert len(C45Classifier(categorical=[0]).fit(*rows).tree_.leaves) == 1


def entropy(weights):
    return -sum(w / sum(weights) * log2(w / sum(weights)) for w in weights if w > 1e-12)


def plain_test(pieces, feature, is_category):
    """Gain, split information and branches of one C4.5 test, by the definitions."""

    def size(part):
        return sum(weight for _, _, weight in part)

    def bits(part):
        counts = Counter()
        for _, label, weight in part:
            counts[label] += weight
        return size(part) * entropy(counts.values())

    known = [piece for piece in pieces if not np.isnan(piece[0][feature])]
    values = sorted({row[feature] for row, _, _ in known})
    if is_category:
        options, fewest = [[[p for p in known if p[0][feature] == v] for v in values]], 2
    else:
        fewest = max(2, min(25, size(known) / 30))
        options = [
            [[p for p in known if p[0][feature] <= v], [p for p in known if p[0][feature] > v]]
            for v in values
        ]
    options = [parts for parts in options if sum(size(p) > fewest - 1e-7 for p in parts) >= 2]
    if not options:
        return -inf, 1, []
    parts = min(options, key=lambda parts: round(sum(map(bits, parts)), 7))
    gain = (bits(known) - sum(map(bits, parts)) - log2(len(options))) / size(pieces)
    blank = [piece for piece in pieces if np.isnan(piece[0][feature])]
    branches = [p + [(r, y, w * size(p) / size(known)) for r, y, w in blank] for p in parts]
    return gain, entropy([*map(size, parts), size(blank)]), branches


@pytest.mark.parametrize("seed", range(4))
def test_c45_agrees_with_a_plain_recursive_version(seed, monkeypatch):
    monkeypatch.setattr("satpred.models.multiway_growth.LIGHTEST_PIECE", 0)
    matrix, classes = messy_table(seed)
    tree = C45Classifier(categorical=[0, 1], confidence=None).fit(matrix, classes).tree_

    def check(node, pieces):
        _, labels, weights = zip(*pieces, strict=True)
        assert tree.counts[node] == pytest.approx(np.bincount(labels, weights, 3), abs=1e-9)
        tests = [plain_test(pieces, feature, feature < 2) for feature in range(4)]
        gains = [gain for gain, _, _ in tests if gain > -1e-7]
        enough = max(1e-7, np.mean(gains or [0]) - 1e-7)
        ratios = {f: round(t[0] / t[1], 7) for f, t in enumerate(tests) if t[0] > enough}
        assert tree.feature[node] == max(ratios, key=ratios.get, default=LEAF)
        if ratios:
            gain, _, branches = tests[tree.feature[node]]
            assert tree.gain[node] == pytest.approx(gain)
            for child, branch in zip(tree.children(node), branches, strict=True):
                check(child, branch)

    check(0, [(row, label, 1.0) for row, label in zip(matrix.tolist(), classes, strict=True)])
    assert len(tree.leaves) > 15


@both
def test_no_row_is_lost_among_many_blanks(method):
    matrix, classes = messy_table(0, rows=2_000, blanks=0.4)
    matrix = np.column_stack([matrix, np.full(len(matrix), nan)])
    tree = method(categorical=[0, 1]).fit(matrix, classes).tree_
    assert tree.counts[tree.leaves].sum(axis=0) == pytest.approx(np.bincount(classes))
    predictions = tree.predict(np.tile(matrix, (9, 1)))
    assert predictions.min() > 0
    assert predictions.sum(axis=1) == pytest.approx(np.ones(18_000))
    np.testing.assert_allclose(predictions[-2_000:], predictions[:2_000])


@pytest.mark.parametrize("model", [ID3Classifier(), C45Classifier(confidence=None)])
@pytest.mark.parametrize("depth", [0, 1, 3])
def test_cutting_gives_the_tree_grown_to_that_depth(model, depth):
    rows = messy_table(1)
    cut = model.set_params(categorical=[0, 1], max_depth=None).fit(*rows).tree_.cut(depth)
    np.testing.assert_equal(
        astuple(cut), astuple(model.set_params(max_depth=depth).fit(*rows).tree_)
    )
    assert cut.depth.max() == depth


@pytest.mark.parametrize(
    "model",
    [ID3Classifier(bins=1), ID3Classifier(categorical=[9]), C45Classifier(confidence=1)],
)
def test_a_setting_out_of_range_is_refused(model):
    with pytest.raises(ValueError, match="must be"):
        model.fit(*messy_table(0))
