import json

import pytest

from satpred.cli.main import main
from satpred.data.column_edits import with_answers_renamed
from satpred.data.database.reading import read_database
from satpred.data.database.source import DatabaseSource
from satpred.data.edits import with_role
from satpred.data.schema import Role
from satpred.errors import SatpredError
from satpred.study import store
from satpred.study.library import study_from_sample, study_from_table
from satpred.study.refresh import refresh_study
from tests.database.subscribers import add_subscribers


@pytest.fixture
def study(sqlite):
    add_subscribers(sqlite, range(60))
    source = DatabaseSource("billing", table="lines")
    return study_from_table(read_database(source), "lines", "churn", database=source)


def test_the_same_rows_change_nothing(study):
    assert refresh_study(study) == study


def test_a_refresh_keeps_choices_and_learns_new_answers_and_columns(study, sqlite):
    table = study.data.table
    recipe = with_role(table, study.data.recipe, "fee", Role.EXCLUDED)
    recipe = with_answers_renamed(table, recipe, "plan", {"Basic": "Starter"})
    study = store.change_recipe(study, recipe)
    add_subscribers(sqlite, range(60, 90))
    sqlite.executescript("""
        UPDATE lines SET plan = 'Gamer', faults = id % 4 * 2.5 WHERE id >= 60;
        ALTER TABLE lines ADD branch text;
        UPDATE lines SET branch = iif(id % 7 < 3, 'North', 'South');
    """)

    refreshed = refresh_study(study)
    data = refreshed.data
    assert data.cleaned.frame["plan"].value_counts().to_dict() == dict.fromkeys(
        ["Starter", "Family", "Gamer"], 30
    )
    assert [column.name for column in data.recipe.features] == ["plan", "faults", "branch"]
    assert (data.recipe.target, data.recipe.event) == ("churn", "Yes")
    assert len(store.undo(refreshed).data.table) == 60


def test_a_lost_column_leaves_the_study_as_it_was(study, sqlite):
    sqlite.execute("ALTER TABLE lines DROP fee")
    with pytest.raises(SatpredError, match="lacks the column “fee”"):
        refresh_study(study)
    assert store.open_study(study.folder) == study


def test_a_study_from_elsewhere_cannot_be_refreshed():
    with pytest.raises(SatpredError, match="did not come from a database"):
        refresh_study(study_from_sample("irrigation"))


def test_from_listing_to_refreshing_on_the_command_line(postgres, postgres_url, tmp_path, capsys):
    printed = []

    def run(*words):
        assert main([*words, "--json"]) == 0
        printed.extend(capsys.readouterr())
        return json.loads(printed[-2])

    add_subscribers(postgres, range(60))
    folder = tmp_path / "study"
    compare = ("compare", "db:billing/lines", "--target=churn", "--models=cart", f"--out={folder}")
    assert run("databases")["databases"] == ["billing"]
    assert run("databases", "billing") == {"tables": ["lines"]}
    assert run(*compare)["features"] == ["plan", "fee"]
    assert run("refresh", str(folder)) == {"rows": 60, "changed": False}
    add_subscribers(postgres, range(60, 70))
    assert run("refresh", str(folder)) == {"rows": 70, "changed": True}

    saved = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    for secret in (postgres_url.password[-16:], postgres_url.username):
        assert secret.encode() not in saved + "".join(printed).encode()
