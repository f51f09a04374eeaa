"""What these pages share: waiting for the drivers, ranked lists, and choosing a group of rows."""

import html
from collections.abc import Iterable

import streamlit as st

from satpred.i18n import _
from satpred.study.insights.priorities import Fix, RiskGroup, against_all, fix_detail
from satpred.study.insights.saved import explanation_of, is_explained
from satpred.study.insights.segments import Segment, segment_answers, segment_columns
from satpred.study.insights.wording import measure_of, short
from satpred.study.results import Results
from satpred.ui import widgets
from satpred.ui.needs import require_results


def require_explained() -> Results:
    results = require_results()
    if not is_explained(results):
        with st.spinner(_("Measuring the drivers")):
            explanation_of(results)
    return results


def run_key(results: Results, name: str) -> str:
    """For a widget whose options belong to one run."""
    return f"{name}-{results.folder.name}"


def ranked_list(items: Iterable[tuple[list[str], str, str]], style: str) -> None:
    """Numbered lines of a title in parts, a detail beneath it, and a figure at the right."""

    def line(parts: list[str], detail: str, figure: str) -> str:
        title = " ".join(f"<span>{html.escape(part)}</span>" for part in parts)
        return (
            f'<li><div><div class="sp-title">{title}</div>'
            f'<div class="sp-aside">{html.escape(detail)}</div></div>'
            f'<div class="sp-amount">{html.escape(figure)}</div></li>'
        )

    if lines := "".join(line(*item) for item in items):
        st.html(f'<ol class="sp-ranked sp-{style}">{lines}</ol>')


def fix_list(results: Results, fixes: Iterable[Fix], segment: Segment | None = None) -> None:
    measure = measure_of(results)
    lines = (
        ([short(fix.label)], fix_detail(results, fix, segment), measure.shift(fix.shift))
        for fix in fixes
    )
    ranked_list(lines, "gain")


def group_list(results: Results, groups: Iterable[RiskGroup], *, advise: bool = False) -> None:
    measure = measure_of(results)

    def detail(one: RiskGroup) -> str:
        said = _(
            "{share:.0%} of everyone; {contrast}.",
            share=one.group.share,
            contrast=against_all(results, one.group),
        )
        if not advise or one.fix is None:
            return said
        advice = _(
            "Most promising: “{field}”. {step} ({shift}).",
            field=short(one.fix.label),
            step=one.fix.step,
            shift=measure.shift(one.fix.shift),
        )
        return f"{said} {advice}"

    ranked_list(
        ((one.conditions, detail(one), measure.text(one.group.value)) for one in groups), "loss"
    )


def segment_picker(
    results: Results, name: str, width: int = 200
) -> tuple[str | None, Segment | None]:
    """A category, and one of its answers or none. Call it inside a horizontal container."""
    if not (columns := segment_columns(results)):
        return None, None
    kept = {"width": width, "persist_state": "session"}
    column = widgets.pick(_("Group by"), columns, None, run_key(results, f"{name}-by"), **kept)
    answers: dict[float | None, str] = {None: _("Everyone")}
    answers.update(segment_answers(results, column).items())
    key = run_key(results, f"{name}-{list(columns).index(column)}")
    places = dict(enumerate(answers.values()))
    code = list(answers)[widgets.pick(_("Show"), places, 0, key, **kept)]
    return column, None if code is None else Segment(column, code)
