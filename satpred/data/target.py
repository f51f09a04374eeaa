"""The target: its task, its bad end, and whether there is enough of it to learn from."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from satpred.arrays import Floats, blank_if_negative
from satpred.data import hints
from satpred.data.parsing.numbers import is_plain_number
from satpred.data.parsing.ratings import sentiment, without_number
from satpred.data.parsing.words import answer_key, number_text, plain_words, yes_or_no
from satpred.data.recipe import Column, Method, Recipe
from satpred.data.schema import Kind, Outcome, Task
from satpred.data.table import Table, quoted
from satpred.errors import SatpredError
from satpred.findings import Finding, Severity
from satpred.i18n import _, nlater

MIN_ROWS = 10
MIN_CLASS_ROWS = 3
MAX_CLASSES = 50
_FEW_CLASS_ROWS = 10


def class_counts(values: pd.Series, column: Column) -> dict[str, int]:
    """Each answer that occurs in the cleaned target, in the column's order."""
    counts = values.value_counts(sort=False).sort_index()
    words = dict(zip(column.scores, column.levels, strict=False))
    return {
        answer if isinstance(answer, str) else words.get(answer) or number_text(answer): int(count)
        for answer, count in counts.items()
        if count
    }


def truth_of(values: pd.Series, column: Column, outcome: Outcome) -> Floats:
    """The score, or the position of the class; NaN for a blank or a class that is not learned."""
    if outcome.is_score:
        return np.asarray(values, dtype=float)
    if column.is_numeric:
        scores = dict(zip(column.levels, column.scores, strict=True))
        known = [scores[name] if name in scores else float(name) for name in outcome.classes]
        places = pd.Index(known).get_indexer(values)
    else:
        places = values.cat.set_categories(outcome.classes).array.codes
    return blank_if_negative(places)


def usual_task(column: Column, values: pd.Series) -> Task:
    distinct = values.nunique()
    # Three worded levels, such as Low, Medium and High, are classes more than a score.
    few_words = distinct == 3 and any(not is_plain_number(level) for level in column.levels)
    if column.is_numeric and distinct != 2 and not (few_words and len(column.levels) == 3):
        return Task.REGRESSION
    return Task.BINARY if distinct <= 2 else Task.MULTICLASS


def with_classes(recipe: Recipe, values: pd.Series) -> Recipe:
    """The recipe with the classes, task and bad end that its cleaned target now has."""
    column = recipe.column(recipe.target or "")
    task = recipe.task if recipe.task and column.is_numeric else usual_task(column, values)
    if task is Task.REGRESSION:
        end = recipe.event if recipe.event in ("low", "high") else _bad_end(column)
        return replace(recipe, task=task, classes=(), event=end, cautions=())
    if values.nunique() > MAX_CLASSES:
        raise SatpredError(
            _(
                "“{column}” has {count} different answers, too many to predict as classes; "
                "merge them into {limit} or fewer, or choose another target.",
                column=column.name,
                count=values.nunique(),
                limit=MAX_CLASSES,
            )
        )
    counts = class_counts(values, column)
    learned = {name: count for name, count in counts.items() if count >= MIN_CLASS_ROWS}
    if len(learned) < 2:
        learned = counts  # `check_trainable` explains why that will not do.
    event = recipe.event if recipe.event in learned else _bad_class(recipe, column, learned)
    return replace(
        recipe,
        task=Task.MULTICLASS if len(learned) > 2 else Task.BINARY,
        classes=tuple(learned),
        event=event,
        cautions=tuple(_rare_classes(column, counts, learned)),
    )


def find_event(recipe: Recipe, wanted: str) -> str:
    choices = ("low", "high") if recipe.task is Task.REGRESSION else recipe.classes
    spellings = {
        answer_key(said): level for said, level in recipe.column(recipe.target or "").aliases
    }
    spellings |= {answer_key(choice): choice for choice in choices}
    if (event := spellings.get(answer_key(wanted))) not in choices:
        raise SatpredError(
            _(
                "“{event}” cannot be the bad end of “{column}”; choose one of {choices}.",
                event=wanted,
                column=recipe.target,
                choices=quoted(choices, 12),
            )
        )
    return str(event)


def _tone(text: str) -> int:
    """-1 for words of leaving or discontent, 1 for staying or content, 0 for neither."""
    words = plain_words(text)
    for pattern, tone in ((hints.LEAVING, -1), (hints.UNHAPPY, -1), (hints.CONTENT, 1)):
        if found := pattern.search(words):
            before = words[: found.start()].split()[-2:]
            return -tone if hints.NEGATION.search(" ".join(before)) else tone
    return 0


