"""The cleaned table, and how the file behind it was read."""

import streamlit as st

from satpred.data.cleaning import Cleaned, readable
from satpred.data.table import ReadOptions
from satpred.i18n import _
from satpred.study.record import Study
from satpred.study.rereading import read_again
from satpred.ui import session, text, widgets

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 200


def table_tab(study: Study) -> None:
    data = study.data
    with st.container(horizontal=True):
        for label, suffix in ((_("Download as Excel"), ".xlsx"), (_("Download as CSV"), ".csv")):
            widgets.download_table(
                lambda: readable(data.cleaned, data.recipe), "cleaned", label, suffix
            )
    first = readable(Cleaned(data.cleaned.frame.head(_PREVIEW_ROWS)), data.recipe)
    shown = first.iloc[:, :_PREVIEW_COLUMNS]
    widgets.table(shown, height=380)
    text.aside(
        _(
            "The first {rows} rows and {columns} columns. Blanks stay blank here, as each fold "
            "fills and caps on its own.",
            rows=len(shown),
            columns=shown.shape[1],
        )
    )


def file_tab(study: Study) -> None:
    source = study.data.table.source
    used = source.options
    if study.source is None or used.header_row is None:
        text.say(_("This table brings its own headers and types, so there is nothing to choose."))
        return
    text.say(_("If “{file}” was read wrongly, say how to read it.", file=study.data.table.name))
    with st.form(session.widget_key("reading"), width=520):
        sheet = encoding = None
        if source.sheets:
            sheets = {name: name for name in source.sheets}
            sheet = widgets.pick(_("Sheet"), sheets, used.sheet, session.widget_key("sheet"))
        else:
            key = session.widget_key("encoding")
            encoding = widgets.pick(_("Encoding"), _encodings(used.encoding), used.encoding, key)
        row = st.number_input(_("Row with the headers (0 for none)"), 0, 10_000, used.header_row)
        if st.form_submit_button(_("Read the file again")):
            # Another sheet's header is found afresh, unless the user named its row too.
            header_row = None if sheet != used.sheet and row == used.header_row else row
            session.edit(lambda study: read_again(study, ReadOptions(sheet, header_row, encoding)))
    text.aside(_("The columns' settings start afresh; Undo brings them back."))


def _encodings(used: str | None) -> dict[str | None, str]:
    known: dict[str | None, str] = {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1258": _("Windows, Vietnamese (cp1258)"),
        "cp1252": _("Windows, Western (cp1252)"),
        "cp1250": _("Windows, Central European (cp1250)"),
        "cp1251": _("Windows, Cyrillic (cp1251)"),
        "mac-roman": _("Mac, Western"),
    }
    return known if used in known else {used: str(used), **known}
