"""Averages and totals that tie the target to other columns.

If A is the mean of the target and other items, then target = k·A − the others: a regression of
the target on the columns is all but exact, with A the one large positive weight. If the target is
itself the mean, its items have equal positive weights.
"""

from collections.abc import Iterator

import numpy as np

from satpred.arrays import Floats
from satpred.data.audit.evidence import Evidence, correlation
from satpred.data.schema import Kind

_MOST_COLUMNS = 400
_EXACT = 0.02
"""The share of variance that rounding an average may leave unexplained."""


def averages_of_target(evidence: Evidence) -> Iterator[str]:
    if not evidence.target.is_numeric:
        return
    values = _numeric(evidence)
    for name in list(_scale_means(evidence, values)):
        del values[name]
        yield name
    while (average := _next_average(evidence.truth, values)) is not None:
        del values[average]
        yield average


def parts_of_target(evidence: Evidence) -> Iterator[str]:
    """The rating items of which the file's own target is the mean or the sum."""
    if not evidence.is_score or evidence.target.derivation:
        return
    ratings = {column.name for column in evidence.recipe.columns if column.kind is Kind.ORDINAL}
    items = {name: values for name, values in evidence.values.items() if name in ratings}
    groups = [[item for item in scale.items if item in items] for scale in evidence.recipe.scales]
    if fit := _regression(evidence.truth, items):
        names, weights, _left = fit
        groups.append([n for n, w in zip(names, weights, strict=True) if w > weights.max() / 2])
    for group in groups:
        if (
            len(group) > 1
            and correlation(mean_of_items([items[n] for n in group]), evidence.truth) > 0.995
        ):
            yield from group


def _numeric(evidence: Evidence) -> dict[str, Floats]:
    usable = (c.name for c in evidence.recipe.columns if c.is_numeric and not c.unfit)
    return {name: evidence.values[name] for name in usable if name in evidence.values}


def mean_of_items(items: list[Floats]) -> Floats:
    answered = (~np.isnan(np.array(items))).sum(axis=0)
    return np.asarray(np.nansum(items, axis=0) / np.where(answered, answered, np.nan))


def _scale_means(evidence: Evidence, values: dict[str, Floats]) -> Iterator[str]:
    """Compared directly, as blanks or coarse rounding would hide these from the regression."""
    target, columns = evidence.target, evidence.recipe.columns
    alike = [
        c.name for c in columns if c.kind is Kind.ORDINAL and c.scores[-1:] == target.scores[-1:]
    ]
    groups = [scale.items for scale in evidence.recipe.scales if target.name in scale.items]
    for group in (*groups, alike):
        others = [values[name] for name in group if name in values]
        if not others or not evidence.is_score:
            continue
        with_target, without = mean_of_items([*others, evidence.truth]), mean_of_items(others)
        for name in values.keys() - set(group):
            fit = correlation(values[name], with_target)
            if fit > 0.99 and 1 - fit < (1 - correlation(values[name], without)) / 1.5:
                values = {other: cells for other, cells in values.items() if other != name}
                yield name


def _next_average(truth: Floats, values: dict[str, Floats]) -> str | None:
    fit = _regression(truth, values)
    if fit is None or fit[2] > 0.25:
        return None
    names, weights, left = fit
    for place in map(int, np.argsort(-weights)[:3]):
        others = {name: values[name] for name in names if name != names[place]}
        parts = _regression(values[names[place]], {**others, "": truth})
        without = _regression(truth, others)
        if parts is None or without is None or parts[2] > _EXACT or left > without[2] / 2:
            continue
        # The target and at least one other item go into it, with about the same weight.
        shares, own = parts[1][:-1], parts[1][-1]
        if own > 0 and shares.min() > -own / 2 and np.any(np.abs(shares / own - 1) < 0.25):
            return names[place]
    return None


def _regression(
    outcome: Floats, values: dict[str, Floats]
) -> tuple[list[str], Floats, float] | None:
    """The columns used, their weights, and the share of variance left; None if rows are few."""
    names = [name for name, cells in values.items() if np.isnan(cells).mean() < 0.3]
    if not 0 < len(names) <= _MOST_COLUMNS:
        return None
    matrix = np.stack([*(values[name] for name in names), outcome], axis=1)
    matrix = matrix[~np.isnan(matrix).any(axis=1)][:3000]
    spare = len(matrix) - len(names) - 1
    if spare < 15 or not matrix[:, -1].std():
        return None
    spread = np.where(matrix.std(axis=0) > 0, matrix.std(axis=0), 1)
    standard = (matrix - matrix.mean(axis=0)) / spread
    products = standard.T @ standard / len(matrix)
    weights = np.linalg.solve(products[:-1, :-1] + 1e-7 * np.eye(len(names)), products[:-1, -1])
    left = max(1 - float(weights @ products[:-1, -1]), 0) * len(matrix) / spare
    return names, weights * spread[-1] / spread[:-1], left
