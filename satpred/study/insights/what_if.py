"""One record: its prediction before and after some edits, the reasons, and what it would take."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import pandas as pd

from satpred.arrays import Floats, Integers
from satpred.data.parsing.words import answer_key
from satpred.data.table import cell_text
from satpred.errors import SatpredError
from satpred.explain.changes import differs
from satpred.explain.model import NEW
from satpred.explain.profile import value_text
from satpred.explain.search import smallest_changes
from satpred.i18n import _, number
from satpred.study.files import read_json, unless_damaged, write_json
from satpred.study.insights.cases import contact_order, identifiers, latest_first, model_of
from satpred.study.insights.changeable import changeable_fields
from satpred.study.insights.contacts import band_names, band_of
from satpred.study.insights.drivers import kept_curves
from satpred.study.insights.saved import (
    basis_of,
    explanation_of,
    fields_of,
    profiles_of,
    reasons_for,
)
from satpred.study.insights.wording import Measure, answer_text, edit_text, measure_of, short
from satpred.study.result_table import ResultTable, result_table
from satpred.study.results import Results
from satpred.validation.splits import EARLIER

TYPICAL, BLANK = -1, -2
"""Starting points that are no case of the study."""
OFFERED, SHOWN_REASONS, MOST_KEPT = 1_000, 8, 8
KEPT = "scenarios.json"


@dataclass(frozen=True)
class Draft:
    """A starting point with some answers changed; None is a blank."""

    start: int
    edits: tuple[tuple[int, float | None], ...] = ()

    def edited(self, changes: Mapping[int, float | None]) -> Draft:
        return Draft(self.start, tuple({**dict(self.edits), **changes}.items()))


@dataclass(frozen=True)
class Waterfall:
    start: float
    labels: list[str]
    parts: list[float]
    measure: Measure

    @property
    def levels(self) -> list[float]:
        return list(accumulate(self.parts, initial=self.start))

    @property
    def end(self) -> float:
        return self.levels[-1]

    @property
    def table(self) -> ResultTable:
        return result_table(
            _("Reasons"),
            (_("Reason"), [_("Average record"), *self.labels, _("This record")], None),
            (self.measure.brief, [self.start, *self.parts, self.end], self.measure.spec),
        )


@dataclass(frozen=True)
class Advice:
    sentence: str
    steps: list[str]
    draft: Draft
    reached: bool


def record_name(results: Results, start: int) -> str:
    if start < 0:
        return _("A typical record") if start == TYPICAL else _("A blank form")
    name = cell_text(identifiers(results).iloc[start])
    return name if results.run.id_column else _("Row {number}", number=name)


def offered_records(results: Results) -> list[str]:
    """The IDs at the top of the contact list; any other can be typed."""
    return [cell_text(one) for one in identifiers(results).array[contact_order(results)[:OFFERED]]]


@lru_cache(64)
def find_record(results: Results, wanted: str) -> int:
    """By its ID, whatever the case; where the ID repeats, the row that the contact list shows."""
    known, key = identifiers(results), answer_key(wanted)
    if pd.api.types.is_numeric_dtype(known):
        same = known == pd.to_numeric(key, errors="coerce")
    else:
        typed = known.astype("str").str.strip()
        same = typed.str.lower() == wanted.strip().lower()
        # Some systems' IDs differ in case alone.
        if same.sum() > 1 and typed.is_unique and (exact := typed == wanted.strip()).any():
            same = exact
    found: Integers = np.flatnonzero(same.fillna(False))
    if not len(found):
        raise SatpredError(
            _("No row has the ID “{id}”; check it, or start from a blank form.", id=wanted)
        )
    if len(found) > 1 and len(listed := np.intersect1d(found, contact_order(results, True))):
        found = listed
    return int(latest_first(results, found)[0])


def fold_of(results: Results, draft: Draft) -> int:
    return int(results.plan.part[draft.start]) if draft.start >= 0 else NEW


def row_of(results: Results, draft: Draft) -> Floats:
    if draft.start >= 0:
        row: Floats = results.dataset.matrix[draft.start].copy()
    else:
        typical = [one.typical if draft.start == TYPICAL else None for one in profiles_of(results)]
        row = np.array(typical, np.float32)
    for field, value in draft.edits:
        row[field] = np.nan if value is None else value
    return row


@lru_cache(256)
def prediction_of(results: Results, draft: Draft) -> Floats:
    """The score, or each class's probability, as a table of one row."""
    return model_of(results).predict(row_of(results, draft)[None], fold_of(results, draft))


def focus_of(results: Results, draft: Draft) -> float:
    return float(results.outcome.focus(prediction_of(results, draft))[0])


def shift_of(results: Results, draft: Draft) -> float:
    return focus_of(results, draft) - focus_of(results, Draft(draft.start))


def record_sentence(results: Results, draft: Draft) -> str:
    measure, original = measure_of(results), Draft(draft.start)
    words = {
        "record": record_name(results, draft.start),
        "measure": measure.predicted,
        "before": measure.text(focus_of(results, original)),
        "after": measure.text(focus_of(results, draft)),
    }
    if fold_of(results, draft) == EARLIER:
        words["record"] = _("{record}, which the model learned from", record=words["record"])
    if edits_of(results, original, draft):
        return _("{record}. {measure}: {before} as it is, and {after} with your changes.", **words)
    return _("{record}. {measure}: {before}. Change an answer to see it move.", **words)


