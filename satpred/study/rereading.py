"""Reading a study's file again, from another sheet or header row or in another encoding."""

from dataclasses import replace

from satpred.data.edits import with_target
from satpred.data.proposal import guess_target, propose_recipe
from satpred.data.reading.files import read_table
from satpred.data.schema import Kind
from satpred.data.table import ReadOptions
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.record import Study
from satpred.study.store import change_table


def read_again(study: Study, options: ReadOptions) -> Study:
    """One undoable step. The target stays if the new table has it."""
    if study.source is None:
        raise SatpredError(_("This study keeps no file to read again; upload the file anew."))
    name = study.data.table.name
    try:
        table = replace(read_table(study.source, options), name=name)
    except SatpredError as error:
        # The study keeps the file under a fingerprint, which its user has never seen.
        raise SatpredError(str(error).replace(study.source.name, name)) from None
    recipe = propose_recipe(table)
    usable = {c.name for c in recipe.features if c.is_numeric or c.kind is Kind.CATEGORY}
    target = study.data.recipe.target
    if target := target if target in usable else guess_target(recipe):
        recipe = with_target(table, recipe, target)
    return change_table(study, table, recipe, study.source)
