import numpy as np
import pandas as pd
import pytest
from scipy import stats

from satpred.errors import SatpredError
from satpred.stats.factors import principal_components
from satpred.stats.regression import fit_linear, fit_logistic
from satpred.stats.reliability import reliability


def with_correlation(correlation, rows=200):
    """Columns whose sample correlation is exactly the one given."""
    noise = np.random.default_rng(0).normal(size=(rows, len(correlation)))
    return np.linalg.qr(noise - noise.mean(axis=0))[0] @ np.linalg.cholesky(correlation).T


def alike(items, r):
    return np.full((items, items), r) + (1 - r) * np.eye(items)


def test_alpha_follows_spearman_brown_for_parallel_items():
    found = reliability(np.vstack([with_correlation(alike(4, 0.5)), [9, np.nan, 9, 9]]))
    assert (found.n, found.alpha) == (200, pytest.approx(0.8))
    assert found.alpha_if_deleted == pytest.approx([0.75] * 4)
    assert found.item_total == pytest.approx([1.5 / np.sqrt(6)] * 4)
    assert not found.reversed.any()


def test_two_items_and_a_constant_one_still_have_an_alpha():
    found = reliability(np.column_stack([with_correlation(alike(2, 0.6)), np.full(200, 3)]))
    assert found.alpha == pytest.approx(0.75)
    assert found.constant.tolist() == [False, False, True]
    assert found.item_total[:2] == pytest.approx([0.6, 0.6])
    assert np.isnan(found.alpha_if_deleted).all()


@pytest.mark.parametrize("signs", [[-1, 1, 1, 1], [1, -1, 1, -1]])
def test_reversed_items_are_spotted_even_when_half_are(signs):
    found = reliability(with_correlation(alike(4, 0.5)) * signs)
    assert found.reversed.tolist() == [sign < 0 for sign in signs]


@pytest.mark.parametrize(
    ("items", "reason"),
    [
        ([[1, 2], [2, np.nan], [3, 1]], "Fewer than three rows"),
        ([[1, 2], [2, 2], [3, 2]], "two items whose answers vary"),
        ([[1, 5], [2, 4], [3, 3]], "same total"),
    ],
)
def test_a_scale_without_an_alpha_gives_its_reason(items, reason):
    with pytest.raises(SatpredError, match=reason):
        reliability(np.array(items, dtype=float))


def test_kmo_bartlett_and_eigenvalues_match_their_closed_forms():
    found = principal_components(with_correlation(alike(3, 0.5)))
    assert found.eigenvalues == pytest.approx([2, 0.5, 0.5])
    assert found.adequacy.kmo == pytest.approx(0.25 / (0.25 + 1 / 9))
    assert found.adequacy.chi_square == pytest.approx((199 - 11 / 6) * np.log(2))
    assert found.loadings.ravel() == pytest.approx([np.sqrt(2 / 3)] * 3)


def test_varimax_finds_two_planted_factors():
    correlation = alike(7, 0.2)
    correlation[:4, :4], correlation[4:, 4:] = alike(4, 0.6), alike(3, 0.6)
    found = principal_components(with_correlation(correlation))
    assert (found.loadings > 0.8).tolist() == [[True, False]] * 4 + [[False, True]] * 3
    assert np.abs(found.loadings).min(axis=1).max() < 0.15
    assert found.rotated_variances.sum() == pytest.approx(found.eigenvalues[:2].sum())


def test_a_singular_matrix_has_components_and_names_the_copies():
    items = with_correlation(alike(3, 0.5))
    found = principal_components(np.column_stack([items, items[:, 0], np.ones(200)]))
    assert found.adequacy is None
    assert found.used.tolist() == [True] * 4 + [False]
    assert found.determined.tolist() == [True, False, False, True]
    assert found.eigenvalues.sum() == pytest.approx(4)


def test_the_published_factor_analysis_is_reproduced(real_data):
    items = pd.read_csv(real_data / "saq.csv").to_numpy(dtype=float)
    found = principal_components(items)
    assert round(found.adequacy.kmo, 3) == 0.930
    assert (round(found.adequacy.chi_square, 2), found.adequacy.degrees) == (19334.49, 253)
    assert found.eigenvalues[:4].round(3).tolist() == [7.290, 1.739, 1.317, 1.227]
    assert found.rotated_variances.round(2).tolist() == [3.73, 3.34, 2.55, 1.95]
    assert round(reliability(items[:, [5, 6, 9, 12, 13, 14, 17]]).alpha, 3) == 0.823


def test_a_line_matches_scipy_and_leaves_out_a_repeated_predictor():
    x, y = np.arange(1.0, 7), np.array([2.0, 4, 5, 4, 5, 7])
    found, expected = fit_linear(np.column_stack([x, 2 * x]), y), stats.linregress(x, y)
    assert found.terms.used.tolist() == [True, False]
    assert found.terms.b == pytest.approx([expected.intercept, expected.slope])
    assert found.terms.error == pytest.approx([expected.intercept_stderr, expected.stderr])
    assert (found.beta[1], found.p) == pytest.approx((expected.rvalue, expected.pvalue))
    assert found.adjusted_r_squared == pytest.approx(1 - (1 - expected.rvalue**2) * 5 / 4)
    residuals = y - expected.intercept - expected.slope * x
    assert found.durbin_watson == pytest.approx(sum(np.diff(residuals) ** 2) / sum(residuals**2))


def test_the_odds_ratio_of_a_two_by_two_table():
    exposed = np.repeat([1.0, 1, 0, 0], [30, 10, 20, 40])[:, None]
    found = fit_logistic(exposed, np.repeat([1.0, 0, 1, 0], [30, 10, 20, 40]))
    assert np.exp(found.terms.b[1]) == pytest.approx(6)
    assert found.terms.error[1] == pytest.approx(np.sqrt(1 / 30 + 1 / 10 + 1 / 20 + 1 / 40))
    assert found.nagelkerke == pytest.approx(found.cox_snell / 0.75)


@pytest.mark.parametrize(
    ("fit", "target", "reason"),
    [
        (fit_logistic, [0, 0, 0, 1, 1, 1], "separate the two answers"),
        (fit_linear, [0, 2, 4, 6, 8, 10], "give the target exactly"),
        (fit_linear, [1] * 6, "same in every complete row"),
        (fit_linear, [1, 2] + [np.nan] * 4, "Too few rows"),
    ],
)
def test_an_impossible_regression_gives_its_reason(fit, target, reason):
    with pytest.raises(SatpredError, match=reason):
        fit(np.arange(6.0)[:, None], np.array(target, dtype=float))
