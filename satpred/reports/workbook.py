"""A report as an Excel workbook: its words on the first sheet, then a sheet a table."""

import io
import math
import re
from functools import cache
from typing import Any

import xlsxwriter

from satpred.data.export import excel_cells, excel_text, sheet_names
from satpred.i18n import _
from satpred.reports.content import Chart, KeyFigures, Report, Text, Tone
from satpred.reports.look import ACCENT, FLAGGED, FONT, INK, MUTED, RULE, TINT, WARNING_TINT
from satpred.study.result_table import P_VALUE, ResultTable, p_text

HEADER_ROW = 2
_PROSE_WIDTH, _WIDEST_COLUMN, _TALLEST_ROW = 120, 60, 409
_TITLE = {"font_size": 16, "bold": True}
_TONES: dict[Tone, dict[str, Any]] = {
    Tone.HEADING: {"bold": True},
    Tone.FINDING: {"font_size": 12},
    Tone.BODY: {},
    Tone.POINT: {"indent": 1},
    Tone.ASIDE: {"font_color": MUTED},
    Tone.WARNING: {"bg_color": WARNING_TINT},
}


def workbook(report: Report) -> bytes:
    """Texts are only ever written as strings, so none can be a formula or a link."""
    exhibits = {table: report.caption(table) for table in report.tables}
    for chart in report.charts:
        exhibits.setdefault(chart.table, report.caption(chart))
    shown = (one.table if isinstance(one, Chart) else one for one in report.blocks)
    tables = list(dict.fromkeys(one for one in shown if isinstance(one, ResultTable)))
    first, *names = sheet_names([_("Report"), *(exhibits[table] for table in tables)])
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:

        @cache
        def style(**look: Any) -> Any:
            usual = {"font_name": FONT, "font_size": 10, "font_color": INK, "valign": "vcenter"}
            return book.add_format(usual | {"text_wrap": True} | look)

        links = {one: (name, exhibits[one]) for one, name in zip(tables, names, strict=True)}
        _write_words(_add_sheet(book, first), style, report, links)
        for table, (name, caption) in links.items():
            _write_table(_add_sheet(book, name), style, table, caption)
    return file.getvalue()


def _add_sheet(book: Any, name: str) -> Any:
    sheet = book.add_worksheet(name)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_paper(9)
    sheet.fit_to_pages(1, 0)
    return sheet


def _height(text: str, width: float, size: float = 10) -> float:
    """Room for a wrapped text, with some air; a merged cell never grows by itself."""
    lines = max(math.ceil(len(text) * size / 10 / width), 1)
    return min(lines * size * 1.35 + 6, _TALLEST_ROW)


def _write_words(
    sheet: Any, style: Any, report: Report, links: dict[ResultTable, tuple[str, str]]
) -> None:
    lines: list[tuple[str, dict[str, Any], str | None]] = [
        (report.title, _TITLE, None),
        (report.byline, _TONES[Tone.ASIDE], None),
        *((said, _TONES[Tone.WARNING], None) for said in report.notices),
    ]
    unlinked = dict(links)
    for number, chapter in enumerate(report.chapters, 1):
        heading = {"font_size": 13, "bold": True, "font_color": ACCENT, "bg_color": TINT}
        lines += [("", {}, None), (f"{number}. {chapter.title}", heading, None)]
        for block in chapter.blocks:
            if isinstance(block, Text):
                lines.append((block.words, _TONES[block.tone], None))
            elif isinstance(block, KeyFigures):
                lines += [("{}: {}. {}".format(*card), {}, None) for card in block.cards]
            elif link := unlinked.pop(block.table if isinstance(block, Chart) else block, None):
                lines.append(
                    (link[1], {"font_color": ACCENT, "underline": 1, "indent": 1}, link[0])
                )
    sheet.set_column(0, 0, _PROSE_WIDTH)
    for row, (words, look, target) in enumerate(lines):
        sheet.set_row(row, _height(words, _PROSE_WIDTH, look.get("font_size", 10)))
        if target:
            quoted = target.replace("'", "''")
            sheet.write_url(row, 0, f"internal:'{quoted}'!A1")
        sheet.write_string(row, 0, words, style(**look))


def number_format(spec: str | None) -> str:
    """Excel's way of writing a Python format, so that a cell keeps its unrounded number."""
    if spec == P_VALUE:
        return f'[<0.001]"{p_text(0)}";0.000'
    if not (parts := re.fullmatch(r"(\+?),?\.(\d)([f%])", spec or "")):
        return "General"
    sign, places, kind = parts.groups()
    digits = f"#,##0.{'0' * int(places)}".rstrip(".") + kind.replace("f", "")
    return f"+{digits};-{digits};{digits}" if sign else digits


def _write_table(sheet: Any, style: Any, table: ResultTable, caption: str) -> None:
    sheet.write_string(0, 0, caption, style(font_size=13, bold=True, text_wrap=False))
    sheet.set_row(0, 24)
    sheet.freeze_panes(HEADER_ROW + 1, 0)
    texts, widths = table.as_text(), []
    for column, (header, spec) in enumerate(zip(texts, table.formats, strict=True)):
        longest = max([min(len(header), 18), *map(len, texts[header])])
        widths.append(min(max(longest + 3, 10), _WIDEST_COLUMN))
        sheet.set_column(column, column, widths[-1])
        side = {"align": "left", "indent": 1} if spec is None else {"align": "right"}
        heading = style(bold=True, font_color="white", bg_color=ACCENT, **side)
        sheet.write_string(HEADER_ROW, column, header, heading)
        look = side | {"num_format": number_format(spec), "bottom": 1, "bottom_color": RULE}
        for row, value in enumerate(excel_cells(table.frame.iloc[:, column])):
            flag = {"font_color": FLAGGED, "bold": True} if (row, column) in table.flagged else {}
            place, cell_style = (HEADER_ROW + 1 + row, column), style(**look, **flag)
            if isinstance(value, int | float):
                sheet.write_number(*place, value, cell_style)
            else:
                sheet.write_string(*place, excel_text(texts[header].iat[row]), cell_style)
    for row, line in enumerate([list(texts), *texts.to_numpy().tolist()], HEADER_ROW):
        sheet.set_row(row, max(map(_height, line, (width - 2 for width in widths), strict=False)))
    for row, note in enumerate(table.notes, HEADER_ROW + len(texts) + 2):
        sheet.merge_range(row, 0, row, max(len(widths) - 1, 1), "", style())
        sheet.write_string(row, 0, note, style(**_TONES[Tone.ASIDE]))
        sheet.set_row(row, _height(note, sum(widths)))
