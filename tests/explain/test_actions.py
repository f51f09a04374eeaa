import io

import numpy as np
import pandas as pd
import pytest

import satpred
from satpred.data.export import workbook_bytes
from satpred.data.samples import fibre, irrigation
from satpred.data.samples.catalogue import SAMPLES
from satpred.explain.groups import members
from satpred.explain.profit import Campaign, payoff
from satpred.study.insights import overview, segments
from satpred.study.insights.cases import contact_order, identifiers, predicted_focus
from satpred.study.insights.contacts import chances_of_loss, contacts_table, sheets_by
from satpred.study.insights.overview import headline_of
from satpred.study.insights.priorities import risk_groups


def test_leavers_are_off_the_list_which_runs_by_out_of_fold_risk(churn, clients):
    listed = satpred.contacts(churn.study.folder, 1000, columns=["phone"])
    stayed = clients.assign(risk=churn.predictions()[:, 1]).query("Churn == 'No'")
    stayed = stayed.sort_values("risk", ascending=False)
    assert listed["Client ID"].tolist() == stayed["Client ID"].tolist()
    assert listed["Phone"].tolist() == stayed["Phone"].tolist()
    np.testing.assert_allclose(listed["Risk"], stayed["risk"], atol=1e-4)
    assert listed["Band"].drop_duplicates().tolist() == ["High", "Medium", "Low"]
    assert listed["Reason 1"][0] == f"Waiting time is high ({stayed['Waiting time'].iloc[0]})"
    assert listed["Most promising change"][0].startswith("Waiting time")


def test_in_a_survey_those_who_answered_low_come_first(samples, study_of, clients):
    answered = satpred.contacts(samples["irrigation"].study.folder, 60)["Answered"]
    scores = SAMPLES["irrigation"].generate()[SAMPLES["irrigation"].target]
    assert answered.tolist() == sorted(scores)[:60]
    opinion = clients.drop(columns="Churn").assign(
        Opinion=clients["Churn"].map({"Yes": "dissatisfied", "No": "satisfied"})
    )
    order, unhappy = contact_order(study_of(opinion, "Opinion")), clients["Churn"] == "Yes"
    assert len(order) == len(clients)
    assert set(order[: unhappy.sum()]) == set(np.flatnonzero(unhappy))


@pytest.fixture(scope="module")
def months(clients):
    """Those who stay appear again each month, and waits grow."""
    random, present, frames = np.random.default_rng(0), clients.drop(columns="Phone"), []
    for month in range(1, 5):
        wait = random.integers(1, 10 + 8 * month, len(present))
        left = random.random(len(present)) < 1 / (1 + np.exp(5 - 0.16 * wait))
        churned = {"Month": f"2024-0{month}-01", "Churn": np.where(left, "Yes", "No")}
        frames.append(present.assign(**{"Waiting time": wait}, **churned))
        present = present[~left]
    return pd.concat(frames, ignore_index=True)


@pytest.mark.parametrize("split", ["auto", "random"])
def test_each_person_is_listed_once_by_their_latest_row(study_of, months, split):
    results = study_of(months, "Churn", split=split)
    order = contact_order(results)
    still_here = months.query("Month == '2024-04-01' and Churn == 'No'")
    assert sorted(order) == still_here.index.tolist()
    assert identifiers(results).iloc[order].is_unique
    assert len(contacts_table(results, order[:5]).frame["Reason 1"].dropna()) == 5
    trend = segments.by_period(results)
    rates = (months["Churn"] == "Yes").groupby(months["Month"]).mean()
    np.testing.assert_allclose(trend.means.mean, rates)
    assert segments.trend_sentence(trend).endswith("a clear change.")


def test_the_export_has_a_sheet_a_branch_with_ids_intact(churn, clients):
    cases = contact_order(churn)[:60]
    frame = contacts_table(churn, cases, ["Phone", "Branch"]).frame
    saved = io.BytesIO(workbook_bytes(sheets_by(churn, cases, frame, "Branch")))
    sheets = pd.read_excel(saved, None, dtype=object, engine="openpyxl")
    assert set(sheets) == {"Hà Nội", "Huế", "=Coast"}
    listed = clients.iloc[cases]
    for branch, sheet in sheets.items():
        expected = listed[listed["Branch"] == branch]
        for column in ("Client ID", "Phone", "Branch"):
            assert sheet[column].tolist() == expected[column].tolist()


def test_a_groups_rate_holds_on_the_true_risks(samples):
    results, sample = samples["fibre"], SAMPLES["fibre"]
    truth, groups = sample.expected(sample.generate(rows=6000)), risk_groups(results)
    assert len(groups) >= 3
    assert fibre.FAULTS in groups[0].rule
    for one in groups:
        inside = members(one.group.conditions, results.dataset.matrix)
        assert one.group.low - 0.02 < truth[inside].mean() < one.group.high + 0.02
        assert one.group.value > 1.3 * one.group.overall
        assert one.group.rows == pytest.approx(inside.sum() / 2, rel=0.2)
        assert not any(noise in one.rule for noise in sample.noise)


def test_the_list_is_cut_where_a_contact_stops_paying_or_the_budget_ends():
    chances = np.array([0.9, 0.6, 0.3, 0.1])
    found = payoff(chances, Campaign(cost=20, value=100, success=0.5))
    np.testing.assert_allclose(found.profit, [0, 25, 35, 30, 15])
    assert found.cut == 2
    assert payoff(chances, Campaign(20, 100, 0.5, budget=39)).cut == 1
    assert payoff(chances, Campaign(0.1, budget=0.3)).cut == 3
    assert payoff(chances, Campaign(99, 100, 0.5)).cut == 0


