"""The slow parts of explaining a run: computed once, and kept in the run's folder."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from satpred.arrays import Floats, Integers, thinned
from satpred.comparison.workers import fitting_workers
from satpred.data.scales import short_labels
from satpred.data.schema import Field
from satpred.data.table import find_column
from satpred.explain.changes import Change, shifts
from satpred.explain.effects import Effect, effect_curves, improvement, is_borne_out
from satpred.explain.groups import Group, find_groups, members
from satpred.explain.importance import Driver, Importance, measure_importance
from satpred.explain.model import evenly_spread
from satpred.explain.profile import Profile, profile_fields
from satpred.explain.reasons import MOST_NAMED, Reasons, pick_background, shapley_reasons
from satpred.study.insights.cases import contact_order, model_of, predicted_cases, predicted_focus
from satpred.study.kept import kept, kept_path
from satpred.study.results import Results

CURVES, CURVE_ROWS, FEWEST_CURVE_ROWS, MOST_CURVE_ROWS = 30, 20_000, 60, 300
STEPS, STEP_ROWS, GROUP_STEP_ROWS = 20, 800, 100
RULE_FIELDS, RULE_ROWS = 10, 40_000
BACKGROUND_POOL = 2_000
LISTED = 100
"""The top of the contact list, whose reasons are kept."""


@dataclass(frozen=True)
class Basis:
    """What reasons are measured against."""

    named: tuple[int, ...]
    background: tuple[int, ...]
    """Cases of the study."""


@dataclass(frozen=True)
class RowNote:
    parts: tuple[float, ...]
    shifts: tuple[float, ...]
    """Under each of the improvements."""


@dataclass(frozen=True)
class Explanation:
    """For one model. It covers every field, so that marking one changeable computes nothing."""

    effects: tuple[Effect, ...]
    steps: tuple[Change, ...]
    """An improvement for each driver that stands out from noise."""
    shifts: tuple[float, ...] = ()
    """The mean predicted change, over everyone, under each step."""
    groups: tuple[Group, ...] = ()
    notes: dict[int, RowNote] | None = None


@lru_cache(8)
def profiles_of(results: Results) -> tuple[Profile, ...]:
    return kept(
        kept_path(results.folder, "profiles"),
        tuple[Profile, ...],
        lambda: profile_fields(results.dataset, results.plan.learned),
    )


@lru_cache(8)
def fields_of(results: Results) -> tuple[Field, ...]:
    """As readers know them: a long `Scale [item]` header goes by its item alone."""
    fields = results.run.fields
    labels = short_labels([field.label for field in fields])
    return tuple(replace(field, label=label) for field, label in zip(fields, labels, strict=True))


@lru_cache(8)
def importance_of(results: Results) -> Importance:
    """From forests of its own, so it is there whichever models were compared."""

    def measure() -> Importance:
        dataset, seed = results.dataset, results.run.settings.seed
        with fitting_workers(dataset) as workers:
            return measure_importance(dataset, results.plan.learned, workers.executor, seed)

    found, fields = (
        kept(kept_path(results.folder, "importance"), Importance, measure),
        fields_of(results),
    )
    columns = (
        replace(driver, label=fields[driver.field].label) if len(driver.fields) == 1 else driver
        for driver in found.columns
    )
    return replace(found, columns=tuple(columns))


def ranked_fields(results: Results) -> list[int]:
    """Every field, the strongest driver's first."""
    return [field for driver in importance_of(results).columns for field in driver.fields]


def credible_fields(results: Results) -> list[int]:
    return [driver.field for driver in importance_of(results).columns if driver.is_credible]


@lru_cache(8)
def basis_of(results: Results) -> Basis:
    def choose() -> Basis:
        named = [driver.field for driver in importance_of(results).columns[:MOST_NAMED]]
        if len(results.run.fields) <= MOST_NAMED + 1:
            named = ranked_fields(results)
        pool = thinned(predicted_cases(results), BACKGROUND_POOL)
        rows, focus = results.dataset.matrix[pool], predicted_focus(results)[pool]
        picked = pick_background(rows, focus, named, profiles_of(results))
        return Basis(tuple(named), tuple(pool[picked].tolist()))

    return kept(kept_path(results.folder, "basis", results.finished()), Basis, choose)


