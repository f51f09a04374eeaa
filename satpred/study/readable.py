"""Models that can be read: a tree's nodes and rules, and a linear model's coefficients."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.comparison.predictors import Trained
from satpred.comparison.steadiness import steady_fitting
from satpred.comparison.tasks import training_for
from satpred.data.schema import Field, Outcome
from satpred.explain.profile import value_text
from satpred.i18n import _, number
from satpred.models.binary_trees import Trees
from satpred.models.catalogue import CATALOGUE
from satpred.models.encoding import BLANK, View
from satpred.models.fitting import Fit, fit_model
from satpred.models.forms import Linear, Multiway
from satpred.models.tree_walk import LEAF
from satpred.study.files import fingerprint
from satpred.study.model_files import keep_model, load_model
from satpred.study.results import Results

TREES = ("cart", "id3", "c45")
LINEAR = ("linear", "lasso", "ridge", "perceptron")


@dataclass(frozen=True)
class Test:
    """`low < value <= high` on a field, or that it is, or is not, one level (or BLANK)."""

    field: int
    low: float = -np.inf
    high: float = np.inf
    level: int | None = None
    negated: bool = False


@dataclass(frozen=True)
class Node:
    rows: float
    prediction: Floats
    test: Test | None = None
    children: tuple[Node, ...] = ()


@lru_cache(8)
def whole_fit(results: Results, key: str) -> Fit:
    """One fit on all training rows, made once: five folds' trees would not read as one."""
    settings = results.run.settings
    fixed = settings.parameters.get(key, {})
    path = results.folder / f"{key}-whole-{fingerprint(fixed)}.model"
    if (trained := load_model(path)) is None:
        with steady_fitting():
            training = training_for(results.dataset, results.plan.learned, settings, settings.seed)
            fit = fit_model(CATALOGUE[key], replace(training, fixed=fixed))[0]
        keep_model(path, trained := Trained((fit,), ()))
    return trained.fits[0]


def _class_shares(fit: Fit, shares: Floats) -> Floats:
    every = np.zeros(fit.coding.classes)
    every[fit.coding.present] = shares / shares.sum()
    return every


def tree_of(results: Results, key: str) -> Node | None:
    fit = whole_fit(results, key)
    form, sources = fit.form, fit.encoder.sources(View(fit.view))
    values_of = cache(lambda field: np.unique(results.dataset.matrix[:, field]))

    def real(field: int, cut: float) -> float:
        """The value that occurs at or below a threshold: the same split, but 2016 for 2016.5."""
        below = values_of(field)[values_of(field) <= cut]
        return float(below[-1]) if len(below) and np.isfinite(cut) else cut

    def binary(tree: Trees, node: int, test: Test | None) -> Node:
        children: tuple[Node, ...] = ()
        if tree.left[node] != LEAF:
            (field, level), cut = sources[tree.feature[node]], float(tree.threshold[node])
            below, above = Test(field, high=real(field, cut)), Test(field, low=real(field, cut))
            if level is not None:
                below, above = Test(field, level=level, negated=True), Test(field, level=level)
            children = binary(tree, tree.left[node], below), binary(tree, tree.right[node], above)
        rows, value = float(tree.rows[node]), tree.values[node].astype(np.float64)
        if not fit.coding.classes:
            return Node(rows, fit.coding.decode(value), test, children)
        # Takes out the imaginary row that smooths the shares, to show what the rows did.
        seen = (value * (rows + 1) - tree.values[0]).round().clip(0)
        return Node(rows, _class_shares(fit, seen), test, children)

    def multiway(form: Multiway, node: int) -> Node:
        tree, test = form.tree, None
        if node:
            branch = tree.condition(node)
            level = BLANK if branch.is_blank else branch.category
            test = Test(sources[branch.feature][0], level=level)
            if level is None:
                test = Test(test.field, real(test.field, branch.low), real(test.field, branch.high))
        children = tuple(multiway(form, child) for child in tree.children(node))
        counts = tree.counts[node]
        return Node(float(counts.sum()), _class_shares(fit, counts), test, children)

    if isinstance(form, Trees):
        return binary(form, 0, None)
    return multiway(form, 0) if isinstance(form, Multiway) else None


