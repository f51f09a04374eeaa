"""Random forest importance: by impurity, by permutation, and against shuffled shadow columns.

A tree is judged only on rows that it did not grow on (Breiman's out-of-bag permutation).
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from satpred.arrays import Flags, Floats, Integers, thinned
from satpred.data.schema import Dataset
from satpred.models.encoding import View
from satpred.models.fitting import prepare_training
from satpred.models.problem import Problem
from satpred.stats.association import correlation_ratio
from satpred.stats.correlation import Method, correlate_with
from satpred.stats.groups import group_means

MOST_ROWS, MOST_CELLS, FEWEST_ROWS = 12_000, 1_500_000, 1_000
JUDGED_ROWS = 3_000
FOREST_PIECES = 4
"""Grown side by side."""
REFITS, HITS_NEEDED = 12, 10
"""A fair coin gives this many hits, or more, 1.9% of the time."""
SHADOW_ROWS = 7_000
FEWEST_SHADOWS = 10
"""The best of two or three copies would be too easy to beat."""
KENDALL_COLUMNS = 150


@dataclass(frozen=True)
class Driver:
    """A column, or a scale whose items are shuffled together."""

    name: str
    label: str
    fields: tuple[int, ...]
    """Positions in the dataset, the most used first. A column of ticked answers has several."""
    impurity: float
    """Its share of all that the trees' splits gained."""
    permutation: float
    """The rise in squared error when it is shuffled, as a share of the target's variance."""
    low: float
    high: float
    hits: int = 0
    """The refits in which it beat the best shadow."""
    pearson: float | None = None
    """For a category, the correlation ratio, which has no sign."""
    kendall: float | None = None

    @property
    def field(self) -> int:
        return self.fields[0]

    @property
    def beats_noise(self) -> bool:
        return self.hits >= HITS_NEEDED and self.permutation > 0

    @property
    def is_credible(self) -> bool:
        """Enough to act on: a weak driver may fall short of the shadow test and still be real."""
        return self.beats_noise or (self.low > 0 and self.hits >= REFITS / 3)


@dataclass(frozen=True)
class Importance:
    columns: tuple[Driver, ...]
    """Strongest first, by permutation."""
    scales: tuple[Driver, ...]
    rows: int


@dataclass(frozen=True)
class _Trial:
    impurity: Floats
    """Per input."""
    rise: Floats
    """Per block of inputs and row: summed over the trees that judged the row."""
    judges: Integers


def _split_gains(nodes: Any, width: int) -> Floats:
    """Per input. A tree's `feature_importances_` add up to 1, however little it gained."""
    impurity = nodes.impurity * nodes.weighted_n_node_samples / nodes.weighted_n_node_samples[0]
    gains = impurity - impurity[nodes.children_left] - impurity[nodes.children_right]
    forks = nodes.feature >= 0
    return np.bincount(nodes.feature[forks], gains[forks], width)


