"""Run as a module, it saves a small synthetic study in the present format, with what it showed.

Once a format is released, its folder never changes: every later version must open it as it is.
"""

import json
import shutil
import tempfile
from pathlib import Path

import satpred
from satpred.data.edits import with_role
from satpred.data.proposal import propose_recipe
from satpred.data.reading.files import read_table
from satpred.data.schema import Role
from satpred.study import store
from satpred.study.insights.what_if import Draft, keep_draft, kept_drafts
from satpred.study.record import FORMAT
from satpred.study.results import finished_results
from tests.studies import trained
from tests.tables import subscribers

FORMATS = Path(__file__).parent / "formats"


def shown(folder):
    """What a user sees of a study without fitting anything."""
    study = store.open_study(folder)
    results = finished_results(study)
    return {
        "name": study.name,
        "rows": len(study.data.cleaned.frame),
        "features": [column.name for column in study.data.recipe.features],
        "undo_steps": len(study.manifest.history),
        "event": results.outcome.event_label,
        "ranked": results.ranked,
        "log_loss": {key: one.scores.cv["log_loss"].value for key, one in results.records.items()},
        "first_prediction": results.predictions()[0].tolist(),
        "scenarios": [draft.start for draft in kept_drafts(results.folder)],
    }


def probabilities(folder, model):
    rows = read_table(store.open_study(folder).source).cells.head(5)
    return satpred.predict(folder, rows, model=model)["probability"].tolist()


def write(place):
    shutil.rmtree(place, ignore_errors=True)
    with tempfile.TemporaryDirectory() as aside:
        subscribers(120).to_csv(source := Path(aside, "synthetic.csv"), index=False)
        table = read_table(source)
        recipe = propose_recipe(table, "Churn")
        study = store.create_study(
            place / "study", table, recipe, name="Thuê bao", source=source, synthetic=True
        )
    study = trained(store.change_recipe(study, with_role(table, recipe, "Plan", Role.EXCLUDED)))
    results = finished_results(study)
    keep_draft(results, Draft(3, ((0, 50.0),)))
    satpred.drivers(study.folder)
    expected = {
        "shown": shown(study.folder),
        "probabilities": {key: probabilities(study.folder, key) for key in results.ranked},
    }
    (place / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
    satpred.export_study(study.folder, place / "study.satpred")
    for lock in place.rglob("*.lock"):
        lock.unlink()


if __name__ == "__main__":
    write(FORMATS / str(FORMAT))