def _answer(field: Field, level: int) -> str:
    return _("(blank)") if level == BLANK else field.answers[level]


def worded_test(test: Test, fields: tuple[Field, ...]) -> tuple[str, str]:
    """The field's label, and what is asked of it."""
    field = fields[test.field]
    if test.level is not None:
        if test.negated and len(field.levels) == 2 and field.is_category and test.level != BLANK:
            return field.label, f"= {field.answers[1 - test.level]}"
        return field.label, f"{'≠' if test.negated else '='} {_answer(field, test.level)}"
    pairs = zip(field.levels, field.scores, strict=False)
    if within := [level for level, score in pairs if test.low < score <= test.high]:
        span = _("from {first} to {last}", first=within[0], last=within[-1])
        return field.label, f"= {within[0]}" if len(within) == 1 else span
    bounds = [(">", test.low), ("≤", test.high)]
    said = [f"{sign} {value_text(field, bound)}" for sign, bound in bounds if np.isfinite(bound)]
    return field.label, "; ".join(said) or _("is given")


def worded_prediction(node: Node, outcome: Outcome) -> str:
    if outcome.is_score:
        return _("mean {score:,.2f}", score=node.prediction[0])
    shown = outcome.event if len(outcome.classes) == 2 else int(node.prediction.argmax())
    return f"{outcome.classes[shown]} ({number(node.prediction[shown], '.0%')})"


def _narrowed(path: tuple[Test, ...], test: Test) -> tuple[Test, ...]:
    """Add a test to a rule, folding in those on the same field that it makes needless."""
    same = [one for one in path if one.field == test.field]
    if test.level is None:
        same = [one for one in same if one.level is None]
        low, high = max(t.low for t in (*same, test)), min(t.high for t in (*same, test))
        test = Test(test.field, low, high)
    elif test.negated:
        same = []
    return (*(one for one in path if one not in same), test)


def _leaves(node: Node, path: tuple[Test, ...] = ()) -> Iterator[tuple[tuple[Test, ...], Node]]:
    path = path if node.test is None else _narrowed(path, node.test)
    if not node.children:
        yield path, node
    for child in node.children:
        yield from _leaves(child, path)


def rules_table(root: Node, fields: tuple[Field, ...], outcome: Outcome) -> pd.DataFrame:
    """A rule per leaf, the worst outcome first."""
    leaves = sorted(
        _leaves(root),
        key=lambda leaf: -outcome.bad_sign * outcome.focus(leaf[1].prediction[None])[0],
    )
    rules = [
        (
            worded_prediction(node, outcome),
            round(node.rows),
            " & ".join(" ".join(worded_test(test, fields)) for test in path) or _("Everyone"),
        )
        for path, node in leaves
    ]
    return pd.DataFrame(rules, columns=[_("Then"), _("Rows"), _("If")])


def coefficients_table(fit: Fit, fields: tuple[Field, ...], outcome: Outcome) -> pd.DataFrame:
    """Largest first: `scaled` per step of the scaled input, `per_unit` per unit of the field.

    For classes they are on the event's log odds, or the perceptron's margin.
    """
    table = pd.DataFrame(columns=["input", "scaled", "per_unit"])
    if not isinstance(fit.form, Linear) or not (
        outcome.is_score or outcome.event in fit.coding.present
    ):
        return table
    weights = fit.form.weights[:, 0] * fit.coding.spread
    if not outcome.is_score:
        own = fit.coding.present == outcome.event
        weights = fit.form.weights[:, own][:, 0] - fit.form.weights[:, ~own].mean(axis=1)
    spread = dict(zip(fit.encoder.kept.tolist(), fit.encoder.spread.tolist(), strict=True))
    rows = [
        (fields[field].label, weight, weight / spread[field])
        if level is None
        else (f"{fields[field].label} = {_answer(fields[field], level)}", weight, weight)
        for (field, level), weight in zip(fit.encoder.sources(View.SCALED), weights, strict=True)
    ]
    table = pd.DataFrame(rows, columns=table.columns)
    return table.sort_values("scaled", key=abs, ascending=False, ignore_index=True)