def _try_forest(problem: Problem, blocks: Sequence[Integers], trees: int) -> _Trial:
    # Not at the top: pages that only show saved drivers would wait a second for scikit-learn.
    from satpred.models.learners.forest import grow_forest

    width, random = problem.inputs.shape[1], np.random.default_rng(problem.seed)
    leaf_rows = int(np.clip(len(problem) // 200, 2, 15))
    grown, unseen = grow_forest(problem, trees, min(1 / 3, 3 * width**-0.5), leaf_rows)
    rise, judges = np.zeros((len(blocks), len(problem))), np.zeros(len(problem), np.int64)
    answers = problem.contrasts
    holds = np.zeros((width, len(blocks)), bool)
    for position, block in enumerate(blocks):
        holds[block, position] = True
    impurity = np.zeros(width)
    for tree, left_out in zip(grown, unseen, strict=True):
        nodes = tree.tree_
        rows = random.permutation(np.flatnonzero(left_out))[:JUDGED_ROWS]
        # Column by column, as they are swapped.
        kept = np.asfortranarray(problem.inputs.take(rows, axis=0))
        inputs, shuffled = kept.copy("F"), np.roll(kept, 1, axis=0)
        used = np.flatnonzero(holds[nodes.feature[nodes.feature >= 0]].any(axis=0))
        leaves = [tree.apply(inputs, check_input=False)]
        for block in (blocks[position] for position in used.tolist()):
            inputs[:, block] = shuffled[:, block]
            leaves.append(tree.apply(inputs, check_input=False))
            inputs[:, block] = kept[:, block]
        values = nodes.value[:, 0]
        errors = ((values.take(leaves, axis=0) - answers[rows]) ** 2).sum(axis=2)
        for position, error in zip(used.tolist(), errors[1:], strict=True):
            rise[position][rows] += error - errors[0]
        judges[rows] += 1
        impurity += _split_gains(nodes, width)
    return _Trial(impurity, rise / (answers.var(axis=0).sum() or 1), judges)


def _tree_count(problem: Problem, cells: int, fewest: int, most: int) -> int:
    """Small tables are noisy and cheap, so they get more trees."""
    return int(np.clip(cells // max(problem.inputs.size, 1), fewest, most))


def _beat_shadows(problem: Problem, blocks: Sequence[Integers], seed: int) -> Flags:
    """One refit on the table widened with shuffled copies: which columns beat the best copy."""
    problem = problem.take(thinned(np.arange(len(problem)), SHADOW_ROWS, seed))
    random, width = np.random.default_rng(seed), problem.inputs.shape[1]
    copies = 1 + math.ceil(FEWEST_SHADOWS / len(blocks))
    inputs = np.tile(problem.inputs, copies)
    widened = [block + copy * width for copy in range(copies) for block in blocks]
    for shadow in widened[len(blocks) :]:
        inputs[:, shadow] = random.permutation(inputs[:, shadow])
    problem = replace(problem, inputs=inputs, seed=seed)
    rise = _try_forest(problem, widened, _tree_count(problem, 2_500_000, 8, 32)).rise.sum(axis=1)
    return np.asarray(rise[: len(blocks)] > max(rise[len(blocks) :].max(), 0))


def _with_intervals(trials: list[_Trial], groups: Integers | None) -> list[tuple[float, ...]]:
    """Per block, the mean rise and its 95% interval. Rows of a group count as one observation."""
    judges = np.sum([trial.judges for trial in trials], axis=0)
    rows = np.flatnonzero(judges)
    unit = np.unique(rows if groups is None else groups[rows], return_inverse=True)[1]
    found = []
    for rise in np.sum([trial.rise for trial in trials], axis=0):
        sums = np.bincount(unit, rise[rows] / judges[rows])
        means = group_means(sums * len(sums) / len(rows), np.zeros(len(sums)))
        ends = np.nan_to_num([means.mean[0], means.low[0], means.high[0]])
        found.append(tuple(ends.tolist()))
    return found


def _correlated(driver: Driver, dataset: Dataset, cases: Integers, rank: int) -> Driver:
    values = dataset.matrix[cases, driver.field, None].astype(np.float64)
    target = dataset.outcome.observed(dataset.truth[cases])
    ties = [np.nan, np.nan]
    if dataset.fields[driver.field].is_category:
        ties[0] = correlation_ratio(values, target[:, None]).value.item()
    else:
        ties[0] = correlate_with(values, target, Method.PEARSON).value.item()
        if rank < KENDALL_COLUMNS:
            ties[1] = correlate_with(values, target, Method.KENDALL).value.item()
    pearson, kendall = (None if np.isnan(tie) else tie for tie in ties)
    return replace(driver, pearson=pearson, kendall=kendall)


def measure_importance(
    dataset: Dataset, cases: Integers, executor: Executor, seed: int = 0
) -> Importance:
    most = int(np.clip(MOST_CELLS // len(dataset.fields), FEWEST_ROWS, MOST_ROWS))
    cases = thinned(cases, most, seed)
    columns: dict[str, list[int]] = defaultdict(list)
    for position, field in enumerate(dataset.fields):
        columns[field.column].append(position)
    items = [
        (s.name, [at for item in s.items for at in columns.get(item, ())]) for s in dataset.scales
    ]
    sets = [*columns.items(), *((name, fields) for name, fields in items if len(fields) > 1)]

    training = prepare_training(dataset, cases, seed)
    problem = training.problem(View.FLAT, len(cases))[0]
    sources = np.array([field for field, _level in training.encoder.sources(View.FLAT)], int)
    blocks = [np.flatnonzero(np.isin(sources, fields)) for _name, fields in sets]
    trees = _tree_count(problem, 4_000_000, 16, 50)
    pieces = [
        executor.submit(_try_forest, replace(problem, seed=seed + piece), blocks, trees)
        for piece in range(FOREST_PIECES)
    ]
    refits = [
        executor.submit(_beat_shadows, problem, blocks[: len(columns)], seed + refit)
        for refit in range(REFITS)
    ]
    trials = [piece.result() for piece in pieces]
    gains = np.sum([trial.impurity for trial in trials], axis=0)
    impurity = np.bincount(sources, gains / (gains.sum() or 1), len(dataset.fields))
    drivers = [
        Driver(
            name,
            dataset.fields[fields[0]].label if len(fields) == 1 else name,
            tuple(sorted(fields, key=lambda position: -impurity[position])),
            float(impurity[fields].sum()),
            rise,
            low,
            high,
        )
        for (name, fields), (rise, low, high) in zip(
            sets, _with_intervals(trials, problem.groups), strict=True
        )
    ]
    hits = np.sum([refit.result() for refit in refits], axis=0).tolist()
    tested = _ranked([replace(one, hits=count) for one, count in zip(drivers, hits, strict=False)])
    return Importance(
        tuple(_correlated(driver, dataset, cases, rank) for rank, driver in enumerate(tested)),
        _ranked(drivers[len(columns) :]),
        len(cases),
    )


def _ranked(drivers: list[Driver]) -> tuple[Driver, ...]:
    return tuple(sorted(drivers, key=lambda driver: -driver.permutation))
