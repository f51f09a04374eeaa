"""What matters most, and in which direction: the sentences and tables."""

from dataclasses import dataclass

import numpy as np

from satpred.data.schema import Field, Kind, Task
from satpred.explain.effects import Effect, good_way
from satpred.explain.importance import HITS_NEEDED, REFITS, Driver
from satpred.explain.profile import Profile, value_text
from satpred.i18n import _, ngettext
from satpred.study.insights.saved import (
    effect_of,
    explanation_of,
    fields_of,
    importance_of,
    profiles_of,
)
from satpred.study.insights.wording import Measure, measure_of, named, short
from satpred.study.result_table import (
    COUNT,
    SHARE,
    THREE_PLACES,
    TWO_PLACES,
    ResultTable,
    result_table,
)
from satpred.study.results import Results

WEAK_CORRELATION = 0.1


@dataclass(frozen=True)
class Curve:
    """An effect with all that is needed to word and draw it."""

    effect: Effect
    field: Field
    profile: Profile
    measure: Measure
    correlation: float = 0
    """The field's own with the target, whatever the other fields say."""

    @property
    def answers(self) -> list[str]:
        return [value_text(self.field, point) for point in self.profile.points]

    @property
    def good_way(self) -> int:
        return good_way(self.effect, self.measure.outcome)

    @property
    def is_contradicted(self) -> bool:
        """The model leans one way and the plain data the other, as when two fields overlap."""
        return self.good_way * self.measure.outcome.bad_sign * self.correlation > WEAK_CORRELATION

    @property
    def direction(self) -> str:
        """In a few words."""
        effect = self.effect
        if self.is_contradicted:
            return _("Unclear: overlaps with others")
        if self.good_way and self.measure.outcome.task is Task.MULTICLASS:
            event = self.measure.outcome.event_label
            if self.good_way > 0:
                return _("As it rises, “{event}” is rarer", event=event)
            return _("As it rises, “{event}” is commoner", event=event)
        if self.good_way and self.field.kind is Kind.DATE:
            return _("Later is better") if self.good_way > 0 else _("Later is worse")
        if self.good_way:
            return _("Higher is better") if self.good_way > 0 else _("Higher is worse")
        if effect.worst == effect.best:
            return _("No effect in this model")
        if not self.field.is_category:
            return _("No steady direction")
        # The answer may name people, so it is the figure that is called high or low.
        answer = self.answers[effect.worst]
        if not self.measure.outcome.is_score:
            return _("Highest risk: {answer}", answer=answer)
        if self.measure.outcome.bad_sign > 0:
            return _("Highest for {answer}", answer=answer)
        return _("Lowest for {answer}", answer=answer)

    @property
    def sentence(self) -> str:
        effect, measure = self.effect, self.measure
        if effect.worst == effect.best:
            return _("The model in use does not respond to “{field}”.", field=self.field.label)
        first, last = sorted((effect.worst, effect.best))
        return _(
            "{measure}: {one} where “{field}” is {first}, and {other} where it is {last}.",
            measure=measure.brief,
            field=short(self.field.label),
            one=measure.text(effect.curve[first]),
            first=self.answers[first],
            other=measure.text(effect.curve[last]),
            last=self.answers[last],
        )

    @property
    def table(self) -> ResultTable:
        return result_table(
            _("Effect of “{field}”", field=self.field.label),
            (self.field.label, self.answers, None),
            (self.measure.predicted, self.effect.curve, self.measure.spec),
            (_("Share of rows"), self.profile.point_shares, SHARE),
        )


def curve_of(results: Results, field: int) -> Curve | None:
    """None for a field that is always blank."""
    if (effect := effect_of(results, field)) is None:
        return None
    ties = {driver.field: driver.pearson for driver in importance_of(results).columns}
    described = fields_of(results)[field], profiles_of(results)[field]
    return Curve(effect, *described, measure_of(results), ties.get(field) or 0)


def kept_curves(results: Results) -> dict[int, Curve]:
    """By field, for the leading drivers: those that cost nothing to show."""
    curves = (curve_of(results, effect.field) for effect in explanation_of(results).effects)
    return {curve.effect.field: curve for curve in curves if curve}


def curve_limits(results: Results) -> tuple[float, float]:
    """The range of the leading curves, so that all can be drawn on one scale."""
    values = [value for effect in explanation_of(results).effects for value in effect.curve]
    return min(values, default=0), max(values, default=1)


