"""What if a change were made for everyone, or for one group?"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from satpred.arrays import thinned
from satpred.data.schema import Kind
from satpred.errors import SatpredError
from satpred.explain.changes import Change, Move, changed_rows, differs, refuse_locked
from satpred.i18n import _
from satpred.study.insights.cases import model_of, predicted_cases, predicted_focus
from satpred.study.insights.changeable import changeable_fields
from satpred.study.insights.drivers import curve_of
from satpred.study.insights.priorities import fix_first
from satpred.study.insights.saved import explanation_of, profiles_of
from satpred.study.insights.segments import Segment, within
from satpred.study.insights.wording import measure_of, short
from satpred.study.results import Results

INSPECTED, PREDICTED = 50_000, 5_000


@dataclass(frozen=True)
class Scenario:
    rows: int
    before: float
    shift: float
    touched: float
    """The share of the rows that the changes alter."""
    held_back: float
    """The share that would have gone beyond the range that the model has seen."""
    sampled: bool

    @property
    def after(self) -> float:
        return self.before + self.shift


def run_scenario(
    results: Results, changes: tuple[Change, ...], segment: Segment | None = None
) -> Scenario:
    refuse_locked(changes, changeable_fields(results), results.run.fields)
    return _scenario(results, changes, segment)


@lru_cache(32)
def _scenario(results: Results, changes: tuple[Change, ...], segment: Segment | None) -> Scenario:
    cases, focus = within(results, segment, predicted_cases(results)), predicted_focus(results)
    if not len(cases):
        raise SatpredError(_("No row is in this group; choose another."))
    seen, profiles = thinned(cases, INSPECTED), profiles_of(results)
    rows = results.dataset.matrix[seen]
    changed, held_back = changed_rows(rows, changes, profiles), np.zeros(len(seen), bool)
    for change in changes:
        values = rows[:, change.field]
        held_back |= differs(change.wanted(values), change.applied(values, profiles[change.field]))
    touched = np.flatnonzero(differs(changed, rows).any(axis=1))
    sample = thinned(touched, PREDICTED)
    moved = model_of(results).focus(changed[sample], results.plan.part[seen[sample]])
    share = len(touched) / len(seen)
    shift = share * float((moved - focus[seen[sample]]).mean()) if len(sample) else 0.0
    sampled = len(seen) < len(cases) or len(sample) < len(touched)
    before = float(focus[cases].mean())
    return Scenario(len(cases), before, shift, share, float(held_back.mean()), sampled)


def opening_field(results: Results) -> list[int]:
    """What to fix first, where there is such a thing."""
    return [fix.change.field for fix in fix_first(results)[:1]]


def usual_amount(results: Results, field: int, move: Move) -> float:
    """To start a form with: a modest step the good way, or else the typical value."""
    curve, profile = curve_of(results, field), profiles_of(results)[field]
    way = (curve and curve.good_way) or 1
    if move is Move.PERCENT:
        return 10.0 * way
    if move is not Move.SHIFT:
        return float(str(np.float32(profile.typical or 0)))
    tenth = float(f"{np.ptp(profile.points or (0,)) / 10:.1g}")
    is_rating = results.run.fields[field].kind is Kind.ORDINAL
    return way * (1.0 if is_rating else max(tenth, float(profile.whole)))


def first_change(results: Results, field: int) -> Change:
    if not results.run.fields[field].is_category:
        return Change(field, Move.SHIFT, usual_amount(results, field, Move.SHIFT))
    steps = (step for step in explanation_of(results).steps if step.field == field)
    return next(steps, Change(field, Move.SET, usual_amount(results, field, Move.SET)))


def scenario_sentence(results: Results, found: Scenario) -> str:
    outcome, measure = results.outcome, measure_of(results)
    words = {
        "target": short(outcome.label),
        "before": measure.text(found.before),
        "after": measure.text(found.after),
        "rows": found.rows,
    }
    if outcome.is_score:
        return _("The mean “{target}” of these {rows} would go from {before} to {after}.", **words)
    words |= {"event": outcome.event_label, "count": round(abs(found.shift) * found.rows)}
    if found.shift <= 0:
        return _("Of these {rows}, about {count} fewer would have “{target}” = {event}.", **words)
    return _("Of these {rows}, about {count} more would have “{target}” = {event}.", **words)


def scenario_notes(found: Scenario) -> list[str]:
    notes = [
        _("The change alters {share:.0%} of the rows; blanks stay blank.", share=found.touched)
    ]
    if found.held_back:
        notes.append(
            _(
                "For {share:.0%}, it stops at the edge of the range that the model has seen.",
                share=found.held_back,
            )
        )
    if found.sampled:
        notes.append(_("The effect was measured on a random sample of the rows."))
    return notes
