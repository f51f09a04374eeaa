"""A report as a Word file, with real tables and the charts as images."""

import io
from itertools import pairwise

from docx.document import Document
from docx.shared import Cm

from satpred.errors import SatpredError
from satpred.reports import drawing
from satpred.reports.content import Chart, KeyFigures, Report, Text, Tone, printed
from satpred.reports.look import TINT, on_paper
from satpred.reports.word_styles import TEXT_WIDTH_CM, last_table, new_document, shading, storable
from satpred.reports.word_tables import add_table
from satpred.study.result_table import ResultTable

_TALLEST_CM = 23
_STYLES = {
    Tone.HEADING: "Heading 2",
    Tone.FINDING: "Finding",
    Tone.BODY: "Normal",
    Tone.POINT: "List Bullet",
    Tone.ASIDE: "Note",
    Tone.WARNING: "Warning",
}


def word_file(report: Report) -> tuple[bytes, str]:
    """The file and, where tables stand in for its charts, the reason, which it states too."""
    images, reason = _images(report.charts)
    document = new_document(report.title, report.byline)
    document.add_paragraph(storable(report.title), "Title")
    document.add_paragraph(report.byline, "Note")
    for notice in filter(None, (*report.notices, reason)):
        document.add_paragraph(notice, "Warning")
    for number, chapter in enumerate(report.chapters, 1):
        heading = document.add_heading(f"{number}. {chapter.title}")
        heading.paragraph_format.page_break_before = number == 2 and bool(images)
        for block, following in pairwise([*chapter.blocks, None]):
            match block:
                case Text():
                    said = document.add_paragraph(storable(block.words), _STYLES[block.tone])
                    if isinstance(following, Chart | ResultTable):
                        said.paragraph_format.keep_with_next = True
                case KeyFigures():
                    _add_figures(document, block)
                case ResultTable():
                    document.add_paragraph(storable(report.caption(block)), "Caption")
                    add_table(document, printed(block))
                case Chart() if block in images or block.table not in report.labels:
                    document.add_paragraph(storable(report.caption(block)), "Caption")
                    _add_chart(document, block, images.get(block))
    file = io.BytesIO()
    document.save(file)
    return file.getvalue(), reason


def _images(charts: list[Chart]) -> tuple[dict[Chart, bytes], str]:
    try:
        drawn = drawing.images([on_paper(chart.figure) for chart in charts]) if charts else []
    except SatpredError as reason:
        return {}, str(reason)
    return dict(zip(charts, drawn, strict=True)), ""


def _add_figures(document: Document, figures: KeyFigures) -> None:
    cells = document.add_table(1, len(figures.cards)).rows[0].cells
    for markup in last_table(document).iter_tcs():
        markup.get_or_add_tcPr().append(shading(TINT))
    for cell, (label, value, detail) in zip(cells, figures.cards, strict=True):
        cell.paragraphs[0].text, cell.paragraphs[0].style = storable(label), "Note"
        cell.add_paragraph(value, "Key Figure")
        cell.add_paragraph(storable(detail), "Note")
    document.add_paragraph(style="Table Words")


def _add_chart(document: Document, chart: Chart, image: bytes | None) -> None:
    if image is None:
        add_table(document, printed(chart.table))
    else:
        width = min(TEXT_WIDTH_CM, _TALLEST_CM * drawing.WIDTH / chart.figure.layout.height)
        paragraph = document.add_paragraph()
        paragraph.paragraph_format.keep_with_next = bool(chart.note)
        run = paragraph.add_run()
        run.add_picture(io.BytesIO(image), Cm(width))
        run.element.xpath(".//wp:docPr")[0].set("descr", storable(chart.title))
    if chart.note and (image or chart.note != " ".join(chart.table.notes)):
        document.add_paragraph(storable(chart.note), "Note")
