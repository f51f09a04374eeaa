"""A report as one HTML file that holds its own styles, charts and Plotly."""

from html import escape
from itertools import groupby
from pathlib import Path

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from satpred.charts.theme import PLOT_CONFIG
from satpred.i18n import _, language
from satpred.reports.content import Block, Chapter, Chart, KeyFigures, Report, Text, Tone, printed
from satpred.reports.look import on_paper
from satpred.study.result_table import ResultTable
from satpred.study.table_markup import table_markup

STYLE = Path(__file__).with_name("web_page.css")
# The browser itself then refuses any request, whatever a text might hold.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
_DRAW = """
for (const holder of document.querySelectorAll(".chart")) {
  Plotly.newPlot(holder, JSON.parse(holder.nextElementSibling.textContent));
}
"""
_TAGS = {Tone.HEADING: "h3", Tone.POINT: "li"}


def web_page(report: Report) -> bytes:
    numbered = list(enumerate(report.chapters, 1))
    links = "".join(f'<li><a href="#part-{n}">{escape(one.title)}</a></li>' for n, one in numbered)
    notices = "".join(_text(Text(said, Tone.WARNING)) for said in report.notices)
    scripts = f"<script>{get_plotlyjs()}</script><script>{_DRAW}</script>" if report.charts else ""
    return f"""<!doctype html>
<html lang="{language()}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(report.title)}</title>
<style>{STYLE.read_text(encoding="utf-8")}</style>
</head>
<body>
<nav><p>{escape(_("Contents"))}</p><ol>{links}</ol></nav>
<main>
<header><h1>{escape(report.title)}</h1><p class="aside">{escape(report.byline)}</p></header>
{notices}
{"".join(_chapter(report, n, one) for n, one in numbered)}
</main>
{scripts}
</body>
</html>
""".encode()


def _chapter(report: Report, number: int, chapter: Chapter) -> str:
    parts = [f'<section id="part-{number}"><h2><span>{number}</span>{escape(chapter.title)}</h2>']
    runs = groupby(chapter.blocks, lambda one: isinstance(one, Text) and one.tone is Tone.POINT)
    for is_list, blocks in runs:
        markup = "\n".join(_block(report, block) for block in blocks)
        parts.append(f"<ul>{markup}</ul>" if is_list else markup)
    return "\n".join([*parts, "</section>"])


def _block(report: Report, block: Block) -> str:
    match block:
        case Text():
            return _text(block)
        case KeyFigures():
            cards = "".join(
                f"<div><p>{escape(label)}</p><strong>{escape(value)}</strong>{_aside(detail)}</div>"
                for label, value, detail in block.cards
            )
            return f'<div class="figures">{cards}</div>'
        case Chart():
            body = _chart(block) + _aside(block.note)
        case ResultTable():
            body = _table(printed(block))
    caption = f"<span>{escape(report.labels[block])}</span> {escape(block.title)}"
    return f"<figure><figcaption>{caption}</figcaption>{body}</figure>"


def _text(text: Text) -> str:
    tag = _TAGS.get(text.tone, "p")
    return f'<{tag} class="{text.tone}">{escape(text.words)}</{tag}>'


def _aside(words: str) -> str:
    return _text(Text(words, Tone.ASIDE)) if words else ""


def _chart(chart: Chart) -> str:
    figure = on_paper(chart.figure)
    config = {**PLOT_CONFIG, "responsive": True, "modeBarButtons": [["toImage"]]}
    # Plotly's encoder writes "<" as an escape, so that no text can end the script.
    data = to_json_plotly(figure.to_dict() | {"config": config})
    return (
        f'<div class="chart" style="height:{figure.layout.height}px"></div>'
        f'<script type="application/json">{data}</script>'
    )


def _table(table: ResultTable) -> str:
    notes = _aside(" ".join(table.notes))
    return f'<div class="scroll" tabindex="0">{table_markup(table)}</div>{notes}'