def top_drivers(results: Results, most: int) -> list[Driver]:
    """Those that beat noise; where none does, none."""
    return [driver for driver in importance_of(results).columns if driver.beats_noise][:most]


def drivers_sentence(results: Results) -> str:
    target = short(results.outcome.label)
    if not (leading := top_drivers(results, 3)):
        return _("No column goes with “{target}” more than random noise does.", target=target)
    names = named([driver.label for driver in leading])
    return _("“{target}” goes most with {drivers}.", target=target, drivers=names)


def noise_sentence(results: Results) -> str:
    drivers = importance_of(results).columns
    if all(driver.beats_noise for driver in drivers):
        return _("Every column stands out from random noise.")
    return ngettext(
        "{n} of the {total} columns stands out from random noise; the others are grey.",
        "{n} of the {total} columns stand out from random noise; the others are grey.",
        sum(driver.beats_noise for driver in drivers),
        total=len(drivers),
    )


def against_correlation(results: Results) -> str:
    """Empty where plain correlation would have found every leading driver."""
    if results.outcome.task is Task.MULTICLASS:
        return _(
            "The ranking is for all classes; directions and correlations are for “{event}” alone.",
            event=results.outcome.event_label,
        )
    missed = [d.label for d in top_drivers(results, 8) if abs(d.pearson or 0) < WEAK_CORRELATION]
    if not missed:
        return ""
    return _("Plain correlation would have missed {drivers}.", drivers=named(missed[:3]))


def importance_method(results: Results) -> tuple[str, ...]:
    return (
        _(
            "Permutation, the ranking: how much a tree's squared error grows, on rows it never "
            "saw, when the column is shuffled; as a share of the target's variance, with its 95% "
            "interval."
        ),
        _(
            "Impurity: the column's share of all that the trees' splits gained. "
            "It flatters columns with many values, even random ones."
        ),
        _(
            "Shadow test: in how many of {refits} refits the column beat the best shuffled copy of "
            "any column, on unseen rows. {needed} or more is beyond chance.",
            refits=REFITS,
            needed=HITS_NEEDED,
        ),
        _("For a category, the correlation is the correlation ratio, which has no sign."),
        _("Measured with random forests on {rows} rows.", rows=importance_of(results).rows),
    )


def _importance_columns(drivers: tuple[Driver, ...]) -> list[tuple[str, list[float], str]]:
    return [
        (_("Permutation"), [driver.permutation for driver in drivers], THREE_PLACES),
        (_("95% from"), [driver.low for driver in drivers], THREE_PLACES),
        (_("95% to"), [driver.high for driver in drivers], THREE_PLACES),
        (_("Impurity"), [driver.impurity for driver in drivers], SHARE),
    ]


def importance_table(results: Results) -> ResultTable:
    drivers, curves = importance_of(results).columns, kept_curves(results)
    directions = [
        curves[driver.field].direction if driver.field in curves else "" for driver in drivers
    ]
    return result_table(
        _("Random forest importance"),
        (_("Column"), [driver.label for driver in drivers], None),
        (_("Direction"), directions, None),
        *_importance_columns(drivers),
        (_("Shadow test hits"), [driver.hits for driver in drivers], COUNT),
        (_("Beats noise"), [_("Yes") if one.beats_noise else _("No") for one in drivers], None),
        (_("Pearson"), np.array([driver.pearson for driver in drivers], float), TWO_PLACES),
        (_("Kendall"), np.array([driver.kendall for driver in drivers], float), TWO_PLACES),
        notes=importance_method(results),
    )


def scales_sentence(results: Results) -> str:
    scales = importance_of(results).scales
    if not scales or scales[0].low <= 0:
        return _("No scale stands out from random noise.")
    return _("Of the scales, “{scale}” matters most.", scale=short(scales[0].label))


def scales_table(results: Results) -> ResultTable:
    scales, fields = importance_of(results).scales, fields_of(results)
    return result_table(
        _("Importance by scale"),
        (_("Scale"), [scale.label for scale in scales], None),
        (_("Items"), [len(scale.fields) for scale in scales], COUNT),
        *_importance_columns(scales),
        (_("Leading item"), [fields[scale.field].label for scale in scales], None),
        notes=[
            _("A scale's items are shuffled together, so that one cannot stand in for another.")
        ],
    )


def effects_note(results: Results) -> str:
    return _(
        "Each point is the mean prediction for a sample of the rows, were they all to have "
        "that value and all else as it is; a larger dot is a commoner value. Model: {model}.",
        model=results.title(results.in_use),
    )
