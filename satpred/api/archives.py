"""`export_study`, `import_study` and `allow_refresh`: a study as one file."""

import os
from collections.abc import Callable
from pathlib import Path

from satpred.api.outputs import writing_output
from satpred.api.sources import StudySource, as_study
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.archive import SUFFIX, import_archive, write_archive
from satpred.study.consent import allow_database, awaiting_consent, consent_sentence, what_it_reads


def export_study(study: StudySource, out: str | os.PathLike[str], *, force: bool = False) -> Path:
    """Write a `.satpred` file. It holds every row of the table, and the scores."""
    path = Path(out).expanduser()
    opened = as_study(study)
    if path.suffix.lower() != SUFFIX:
        raise SatpredError(_("Give the file a name that ends in {suffix}.", suffix=SUFFIX))
    with writing_output(path, force=force) as partial:
        write_archive(opened, partial)
    return path


def import_study(file: str | os.PathLike[str], out: StudySource) -> Path:
    """Unpack a `.satpred` file into a new or empty folder. Models refit when first used."""
    path = Path(file).expanduser()
    if not path.is_file():
        raise SatpredError(_("There is no file “{file}”; check its path.", file=str(path)))
    return import_archive(path, Path(out).expanduser(), path.name).folder


def allow_refresh(study: StudySource, agree: Callable[[str], bool]) -> bool:
    """Let an imported study read its database, if `agree` says so on being shown the query."""
    opened = as_study(study)
    source = awaiting_consent(opened)
    if agreed := agree(f"{consent_sentence(source)}\n\n{what_it_reads(source)}"):
        allow_database(opened)
    return agreed
