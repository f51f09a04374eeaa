import numpy as np
import pytest
from scipy import stats

from satpred.errors import SatpredError
from satpred.stats.groups import GroupTest, compare_counts, compare_means, group_means, group_rates
from satpred.stats.ratings import net_promoter, service_gap

LOW, HIGH, WIDE = [1.0, 2, 3, 4, 5], [4.0, 5, 6, 7, 8, 6], [0.0, 5, 10, 15]


def stacked(*samples):
    groups = np.repeat(np.arange(len(samples), dtype=float), [len(s) for s in samples])
    return np.concatenate(samples).astype(float), groups


def test_means_have_students_interval_and_rates_wilsons():
    means = group_means(*stacked([*LOW, np.nan], [7]))
    assert means.n.tolist() == [5, 1]
    assert (means.low[0], means.high[0]) == pytest.approx((1.0368, 4.9632), abs=1e-4)
    assert np.isnan(means.low[1])
    rates = group_rates(*stacked([0] * 10, [1, 1, 0, 0]))
    assert rates.high == pytest.approx([0.2775, 0.85], abs=1e-4)


def test_two_groups_get_welchs_t_and_cohens_d():
    found = compare_means(*stacked(LOW, HIGH, [99]))
    expected = stats.ttest_ind(LOW, HIGH, equal_var=False)
    assert (found.test, found.n, found.size) == (GroupTest.WELCH_T, 11, 3)
    assert (found.statistic, found.p, *found.degrees) == pytest.approx((*expected, expected.df))
    assert found.effect == pytest.approx(-3 / np.sqrt(20 / 9))


def test_more_groups_get_welchs_anova_unless_one_is_unanimous():
    found = compare_means(*stacked(LOW, HIGH, WIDE))
    assert found.test is GroupTest.WELCH_ANOVA
    assert found.p == pytest.approx(stats.f_oneway(LOW, HIGH, WIDE, equal_var=False).pvalue)
    assert found.effect == pytest.approx(48.6 / (48.6 + 145))
    plain = compare_means(*stacked(LOW, HIGH, [5, 5]))
    assert plain.test is GroupTest.ANOVA
    assert plain.p == pytest.approx(stats.f_oneway(LOW, HIGH, [5, 5]).pvalue)


def test_counts_get_chi_square_or_fisher_when_thin():
    found = compare_counts(*stacked([1] * 30 + [0] * 10, [1] * 10 + [0] * 30))
    assert (found.test, found.statistic, found.effect) == (GroupTest.CHI_SQUARE, 20, 0.5)
    tea = compare_counts(*stacked([1, 1, 1, 0], [1, 0, 0, 0]))
    assert (tea.test, tea.p) == (GroupTest.FISHER, pytest.approx(34 / 70))


@pytest.mark.parametrize(
    ("compare", "samples", "reason"),
    [
        (compare_means, (LOW, [1]), "Fewer than two groups"),
        (compare_means, ([1, 1], [2, 2]), "do not vary"),
        (compare_counts, ([1, 1], [1, 1]), "two different answers"),
    ],
)
def test_an_impossible_comparison_gives_its_reason(compare, samples, reason):
    with pytest.raises(SatpredError, match=reason):
        compare(*stacked(*samples))


def test_net_promoter_score():
    found = net_promoter(np.array([10, 9, 9, 10, 9, 8, 7, 7, 6, 0, np.nan]))
    assert (found.n, found.score, found.passives) == pytest.approx((10, 30, 0.3))
    assert found.margin == pytest.approx(196 * np.sqrt(0.061), rel=1e-4)


def test_a_gap_is_perception_minus_expectation_on_paired_rows():
    found = service_gap(np.array([5, 5, 4, 5, 1.0]), np.array([3, 4, 4, 2, np.nan]))
    assert (found.n, found.expected, found.gap) == (4, 4.75, -1.5)
    assert (found.margin, found.p) == pytest.approx((2.0543, 0.1027), abs=1e-4)
    assert np.isnan(service_gap(np.array([5.0, 4]), np.array([4.0, 3])).p)
