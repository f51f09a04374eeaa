import json

import numpy as np
import pytest

from satpred.cli.main import main
from tests.questionnaires import ratings


@pytest.fixture
def file(tmp_path):
    ratings().rename(columns={"HH4": "Clean, tidy"}).to_csv(tmp_path / "answers.csv", index=False)
    return str(tmp_path / "answers.csv")


def answer(capsys, *words):
    assert main(["survey", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_named_scales_replace_the_proposed_ones(file, capsys):
    scales = "--scale", 'Looks=hh1, "Clean, tidy"', "--scale", "Happy=HL1,HL2,HL3"
    found = answer(capsys, file, *scales, "--target", " happy")
    assert [scale["items"] for scale in found["scales"]] == [
        ["HH1", "Clean, tidy"],
        ["HL1", "HL2", "HL3"],
    ]
    assert found["scales"][0]["alpha_if_deleted"] == [None, None]
    items = ratings()[["HH1", "HH4", "HL1", "HL2", "HL3"]]
    assert found["eigenvalues"] == pytest.approx(np.linalg.eigvalsh(items.corr())[::-1])
    assert sum(found["rotated_variances"]) == pytest.approx(sum(found["eigenvalues"][:2]))
    beta = items.iloc[:, :2].mean(axis=1).corr(items.iloc[:, 2:].mean(axis=1))
    assert found["regression"]["coefficients"][1]["beta"] == pytest.approx(beta)


def test_the_text_has_the_findings_and_tables(file, capsys):
    assert main(["survey", file, "--target", "HL"]) == 0
    printed = capsys.readouterr().out
    assert "- “DU4” runs against the rest of the scale" in printed
    assert printed.index("Reliability statistics") < printed.index("Durbin-Watson")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--scale", "TC"], "NAME=a,b,c"),
        (["--scale", "A=TC1"], "at least two items"),
        (["--scale", "A=TC1,TC9"], "no column “TC9”"),
        (["--target", "Loyalty"], "no column “Loyalty”"),
        (["--flip", "Clean, tidy"], "own items"),
        (["--components", "0"], "1 or more"),
    ],
)
def test_bad_input_gets_one_sentence(file, capsys, words, cause):
    assert main(["survey", file, *words]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_the_published_figures(real_data, capsys):
    saq = answer(capsys, real_data / "saq.csv")
    assert (round(saq["kmo"], 3), round(saq["bartlett_chi2"], 2)) == (0.930, 19334.49)
    assert np.round(saq["eigenvalues"][:4], 3).tolist() == [7.290, 1.739, 1.317, 1.227]
    assert np.round(saq["rotated_variances"], 2).tolist() == [3.73, 3.34, 2.55, 1.95]
    items = ",".join(f"Question_{number:02}" for number in (6, 7, 10, 13, 14, 15, 18))
    (fear,) = answer(capsys, real_data / "saq.csv", "--scale", f"Fear={items}")["scales"]
    assert round(fear["alpha"], 3) == 0.823
    mobi = {
        s["name"]: round(s["alpha"], 3) for s in answer(capsys, real_data / "mobi.csv")["scales"]
    }
    assert (mobi["IMAG"], mobi["PERQ"], mobi["CUSA"]) == (0.714, 0.872, 0.770)
