"""The table that was studied, and all that was done to it."""

from dataclasses import replace

from satpred.data.recipe import Column
from satpred.data.schema import Kind, Role
from satpred.findings import Finding, Severity
from satpred.i18n import _
from satpred.reports.content import Chapter, Text, Tone, chapter
from satpred.study.columns import columns_table, findings_of, read_sentence, what_was_done
from satpred.study.record import Data
from satpred.study.result_table import COUNT, ResultTable, result_table

_QUOTED_CELLS = ("examples", "typed", "value")
MOST_WARNINGS = 8


def data_chapter(data: Data, *, quote_cells: bool) -> Chapter:
    findings = findings_of(data)
    worded = {
        str(one.message): str(one.message) if quote_cells else _without_cells(one)
        for one in findings
    }
    names = set(data.recipe.names)
    warnings = [one for one in findings if one.severity is Severity.WARNING][:MOST_WARNINGS]
    general = [one for one in findings if one.column not in names and one not in warnings]
    done = [
        (data.recipe.column(name).label, " ".join(worded.get(one, one) for one in said))
        for name, said in what_was_done(data).items()
        if said
    ]
    return chapter(
        _("The data and its cleaning"),
        Text(read_sentence(len(data.table), data.recipe), Tone.FINDING),
        *(Text(worded[str(one.message)], Tone.WARNING) for one in warnings),
        *(Text(worded[str(one.message)], Tone.POINT) for one in general),
        _columns(data),
        result_table(
            _("Cleaning, column by column"),
            (_("Column"), [label for label, _said in done], None),
            (_("What was done"), [said for _label, said in done], None),
        ),
    )


def _without_cells(finding: Finding) -> str:
    """A stray cell can be a name or a telephone number. A code for no answer is nobody's."""
    message = finding.message
    if finding.code == "missing_code":
        return str(message)
    withheld = {name: _("[withheld]") for name in _QUOTED_CELLS if name in message.values}
    return str(replace(message, values=message.values | withheld))


def _may_identify(column: Column) -> bool:
    in_use = column.role in (Role.FEATURE, Role.TARGET)
    return column.kind is Kind.TEXT or column.unfit is not None or not in_use


def _columns(data: Data) -> ResultTable:
    frame = columns_table(data)
    frame.loc[list(map(_may_identify, data.recipe.columns)), _("Values")] = ""
    formats = tuple(COUNT if cells.dtype.kind == "i" else None for _name, cells in frame.items())
    return ResultTable(_("Columns"), frame, formats)
