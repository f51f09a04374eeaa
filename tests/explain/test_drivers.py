import json

import numpy as np
import pandas as pd
import pytest

import satpred
from satpred.cli.main import main
from satpred.data.samples import irrigation
from satpred.data.samples.catalogue import SAMPLES
from satpred.data.schema import Field, Kind, Scale
from satpred.explain.changeable import propose_changeable
from satpred.study.files import write_json
from satpred.study.insights import saved
from satpred.study.insights.changeable import changeable_fields
from satpred.study.insights.drivers import against_correlation, curve_of, kept_curves
from satpred.study.insights.priorities import fix_first, map_points
from satpred.study.insights.saved import driver_of, explanation_of, importance_of
from satpred.study.jobs import JOB, Job
from satpred.study.worker import work


@pytest.mark.parametrize("name", SAMPLES)
def test_planted_drivers_rank_first_and_noise_does_not_beat_the_shadows(samples, name):
    sample, drivers = SAMPLES[name], importance_of(samples[name]).columns
    planted = [effect.column for effect in sample.effects]
    assert {one.name for one in drivers[:2]} == set(planted[:2])
    assert drivers[2].name in planted[2:4]
    assert all(one.beats_noise and 0 < one.low < one.permutation < one.high for one in drivers[:3])
    assert not any(one.beats_noise for one in drivers if one.name in sample.noise)
    assert sum(one.impurity for one in drivers) == pytest.approx(1)


@pytest.mark.parametrize("name", SAMPLES)
def test_planted_effects_have_their_direction(samples, name):
    for planted in SAMPLES[name].effects:
        curve = curve_of(samples[name], driver_of(samples[name], planted.column).field)
        if planted.worst:
            assert curve.answers[curve.effect.worst] == planted.worst
        else:
            assert curve.effect.direction == planted.direction, planted.column


def test_a_curve_shows_that_late_water_costs_more_than_punctual_water_earns(samples):
    results = samples["irrigation"]
    scores = curve_of(results, driver_of(results, irrigation.ITEMS["TC1"]).field).effect.curve
    assert scores[2] - scores[0] > 2 * (scores[4] - scores[2]) > 0


def test_a_scale_counts_for_more_than_its_best_item(samples):
    importance = importance_of(samples["irrigation"])
    assert [scale.name for scale in importance.scales[:2]] == ["TC", "DU"]
    assert importance.scales[0].permutation > importance.columns[0].high


def test_many_values_fool_impurity_but_not_the_ranking_and_a_bend_escapes_correlation(study_of):
    random, rows = np.random.default_rng(1), 700
    flag, bend = random.integers(0, 2, rows), random.uniform(-1, 1, rows)
    frame = pd.DataFrame({"flag": flag, "bend": bend, "static": random.normal(size=rows)})
    frame["code"] = random.choice([f"k{number}" for number in range(30)], rows)
    frame["score"] = 0.8 * flag + 2 * bend**2 + random.normal(size=rows)
    results = study_of(frame, "score")
    flag, bend, static, code = (driver_of(results, name) for name in frame.columns[:4])
    assert static.impurity > flag.impurity
    assert flag.low > max(static.high, code.high)
    assert [one.beats_noise for one in (flag, bend, static, code)] == [True, True, False, False]
    assert abs(bend.pearson) < 0.1
    assert "“bend”" in against_correlation(results)


def test_a_target_of_noise_has_no_driver_and_the_command_says_so(study_of, clients, capsys):
    shuffled = clients.assign(Churn=np.random.default_rng(0).permutation(clients["Churn"]))
    results = study_of(shuffled, "Churn")
    assert main(["drivers", str(results.study.folder)]) == 0
    said = capsys.readouterr().out
    assert "No model does better than guessing" in said
    assert "No column goes with “Churn” more than random noise does." in said
    assert fix_first(results) == []
    assert explanation_of(results).groups == ()


