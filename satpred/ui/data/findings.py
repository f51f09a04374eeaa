"""Everything that reading, the audit and cleaning did."""

import pandas as pd
import streamlit as st

from satpred.data.edits import with_role
from satpred.data.schema import Role
from satpred.data.table import quoted
from satpred.findings import Severity
from satpred.i18n import _, ngettext
from satpred.study.columns import findings_of
from satpred.study.record import Study
from satpred.ui import text, widgets
from satpred.ui.data.steps import apply

_MOST_SHOWN = 40


def leading_warnings(study: Study) -> None:
    leaks = [column for column in study.data.recipe.with_role(Role.EXCLUDED) if column.leak]
    if leaks:
        text.note(
            ngettext(
                "{n} column would give the answer away and was left out: {names}.",
                "{n} columns would give the answer away and were left out: {names}.",
                len(leaks),
                names=quoted((column.label for column in leaks), 3),
            )
        )
    told = {(column.name, column.leak.code) for column in leaks if column.leak}
    warnings = [
        found
        for found in findings_of(study.data)
        if found.severity is Severity.WARNING and (found.column, found.code) not in told
    ]
    if warnings:
        text.warn(warnings[0].message)
    if more := len(warnings[1:]):
        text.aside(
            ngettext(
                "{n} more warning is under “What was done”.",
                "{n} more warnings are under “What was done”.",
                more,
            )
        )


def findings_tab(study: Study) -> None:
    found = findings_of(study.data)
    if not found:
        text.say(_("Nothing needed cleaning."))
        return
    left_out = {
        column.name: column.reason
        for column in study.data.recipe.with_role(Role.EXCLUDED)
        if column.leak
    }
    overrulable = [each for each in found if each == left_out.get(each.column or "")]
    for finding in overrulable[:_MOST_SHOWN]:
        said, action = st.columns([5, 1], vertical_alignment="center")
        with said:
            text.warn(finding.message)
        if action.button(_("Use it anyway"), key=f"overrule-{finding.column}"):
            apply(with_role, finding.column, Role.FEATURE)
    text.findings([each for each in found if each not in overrulable][:_MOST_SHOWN])
    if len(found) > _MOST_SHOWN:
        text.aside(_("The download lists all {count}.", count=len(found)))
    listing = {
        _("Column"): [finding.column for finding in found],
        _("What was done"): [str(finding.message) for finding in found],
    }
    widgets.download_table(pd.DataFrame(listing), "cleaning-log", _("Download this list"))