def _header_tone(column: Column) -> int:
    return _tone(column.name) or _tone(column.label)


def _bad_end(column: Column) -> str:
    tones = [_tone(level) for level in column.levels]
    if tones and tones[0] != tones[-1]:
        return "low" if tones[0] < tones[-1] else "high"
    return "high" if _header_tone(column) < 0 else "low"


def _bad_class(recipe: Recipe, column: Column, counts: dict[str, int]) -> str | None:
    """By the answers' words, then by the header's with yes or no, then the rarest."""
    if not counts:
        return None
    if column.derivation and column.derivation.method is Method.CUT:
        source = recipe.column(column.derivation.sources[0])
        end = column.levels[0 if _bad_end(source) == "low" else 1]
        return end if end in counts else next(iter(counts))
    if column.kind is Kind.ORDINAL and len(counts) > 2:
        return list(counts)[0 if _bad_end(column) == "low" else -1]
    header = _header_tone(column)

    def badness(name: str) -> tuple[float, int]:
        # A header may hold its own key, as in "Result (1 = stayed, 2 = left)".
        keyed = re.search(rf"\b{re.escape(name)} ?(?:=|->) ?([^,;)]+)", column.label)
        meaning = keyed[1] if keyed else name
        agrees = yes_or_no(meaning) if keyed or {"1", "2"} != set(counts) else None
        if agrees is not None:
            return header * (1 if agrees else -1), counts[name]
        rated = sentiment(without_number(meaning)) or 0
        return _tone(meaning) + 0.1 * rated * (header or 1), counts[name]

    return min(counts, key=badness)


def _rare_classes(column: Column, counts: dict[str, int], learned: dict[str, int]) -> list[Finding]:
    findings = []
    for name, count in counts.items():
        if name not in learned:
            said = nlater(
                "“{answer}” has {n} row, too few to validate, so it is scored but not learned; "
                "merge it with a similar answer to use it.",
                "“{answer}” has {n} rows, too few to validate, so they are scored but not learned; "
                "merge it with a similar answer to use them.",
                count,
                answer=name,
            )
        elif count < _FEW_CLASS_ROWS:
            said = nlater(
                "“{answer}” has only {n} row, so scores for it are rough; merge it with a similar "
                "answer or add rows.",
                "“{answer}” has only {n} rows, so scores for it are rough; merge it with a similar "
                "answer or add rows.",
                count,
                answer=name,
            )
        else:
            continue
        findings.append(Finding("rare_class", said, column.name, Severity.WARNING))
    return findings


def unlabelled_rows(values: pd.Series) -> list[Finding]:
    if not (blank := int(values.isna().sum())):
        return []
    said = nlater(
        "{n} row has no “{column}”, so it is scored but not trained on.",
        "{n} rows have no “{column}”, so they are scored but not trained on.",
        blank,
        column=values.name,
    )
    return [Finding("no_target", said, values.name)]


def check_several_columns(table: Table) -> None:
    if len(table.names) == 1:
        raise SatpredError(
            _(
                "“{file}” has only one column, so it is plain text or a list; choose a table with "
                "the target and other columns, separated by commas, semicolons or tabs.",
                file=table.name,
            )
        )


def check_trainable(recipe: Recipe, values: pd.Series, truth: Floats) -> None:
    """Raise, with a way forward, if no comparison could be honest."""
    known = truth[~np.isnan(truth)]
    if len(known) < MIN_ROWS:
        raise SatpredError(
            _(
                "Too few rows have a value in “{column}” ({rows}, where {least} are the least); "
                "add rows, remove a filter or choose another target.",
                column=values.name,
                rows=len(known),
                least=MIN_ROWS,
            )
        )
    if known.min() == known.max():
        raise SatpredError(
            _(
                "“{column}” has only one value, so there is nothing to predict; add rows with "
                "another outcome, or make the target from whether the column is filled.",
                column=values.name,
            )
        )
    if recipe.task is not Task.REGRESSION:
        counts = class_counts(values, recipe.column(values.name))
        rarest = min(recipe.classes, key=lambda name: counts.get(name, 0))
        if counts.get(rarest, 0) < MIN_CLASS_ROWS:
            raise SatpredError(
                _(
                    "The class “{answer}” of “{column}” is too rare to validate ({rows} of the "
                    "{least} rows needed); add such rows or merge it with a similar answer.",
                    answer=rarest,
                    column=values.name,
                    rows=counts.get(rarest, 0),
                    least=MIN_CLASS_ROWS,
                )
            )
    if not recipe.features:
        raise SatpredError(
            _(
                "No column is left to predict “{column}” from; include one that was left out, "
                "or use a file with more columns.",
                column=values.name,
            )
        )
