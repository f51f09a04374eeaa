"""A result table as real Word tables that fit the page."""

import numpy as np
from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.shared import Cm, RGBColor

from satpred.reports.look import FLAGGED
from satpred.reports.word_styles import TABLE_STYLE, TEXT_WIDTH_CM, element, last_table, storable
from satpred.study.result_table import ResultTable

_LETTERS_CM = dict.fromkeys("fijlrtI.,:- ", 0.1) | dict.fromkeys("mwMW%", 0.26)
_PADDING_CM, _LONGEST_WORD_CM, _LONGEST_LINE_CM = 0.3, 3.6, 10.0
_KEPT_ON_ONE_PAGE = 14


def add_table(document: Document, table: ResultTable) -> None:
    """One too wide goes on below, under its first column again."""
    cells = table.as_text()
    lines = [list(map(storable, line)) for line in [list(cells), *cells.to_numpy().tolist()]]
    least, most = np.array([_widths(column) for column in zip(*lines, strict=True)]).T
    parts = [[0]]
    for column in range(1, len(least)):
        if least[[*parts[-1], column]].sum() > TEXT_WIDTH_CM:
            parts.append([0])
        parts[-1].append(column)
    for at, part in enumerate(parts):
        if at:
            document.add_paragraph(style="Table Words")
        # By the root, so that one long text does not starve the shorter ones.
        wish = np.sqrt(most[part] - least[part]) + 0.1
        widths = least[part] + (TEXT_WIDTH_CM - least[part].sum()) * wish / wish.sum()
        _add_part(document, table, lines, dict(zip(part, widths.tolist(), strict=True)))
    document.add_paragraph(storable(" ".join(table.notes)), "Note")


def _length(text: str) -> float:
    """In centimetres, near enough, in the table's font when bold."""
    return sum(_LETTERS_CM.get(letter, 0.21 if letter.isupper() else 0.168) for letter in text)


def _widths(column: tuple[str, ...]) -> tuple[float, float]:
    """With no word broken and no text in a thin ribbon, and with no line broken."""
    header, *cells = column
    unbroken = (word for text in column for word in (text.split() if len(text) > 7 else [text]))
    word = min(max(map(_length, unbroken), default=0), _LONGEST_WORD_CM)
    line = min(max(map(_length, cells), default=0), _LONGEST_LINE_CM)
    least = max(word, line / 3.5, min(_length(header), _LONGEST_LINE_CM) / 4)
    return least + _PADDING_CM, max(least, line) + _PADDING_CM


def _add_part(
    document: Document, table: ResultTable, lines: list[list[str]], widths: dict[int, float]
) -> None:
    grid = document.add_table(0, len(widths), TABLE_STYLE)
    grid.autofit = False
    for column, width in zip(grid.columns, widths.values(), strict=True):
        column.width = Cm(width)
    # Setting a style by its name searches all styles, for every cell.
    words, numbers = (document.styles[name].style_id for name in ("Table Words", "Table Number"))
    markup = last_table(document)
    for at, line in enumerate(lines, -1):
        row, row_markup, is_header = grid.add_row(), markup[-1], at < 0
        row_markup.get_or_add_trPr().append(element("cantSplit"))
        if is_header:
            row_markup.get_or_add_trPr().append(element("tblHeader"))
        for cell, cell_markup, place in zip(row.cells, row_markup.tc_lst, widths, strict=True):
            paragraph = cell.paragraphs[0]
            cell_markup.p_lst[0].style = words if table.formats[place] is None else numbers
            run = paragraph.add_run(line[place])
            if at < 1 or len(lines) <= _KEPT_ON_ONE_PAGE:
                paragraph.paragraph_format.keep_with_next = True
            if is_header:
                run.bold, cell.vertical_alignment = True, WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
            elif (at, place) in table.flagged:
                run.bold, run.font.color.rgb = True, RGBColor.from_string(FLAGGED[1:])
