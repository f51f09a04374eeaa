import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import satpred
from satpred.study import readable

FAST = ["linear", "lightgbm", "cart", "blend"]


def customers(rows=300, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "fee": random.normal(50, 10, rows).round(1),
            "faults": random.poisson(3, rows),
            "plan": random.choice(["basic", "plus", "max"], rows),
        }
    )
    risk = (table["fee"] - 50) / 10 + (table["faults"] - 3) / 2 + (table["plan"] == "basic")
    return table, risk + random.normal(size=rows)


def statuses(study):
    return set(study.leaderboard["status"]) - {"skipped"}


@pytest.mark.parametrize("selection", ["correlation", "lasso", "forest"])
def test_two_thousand_noise_columns_score_at_chance_with_field_selection(selection):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(100, 2000)).round(3)).add_prefix("x")
    table["left"] = random.permutation(["Yes", "No"] * 50)
    study = satpred.compare(
        table, "left", selection=selection, models=["linear", "knn", "svm", "blend"]
    )
    assert study.leaderboard["auc"].max() < 0.66
    assert study.leaderboard.loc["blend", "log_loss"] > 0.66
    assert study.verdict.startswith("No model does better than guessing")


def test_a_random_target_with_a_500_level_category_scores_at_chance():
    random = np.random.default_rng(2)
    table = pd.DataFrame(
        {"shop": random.integers(500, size=1500), "left": random.choice(["Yes", "No"], 1500)}
    )
    study = satpred.compare(
        table.assign(shop="shop " + table["shop"].astype(str)), "left", include="shop"
    )
    assert len(study.results.run.fields[0].levels) > 450
    assert study.leaderboard["auc"].to_numpy() == pytest.approx(0.5, abs=0.05)
    assert study.verdict.startswith("No model does better than guessing")


def test_the_spelling_of_the_labels_changes_nothing():
    table, risk = customers()
    tables = []
    for event, other in [("Có", "Không"), (1, 2), (2, 1), ("Yes", "No"), (True, False)]:
        study = satpred.compare(
            table.assign(left=np.where(risk > 1, event, other)), "left", event=event, models=FAST
        )
        assert study.results.outcome.event_label == str(event)
        tables.append(study.predictions.filter(like="_probability").sort_index(axis=1))
        pd.testing.assert_frame_equal(tables[-1], tables[0])
    assert metrics.roc_auc_score(risk > 1, tables[0]["blend_probability"]) > 0.8


def test_a_target_times_a_thousand_multiplies_mse_by_a_million():
    table, risk = customers(150)
    small, large = (
        satpred.compare(table.assign(y=risk.round(3) * n), "y").leaderboard["mse"].dropna()
        for n in (1, 1000)
    )
    assert large.to_dict() == pytest.approx((small * 1e6).to_dict(), rel=1e-4)


@pytest.mark.parametrize(
    ("rows", "target"),
    [
        (30, lambda risk: risk.round(2)),
        (30, lambda risk: np.where(risk > 0.5, "Yes", "No")),
        (500, lambda risk: np.where(risk > risk.quantile(0.98), "Yes", "No")),
        (200, lambda risk: pd.qcut(risk, 10, labels=list("abcdefghij")).astype(str)),
    ],
    ids=["30 scores", "30 yes or no", "a 2% event", "ten classes"],
)
def test_awkward_tables_train(rows, target):
    table, risk = customers(rows)
    table = table.rename(columns={"fee": "Cước (VNĐ), tháng"}).assign(blank=np.nan, y=target(risk))
    study = satpred.compare(table, "y")
    assert statuses(study) == {"ok"}
    assert study.results.run.fields[0].label == "Cước (VNĐ), tháng"
    assert study.leaderboard["mse"].min() < study.leaderboard.loc["baseline", "mse"]


def test_the_same_seed_gives_the_same_scores_and_another_does_not():
    table, risk = customers(150)
    table["left"] = np.where(risk > 1, "Yes", "No")
    first, again, other = (
        satpred.compare(table, "left", seed=seed).leaderboard["log_loss"] for seed in (3, 3, 4)
    )
    assert first.to_dict() == again.to_dict() != other.to_dict()


def test_the_predictions_reproduce_the_leaderboard():
    table, risk = customers()
    study = satpred.compare(
        table.assign(left=np.where(risk > 1, "Yes", "No")), "left", holdout=0.3, models=FAST
    )
    for prefix, rows in study.predictions.groupby(
        study.predictions["fold"].eq("holdout").map({True: "holdout_", False: ""})
    ):
        for key, scores in study.leaderboard.iterrows():
            left, chance = rows["actual"] == "Yes", rows[f"{key}_probability"]
            assert scores[f"{prefix}auc"] == pytest.approx(metrics.roc_auc_score(left, chance))
            assert scores[f"{prefix}log_loss"] == pytest.approx(metrics.log_loss(left, chance))
            assert scores[f"{prefix}accuracy"] == pytest.approx(
                (rows[key] == rows["actual"]).mean()
            )


