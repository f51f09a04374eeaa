"""An imported study's database query is someone else's, and stays off until the user allows it."""

from satpred.data.database.source import DatabaseSource
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.record import Study
from satpred.study.store import update


def _visible(text: str) -> str:
    """Control characters could hide a part of the text, in a terminal above all."""
    return "".join(one if one.isprintable() or one in "\n\t" else ascii(one)[1:-1] for one in text)


def what_it_reads(source: DatabaseSource) -> str:
    """The table's name or the whole query."""
    return _visible(source.table if source.table is not None else source.query or "")


def consent_sentence(source: DatabaseSource) -> str:
    return _(
        "Whoever sent this study set it to read the following from the database “{name}”. "
        "Nothing is read unless you allow it.",
        name=_visible(source.connection),
    )


def awaiting_consent(study: Study) -> DatabaseSource:
    if study.manifest.imported_database is None:
        raise SatpredError(_("This study has no imported query to allow."))
    return study.manifest.imported_database


def allow_database(study: Study) -> Study:
    """Call it only once the user has seen `what_it_reads`. It reads nothing itself."""
    return update(study, database=awaiting_consent(study), imported_database=None)
