"""Reading a study's table again from its database."""

from collections.abc import Callable

from satpred.data.database.carry_over import carried_over
from satpred.data.database.reading import read_database
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.record import Study
from satpred.study.store import change_table


def refresh_study(study: Study, on_rows: Callable[[int], object] = lambda rows: None) -> Study:
    """One step that can be undone. The results stay, as out of date, until the next run."""
    if study.manifest.imported_database:
        raise SatpredError(
            _(
                "This study's query came from someone else; see and allow it with "
                "“satpred allow-refresh” or on the Studies page."
            )
        )
    if study.manifest.database is None:
        raise SatpredError(
            _(
                "“{name}” did not come from a database; start a study from the newer file instead.",
                name=study.name,
            )
        )
    table = read_database(study.manifest.database, on_rows)
    return change_table(study, table, carried_over(study.data.recipe, table))


def refresh_sentence(before: Study, after: Study) -> str:
    if before.manifest.version.table == after.manifest.version.table:
        return _("The database holds the same rows as before.")
    return _(
        "Rows read: {rows}, where there were {before}. Run the models again to learn from them.",
        rows=len(after.data.table),
        before=len(before.data.table),
    )