def test_scores_stay_within_the_scale():
    table, risk = customers()
    study = satpred.compare(table.assign(y=(3 + 2 * risk).round().clip(1, 5)), "y", models=FAST)
    assert study.predictions["linear"].agg(["min", "max"]).tolist() == pytest.approx([1, 5])
    assert study.results.interval(np.array([1.0, 5.0]))[0].min() == 1


def test_field_selection_finds_the_real_fields_and_shows_what_fewer_cost():
    table, risk = customers(400)
    noise = pd.DataFrame(np.random.default_rng(5).normal(size=(400, 6)).round(2)).add_prefix(
        "noise "
    )
    study = satpred.compare(
        table.join(noise).assign(y=risk), "y", selection="forest", keep_fields=2, models="linear"
    )
    cost = study.results.field_cost
    assert cost.kept_in == {"fee": 1, "faults": 1}
    assert cost.scores[2].cv["r2"].value == study.leaderboard.loc["linear", "r2"]
    assert cost.scores[1].cv["r2"].value < cost.scores[2].cv["r2"].value - 0.15


def test_repeating_ids_under_a_period_are_validated_on_the_latest():
    table, risk = customers()
    table["customer_id"] = [f"C{n:03}" for n in range(100)] * 3
    table["month"] = np.repeat(["2024-01-01", "2024-02-01", "2024-03-01"], 100)
    table["left"] = np.where(risk > 1, "Yes", "No")
    study = satpred.compare(table, "left", models=FAST)
    assert (study.predictions["fold"] == "earlier").tolist() == [True] * 200 + [False] * 100
    assert statuses(study) == {"ok"}
    grouped = satpred.compare(table.drop(columns="customer_id"), "left", group="PLAN").predictions
    assert grouped.groupby(table["plan"])["fold"].nunique().tolist() == [1, 1, 1]


def test_a_second_run_trains_only_what_changed(tmp_path):
    table, risk = customers()
    table["y"], trained = risk, []

    def run(**choices):
        trained.clear()
        return satpred.compare(
            table, "y", tmp_path / "s", progress=lambda one: trained.append(one.key), **choices
        )

    run(models=FAST)
    run(models=FAST)
    assert trained == []
    study = run(models=[*FAST, "knn"], parameters={"cart": {"depth": 1}}, metric="mae")
    assert trained == ["knn", "cart", "blend"]
    assert study.best == satpred.load(tmp_path / "s").leaderboard["mae"].idxmin()


def test_trees_read_as_rules_and_linear_models_in_the_fields_units():
    table, _risk = customers()
    table["left"] = np.where((table["plan"] == "basic") & (table["faults"] > 3), "Yes", "No")
    results = satpred.compare(table, "left", models=["cart", "c45"]).results
    for key in ("cart", "c45"):
        root = readable.tree_of(results, key)
        then, rows, rule = readable.rules_table(root, results.run.fields, results.outcome).iloc[0]
        assert (then, rows) == ("Yes (100%)", (table["left"] == "Yes").sum())
        assert set(rule.split(" & ")) == {"plan = basic", "faults > 3"}

    table["y"] = (
        0.2 * table["fee"] - 3 * table["faults"] + np.random.default_rng(9).normal(size=300)
    )
    results = satpred.compare(table.drop(columns="left"), "y", models="linear").results
    fit = readable.whole_fit(results, "linear")
    per_unit = readable.coefficients_table(fit, results.run.fields, results.outcome).set_index(
        "input"
    )["per_unit"]
    assert per_unit[["fee", "faults"]].tolist() == pytest.approx([0.2, -3], rel=0.06)


@pytest.mark.parametrize(
    ("file", "target", "rows", "metric", "lowest", "highest"),
    [
        ("employee.csv", "LeaveOrNot", 4653, "accuracy", 0.82, 0.87),
        ("telco.csv", "Churn", 7043, "auc", 0.84, 0.86),
    ],
)
def test_real_files_reach_their_known_scores(
    real_data, file, target, rows, metric, lowest, highest
):
    study = satpred.compare(real_data / file, target)
    assert len(study.predictions) == rows
    assert lowest <= study.leaderboard[metric].max() <= highest


def test_beating_guessing_does_not_depend_on_the_ranking_metric():
    table, risk = customers(600)
    rare = table.assign(left=np.where(risk > risk.quantile(0.93), "Yes", "No"))
    verdict = satpred.compare(rare, "left", models="linear", metric="accuracy").results.verdict
    assert (verdict.beats_baseline, verdict.best, verdict.tied) == (True, "linear", ("baseline",))
    assert satpred.compare(rare, "left", models="baseline").verdict.startswith("Only the baseline")
    noise = table.assign(left=np.random.default_rng(3).choice(["Yes", "No"], 600, p=[0.48, 0.52]))
    study = satpred.compare(noise, "left", models=FAST, metric="recall")
    assert study.verdict.startswith("No model does better than guessing")


def test_a_study_of_a_sample_is_labelled_synthetic():
    study = satpred.compare(
        satpred.sample("fibre", rows=200), "Churn", models="linear"
    ).results.study
    assert (study.name, study.manifest.synthetic) == (
        "Fibre internet subscribers (synthetic)",
        True,
    )
