"""Exploratory factor analysis, in the tables that SPSS users know."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.data.schema import Scale
from satpred.data.table import quoted
from satpred.i18n import _, ngettext
from satpred.stats.factors import Adequacy, Components, principal_components
from satpred.study.result_table import (
    COUNT,
    P_VALUE,
    SHARE,
    SIGNIFICANCE,
    THREE_PLACES,
    ResultTable,
    Section,
    result_table,
)
from satpred.study.survey.questionnaire import Questionnaire

LEAST_KMO, LEAST_LOADING, LEAST_VARIANCE = 0.5, 0.5, 0.5
_ROWS_PER_ITEM = 5


@dataclass(frozen=True)
class Factors:
    """`items` and `labels` follow the rows of the loadings."""

    components: Components
    items: tuple[str, ...]
    labels: tuple[str, ...]
    flipped: frozenset[str]
    constant: tuple[str, ...]
    """Labels of the items left out."""

    @property
    def explained(self) -> float:
        return float(self.components.communalities.mean())

    @property
    def homes(self) -> Integers:
        """The component on which each item loads most."""
        return np.asarray(np.abs(self.components.loadings).argmax(axis=1))

    @property
    def main_loadings(self) -> Floats:
        return self.components.loadings[np.arange(len(self.items)), self.homes]


def factors_of(
    survey: Questionnaire,
    scales: Sequence[Scale],
    count: int | None = None,
    without: Collection[str] = (),
) -> Factors:
    """Over the items of `scales`; an item in two of them counts once."""
    scale_of = {item: scale for scale in scales for item in scale.items if item not in without}
    flipped = tuple(item for item, scale in scale_of.items() if item in scale.flipped)
    pool = Scale("", tuple(scale_of), flipped)
    found = principal_components(survey.items(pool), count)
    labels = survey.distinct_labels(pool)
    return Factors(
        components=found,
        items=tuple(compress(pool.items, found.used)),
        labels=tuple(compress(labels, found.used)),
        flipped=frozenset(flipped),
        constant=tuple(compress(labels, ~found.used)),
    )


def scales_from(found: Factors) -> tuple[Scale, ...]:
    """A scale for each component on which two or more items load clearly."""
    scales = []
    for component in range(found.components.loadings.shape[1]):
        members = (found.homes == component) & (np.abs(found.main_loadings) >= LEAST_LOADING)
        loadings = list(compress(zip(found.items, found.main_loadings, strict=True), members))
        flipped = tuple(
            item for item, loading in loadings if (loading < 0) != (item in found.flipped)
        )
        if len(loadings) > 1:
            name = _("Component {number}", number=component + 1)
            scales.append(Scale(name, tuple(item for item, _loading in loadings), flipped))
    return tuple(scales)


def factors_section(survey: Questionnaire, found: Factors, hide_below: float = 0.0) -> Section:
    """The tables are KMO and Bartlett (unless the matrix is singular), variance, and loadings."""
    components = found.components
    finding = ngettext(
        "The {items} items form {n} component, which explains {share:.1%} of their variance.",
        "The {items} items form {n} components, which explain {share:.1%} of their variance.",
        components.loadings.shape[1],
        items=len(found.items),
        share=found.explained,
    )
    rows = _("On the {n} rows that answer every item.", n=components.n)
    notes = (rows, survey.coverage.note)
    tables = (_variance_table(components, notes), _loadings_table(found, hide_below, notes))
    adequacy = (_adequacy_table(components.adequacy, notes),) if components.adequacy else ()
    return Section(finding, tuple(_advice(found)), adequacy + tables)


def _advice(found: Factors) -> list[str]:
    components, adequacy, advice = found.components, found.components.adequacy, []
    if found.constant:
        advice.append(
            _("Left out, as everyone answered alike: {items}.", items=quoted(found.constant))
        )
    if components.n < _ROWS_PER_ITEM * len(found.items):
        advice.append(
            _(
                "Only {rows} rows answer all {items} items; the usual minimum is five per item.",
                rows=components.n,
                items=len(found.items),
            )
        )
    if adequacy is None:
        advice.append(_singular_reason(found))
    elif adequacy.kmo < LEAST_KMO or adequacy.p >= SIGNIFICANCE:
        advice.append(_("By KMO or Bartlett's test, the items share too little to be factored."))
    if found.explained < LEAST_VARIANCE:
        advice.append(
            _("The components explain less than the customary {limit:.0%}.", limit=LEAST_VARIANCE)
        )
    return advice


def _singular_reason(found: Factors) -> str:
    if found.components.n <= len(found.items):
        return _("KMO and Bartlett's test need more complete rows than items; use fewer items.")
    return _(
        "KMO and Bartlett's test do not exist, as {items} repeat each other; leave one out.",
        items=quoted(compress(found.labels, found.components.determined)),
    )


def _adequacy_table(found: Adequacy, notes: tuple[str, ...]) -> ResultTable:
    custom = _(
        "Customary: KMO of {kmo} or more, and Bartlett's p under {p}.",
        kmo=LEAST_KMO,
        p=SIGNIFICANCE,
    )
    table = result_table(
        _("KMO and Bartlett's test"),
        (_("KMO"), [found.kmo], THREE_PLACES),
        (_("Bartlett's χ²"), [found.chi_square], THREE_PLACES),
        (_("df"), [found.degrees], COUNT),
        (_("p"), [found.p], P_VALUE),
        notes=(custom, *notes),
    )
    return table.flagging(0, found.kmo < LEAST_KMO).flagging(3, found.p >= SIGNIFICANCE)


def _variance_table(found: Components, notes: tuple[str, ...]) -> ResultTable:
    initial, items = found.eigenvalues, len(found.eigenvalues)
    rotated = np.r_[found.rotated_variances, np.full(items - found.loadings.shape[1], np.nan)]
    is_last_kept = np.arange(items) + 1 == found.loadings.shape[1]
    custom = _("Customary: {limit:.0%} or more explained.", limit=LEAST_VARIANCE)
    return result_table(
        _("Total variance explained"),
        (_("Component"), np.arange(items) + 1, COUNT),
        (_("Eigenvalue"), initial, THREE_PLACES),
        (_("% of variance"), initial / items, SHARE),
        (_("Cumulative %"), initial.cumsum() / items, SHARE),
        (_("Rotated total"), rotated, THREE_PLACES),
        (_("Rotated %"), rotated / items, SHARE),
        (_("Rotated cumulative %"), rotated.cumsum() / items, SHARE),
        notes=(custom, *notes),
    ).flagging(6, is_last_kept & (initial.cumsum() / items < LEAST_VARIANCE))


def _loadings_table(found: Factors, hide_below: float, notes: tuple[str, ...]) -> ResultTable:
    components = found.components
    order = np.lexsort((-np.abs(found.main_loadings), found.homes))
    loadings = components.loadings[order]
    shown = np.abs(loadings) >= hide_below
    shown[np.arange(len(order)), found.homes[order]] = True
    clear = (np.abs(loadings) >= LEAST_LOADING).sum(axis=1)
    remarks = (_("Under {limit}", limit=LEAST_LOADING), "", _("Loads on two"))
    item_kmo = components.adequacy.item_kmo if components.adequacy else np.full(len(order), np.nan)
    method = _(
        "Principal components; varimax rotation with Kaiser normalisation. Customary: each item "
        "loads {limit} or more on one component.",
        limit=LEAST_LOADING,
    )
    hidden = _("Loadings under {limit} are blank, but for an item's largest.", limit=hide_below)
    return result_table(
        _("Rotated component matrix") if loadings.shape[1] > 1 else _("Component matrix"),
        (_("Item"), [found.labels[row] for row in order], None),
        *(
            (str(number), column, THREE_PLACES)
            for number, column in enumerate(np.where(shown, loadings, np.nan).T, start=1)
        ),
        (_("Communality"), components.communalities[order], THREE_PLACES),
        (_("Item KMO"), item_kmo[order], THREE_PLACES),
        (_("Remark"), [remarks[min(count, 2)] for count in clear], None),
        notes=(method, hidden if hide_below else "", *notes),
    ).flagging(found.homes[order] + 1, clear != 1)