def test_the_command_lists_drivers_strongest_first(churn, capsys):
    assert main(["drivers", str(churn.study.folder), "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["drivers"]
    assert [one["column"] for one in listed[:2]] == ["Waiting time", "Fee"]
    assert [one["beats_noise"] for one in listed] == [True, True, False, False]
    assert listed[0]["impurity"] > listed[1]["impurity"]
    assert main(["drivers", str(churn.study.folder), "--model", "svm"]) == 2
    assert "no result in this study" in capsys.readouterr().err


def test_the_api_draws_the_importance_under_the_files_own_names(churn):
    found = satpred.drivers(churn.study.folder)
    bars = found.chart().data[0]
    assert list(bars.y) == found.table["column"].tolist()
    assert list(bars.x) == found.table["permutation"].tolist()
    assert np.all(np.diff(found.chart(" waiting TIME").data[0].y) > 0)


def test_a_restart_computes_nothing_again(churn, monkeypatch):
    before = importance_of(churn), explanation_of(churn)
    for cached in (importance_of, explanation_of):
        cached.cache_clear()
    for slow in ("measure_importance", "_explain"):
        monkeypatch.setattr(saved, slow, lambda *_arguments: pytest.fail("computed again"))
    assert (importance_of(churn), explanation_of(churn)) == before


def test_what_matters_and_is_rated_low_is_fixed_first(study_of):
    random, rows = np.random.default_rng(0), 500
    centres = {"Good already": 4.3, "Rated low": 2.3, "Low but idle": 2.0}
    frame = pd.DataFrame(
        {name: random.normal(mean, 1.1, rows).round().clip(1, 5) for name, mean in centres.items()}
    )
    frame["Age"] = random.integers(20, 70, rows)
    frame["score"] = frame["Good already"] + frame["Rated low"] + frame["Age"] / 8
    results = study_of(frame.assign(score=frame["score"] + random.normal(0, 0.3, rows)), "score")
    first, second = fix_first(results)
    assert (first.label, second.label) == ("Rated low", "Good already")
    assert first.shift == pytest.approx((4 - frame["Rated low"]).clip(0).mean(), rel=0.05)
    levels = {point.label: point.performance for point in map_points(results)}
    assert levels == pytest.approx({name: (frame[name].mean() - 1) / 4 for name in centres})


def test_nobody_is_moved_to_an_answer_that_another_field_dictates(study_of):
    random, rows = np.random.default_rng(0), 900
    line = random.choice(["Fibre", "Copper", "No line"], rows)
    support = np.where(line == "No line", "Not connected", random.choice(["Yes", "No"], rows))
    score = 3 * (line == "No line") + (support == "Yes") + random.normal(0, 0.3, rows)
    results = study_of(pd.DataFrame({"Line": line, "Support": support, "score": score}), "score")
    assert [fix.step for fix in fix_first(results)] == ["Move from No to Yes"]


def test_the_proposal_frees_ratings_and_fees_and_locks_facts_and_attitudes(samples):
    ratings = ["Nước tưới sạch", "Staff courtesy", "Loyalty", "Intention to leave", "Độ tuổi"]
    others = ["MonthlyCharges", "TotalCharges", "Age", "Gender", "Late payments", "Router"]
    items = ["TC6. Diện tích tưới được ghi chính xác", "HL1"]
    fields = [Field(name, name, name, Kind.ORDINAL, ("1", "2", "3")) for name in ratings + items]
    fields += [Field(name, name, name, Kind.NUMBER) for name in others]
    fields += [Field("Spend", "Spend", "Spend", Kind.ORDINAL, ("Under 20", "20 - 40", "Over 40"))]
    scales = [Scale("TC", (items[0],)), Scale("HL", ("HL1", "HL2"))]
    assert propose_changeable(fields, scales, "HL2") == (*ratings[:2], items[0], "MonthlyCharges")
    results = samples["irrigation"]
    freed = {results.run.fields[at].name for at in changeable_fields(results)}
    assert freed == set(irrigation.ITEMS.values())


def test_telco_is_led_by_contract_and_tenure(real_data, study_of):
    results = study_of(real_data / "telco.csv", "Churn")
    assert {one.name for one in importance_of(results).columns[:2]} == {"Contract", "tenure"}
    assert not driver_of(results, "gender").beats_noise
    assert fix_first(results)[0].step == "Move from Month-to-month to Two year"
    assert not any("No internet service" in fix.step for fix in fix_first(results))


def test_the_background_job_explains_the_run_and_the_command_does_not(study_of, clients):
    results = study_of(clients[:120], "Churn")
    assert not saved.is_explained(results)
    write_json(results.study.folder / JOB, Job("en"))
    work(results.study.folder)
    assert saved.is_explained(results)


def test_a_direction_that_the_plain_data_contradicts_is_called_unclear():
    random = np.random.default_rng(0)
    faults, noise = random.normal(size=(2, 400))
    calls = faults + random.normal(0, 0.5, 400)
    score = 5 - 2 * faults + 0.8 * calls + 0.2 * noise
    table = pd.DataFrame({"faults": faults, "calls": calls, "score": score})
    curves = kept_curves(satpred.compare(table, "score", models="linear").results)
    assert curves[0].direction == "Higher is worse"
    assert curves[1].direction == "Unclear: overlaps with others"


def test_with_several_classes_a_direction_names_the_class_that_it_is_for(study_of):
    random = np.random.default_rng(0)
    wait = random.normal(size=600)
    felt = np.digitize(wait + random.normal(0, 0.7, 600), [-0.5, 0.5])
    frame = pd.DataFrame({"Wait": wait.round(2), "Next": np.take(["Buy", "Stay", "Quit"], felt)})
    results = study_of(frame, "Next", task="multiclass", event="Quit")
    assert curve_of(results, 0).direction == "As it rises, “Quit” is commoner"
    assert against_correlation(results).endswith("correlations are for “Quit” alone.")