def certainty_text(results: Results, draft: Draft) -> str:
    """The 90% interval of a score, the chances of several classes, or the band of a risk."""
    outcome, measure, predicted = (
        results.outcome,
        measure_of(results),
        prediction_of(results, draft),
    )
    if outcome.is_score:
        low, high = (measure.text(end[0]) for end in results.interval(predicted[0]))
        return _("90% sure: {low} to {high}", low=low, high=high)
    if len(outcome.classes) > 2:
        likeliest = np.argsort(-predicted[0])[:3]
        return "; ".join(
            f"{outcome.classes[k]} ({number(predicted[0, k], '.0%')})" for k in likeliest
        )
    return _("Band: {band}", band=band_names()[band_of(results, outcome.focus(predicted))[0]])


def edits_of(results: Results, before: Draft, after: Draft) -> list[str]:
    old, new, fields = row_of(results, before), row_of(results, after), fields_of(results)
    return [edit_text(fields[at], old[at], new[at]) for at in np.flatnonzero(differs(old, new))]


def unseen_values(results: Results, draft: Draft) -> list[str]:
    """A sentence for each answer unlike any that the model learned from."""
    row, warnings, blanks = row_of(results, draft), [], 0
    for field, profile, value in zip(fields_of(results), profiles_of(results), row, strict=True):
        if profile.has_seen(float(value)):
            continue
        words = {"field": short(field.label), "value": value_text(field, value)}
        if np.isnan(value):
            blanks += 1
        elif profile.is_category or not profile.points:
            warnings.append(_("The model has never seen “{field}” as {value}.", **words))
        else:
            warnings.append(
                _(
                    "“{field}” is {value}, outside what the model has seen ({low} to {high}).",
                    low=value_text(field, profile.low),
                    high=value_text(field, profile.high),
                    **words,
                )
            )
    if blanks:
        warnings.append(
            _("Blank here, but never in the study: {n} of the fields. Fill them in.", n=blanks)
        )
    return warnings


@lru_cache(64)
def _reasons(results: Results, draft: Draft) -> tuple[float, Floats]:
    found = reasons_for(results, row_of(results, draft)[None], np.array([fold_of(results, draft)]))
    return float(found.start[0]), found.parts[0]


def waterfall_of(results: Results, draft: Draft) -> Waterfall:
    (start, parts), row, named = (
        _reasons(results, draft),
        row_of(results, draft),
        basis_of(results).named,
    )
    shown = np.argsort(-np.abs(parts[:-1]), kind="stable")[:SHOWN_REASONS]
    labels = [answer_text(fields_of(results)[named[at]], row[named[at]]) for at in shown]
    sizes = parts[shown].tolist()
    if len(shown) < len(row):
        labels.append(_("All other fields"))
        sizes.append(float(parts.sum() - sum(sizes)))
    return Waterfall(start, labels, sizes, measure_of(results))


def what_it_takes(results: Results, draft: Draft, goal: float) -> Advice:
    """Only changeable fields move, and of those only the ones that stand out from noise."""
    curves, measure = kept_curves(results), measure_of(results)
    usable = changeable_fields(results) & {step.field for step in explanation_of(results).steps}
    ways = {field: curves[field].good_way for field in sorted(usable)}
    row, fold = row_of(results, draft), fold_of(results, draft)
    route = smallest_changes(model_of(results), row, fold, goal, ways, profiles_of(results))
    moved = np.flatnonzero(differs(route.row, row)).tolist()
    advised = draft.edited({field: float(route.row[field]) for field in moved})
    words = {"goal": measure.text(goal), "value": measure.text(route.prediction)}
    if route.reached and not moved:
        sentence = _("At {value}, this record meets the goal already.", **words)
    elif route.reached:
        sentence = _("The smallest changes found that reach the goal bring it to {value}.", **words)
    elif moved:
        sentence = _("Nothing that you can change reaches {goal}; the nearest is {value}.", **words)
    else:
        sentence = _("Nothing that you can change brings this record nearer to {goal}.", **words)
    return Advice(sentence, edits_of(results, draft, advised), advised, route.reached)


def kept_drafts(run_folder: Path) -> tuple[Draft, ...]:
    return unless_damaged(read_json, run_folder / KEPT, tuple[Draft, ...]) or ()


def keep_draft(results: Results, draft: Draft) -> None:
    """The oldest makes way."""
    drafts = list(dict.fromkeys([*kept_drafts(results.folder), draft]))
    write_json(results.folder / KEPT, drafts[-MOST_KEPT:])


def forget_drafts(results: Results) -> None:
    write_json(results.folder / KEPT, ())


def drafts_table(results: Results, drafts: tuple[Draft, ...]) -> ResultTable:
    spec = measure_of(results).spec
    before = np.array([focus_of(results, Draft(draft.start)) for draft in drafts])
    after = np.array([focus_of(results, draft) for draft in drafts])
    changes = ["; ".join(edits_of(results, Draft(draft.start), draft)) for draft in drafts]
    return result_table(
        _("Kept scenarios"),
        (_("Record"), [record_name(results, draft.start) for draft in drafts], None),
        (_("Before"), before, spec),
        (_("After"), after, spec),
        (measure_of(results).change, after - before, f"+{spec}"),
        (_("What was changed"), changes, None),
    )
