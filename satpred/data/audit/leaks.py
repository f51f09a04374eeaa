"""Columns that give the answer away. A check is one function in `CHECKS`.

Strength alone never convicts a column: each check looks for the mark of a way that the target
gets into its own predictors.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.data import hints
from satpred.data.audit.averages import averages_of_target, mean_of_items, parts_of_target
from satpred.data.audit.evidence import (
    FEW_VALUES,
    Evidence,
    correlation,
    cross_counts,
    numbered,
    strength,
    unexplained,
)
from satpred.data.parsing.words import plain_words
from satpred.data.recipe import Column
from satpred.data.schema import Kind
from satpred.findings import Finding, Severity
from satpred.i18n import Message, later

Suspects = Iterator[tuple[str, Message]]

_SLIPS = 0.02
"""The share of a recoding that may be mistyped."""
_BEYOND_CHANCE = math.log(1e-6)
_VERY_STRONG = 0.9


def find_leaks(evidence: Evidence) -> dict[str, Finding]:
    leaks: dict[str, Finding] = {}
    for code, check in CHECKS:
        for name, said in check(evidence):
            worded = replace(said, values={"column": name, "target": evidence.target.name})
            leaks.setdefault(name, Finding(code, worded, name, Severity.WARNING))
        remaining = {name: values for name, values in evidence.values.items() if name not in leaks}
        evidence = replace(evidence, values=remaining)
    return leaks


def strong_predictors(evidence: Evidence, kept: set[str]) -> Iterator[Finding]:
    for column, values in _columns(evidence):
        if column.name not in kept or not column.is_numeric or len(values) < 50:
            continue
        if abs(correlation(values, evidence.is_event)) > 0.3 and (
            strength(values, evidence) > _VERY_STRONG
        ):
            said = later(
                "“{column}” alone predicts “{target}” very well and was kept; leave it out if it "
                "is known only after the outcome.",
                column=column.name,
                target=evidence.target.name,
            )
            yield Finding("strong_predictor", said, column.name)


def _columns(evidence: Evidence) -> Iterator[tuple[Column, Floats]]:
    for column in evidence.recipe.columns:
        if column.name in evidence.values:
            yield column, evidence.values[column.name]


def _lineage(evidence: Evidence) -> Suspects:
    recipe, target = evidence.recipe, evidence.target.name
    own = {target, *recipe.sources_of(target)}
    for column, _values in _columns(evidence):
        if column.name in own:
            yield column.name, later("“{column}” was left out, as “{target}” is made from it.")
        elif column.derivation and own.intersection(recipe.sources_of(column.name)):
            yield (
                column.name,
                later("“{column}” was left out: it is an average with “{target}” in it."),
            )


def _own_scale(evidence: Evidence) -> Suspects:
    recipe, target = evidence.recipe, evidence.target
    own = {target.name, *recipe.sources_of(target.name)}
    if hints.says(hints.OVERALL, target.name.rpartition("[")[2]) and "[" in target.name:
        return  # The closing "Overall" row of a grid is what the other rows are meant to explain.
    usable = {column.name for column, _values in _columns(evidence) if not column.unfit}
    for scale in recipe.scales:
        # A scale that is the whole survey is no more than its numbering.
        if own.intersection(scale.items) and usable - set(scale.items):
            said = later("“{column}” was left out: it is an item of the same scale as “{target}”.")
            yield from ((item, said) for item in scale.items if item in evidence.values)


def _filled_after_outcome(evidence: Evidence) -> Suspects:
    """A cancel date or reason: blank, or one stock phrase, for everyone outside one class."""
    if evidence.is_score:
        return
    said = later("“{column}” was left out: it is filled in for only one outcome of “{target}”.")
    for column, values in _columns(evidence):
        filled, least_cover = ~np.isnan(values), 0.0
        if filled.all():
            filled = values != values[np.argmin(evidence.is_event)]
            # Without blanks or a telling name, only a whole class is proof.
            least_cover = 0.0 if hints.says(hints.LEAVING, column.name) else 0.9
        if _marks_one_class(filled, evidence.classes, least_cover) and (
            np.isnan(values).any() or len(np.unique(values)) > 2
        ):
            yield column.name, said


def _marks_one_class(marked: Flags, classes: Integers, least_cover: float) -> bool:
    sizes = np.bincount(classes)
    among = np.bincount(classes[marked], minlength=len(sizes))
    inside, size = int(among.max()), int(sizes[among.argmax()])
    outside, share = int(among.sum()) - inside, size / len(classes)
    if inside == size >= 5 and not outside:
        return True
    if share > 0.5:  # Most rows are of this class, so a small clean group proves little.
        least_cover = 0.9
    clean = outside <= min(_SLIPS * inside, 0.1 * (len(classes) - size))
    return clean and inside >= least_cover * size and inside * math.log(share) < _BEYOND_CHANCE


def _recoded(evidence: Evidence) -> Suspects:
    if len(evidence.truth) < 20:
        return  # In a handful of rows, an honest column can agree by luck.
    for column, values in _columns(evidence):
        if column.kind is not Kind.TEXT and _is_recoding(column, values, evidence):
            yield column.name, later("“{column}” was left out: it says “{target}” in another form.")


def _is_recoding(column: Column, values: Floats, evidence: Evidence) -> bool:
    known = ~np.isnan(values)
    if known.sum() < max(20, len(values) / 2):
        return False
    truth, classes, values = evidence.truth[known], evidence.classes[known], values[known]
    ordered = column.is_numeric or column.kind is Kind.DATE
    if evidence.is_score and ordered and abs(correlation(values, truth)) > 0.998:
        return True
    answers = numbered(values)
    few_answers, few_classes = answers.max() < FEW_VALUES, classes.max() < FEW_VALUES
    if few_answers and few_classes and answers.max() < len(answers) / 4:
        counts = cross_counts(answers, classes)
        minority = len(answers) - counts.sum(axis=1).max()
        if unexplained(counts) <= _SLIPS or (minority >= 10 and unexplained(counts.T) <= _SLIPS):
            return True
    if not few_classes and few_answers:  # The target, cut into bands.
        return _forms_runs(answers, truth)
    if ordered and not few_answers:
        if few_classes:  # The target is this column, cut into bands.
            return _forms_runs(classes, values)
        return abs(correlation(answers.astype(float), classes.astype(float))) > 0.9995
    return False


def _forms_runs(bands: Integers, values: Floats) -> bool:
    """Whether, with the rows sorted by value, each band is one unbroken run."""
    sizes = np.bincount(bands)
    minority = len(bands) - sizes.max()
    if minority < 8:
        return False
    # Ties keep the file's order, which is often sorted by the target, so they are shuffled.
    shuffled = np.random.default_rng(0).permutation(len(bands))
    in_order = bands[shuffled][np.argsort(values[shuffled], kind="stable")]
    breaks = np.count_nonzero(np.diff(in_order)) - (np.count_nonzero(sizes) - 1)
    return bool(breaks <= _SLIPS * minority / 2 and np.count_nonzero(sizes) < len(bands) / 4)


def _model_score(evidence: Evidence) -> Suspects:
    """Named as a prediction of this very outcome, and about as good as one."""
    said = later("“{column}” was left out: it is another model's score for “{target}”.")
    for column, values in _columns(evidence):
        least = _strength_that_convicts(column, evidence)
        if least is None:
            if _is_probability_of_outcome(column, values, evidence):
                yield column.name, said
            continue
        if not column.is_numeric:
            answers = numbered(values)
            values = (np.bincount(answers, evidence.is_event) / np.bincount(answers))[answers]
        if strength(values, evidence) > least:
            yield column.name, said


def _is_probability_of_outcome(column: Column, values: Floats, evidence: Evidence) -> bool:
    """Whatever its name: where it says 0.3, three rows in ten have the outcome, and so on all
    the way from 0 to 1. A measurement that merely goes with the outcome has no cause to."""
    known = ~np.isnan(values)
    if evidence.is_score or column.kind is not Kind.NUMBER or known.sum() < 100:
        return False
    chances, event = values[known], evidence.is_event[known]
    if chances.min() < 0 or chances.max() > 1 or strength(values, evidence) < 0.8:
        return False
    if any(
        hints.says(hint, column.name) for hint in (hints.MEASUREMENT, hints.SHARE, hints.OPINION)
    ):
        return False
    if correlation(chances, event) < 0:
        chances = 1 - chances
    fifths = np.array_split(np.argsort(chances, kind="stable"), 5)
    return bool(np.mean([abs(np.mean(chances[rows] - event[rows])) for rows in fifths]) < 0.05)


def _strength_that_convicts(column: Column, evidence: Evidence) -> float | None:
    """The more plainly the header names a prediction of the target, the less it takes."""
    words = plain_words(column.name)
    predicts = hints.says(hints.PREDICTION, words)
    if not (predicts or hints.says(hints.SCORE, words)) or column.kind in (Kind.TEXT, Kind.DATE):
        return None
    subject = hints.SCORE.sub("", hints.PREDICTION.sub("", words))
    leaving = not evidence.is_score or hints.says(hints.LEAVING, evidence.target.name)
    if leaving and hints.says(hints.LEAVING, subject):
        return 0.4
    if leaving and hints.says(hints.STAYING, subject) and column.kind is Kind.NUMBER:
        return 0.7
    own_words = {*plain_words(evidence.target.name).split(), "of", "to", "ml", "ai", "v"}
    if any(word.isalpha() for word in set(subject.split()) - own_words):
        # A credit score is about something else; a forecast or risk this sharp hardly is.
        return 0.8 if predicts or hints.says(hints.RISK, words) else None
    if predicts:
        return 0.4
    # A bare "score", or a rating that someone gave, may be anything.
    named = any(map(str.isalpha, subject)) or hints.says(hints.RISK, words)
    return 0.7 if named and column.kind is not Kind.ORDINAL else None


def _average(evidence: Evidence) -> Suspects:
    said = later("“{column}” was left out: it is an average with “{target}” in it.")
    yield from ((name, said) for name in averages_of_target(evidence))


def _parts(evidence: Evidence) -> Suspects:
    said = later("“{column}” was left out, as “{target}” is made from it.")
    yield from ((name, said) for name in parts_of_target(evidence))
    if evidence.is_score or evidence.target.derivation:
        return
    for scale in evidence.recipe.scales:  # The file's own "satisfied" may be a cut of a mean.
        items = [item for item in scale.items if item in evidence.values]
        if len(items) > 1 and len(items) < len(evidence.values):
            mean = mean_of_items([evidence.values[item] for item in items])
            known = ~np.isnan(mean)
            if known.sum() >= 50 and _forms_runs(evidence.classes[known], mean[known]):
                yield from ((item, said) for item in items)


CHECKS = (
    ("leak_source", _lineage),
    ("leak_after_outcome", _filled_after_outcome),
    ("leak_recoded", _recoded),
    ("leak_model_score", _model_score),
    ("leak_average", _average),
    ("leak_source", _parts),
    ("leak_same_scale", _own_scale),
)
