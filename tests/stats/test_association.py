from functools import partial
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

from satpred.stats.association import associate, cluster_order, corrected_pairs
from satpred.stats.collinearity import independent, inflation_factors
from satpred.stats.correlation import Method, correlate, correlate_with

SCIPY = {
    Method.PEARSON: stats.pearsonr,
    Method.SPEARMAN: stats.spearmanr,
    Method.KENDALL: partial(stats.kendalltau, method="asymptotic"),
}


def answers(rows):
    """Three rating columns, two continuous ones (one far from zero), and blanks in all but one."""
    random = np.random.default_rng(0)
    matrix = 0.4 * random.normal(size=(rows, 1)) + random.normal(size=(rows, 5))
    matrix[:, :3] = matrix[:, :3].round().clip(-2, 2)
    matrix[:, 3] += 1e6
    matrix[:, 1:][random.random((rows, 4)) < 0.2] = np.nan
    return matrix


def both(matrix, first, second):
    pair = matrix[:, [first, second]]
    return pair[~np.isnan(pair).any(axis=1)].T


@pytest.mark.parametrize("rows", [60, 3000])
@pytest.mark.parametrize("method", Method)
def test_every_pair_matches_scipy_on_its_own_rows(method, rows):
    matrix = answers(rows)
    ties = correlate(matrix, method)
    for first, second in combinations(range(5), 2):
        one, other = both(matrix, first, second)
        expected = SCIPY[method](one, other)
        assert ties.n[second, first] == len(one)
        assert ties.value[second, first] == pytest.approx(expected.statistic)
        assert ties.p[first, second] == pytest.approx(expected.pvalue, rel=1e-5, abs=0)
    assert correlate_with(matrix, matrix[:, 4], method).value == pytest.approx(ties.value[4])


def test_categories_get_cramers_v_and_the_correlation_ratio():
    matrix = answers(200)
    ties = associate(matrix, np.array([True, True, True, False, False]))
    counts = stats.contingency.crosstab(*both(matrix, 1, 2)).count
    assert ties.value[1, 2] == pytest.approx(stats.contingency.association(counts))
    assert ties.p[2, 1] == pytest.approx(stats.chi2_contingency(counts).pvalue)
    assert ties.n[1, 2] == counts.sum()

    groups, values = both(matrix, 1, 4)
    fitted = np.array([values[groups == group].mean() for group in groups])
    assert ties.value[4, 1] == pytest.approx(fitted.std() / values.std())
    anova = stats.f_oneway(*(values[groups == group] for group in np.unique(groups)))
    assert ties.p[1, 4] == pytest.approx(anova.pvalue)


def test_renumbering_a_category_changes_nothing():
    matrix, kinds = answers(200), np.array([True, True, False, False, False])
    renumbered = matrix.copy()
    renumbered[:, 0] = np.array([3, 0, 4, 1, 2])[matrix[:, 0].astype(int)]
    assert associate(renumbered, kinds).value == pytest.approx(associate(matrix, kinds).value)


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("kinds", [[0, 0, 0, 0], [1, 1, 1, 1], [1, 0, 0, 0], [0, 1, 1, 1]])
def test_constant_empty_and_disjoint_columns_have_no_coefficient(method, kinds):
    blank = np.nan
    columns = [[1, 2, 2, blank, blank, blank], [0.1] * 6, [blank] * 6, [blank] * 3 + [1, 2, 2]]
    ties = associate(np.array(columns).T, np.array(kinds, dtype=bool), method)
    assert np.isnan(ties.value[0, 1:]).all() and np.isnan(ties.p[0, 1:]).all()
    assert ties.n[0].tolist() == [3, 3, 0, 0]


def test_correction_counts_each_tested_pair_once():
    p = np.array([[0, 0.01, 0.04], [0.01, 0, np.nan], [0.04, np.nan, 0]])
    assert corrected_pairs(p)[1:, 0] == pytest.approx([0.02, 0.04])


def test_clustering_puts_related_columns_side_by_side():
    random = np.random.default_rng(1)
    family = np.arange(12) % 3
    matrix = random.normal(size=(200, 3))[:, family] + 0.5 * random.normal(size=(200, 12))
    matrix[:, 0] *= -1
    assert np.count_nonzero(np.diff(family[cluster_order(correlate(matrix).value)])) == 2


def test_inflation_matches_statsmodels_and_names_exact_blends():
    random = np.random.default_rng(2)
    matrix = random.normal(size=(80, 3)) + random.normal(size=(80, 1))
    design = np.column_stack([matrix, np.ones(80)])
    expected = [variance_inflation_factor(design, column) for column in range(3)]
    assert inflation_factors(matrix) == pytest.approx(expected)

    blended = np.column_stack([design, matrix[:, 0] - matrix[:, 1]])
    assert inflation_factors(blended) == pytest.approx(
        [np.inf, np.inf, expected[2], np.nan, np.inf], nan_ok=True
    )
    assert independent(blended).tolist() == [True, True, True, False, False]