def reasons_for(results: Results, matrix: Floats, folds: Integers) -> Reasons:
    basis = basis_of(results)
    background = results.dataset.matrix[list(basis.background)]
    return shapley_reasons(model_of(results), matrix, folds, background, basis.named)


def row_notes(
    results: Results, steps: tuple[Change, ...], matrix: Floats, folds: Integers
) -> list[RowNote]:
    if not len(matrix):
        return []
    parts = reasons_for(results, matrix, folds).parts.tolist()
    moved = shifts(model_of(results), matrix, folds, steps, profiles_of(results)).tolist()
    return [RowNote(tuple(one), tuple(other)) for one, other in zip(parts, moved, strict=True)]


def mean_shifts(
    results: Results, steps: tuple[Change, ...], cases: Integers, most: int = STEP_ROWS
) -> tuple[float, ...]:
    sample = evenly_spread(thinned(cases, RULE_ROWS), predicted_focus(results), most)
    if not len(sample):
        return (0.0,) * len(steps)
    rows, folds = results.dataset.matrix[sample], results.plan.part[sample]
    moved = shifts(model_of(results), rows, folds, steps, profiles_of(results))
    return tuple(moved.mean(axis=0).tolist())


def curves_for(results: Results, fields: list[int]) -> tuple[Effect, ...]:
    profiles = profiles_of(results)
    points = sum(len(profiles[field].points) for field in fields)
    most = int(np.clip(CURVE_ROWS // max(points, 1), FEWEST_CURVE_ROWS, MOST_CURVE_ROWS))
    cases = thinned(predicted_cases(results), RULE_ROWS)
    sample = evenly_spread(cases, predicted_focus(results), most)
    rows, folds = results.dataset.matrix[sample], results.plan.part[sample]
    return effect_curves(model_of(results), rows, folds, fields, profiles)


def _steps(results: Results, effects: list[Effect], answered: Integers) -> tuple[Change, ...]:
    dataset, outcome, profiles = results.dataset, results.outcome, profiles_of(results)
    badness, steps = outcome.bad_sign * outcome.observed(dataset.truth[answered]), []
    for effect in effects:
        step = improvement(effect, dataset.fields[effect.field], profiles[effect.field], outcome)
        if step and is_borne_out(step, dataset.matrix[answered, step.field], badness):
            steps.append(step)
    return tuple(steps[:STEPS])


def _explain(results: Results) -> Explanation:
    dataset, profiles, credible = results.dataset, profiles_of(results), credible_fields(results)
    leading = [driver.field for driver in importance_of(results).columns]
    effects = curves_for(results, list(dict.fromkeys([*credible, *leading]))[:CURVES])
    cases = thinned(predicted_cases(results), RULE_ROWS)
    answered, seed = cases[~np.isnan(dataset.truth[cases])], results.run.settings.seed
    steps = _steps(results, [one for one in effects if one.field in credible], answered)
    groups = []
    for group in find_groups(dataset, answered, credible[:RULE_FIELDS], profiles, seed):
        inside = cases[members(group.conditions, dataset.matrix[cases])]
        groups.append(replace(group, shifts=mean_shifts(results, steps, inside, GROUP_STEP_ROWS)))
    top = contact_order(results)[:LISTED]
    notes = row_notes(results, steps, dataset.matrix[top], results.plan.part[top])
    by_case = dict(zip(top.tolist(), notes, strict=True))
    return Explanation(effects, steps, mean_shifts(results, steps, cases), tuple(groups), by_case)


@lru_cache(8)
def explanation_of(results: Results) -> Explanation:
    path = kept_path(results.folder, "explanation", results.finished())
    return kept(path, Explanation, lambda: _explain(results))


def is_explained(results: Results) -> bool:
    return kept_path(results.folder, "explanation", results.finished()).exists()


@lru_cache(256)
def effect_of(results: Results, field: int) -> Effect | None:
    """A weak driver's curve is not kept, and is computed when asked for."""
    drawn = (effect for effect in explanation_of(results).effects if effect.field == field)
    return next(drawn, None) or next(iter(curves_for(results, [field])), None)


def driver_of(results: Results, column: str) -> Driver:
    drivers = {driver.name: driver for driver in importance_of(results).columns}
    return drivers[find_column(drivers, column)]
