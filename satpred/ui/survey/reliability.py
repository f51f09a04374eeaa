"""Alpha for every scale; for one of them its items, to flip or drop."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from satpred.i18n import _, ngettext
from satpred.study.survey.questionnaire import Questionnaire
from satpred.study.survey.reliability import ScaleCheck, items_section, reliability_section
from satpred.study.survey.scale_edits import with_flipped, without_item
from satpred.ui import session, text, widgets
from satpred.ui.result_tables import show_finding, show_table


def reliability_tab(survey: Questionnaire, checks: Sequence[ScaleCheck]) -> None:
    show_table(reliability_section(survey, checks).tables[0], "reliability")
    by_name = {check.scale.name: check for check in checks}
    doubtful = [at for at, c in enumerate(checks) if c.reversed or c.weak or not c.holds]
    name = st.selectbox(_("Items of"), by_name, min(doubtful, default=0), key="reliability-scale")
    check = by_name[name]
    section = items_section(survey, check)
    show_finding(section)
    for table in section.tables:
        show_table(table, "item-total")
    if check.scale in survey.recipe.scales:
        _item_controls(survey, check)
    else:
        text.note(_("To flip or drop items, first make them a scale under Factors or Scales."))


def _item_controls(survey: Questionnaire, check: ScaleCheck) -> None:
    scale = check.scale
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = {item: survey.label(item, scale) for item in scale.items}
        suspect = next(iter(check.reversed or check.weak), None)
        item = widgets.pick(_("Item"), options, suspect, session.widget_key(f"item-{scale.name}"))
        changes = {
            _("Drop it"): partial(without_item, scale=scale, item=item),
            _("Flip it"): partial(with_flipped, scale=scale, items=[item]),
        }
        if len(check.reversed) > 1:
            label = ngettext("Flip the {n} reversed", "Flip all {n} reversed", len(check.reversed))
            changes[label] = partial(with_flipped, scale=scale, items=check.reversed)
        for label, change in changes.items():
            st.button(label, on_click=session.save, args=(session.recipe_change(change),))
    text.aside(_("A dropped item stays in the table, and can be put back under Scales."))
