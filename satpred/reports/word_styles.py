"""An empty A4 document with the report's styles, which a reader can restyle in Word."""

import re
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Pt, RGBColor

from satpred.i18n import language
from satpred.reports.look import ACCENT, FONT, INK, MUTED, RULE, TINT, WARNING_TINT

TEXT_WIDTH_CM = 17.0
TABLE_STYLE = "Report Table"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Size, colour, bold, and the points before and after.
_STYLES = {
    "Normal": (10, INK, False, 0, 6),
    "Title": (24, INK, True, 0, 4),
    "Heading 1": (15, ACCENT, True, 20, 6),
    "Heading 2": (11.5, INK, True, 14, 4),
    "Caption": (9, ACCENT, True, 10, 4),
    "List Bullet": (10, INK, False, 0, 3),
    "Footer": (8, MUTED, False, 0, 0),
    "Finding": (12, INK, False, 0, 8),
    "Note": (8, MUTED, False, 3, 8),
    "Warning": (9.5, INK, False, 4, 6),
    "Key Figure": (20, ACCENT, True, 0, 0),
    "Table Words": (8, INK, False, 2, 2),
    "Table Number": (8, INK, False, 2, 2),
}


def storable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def element(tag: str, content: str = "", **attributes: str) -> BaseOxmlElement:
    """For what python-docx has no property for. Never give it users' text."""
    listed = " ".join(f'w:{name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')} {listed}>{content}</w:{tag}>")


def last_table(document: Document) -> Any:
    """The XML of the table just added, to put such elements in."""
    return document.element.body.tbl_lst[-1]


def shading(colour: str) -> BaseOxmlElement:
    return element("shd", val="clear", color="auto", fill=colour[1:])


def new_document(title: str, footer: str) -> Document:
    document = docx.Document()
    facts = document.core_properties
    facts.title, facts.author, facts.comments = storable(title)[:255], "satpred", ""
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    _paragraph_styles(document)
    _table_style(document)
    stops = document.styles["Footer"].paragraph_format.tab_stops
    stops.clear_all()
    stops.add_tab_stop(Cm(TEXT_WIDTH_CM), WD_TAB_ALIGNMENT.RIGHT)
    line = page.footer.paragraphs[0].add_run(f"{footer}\t")
    line.element.addnext(element("fldSimple", "<w:r><w:t>1</w:t></w:r>", instr="PAGE"))
    return document


def _paragraph_styles(document: Document) -> None:
    styles = document.styles
    styles.element.xpath("w:docDefaults//w:lang")[0].set(qn("w:val"), language())
    for name, (size, colour, bold, before, after) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        # The template's theme fonts would win over a font's name.
        for inherited in style.element.xpath("w:rPr/w:rFonts | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.bold = FONT, Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour[1:])
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.0 if name.startswith("Table") else 1.12
    for name in ("Caption", "Finding"):
        styles[name].paragraph_format.keep_with_next = True
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Warning"].element.pPr.insert(0, shading(WARNING_TINT))


def _table_style(document: Document) -> None:
    style = document.styles.add_style(TABLE_STYLE, WD_STYLE_TYPE.TABLE)
    borders = "".join(
        f'<w:{side} w:val="single" w:sz="4" w:color="{colour[1:]}"/>'
        for side, colour in (("top", MUTED), ("bottom", MUTED), ("insideH", RULE))
    )
    margins = '<w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/>'
    style.element.append(
        element(
            "tblPr", f"<w:tblBorders>{borders}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar>"
        )
    )
    head = f'<w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{TINT[1:]}"/></w:tcPr>'
    style.element.append(element("tblStylePr", head, type="firstRow"))
