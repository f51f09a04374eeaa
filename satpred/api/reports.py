"""`report`: a study as a web page, a Word file or a workbook."""

import os
from dataclasses import dataclass
from pathlib import Path

from satpred.api.outputs import writing_output
from satpred.api.sources import StudySource, as_study
from satpred.errors import SatpredError
from satpred.i18n import LANGUAGES, _, language, speaking
from satpred.reports.files import make_document, report_suffix


@dataclass(frozen=True)
class SavedReport:
    path: Path
    notices: tuple[str, ...]
    """The warnings on its first page."""

    def __fspath__(self) -> str:
        return str(self.path)


def report(
    study: StudySource,
    out: str | os.PathLike[str],
    *,
    lang: str | None = None,
    rows: bool = False,
    force: bool = False,
) -> SavedReport:
    """Write HTML, DOCX or XLSX, by the ending of `out`. Only `rows` lets it name individuals."""
    if lang is not None and lang not in LANGUAGES:
        raise SatpredError(
            _("There is no language “{code}”; use {codes}.", code=lang, codes=", ".join(LANGUAGES))
        )
    path = Path(out).expanduser()
    with speaking(lang or language()):
        opened, suffix = as_study(study), report_suffix(path.suffix)
        with writing_output(path, force=force) as partial:
            document = make_document(opened, suffix, rows=rows)
            partial.write_bytes(document.content)
    return SavedReport(path, document.notices)
