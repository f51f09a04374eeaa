"""SERVQUAL gaps: what people got, less what they expected."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.data.recipe import Recipe
from satpred.data.scales import propose_gap_pairs
from satpred.data.schema import Scale
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.stats.association import corrected
from satpred.stats.ratings import Gap, service_gap
from satpred.study.result_table import (
    COUNT,
    P_VALUE,
    TWO_PLACES,
    ResultTable,
    Section,
    result_table,
)
from satpred.study.survey.questionnaire import Questionnaire

Pairs = Sequence[tuple[str, str]]
"""Names of an expectation item and its perception item."""


@dataclass(frozen=True)
class Gaps:
    """Pairs of a label and its gap, the worst first."""

    items: tuple[tuple[str, Gap], ...]
    scales: tuple[tuple[str, Gap], ...]
    pairs: Pairs


def proposed_pairs(recipe: Recipe) -> Pairs:
    return propose_gap_pairs([column.name for column in recipe.columns if column.is_numeric])


def paired_in_order(expected: Scale, perceived: Scale) -> Pairs:
    if expected == perceived or len(expected.items) != len(perceived.items):
        raise SatpredError(_("Gaps need two different scales with as many items each; choose two."))
    return tuple(zip(expected.items, perceived.items, strict=True))


def service_gaps(survey: Questionnaire, pairs: Pairs) -> Gaps:
    scale_of = {item: scale for scale in survey.recipe.scales for item in scale.items}
    items, by_scale = [], defaultdict(list)
    for pair in pairs:
        # A reverse-worded pair is flipped, so that below zero is a shortfall throughout.
        flipped = tuple(
            item for item in pair if item in scale_of and item in scale_of[item].flipped
        )
        both = survey.items(Scale("", pair, flipped))
        both = np.where(np.isnan(both).any(axis=1, keepdims=True), np.nan, both)
        items.append((survey.label(pair[1], scale_of.get(pair[1])), service_gap(*both.T)))
        if pair[1] in scale_of:
            by_scale[scale_of[pair[1]].name].append(pd.DataFrame(both))
    scales = [
        (name, service_gap(*pd.concat(each).groupby(level=0).mean().to_numpy().T))
        for name, each in by_scale.items()
    ]
    return Gaps(_worst_first(items), _worst_first(scales), pairs)


def gaps_section(survey: Questionnaire, found: Gaps) -> Section:
    if not found.items:
        return Section(_("No row answers both items of a pair, so there are no gaps."))
    label, worst = found.items[0]
    if worst.gap < 0:
        finding = _(
            "The service falls furthest short of expectations on “{item}” ({gap:.2f}).",
            item=label,
            gap=worst.gap,
        )
    else:
        finding = _("The service meets expectations on every item.")
    tables = [_table(survey, _("Gaps by item"), _("Item"), found.items)]
    if found.scales:
        tables.append(_table(survey, _("Gaps by scale"), _("Scale"), found.scales))
    pairing = _(
        "This takes “{expected}” as the expectation for “{perceived}”, and so on.",
        expected=found.pairs[0][0],
        perceived=found.pairs[0][1],
    )
    return Section(f"{finding} {pairing}", tables=tuple(tables))


def _worst_first(gaps: list[tuple[str, Gap]]) -> tuple[tuple[str, Gap], ...]:
    return tuple(sorted((each for each in gaps if each[1].n), key=lambda each: each[1].gap))


def _table(
    survey: Questionnaire, title: str, header: str, rows: Sequence[tuple[str, Gap]]
) -> ResultTable:
    gaps = [gap for _label, gap in rows]
    method = _(
        "A gap is perception minus expectation, on the rows that have both. The p-value is the "
        "paired t-test's, corrected (Benjamini-Hochberg) for the number of gaps."
    )
    return result_table(
        title,
        (header, [label for label, _gap in rows], None),
        (_("n"), [gap.n for gap in gaps], COUNT),
        (_("Expected"), [gap.expected for gap in gaps], TWO_PLACES),
        (_("Perceived"), [gap.perceived for gap in gaps], TWO_PLACES),
        (_("Gap"), [gap.gap for gap in gaps], "+.2f"),
        (_("95% margin"), [gap.margin for gap in gaps], TWO_PLACES),
        (_("Corrected p"), corrected(np.array([gap.p for gap in gaps])), P_VALUE),
        notes=(method, survey.coverage.note),
    )
