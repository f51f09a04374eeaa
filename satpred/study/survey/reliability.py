"""Each scale's alpha and item-total statistics, set against the customary cut-offs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from satpred.data.schema import Scale
from satpred.data.table import quoted
from satpred.errors import SatpredError
from satpred.i18n import _, ngettext
from satpred.stats.reliability import Reliability, reliability
from satpred.study.result_table import COUNT, THREE_PLACES, Section, result_table
from satpred.study.survey.questionnaire import Questionnaire

LEAST_ALPHA, LEAST_ITEM_TOTAL = 0.6, 0.3


@dataclass(frozen=True)
class ScaleCheck:
    scale: Scale
    figures: Reliability | None
    reason: str = ""
    """Why there are no figures."""

    @property
    def alpha(self) -> float | None:
        return self.figures.alpha if self.figures else None

    @property
    def holds(self) -> bool:
        return self.alpha is not None and self.alpha >= LEAST_ALPHA

    @property
    def reversed(self) -> tuple[str, ...]:
        return tuple(compress(self.scale.items, self.figures.reversed)) if self.figures else ()

    @property
    def weak(self) -> tuple[str, ...]:
        """Items under the cut-off; none while reversed items still distort the others' figures."""
        if self.figures is None or self.reversed:
            return ()
        return tuple(compress(self.scale.items, self.figures.item_total < LEAST_ITEM_TOTAL))


def check_scale(survey: Questionnaire, scale: Scale) -> ScaleCheck:
    try:
        return ScaleCheck(scale, reliability(survey.items(scale)))
    except SatpredError as reason:
        return ScaleCheck(scale, None, str(reason))


def reliability_section(survey: Questionnaire, checks: Sequence[ScaleCheck]) -> Section:
    """All scales at a glance."""
    method = _(
        "Each scale uses the rows that answer all of its items. Customary: an alpha of {alpha} or "
        "more, and item-total correlations of {item_total} or more.",
        alpha=LEAST_ALPHA,
        item_total=LEAST_ITEM_TOTAL,
    )
    figures = [check.figures for check in checks]
    table = result_table(
        _("Reliability statistics"),
        (_("Scale"), [check.scale.name for check in checks], None),
        (_("Items"), [len(check.scale.items) for check in checks], COUNT),
        (_("n"), [found.n if found else np.nan for found in figures], COUNT),
        (_("Cronbach's alpha"), [f.alpha if f else np.nan for f in figures], THREE_PLACES),
        (_("Verdict"), [_verdict(check) for check in checks], None),
        notes=(method, survey.coverage.note),
    ).flagging(3, [not check.holds for check in checks])
    return Section(_overall(checks), tables=(table,))


def items_section(survey: Questionnaire, check: ScaleCheck) -> Section:
    scale, found = check.scale, check.figures
    if found is None:
        return Section(check.reason)
    remarks = {
        **dict.fromkeys(check.weak, _("Under {limit}", limit=LEAST_ITEM_TOTAL)),
        **dict.fromkeys(check.reversed, _("Seems reverse-worded")),
        **dict.fromkeys(compress(scale.items, found.constant), _("Constant, left out")),
    }
    two_items = _("With two items there is no alpha if deleted: one item is not a scale.")
    table = result_table(
        _("Item-total statistics: {scale}", scale=scale.name),
        (_("Item"), [survey.label(item, scale) for item in scale.items], None),
        (_("Scale mean if deleted"), found.mean_if_deleted, THREE_PLACES),
        (_("Scale variance if deleted"), found.variance_if_deleted, THREE_PLACES),
        (_("Corrected item-total correlation"), found.item_total, THREE_PLACES),
        (_("Alpha if deleted"), found.alpha_if_deleted, THREE_PLACES),
        (_("Remark"), [remarks.get(item, "") for item in scale.items], None),
        notes=(two_items if (~found.constant).sum() == 2 else "", survey.coverage.note),
    ).flagging(3, found.item_total < LEAST_ITEM_TOTAL)
    finding = _(
        "“{scale}” has an alpha of {alpha:.3f}, on the {n} rows that answer every item.",
        scale=scale.name,
        alpha=found.alpha,
        n=found.n,
    )
    return Section(finding, _advice(survey, check), (table,))


def _verdict(check: ScaleCheck) -> str:
    if check.figures is None:
        return check.reason
    if check.reversed:
        return ngettext(
            "{n} item seems reverse-worded", "{n} items seem reverse-worded", len(check.reversed)
        )
    if not check.holds:
        return _("Alpha under {limit}", limit=LEAST_ALPHA)
    if check.weak:
        return ngettext(
            "Reliable, with {n} weak item", "Reliable, with {n} weak items", len(check.weak)
        )
    return _("Reliable")


def _overall(checks: Sequence[ScaleCheck]) -> str:
    failing = [check.scale.name for check in checks if not check.holds]
    if not failing:
        return ngettext(
            "The items hold together (Cronbach's alpha of {limit} or more).",
            "All {n} scales hold together (Cronbach's alpha of {limit} or more).",
            len(checks),
            limit=LEAST_ALPHA,
        )
    return _(
        "Scales that reach the customary alpha of {limit}: {holding} of {scales}. Look at {names}.",
        limit=LEAST_ALPHA,
        holding=len(checks) - len(failing),
        scales=len(checks),
        names=quoted(failing, 3),
    )


def _advice(survey: Questionnaire, check: ScaleCheck) -> tuple[str, ...]:
    if check.reversed:
        said = ngettext(
            "{items} runs against the rest of the scale; flip it if it is reverse-worded.",
            "{items} run against the rest of the scale; flip them if they are reverse-worded.",
            len(check.reversed),
            items=quoted(map(survey.label, check.reversed)),
        )
        return (said,)
    if check.weak:
        said = ngettext(
            "{items} has an item-total correlation under {limit}; consider dropping it.",
            "{items} have item-total correlations under {limit}; drop the weakest first.",
            len(check.weak),
            items=quoted(map(survey.label, check.weak)),
            limit=LEAST_ITEM_TOTAL,
        )
        return (said,)
    return ()
