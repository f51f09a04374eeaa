"""The study's own rows: what the model in use says of them, and the order in which to call them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from satpred.arrays import Flags, Floats, Integers
from satpred.data import hints
from satpred.data.cleaning import as_floats, clean_columns
from satpred.data.parsing.words import any_of, plain_words
from satpred.explain.model import Model
from satpred.study.results import Results, finished_results

POOR_SHARE = 0.25

_INTENTION = any_of(
    r"inten\w+|plan\w* (?:to|on)|likely|would|will you|consider\w*|think\w*|want\w*|y dinh|du dinh"
)
_OPINION = any_of(
    r"\w*satisf\w*|csat|\w*happ\w+|will|recommend\w*|nps|detractor|rating|quality|score|\w*agree|"
    r"poor|bad|low|hai long|danh gia|dong y|kem|thap"
)


def using(results: Results, key: str | None) -> Results:
    """The same results, with another finished model in use; nothing is saved."""
    if key is None:
        return results
    manifest = replace(results.study.manifest, model=results.finished(key).key)
    return finished_results(replace(results.study, manifest=manifest))


def model_of(results: Results) -> Model:
    plan = results.plan
    return Model(results.predictor(), results.outcome, 0 if plan.forward else plan.folds)


@lru_cache(4)
def predicted_focus(results: Results) -> Floats:
    """Per case, from models that never saw it; NaN for a forward plan's earlier periods."""
    return results.outcome.focus(results.predictions()).astype(np.float64)


@lru_cache(4)
def predicted_cases(results: Results) -> Integers:
    return np.flatnonzero(~np.isnan(predicted_focus(results)))


@lru_cache(4)
def observed(results: Results) -> Floats:
    """Per case: the score, or 1 for the bad class and 0 for the rest; NaN without an answer."""
    return results.outcome.observed(results.dataset.truth)


@lru_cache(8)
def poor_score(results: Results) -> float:
    """The score at which about the worst quarter of the answers begins."""
    sign = results.outcome.bad_sign
    scores, counts = np.unique(
        sign * observed(results)[results.dataset.labelled], return_counts=True
    )
    as_bad = counts[::-1].cumsum()[::-1] / counts.sum()
    return float(sign * scores[1 + np.abs(as_bad[1:] - POOR_SHARE).argmin()])


def went_badly(results: Results, values: Floats) -> Flags:
    """Of observed values: the bad class, or a poor score."""
    if not results.outcome.is_score:
        return np.asarray(values == 1)
    return results.outcome.bad_sign * (values - poor_score(results)) >= 0


def is_opinion(results: Results) -> bool:
    """Whether the target is what people said, rather than something that has befallen them."""
    outcome = results.outcome
    words = plain_words(f"{outcome.column} {outcome.label} {outcome.event_label}")
    if outcome.is_score or _INTENTION.search(words):
        return True
    if hints.says(hints.LEAVING, words) or hints.says(hints.STAYING, words):
        return False
    return "?" in outcome.label or bool(_OPINION.search(words))


def as_typed(cells: pd.Series) -> pd.Series:
    """SPSS keeps every number as a decimal, and an ID must not read 8759.0."""
    return cells.convert_dtypes() if cells.dtype.kind == "f" else cells


def identifiers(results: Results) -> pd.Series:
    """Per case: its ID as typed, or else its row number in the table."""
    dataset = results.dataset
    if dataset.id_column is None:
        return pd.Series(dataset.rows + 1)
    cells = as_typed(results.data.table.cells[dataset.id_column])
    return cells if len(cells) == len(dataset.rows) else cells.take(dataset.rows)


def column_values(results: Results, name: str) -> Floats:
    """Any column of the table, coded, per case."""
    dataset, data = results.dataset, results.data
    for position, field in enumerate(dataset.fields):
        if field.name == name:
            return dataset.matrix[:, position]
    return as_floats(clean_columns(data.table, data.recipe, [name], dataset.rows).frame[name])


def latest_first(results: Results, cases: Integers) -> Integers:
    if (period := results.dataset.period_column) is None:
        return cases
    return cases[np.argsort(-column_values(results, period)[cases], kind="stable")]


@lru_cache(4)
def is_latest(results: Results) -> Flags:
    """Per case: whether it is the one row that stands for its person, the latest and worst."""
    dataset, ids = results.dataset, identifiers(results)
    may_repeat = dataset.groups is not None or not results.data.recipe.keep_together
    if not dataset.id_column or not may_repeat or ids.is_unique:
        return np.ones(len(ids), bool)
    person = ids.astype("str").str.strip().str.lower().factorize()[0]
    person = np.where(person < 0, -1 - np.arange(len(person)), person)
    recent = latest_first(results, _by_urgency(results, np.arange(len(person))))
    latest = np.zeros(len(person), bool)
    latest[recent[np.unique(person[recent], return_index=True)[1]]] = True
    return latest


def unscored_people(results: Results) -> int:
    """Those who could be on the list, but whose latest row only trained a forward plan's models."""
    wanted = is_opinion(results) | ~went_badly(results, observed(results))
    return int((is_latest(results) & wanted & np.isnan(predicted_focus(results))).sum())


def _by_urgency(results: Results, cases: Integers) -> Integers:
    """Bad outcomes first, the worst of them leading; then by prediction."""
    sign, actual = results.outcome.bad_sign, observed(results)
    cases = cases[np.argsort(-sign * predicted_focus(results)[cases])]
    bad = went_badly(results, actual[cases])
    first = cases[bad][np.argsort(-sign * actual[cases[bad]], kind="stable")]
    return np.concatenate([first, cases[~bad]])


def contact_order(results: Results, with_past: bool | None = None) -> Integers:
    """Each person once, the most urgent first.

    `with_past` keeps those whose outcome is bad already, at the head of the list. That is the
    default for an opinion: the dissatisfied can still be called, unlike those who have left.
    """
    return _contact_order(results, is_opinion(results) if with_past is None else with_past)


@lru_cache(4)
def _contact_order(results: Results, with_past: bool) -> Integers:
    cases = predicted_cases(results)
    order = _by_urgency(results, cases[is_latest(results)[cases]])
    return order if with_past else order[~went_badly(results, observed(results)[order])]
