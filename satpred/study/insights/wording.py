"""Predictions, changes and rules in the user's own words and units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from satpred.comparison.verdict import no_better_than_guessing
from satpred.data.parsing.numbers import is_plain_number
from satpred.data.schema import Field, Kind, Outcome
from satpred.explain.changes import Change, Move
from satpred.explain.groups import Condition
from satpred.explain.profile import Profile, value_text
from satpred.i18n import _, number
from satpred.models.catalogue import BASELINE
from satpred.study.elision import elided
from satpred.study.insights.cases import observed
from satpred.study.notices import UNFINISHED
from satpred.study.results import Results

LONGEST_LABEL = 70


@dataclass(frozen=True)
class Measure:
    """The number that users follow: the score, or the risk of the bad class."""

    outcome: Outcome
    spread: float
    """The standard deviation of what was observed."""

    @property
    def spec(self) -> str:
        if not self.outcome.is_score:
            return ".1%"
        return f",.{0 if self.spread >= 100 else 2 if self.spread >= 0.1 else 4}f"

    @property
    def _names(self) -> dict[str, object]:
        return {"target": short(self.outcome.label), "event": self.outcome.event_label}

    @property
    def predicted(self) -> str:
        if self.outcome.is_score:
            return _("Predicted “{target}”", **self._names)
        return _("Risk of “{target}” = {event}", **self._names)

    @property
    def observed(self) -> str:
        if self.outcome.is_score:
            return _("Mean “{target}”", **self._names)
        return _("Share with “{target}” = {event}", **self._names)

    @property
    def brief(self) -> str:
        return _("Predicted score") if self.outcome.is_score else _("Risk")

    @property
    def change(self) -> str:
        if self.outcome.is_score:
            return _("Predicted change")
        return _("Predicted change, in percentage points")

    def text(self, value: float) -> str:
        return number(value, self.spec)

    def amount(self, change: float) -> str:
        """Signed. A change in a risk is in percentage points."""
        value, spec = (change, self.spec) if self.outcome.is_score else (100 * change, ".1f")
        signed = number(value, f"+{spec}").replace("-", "−")
        return signed if signed.strip("+−0.,") else signed[1:]

    def shift(self, change: float) -> str:
        if self.outcome.is_score:
            return self.amount(change)
        return _("{amount} points", amount=self.amount(change))


@lru_cache(8)
def measure_of(results: Results) -> Measure:
    return Measure(results.outcome, float(np.nanstd(observed(results))))


def caution(results: Results) -> str:
    """What must stand beside every prediction and driver; empty where the models are sound."""
    return f"{'' if results.complete else UNFINISHED} {weakness(results)}".strip()


def weakness(results: Results) -> str:
    if not results.verdict.beats_baseline:
        return no_better_than_guessing(results.verdict)
    if results.in_use == BASELINE:
        return _("The model in use is the baseline, which predicts the same for everyone.")
    return ""


def association_note() -> str:
    return _(
        "These figures show what goes together in your data. They are not proof that making the "
        "change will have this effect; try it on a small group first."
    )


def short(label: str) -> str:
    """For a sentence, which brings its own punctuation."""
    return elided(label.rstrip(".: ") or label, LONGEST_LABEL)


def named(labels: Sequence[str]) -> str:
    """Up to three labels, quoted and joined."""
    quoted = [f"“{short(label)}”" for label in labels]
    if len(quoted) == 1:
        return quoted[0]
    return _("{first} and {last}", first=", ".join(quoted[:-1]), last=quoted[-1])


def step_text(change: Change, field: Field) -> str:
    """What is done to the field, without its name."""
    value = change.amount
    if change.move is Move.SHIFT:
        size = number(abs(value))
        return _("Up by {size}", size=size) if value > 0 else _("Down by {size}", size=size)
    if change.move is Move.PERCENT:
        size = number(abs(value) / 100, ".0%" if value % 1 == 0 else ".1%")
        return _("Up by {size}", size=size) if value > 0 else _("Down by {size}", size=size)
    goal = value_text(field, value)
    if change.move is Move.AT_LEAST:
        return _("Raise to at least {value}", value=goal)
    if change.move is Move.AT_MOST:
        return _("Bring down to at most {value}", value=goal)
    if change.only is None:
        return _("Set to {value}", value=goal)
    return _("Move from {old} to {new}", old=value_text(field, change.only), new=goal)


def edit_text(field: Field, before: float, after: float) -> str:
    return f"{short(field.label)}: {value_text(field, before)} → {value_text(field, after)}"


def answer_text(field: Field, value: float) -> str:
    return f"{short(field.label)}: {value_text(field, value)}"


def reason_text(field: Field, value: float, profile: Profile) -> str:
    """A bare number says little, so one far from the median is called low or high."""
    words = {"field": short(field.label), "value": value_text(field, value)}
    if field.kind is Kind.NUMBER and not np.isnan(value) and profile.typical is not None:
        if value < profile.typical:
            return _("{field} is low ({value})", **words)
        if value > profile.typical:
            return _("{field} is high ({value})", **words)
    return answer_text(field, value)


def _condition_text(condition: Condition, field: Field, profile: Profile) -> str:
    low = profile.low if condition.low is None else condition.low
    high = profile.high if condition.high is None else condition.high
    words = {
        "field": short(field.label),
        "low": value_text(field, low),
        "high": value_text(field, high),
    }
    if low == high:
        return _("{field} is {low}", **words)
    in_words = field.kind is Kind.ORDINAL and not all(map(is_plain_number, field.levels))
    if in_words and condition.low is None:
        return _("{field}: “{high}” or lower", **words)
    if in_words and condition.high is None:
        return _("{field}: “{low}” or higher", **words)
    if condition.low is None:
        return _("{field} is at most {high}", **words)
    if condition.high is None:
        return _("{field} is at least {low}", **words)
    return _("{field} is from {low} to {high}", **words)


def rule_parts(
    conditions: Sequence[Condition], fields: Sequence[Field], profiles: Sequence[Profile]
) -> list[str]:
    return [_condition_text(one, fields[one.field], profiles[one.field]) for one in conditions]