def test_those_who_gave_no_score_get_a_chance_of_a_poor_one(study_of, clients):
    score = 10 - clients["Waiting time"] / 5 + np.random.default_rng(0).normal(0, 0.5, 400)
    results = study_of(clients.drop(columns="Churn").assign(Score=score[100:]), "Score")
    chances = chances_of_loss(results, np.arange(400))
    assert set(chances[100:]) == {0, 1}
    assert chances[100:].mean() == pytest.approx(0.25, abs=0.01)
    poor = score[:100] <= score[100:].quantile(0.25)
    assert chances[:100][poor].mean() > 0.7 > 0.15 > chances[:100][~poor].mean()


def test_trust_counts_the_leavers_among_the_riskiest(samples):
    results = samples["fibre"]
    left = results.dataset.truth
    hits, chance = int(left[np.argsort(-predicted_focus(results))[:100]].sum()), left.mean() * 100
    assert overview.trust_sentence(results, overview.trust_of(results)) == (
        f"Of the 100 ranked riskiest, {hits} did have “Churn” = Yes; "
        f"picked at random, {chance:.0f} would have."
    )


def test_a_model_that_ties_everyone_gets_no_credit_from_the_files_order(study_of, clients):
    results = study_of(clients.sort_values("Churn"), "Churn", ("baseline",))
    trust = overview.trust_of(results)
    assert trust.hits == pytest.approx(trust.by_chance, abs=1)


def test_districts_are_ranked_and_filtered_with_counts_and_intervals(samples):
    results, sample = samples["irrigation"], SAMPLES["irrigation"]
    by_district = sample.generate().groupby(irrigation.DISTRICT)[sample.target]
    expected = by_district.agg(["mean", "size", "sem"]).sort_values("mean")
    assert next(iter(segments.segment_columns(results))) == irrigation.DISTRICT
    ranking = segments.by_category(results, irrigation.DISTRICT)
    assert ranking.names == expected.index.tolist()
    assert ranking.means.n.tolist() == expected["size"].tolist()
    np.testing.assert_allclose(ranking.means.high - expected["mean"], 2 * expected["sem"], 0.02)
    code, name = next(iter(segments.segment_answers(results, irrigation.DISTRICT).items()))
    headline = overview.headline_of(results, segments.Segment(irrigation.DISTRICT, code))
    assert (headline.value, headline.rows) == pytest.approx(expected.loc[name].tolist()[:2])
    assert segments.by_period(results) is None


def test_among_many_equal_districts_none_is_singled_out(study_of, clients):
    districts = np.random.default_rng(3).integers(0, 25, len(clients))
    results = study_of(clients.assign(District=[f"D{at}" for at in districts]), "Churn")
    ranking = segments.by_category(results, "District")
    assert (ranking.means.low > ranking.overall).any()
    assert segments.ranking_sentence(ranking).startswith("No “District” fares clearly worse")


def test_ids_kept_as_decimals_are_listed_as_whole_numbers():
    fee = np.linspace(10, 90, 60)
    table = pd.DataFrame({"ID": np.arange(7001.0, 7061), "fee": fee, "score": 9 - fee / 20})
    table["score"] += np.random.default_rng(0).normal(0, 0.6, 60)
    listed = satpred.contacts(satpred.compare(table, "score", models="linear"), 1)
    assert listed["ID"].astype("str").tolist() == [str(7001 + table["score"].idxmin())]


@pytest.mark.parametrize(
    ("header", "lists_them"),
    [
        ("Churned?", False),
        ("Cancelled plan", False),
        ("Đã rời mạng?", False),
        ("Do you plan to leave?", True),
    ],
)
def test_leavers_stay_off_the_list_however_the_header_asks(study_of, clients, header, lists_them):
    order = contact_order(study_of(clients.rename(columns={"Churn": header}), header))
    assert (clients["Churn"].iloc[order] == "Yes").any() == lists_them


def test_an_old_row_without_a_target_does_not_bring_a_leaver_back(study_of, months):
    gaps = months.assign(
        Churn=months["Churn"].mask((months.index % 9 == 0) & (months["Churn"] == "No"))
    )
    listed = months["Client ID"].iloc[contact_order(study_of(gaps, "Churn"))]
    assert set(listed) == set(months.query("Month == '2024-04-01' and Churn == 'No'")["Client ID"])


def test_the_list_counts_those_whom_a_split_by_date_leaves_out(study_of, clients):
    dated = clients.assign(Joined=pd.date_range("2023-01-01", periods=len(clients)))
    results = study_of(dated, "Churn", date="Joined")
    order = contact_order(results)
    left_out = (clients["Churn"] == "No").sum() - len(order)
    assert contacts_table(results, order[:1]).notes[-1].startswith(f"{left_out} more are not")


def test_a_persons_repeated_answer_counts_once_in_an_interval(study_of, clients):
    once, four_times = (
        headline_of(study_of(pd.concat([clients] * copies), "Churn")) for copies in (1, 4)
    )
    assert four_times.high - four_times.low == pytest.approx(once.high - once.low, rel=0.02)


def test_a_branch_typed_two_ways_gets_one_sheet(study_of, clients):
    typed = clients["Branch"].mask(clients.index % 5 == 0, clients["Branch"].str.lower())
    results = study_of(clients.assign(Branch=typed), "Churn")
    cases = contact_order(results)
    sheets = sheets_by(results, cases, pd.DataFrame({"case": cases}), "Branch")
    assert {name: len(rows) for name, rows in sheets.items()} == (
        clients["Branch"].iloc[cases].value_counts().to_dict()
    )
