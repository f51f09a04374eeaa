"""A study in, a document out, in the format that a file's ending names."""

from dataclasses import dataclass

from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.reports.outline import describe
from satpred.study.record import Study

SUFFIXES = (".html", ".docx", ".xlsx")


@dataclass(frozen=True)
class Document:
    content: bytes
    notices: tuple[str, ...]
    """The warnings on its first page."""


def report_suffix(suffix: str) -> str:
    if (suffix := suffix.lower()) not in SUFFIXES:
        raise SatpredError(
            _("A report cannot be saved as “{ending}”; use .html, .docx or .xlsx.", ending=suffix)
        )
    return suffix


def make_document(study: Study, suffix: str, *, rows: bool = False) -> Document:
    """`suffix` is one of `SUFFIXES`. Each writer is imported only when it is wanted."""
    report = describe(study, rows=rows)
    if suffix == ".html":
        from satpred.reports.web_page import web_page

        return Document(web_page(report), report.notices)
    if suffix == ".xlsx":
        from satpred.reports.workbook import workbook

        return Document(workbook(report), report.notices)
    from satpred.reports.word import word_file

    content, reason = word_file(report)
    return Document(content, (*report.notices, reason) if reason else report.notices)
