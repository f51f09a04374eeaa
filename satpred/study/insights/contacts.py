"""The contact list: who comes first, why, what might help, and where to stop."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from satpred.arrays import Floats, Integers, thinned
from satpred.data.cleaning import clean_columns, readable
from satpred.data.parsing.words import any_of, plain_words
from satpred.data.recipe import Recipe
from satpred.data.schema import Role
from satpred.explain.profit import Campaign, Payoff
from satpred.i18n import _, ngettext
from satpred.study.insights.cases import (
    as_typed,
    identifiers,
    is_opinion,
    observed,
    poor_score,
    predicted_focus,
    unscored_people,
    went_badly,
)
from satpred.study.insights.changeable import changeable_fields
from satpred.study.insights.overview import headline_of
from satpred.study.insights.priorities import ranked_fixes
from satpred.study.insights.saved import (
    RowNote,
    basis_of,
    explanation_of,
    fields_of,
    profiles_of,
    row_notes,
)
from satpred.study.insights.wording import edit_text, measure_of, reason_text, short
from satpred.study.result_table import COUNT, TWO_PLACES, ResultTable, result_table
from satpred.study.results import Results

REASONS = 3
EXPLAINED = 2_000
"""Rows of an exported list that get reasons."""
LEAST_REASON = 0.01
"""As a share of the target's standard deviation; a smaller push is not worth a caller's time."""
HIGH_LIFT = 2
CURVE_POINTS, ERROR_ROWS = 400, 50_000

_CONTACT = any_of(r"name|surname|\w*phone|mobile|e ?mail|ho ten|ho va ten|^ten|dien thoai|sdt")

Listed = tuple[str, Sequence[object], str | None]


def band_limits(results: Results) -> tuple[float, float]:
    """Where the medium band begins, at the average, and where the high one does."""
    headline = headline_of(results)
    assert headline is not None
    if results.outcome.is_score:
        return headline.value, poor_score(results)
    return headline.value, min(HIGH_LIFT * headline.value, (1 + headline.value) / 2)


def band_of(results: Results, values: Floats) -> Integers:
    """0 for low, 1 for medium and 2 for high."""
    medium, high = (results.outcome.bad_sign * (values - at) >= 0 for at in band_limits(results))
    return np.where(high, 2, medium)


def band_names() -> list[str]:
    return [_("Low"), _("Medium"), _("High")]


def bands_note(results: Results) -> str:
    medium, high = map(measure_of(results).text, band_limits(results))
    return _(
        "The high band begins at {high}, and the medium band at the average, {medium}.",
        high=high,
        medium=medium,
    )


def case_bands(results: Results, cases: Integers) -> Integers:
    """Whoever has given a bad answer is in the high band, whatever was predicted."""
    predicted = band_of(results, predicted_focus(results)[cases])
    return np.where(went_badly(results, observed(results)[cases]), 2, predicted)


def contacts_sentence(results: Results, cases: Integers) -> str:
    if not len(cases):
        return _("Nobody is on the list under this filter.")
    high = int((case_bands(results, cases) == 2).sum())
    if went_badly(results, observed(results)[cases[:1]]).any():
        return ngettext(
            "{n} of the {total} on the list answered badly or is likely to; start with them.",
            "{n} of the {total} on the list answered badly or are likely to; start with them.",
            high,
            total=len(cases),
        )
    return ngettext(
        "{n} of the {total} on the list is at high risk.",
        "{n} of the {total} on the list are at high risk.",
        high,
        total=len(cases),
    )


def advice_columns(
    results: Results, matrix: Floats, notes: list[RowNote], rows: int
) -> list[Listed]:
    """The reasons and the most promising change of the first rows, padded to `rows`."""
    fields, profiles, measure = fields_of(results), profiles_of(results), measure_of(results)
    named, allowed = basis_of(results).named, changeable_fields(results)
    columns: list[list[object]] = [[None] * rows for _column in range(REASONS + 1)]
    for at, (row, note) in enumerate(zip(matrix, notes, strict=True)):
        push = results.outcome.bad_sign * np.array(note.parts[:-1])
        for column, part in zip(columns, np.argsort(-push)[:REASONS], strict=False):
            if push[part] > LEAST_REASON * measure.spread:
                field = named[part]
                column[at] = reason_text(fields[field], row[field], profiles[field])
        for fix in ranked_fixes(results, note.shifts, allowed)[:1]:
            field = fix.change.field
            edit = edit_text(fields[field], row[field], fix.change.amount)
            columns[-1][at] = f"{edit} ({measure.shift(fix.shift)})"
    headers = [*(_("Reason {n}", n=n + 1) for n in range(REASONS)), _("Most promising change")]
    return [(header, cells, None) for header, cells in zip(headers, columns, strict=True)]


@lru_cache(16)
def _notes(results: Results, cases: tuple[int, ...]) -> list[RowNote]:
    explanation = explanation_of(results)
    known = explanation.notes or {}
    missing = np.array([case for case in cases if case not in known], int)
    matrix, folds = results.dataset.matrix[missing], results.plan.part[missing]
    fresh = iter(row_notes(results, explanation.steps, matrix, folds))
    return [known.get(case) or next(fresh) for case in cases]


def carried_columns(results: Results) -> dict[str, str]:
    """The names and labels of the columns that the list can carry."""
    taken = (results.run.id_column, results.outcome.column)
    return {one.name: one.label for one in results.data.recipe.columns if one.name not in taken}


def usual_carried(results: Results) -> list[str]:
    """Names and ways to reach people, where the models do not use them."""
    unused = {one.name for one in results.data.recipe.columns if one.role is not Role.FEATURE}
    names = (name for name in carried_columns(results) if name in unused)
    return [name for name in names if _CONTACT.search(plain_words(name))][:3]


def _carried(results: Results, name: str, cases: Integers, cleaned: bool = False) -> Listed:
    """As typed, so that a phone number keeps its zero; a code is given its label."""
    table, recipe = results.data.table.take(results.dataset.rows[cases]), results.data.recipe
    column = recipe.column(name)
    book = table.codebooks.get(name)
    if cleaned or column.derivation or (book and book.value_labels):
        cells = readable(clean_columns(table, recipe, [name]), Recipe((column,)))[name]
        return column.label, cells.array, None
    return column.label, as_typed(table.cells[name]).array, None


def _unscored_note(results: Results) -> str:
    if not (people := unscored_people(results)):
        return ""
    return ngettext(
        "{n} more is not listed, having rows only in the periods that the models learned from; "
        "a random split lists everyone.",
        "{n} more are not listed, having rows only in the periods that the models learned from; "
        "a random split lists everyone.",
        people,
    )


def contacts_table(
    results: Results, cases: Integers, carried: Sequence[str] = (), explained: int = EXPLAINED
) -> ResultTable:
    """For these cases, in this order; the first `explained` of them get reasons."""
    outcome, measure, top = results.outcome, measure_of(results), cases[:explained]
    actual = observed(results)[cases]
    answers: list[Listed] = []
    if outcome.is_score:
        answers = [(_("Answered"), actual.tolist(), measure.spec)]
    elif went_badly(results, actual).any():
        codes = np.nan_to_num(results.dataset.truth[cases], nan=-1).astype(int)
        answers = [(short(outcome.label), pd.Categorical.from_codes(codes, outcome.classes), None)]
    notes = _notes(results, tuple(top.tolist()))
    unexplained = _("Reasons are given for the first {rows} rows.", rows=explained)
    return result_table(
        _("Contact list"),
        (results.run.id_column or _("Row"), identifiers(results).array[cases], None),
        *(_carried(results, name, cases) for name in carried),
        *answers,
        (measure.brief, predicted_focus(results)[cases].round(6), measure.spec),
        (_("Band"), np.array(band_names())[case_bands(results, cases)], None),
        *advice_columns(results, results.dataset.matrix[top], notes, len(cases)),
        notes=[
            bands_note(results),
            unexplained if len(cases) > explained else "",
            _unscored_note(results),
        ],
    )


def sheets_by(
    results: Results, cases: Integers, frame: pd.DataFrame, column: str
) -> dict[str, pd.DataFrame]:
    """The list of these cases, parted by a column such as the branch."""
    answers = pd.Series(_carried(results, column, cases, cleaned=True)[1]).astype("str").str.strip()
    answers = answers.fillna("").replace("", _("blank"))
    return {str(answer): rows for answer, rows in frame.groupby(answers)}


def chances_of_loss(results: Results, cases: Integers) -> Floats:
    """Of the bad class or a poor score: known for those who answered, predicted for the rest."""
    actual, predicted = observed(results), predicted_focus(results)
    bad = went_badly(results, actual[cases])
    if not results.outcome.is_score:
        known = ~np.isnan(actual[cases]) if is_opinion(results) else bad
        return np.where(known, bad, predicted[cases])
    sign, scored = results.outcome.bad_sign, thinned(results.plan.scored, ERROR_ROWS)
    errors = np.sort(sign * (actual - predicted)[scored])
    better = np.searchsorted(errors, sign * (poor_score(results) - predicted[cases])) / len(errors)
    return np.where(np.isnan(actual[cases]), 1 - better, bad)


def payoff_sentence(found: Payoff, campaign: Campaign) -> str:
    if not found.cut:
        return _("At these figures, no contact pays for itself or fits the budget.")
    facts = {"kept": found.kept[found.cut], "cost": found.cut * campaign.cost}
    if found.profit is None:
        return _(
            "The budget covers the first {rows}, for {cost:,.0f}; expect to keep {kept:,.0f}.",
            rows=found.cut,
            **facts,
        )
    return _(
        "Contact the first {rows}, for {cost:,.0f}; expect to keep {kept:,.0f}, "
        "and a profit of {profit:,.0f}.",
        rows=found.cut,
        profit=found.profit[found.cut],
        **facts,
    )


def curve_points(found: Payoff) -> Integers:
    """Enough numbers of contacts to draw the curve, the cut among them."""
    return np.union1d(np.linspace(0, len(found.kept) - 1, CURVE_POINTS).astype(int), found.cut)


def payoff_table(found: Payoff, campaign: Campaign) -> ResultTable:
    points = curve_points(found)
    profit = [] if found.profit is None else [(_("Expected profit"), found.profit[points], COUNT)]
    return result_table(
        _("Profit curve"),
        (_("Contacts"), points, COUNT),
        (_("Cost"), points * campaign.cost, COUNT),
        (_("Expected to be kept"), found.kept[points], TWO_PLACES),
        *profit,
    )
