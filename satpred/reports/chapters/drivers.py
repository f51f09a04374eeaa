"""What goes with the target, what to do about it and, if asked for, whom to contact."""

from collections.abc import Iterator
from dataclasses import replace

from satpred.charts.drivers import effect_chart, importance_chart, priority_map, scales_chart
from satpred.i18n import _
from satpred.reports.content import Block, Chapter, Chart, Text, Tone, chapter
from satpred.study.insights import drivers, priorities
from satpred.study.insights.cases import contact_order
from satpred.study.insights.changeable import is_confirmed
from satpred.study.insights.contacts import contacts_table
from satpred.study.insights.saved import LISTED, importance_of
from satpred.study.insights.wording import caution
from satpred.study.result_table import ResultTable
from satpred.study.results import Results

CURVES = 4


def drivers_chapter(results: Results) -> Chapter:
    table = drivers.importance_table(results)
    return chapter(
        _("Drivers"),
        Text(drivers.drivers_sentence(results), Tone.FINDING),
        Text(caution(results), Tone.WARNING),
        Text(f"{drivers.noise_sentence(results)} {drivers.against_correlation(results)}".strip()),
        Chart(table.title, importance_chart(importance_of(results).columns), table),
        table,
        *_scales(results),
        *_effects(results),
    )


def _scales(results: Results) -> Iterator[Block]:
    if scales := importance_of(results).scales:
        table = drivers.scales_table(results)
        yield Text(_("By scale"), Tone.HEADING)
        yield Text(drivers.scales_sentence(results))
        yield Chart(table.title, scales_chart(scales), table)
        yield table


def _effects(results: Results) -> Iterator[Block]:
    leading = drivers.top_drivers(results, CURVES)
    curves = [curve for one in leading if (curve := drivers.curve_of(results, one.field))]
    if curves:
        yield Text(_("Effects"), Tone.HEADING)
        yield Text(drivers.effects_note(results))
    for curve in curves:
        table, figure = curve.table, effect_chart(curve, drivers.curve_limits(results))
        yield Chart(table.title, figure, table, curve.sentence)


def priorities_chapter(results: Results) -> Chapter:
    fixes, groups = priorities.fix_first(results), priorities.risk_groups(results)
    proposed = _("satpred proposed which fields can be changed; nobody has confirmed them yet.")
    return chapter(
        _("Priorities"),
        Text(priorities.fix_sentence(results, fixes), Tone.FINDING),
        Text(caution(results), Tone.WARNING),
        Text("" if is_confirmed(results) else proposed, Tone.ASIDE),
        _numbered(priorities.fixes_table(results, fixes)),
        *_map(results),
        Text(_("Groups at risk"), Tone.HEADING),
        Text(priorities.groups_sentence(results, groups)),
        priorities.groups_table(results, groups),
    )


def _numbered(table: ResultTable) -> ResultTable:
    """As the dots of the map are."""
    frame = table.frame.copy()
    frame.insert(0, "#", [str(place + 1) for place in range(len(frame))])
    return replace(table, frame=frame, formats=(None, *table.formats))


def _map(results: Results) -> Iterator[Block]:
    if points := priorities.map_points(results):
        table = priorities.map_table(points)
        yield Chart(table.title, priority_map(points), table, " ".join(table.notes))


def contacts_chapter(results: Results) -> Chapter:
    return chapter(
        _("Whom to contact"),
        Text(caution(results), Tone.WARNING),
        contacts_table(results, contact_order(results)[:LISTED]),
    )
