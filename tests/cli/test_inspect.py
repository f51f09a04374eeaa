import json

import pytest

from satpred.cli.main import main
from tests.tables import subscribers


@pytest.fixture
def file(tmp_path):
    frame = subscribers(100).assign(Gone=lambda frame: (frame["Churn"] == "Yes") * 1)
    frame.assign(Fee=frame["Fee"].mask(frame.index < 3)).to_csv(tmp_path / "a.csv", index=False)
    return str(tmp_path / "a.csv")


def test_json_gives_rows_columns_and_findings(file, capsys):
    assert main(["inspect", file, "--target", " churn", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    columns = {column["name"]: column for column in answer["columns"]}
    assert (answer["rows"], answer["task"], answer["event"]) == (100, "binary", "Yes")
    assert [column["role"] for column in columns.values()] == [
        *("id", "feature", "feature", "feature", "feature", "target", "excluded")
    ]
    assert columns["Fee"]["missing"] == 3
    assert columns["Fee"]["mean"] == pytest.approx(subscribers(100)["Fee"][3:].mean())
    assert columns["Support"]["levels"] == ["Poor", "Fair", "Good", "Very good"]
    assert (answer["findings"][0]["code"], answer["findings"][0]["column"]) == (
        "leak_recoded",
        "Gone",
    )


def test_text_is_for_people_and_bad_input_is_one_sentence(file, capsys):
    assert main(["inspect", file]) == 0
    assert "Poor < Fair < Good < Very good" in capsys.readouterr().out
    assert main(["inspect", file, "--target", "Chum"]) == 2
    assert capsys.readouterr() == ("", "There is no column “Chum”; did you mean “Churn”?\n")
