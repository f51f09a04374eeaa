"""What a report is made of. Every text is plain and already worded; a writer only lays it out."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from plotly.graph_objects import Figure

from satpred.i18n import _
from satpred.study.result_table import ResultTable

PRINTED_ROWS = 150


class Tone(StrEnum):
    HEADING = "heading"
    FINDING = "finding"
    BODY = "body"
    POINT = "point"
    ASIDE = "aside"
    WARNING = "warning"


@dataclass(frozen=True)
class Text:
    words: str
    tone: Tone = Tone.BODY


@dataclass(frozen=True)
class KeyFigures:
    cards: tuple[tuple[str, str, str], ...]
    """Each is a label, a value, and a line that explains it."""


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    figure: Figure
    table: ResultTable
    """Its figures, for wherever it cannot be drawn. The report may print this table as well."""
    note: str = ""


type Block = Text | KeyFigures | Chart | ResultTable


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: tuple[Block, ...]


def chapter(title: str, *blocks: Block) -> Chapter:
    """Without its empty texts and tables."""

    def has_content(block: Block) -> bool:
        if isinstance(block, ResultTable):
            return len(block.frame) > 0
        return not isinstance(block, Text) or bool(block.words.strip())

    return Chapter(title, tuple(filter(has_content, blocks)))


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    notices: tuple[str, ...]
    """What a reader must know before any figure."""
    chapters: tuple[Chapter, ...]

    @property
    def blocks(self) -> list[Block]:
        return [block for part in self.chapters for block in part.blocks]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]

    @property
    def tables(self) -> list[ResultTable]:
        return [block for block in self.blocks if isinstance(block, ResultTable)]

    @cached_property
    def labels(self) -> dict[Chart | ResultTable, str]:
        """Such as `Table 3`, so that a number means the same in all three formats."""
        labels: dict[Chart | ResultTable, str] = {}
        labels.update((one, _("Table {n}", n=n)) for n, one in enumerate(self.tables, 1))
        labels.update((one, _("Figure {n}", n=n)) for n, one in enumerate(self.charts, 1))
        return labels

    def caption(self, block: Chart | ResultTable) -> str:
        return f"{self.labels[block]}. {block.title}"


def printed(table: ResultTable) -> ResultTable:
    """As much of a table as suits a page."""
    if len(table.frame) <= PRINTED_ROWS:
        return table
    cut = _("The first {rows} rows; the Excel report has all.", rows=PRINTED_ROWS)
    return replace(table.head(PRINTED_ROWS), notes=(*table.notes, cut))
