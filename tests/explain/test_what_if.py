from dataclasses import replace

import numpy as np
import pytest

import satpred
from satpred.data.samples import fibre, irrigation
from satpred.data.samples.catalogue import SAMPLES
from satpred.errors import SatpredError
from satpred.explain.changes import Change, Move, differs
from satpred.study import store
from satpred.study.insights import what_if
from satpred.study.insights.cases import contact_order, predicted_focus
from satpred.study.insights.changeable import changeable_fields, confirm_changeable, is_confirmed
from satpred.study.insights.contacts import contacts_table
from satpred.study.insights.priorities import fix_first, risk_groups
from satpred.study.insights.saved import driver_of
from satpred.study.insights.scenarios import run_scenario
from satpred.study.insights.segments import Segment, segment_answers
from satpred.study.insights.what_if import BLANK, TYPICAL, Draft
from satpred.study.results import finished_results


def field(results, name):
    return driver_of(results, name).field


def allowing(results, *names):
    manifest = replace(results.study.manifest, changeable=names)
    return finished_results(replace(results.study, manifest=manifest))


@pytest.mark.parametrize("name", ["irrigation", "fibre"])
def test_a_new_row_scores_the_same_in_what_if_alone_and_in_a_batch(samples, name, tmp_path):
    results, sample = samples[name], SAMPLES[name]
    folder, column = results.study.folder, "prediction" if name == "irrigation" else "probability"
    fresh = sample.generate(seed=9, rows=50).drop(columns=sample.target)
    fresh.iloc[[7]].to_csv(tmp_path / "one.csv", index=False)
    alone = satpred.predict(folder, tmp_path / "one.csv", reasons=3).iloc[0]
    batch = satpred.predict(folder, fresh, reasons=3).iloc[7]
    answers = fresh.drop(columns=sample.id_column).iloc[7].to_dict()
    start, *parts, typed = satpred.what_if(folder, changes=answers).iloc[:, 1]
    assert alone[column] == pytest.approx(batch[column], abs=1e-5)
    assert typed == pytest.approx(batch[column], abs=1e-5)
    assert start + sum(parts) == pytest.approx(typed)
    assert alone.filter(like="reason").tolist() == batch.filter(like="reason").tolist()


def test_a_study_row_has_the_risk_and_reasons_of_the_contact_list(samples):
    results = samples["fibre"]
    case = int(contact_order(results)[3])
    listed = contacts_table(results, np.array([case])).frame.iloc[0]
    assert what_if.find_record(results, f" {listed[fibre.SUBSCRIBER].lower()}") == case
    waterfall = what_if.waterfall_of(results, Draft(case))
    assert waterfall.end == pytest.approx(predicted_focus(results)[case], abs=1e-5)
    assert waterfall.end == pytest.approx(listed["Risk"], abs=1e-4)
    assert waterfall.start == pytest.approx(predicted_focus(results).mean(), abs=0.03)
    raising = np.array(waterfall.labels)[np.array(waterfall.parts) > 0]
    for place, label in enumerate(raising[:3], 1):
        assert listed[f"Reason {place}"].startswith(label.split(":")[0])


def test_bad_ids_and_answers_are_named(churn):
    with pytest.raises(SatpredError, match="No row has the ID “nobody”"):
        satpred.what_if(churn.study.folder, "nobody")
    with pytest.raises(SatpredError, match="“Branch” cannot take this value"):
        satpred.what_if(churn.study.folder, "00003", {"branch": "Moon"})


def test_values_that_the_model_has_not_seen_are_marked(churn):
    assert what_if.unseen_values(churn, Draft(TYPICAL)) == []
    [warning] = what_if.unseen_values(churn, Draft(TYPICAL).edited({field(churn, "Fee"): 500}))
    assert warning == "“Fee” is 500, outside what the model has seen (20 to 89)."
    assert "4 of the fields" in what_if.unseen_values(churn, Draft(BLANK))[0]


def test_locked_fields_never_change(samples):
    results = allowing(samples["fibre"], fibre.REPAIR, fibre.FEE)
    free = changeable_fields(results)
    changed = set()
    for case in contact_order(results)[:5].tolist():
        for goal in (0.6, 0.0):
            advice = what_if.what_it_takes(results, Draft(case), goal)
            rows = (what_if.row_of(results, draft) for draft in (Draft(case), advice.draft))
            changed |= set(np.flatnonzero(differs(*rows)).tolist())
            assert advice.reached == (what_if.focus_of(results, advice.draft) <= goal)
        assert advice.sentence.startswith("Nothing that you can change")
    assert field(results, fibre.REPAIR) in changed
    assert changed <= free
    fixes = [*fix_first(results), *filter(None, (group.fix for group in risk_groups(results)))]
    assert {fix.change.field for fix in fixes} <= free
    listed = contacts_table(results, contact_order(results)[:50]).frame["Most promising change"]
    assert listed.dropna().str.startswith((fibre.REPAIR, fibre.FEE)).all()
    with pytest.raises(SatpredError, match=r"“Tenure \(months\)” is not among the fields"):
        run_scenario(results, (Change(field(results, fibre.TENURE), Move.SHIFT, 12),))


def test_repairs_a_day_quicker_recover_the_planted_effect(samples):
    results, sample = samples["fibre"], SAMPLES["fibre"]
    table = sample.generate(rows=6000)
    quicker = table.assign(**{fibre.REPAIR: (table[fibre.REPAIR] - 24).clip(0)})
    planted = (sample.expected(quicker) - sample.expected(table)).mean()
    found = run_scenario(results, (Change(field(results, fibre.REPAIR), Move.SHIFT, -24),))
    assert planted < -0.02
    assert found.shift == pytest.approx(planted, rel=0.25)
    assert found.touched == pytest.approx(table[fibre.REPAIR].notna().mean(), abs=0.01)


def test_timeliness_up_a_point_in_one_district_recovers_the_planted_effect(samples):
    results, sample, item = samples["irrigation"], SAMPLES["irrigation"], irrigation.ITEMS["TC1"]
    table = sample.generate().query(f"{irrigation.DISTRICT} == 'Ven Biển'")
    better = table.assign(**{item: (table[item] + 1).clip(upper=5)})
    planted = (sample.expected(better) - sample.expected(table)).mean()
    codes = {name: code for code, name in segment_answers(results, irrigation.DISTRICT).items()}
    district = Segment(irrigation.DISTRICT, codes["Ven Biển"])
    found = run_scenario(results, (Change(field(results, item), Move.SHIFT, 1),), district)
    assert found.rows == len(table)
    assert found.shift == pytest.approx(planted, rel=0.25)
    assert found.held_back == pytest.approx((table[item] == 5).sum() / len(table))


def test_confirmed_fields_and_kept_scenarios_are_saved(study_of, clients):
    results = study_of(clients, "Churn")
    fee = field(results, "Fee")
    assert not is_confirmed(results)
    confirm_changeable(results.study, results, [fee])
    what_if.keep_draft(results, Draft(3).edited({fee: 20}))
    reopened = finished_results(store.open_study(results.study.folder))
    assert is_confirmed(reopened)
    assert changeable_fields(reopened) == {fee}
    [kept] = what_if.drafts_table(reopened, what_if.kept_drafts(reopened.folder)).frame.to_dict(
        "records"
    )
    assert (kept["Record"], kept["What was changed"]) == ("00003", f"Fee: {clients.Fee[3]} → 20")
    assert kept["Predicted change, in percentage points"] < 0
