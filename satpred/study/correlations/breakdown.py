"""One column's mean or rate for each answer of another, and the test of the difference."""

from dataclasses import dataclass

import numpy as np

from satpred.arrays import Flags
from satpred.i18n import _, later, number
from satpred.stats.groups import (
    Difference,
    GroupMeans,
    GroupTest,
    compare_counts,
    compare_means,
    group_means,
    group_rates,
)
from satpred.study.correlations.columns import Columns
from satpred.study.result_table import (
    COUNT,
    SHARE,
    SIGNIFICANCE,
    TWO_PLACES,
    ResultTable,
    p_statement,
    result_table,
)

_TESTS = {
    GroupTest.WELCH_T: later("Welch's t({df}) = {statistic:.2f}, {p}; Cohen's d = {effect:.2f}"),
    GroupTest.WELCH_ANOVA: later("Welch's F({df}) = {statistic:.2f}, {p}; η² = {effect:.3f}"),
    GroupTest.ANOVA: later("ANOVA F({df}) = {statistic:.2f}, {p}; η² = {effect:.3f}"),
    GroupTest.CHI_SQUARE: later("χ²({df}) = {statistic:.2f}, {p}; Cramér's V = {effect:.2f}"),
    GroupTest.FISHER: later("Fisher's exact test, {p}; Cramér's V = {effect:.2f}"),
}
_VERDICTS = (
    later("“{value}” differs by “{group}”, but too little to matter."),
    later("“{value}” differs a little by “{group}”."),
    later("“{value}” differs moderately by “{group}”."),
    later("“{value}” differs a lot by “{group}”."),
)
_EXTREME_MEANS = later("The mean runs from {low} for “{bottom}” to {high} for “{top}”.")
_EXTREME_SHARES = later(
    "The share of “{answer}” runs from {low} for “{bottom}” to {high} for “{top}”."
)
# A group this small is shown, but not named as the highest or the lowest.
_ROWS_TO_NAME = 5


@dataclass(frozen=True)
class Breakdown:
    value: str
    group: str
    answer: str | None
    """The answer whose share is shown; None where the mean is."""
    names: tuple[str, ...]
    means: GroupMeans
    overall: float
    difference: Difference
    sample_note: str

    @property
    def measure(self) -> str:
        if self.answer is None:
            return _("Mean of “{column}”", column=self.value)
        return _("Share with “{column}” = {answer}", column=self.value, answer=self.answer)

    @property
    def sizeable(self) -> Flags:
        return self.means.n >= _ROWS_TO_NAME

    @property
    def format(self) -> str:
        return TWO_PLACES if self.answer is None else SHARE


def break_down(columns: Columns, value: int, group: int, answer: str | None = None) -> Breakdown:
    """A category shows the share of `answer`, and is tested over all of its answers."""
    groups, names = columns.answers(group)
    if choices := shown_answers(columns, value):
        answer = answer or choices[0]
        difference = compare_counts(columns.answers(value)[0], groups)
        means = group_rates(columns.has_answer(value, answer), groups)
    else:
        difference = compare_means(columns.values(value), groups)
        means = group_means(columns.values(value), groups)
    return Breakdown(
        value=columns.labels[value],
        group=columns.labels[group],
        answer=answer if choices else None,
        names=tuple(names[code] for code in means.groups),
        means=means,
        overall=float(np.average(means.mean, weights=means.n)),
        difference=difference,
        sample_note=columns.coverage.note,
    )


def shown_answers(columns: Columns, position: int) -> list[str]:
    """The answers whose share can be shown, the target's bad class first; none for a number."""
    if position == 0 and columns.outcome and columns.outcome.event_label is not None:
        return list(dict.fromkeys([columns.outcome.event_label, *columns.outcome.classes]))
    field = columns.fields[position]
    return list(field.answers[::-1]) if field.is_category else []


def breakdown_sentence(found: Breakdown) -> str:
    names = {"value": found.value, "group": found.group}
    if found.difference.p >= SIGNIFICANCE:
        return _("“{value}” does not differ by “{group}” more than chance would explain.", **names)
    return _VERDICTS[found.difference.size].filled(**names)


def extremes_sentence(found: Breakdown) -> str:
    """Empty unless the difference is more than chance."""
    sizeable = np.flatnonzero(found.sizeable)
    if found.difference.p >= SIGNIFICANCE or len(sizeable) < 2:
        return ""
    said = _EXTREME_MEANS if found.answer is None else _EXTREME_SHARES
    lowest, *_between, highest = sizeable[np.argsort(found.means.mean[sizeable])]
    sentence = said.filled(
        answer=found.answer,
        top=found.names[highest],
        high=number(found.means.mean[highest], found.format),
        bottom=found.names[lowest],
        low=number(found.means.mean[lowest], found.format),
    )
    small = _("That leaves aside groups of under {rows} rows.", rows=_ROWS_TO_NAME)
    return sentence if found.sizeable.all() else f"{sentence} {small}"


def difference_text(found: Difference) -> str:
    """The test as a paper reports it."""
    figures = _TESTS[found.test].filled(
        df="; ".join(number(round(degrees, 1), ".10g") for degrees in found.degrees),
        statistic=found.statistic,
        p=p_statement(found.p),
        effect=found.effect,
    )
    if found.sparse:
        return _("{test}; n = {n}. Many cells are thin, so p is rough.", test=figures, n=found.n)
    return _("{test}; n = {n}.", test=figures, n=found.n)


def breakdown_table(found: Breakdown) -> ResultTable:
    return result_table(
        _("“{value}” by “{group}”", value=found.value, group=found.group),
        (found.group, found.names, None),
        (_("n"), found.means.n, COUNT),
        (found.measure, found.means.mean, found.format),
        (_("95% from"), found.means.low, found.format),
        (_("95% to"), found.means.high, found.format),
        notes=(difference_text(found.difference), found.sample_note),
    )
