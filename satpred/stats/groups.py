"""A value group by group, and whether the groups differ by more than chance."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy import special

from satpred.arrays import Floats, Integers
from satpred.errors import SatpredError
from satpred.i18n import _


class GroupTest(StrEnum):
    WELCH_T = "welch_t"
    WELCH_ANOVA = "welch_anova"
    ANOVA = "anova"
    CHI_SQUARE = "chi_square"
    FISHER = "fisher"


@dataclass(frozen=True)
class GroupMeans:
    """An entry per group that has rows, with a 95% interval (NaN for the mean of one row)."""

    groups: Integers
    n: Integers
    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Difference:
    test: GroupTest
    statistic: float
    """t, F, chi-square, or for Fisher's test the odds ratio."""
    degrees: tuple[float, ...]
    p: float
    effect: float
    """Cohen's d for two means, eta squared for more, Cramér's V for counts."""
    n: int
    sparse: bool = False
    """More than a fifth of the cells expect under five rows, so the p-value is rough."""

    @property
    def size(self) -> int:
        """0 (negligible) to 3 (large), by Cohen's conventions."""
        of_means = (0.2, 0.5, 0.8) if self.test is GroupTest.WELCH_T else (0.01, 0.06, 0.14)
        of_counts = self.test in (GroupTest.CHI_SQUARE, GroupTest.FISHER)
        return sum(
            abs(self.effect) >= step for step in ((0.1, 0.3, 0.5) if of_counts else of_means)
        )


def group_means(values: Floats, groups: Floats) -> GroupMeans:
    """Means with Student's interval. `groups` holds whole numbers; NaN in either skips the row."""
    values, groups = _answered(values, groups)
    found, codes, n = np.unique(groups, return_inverse=True, return_counts=True)
    mean = np.bincount(codes, values) / n
    degrees = np.where(n > 1, n - 1, np.nan)
    error = np.sqrt(np.bincount(codes, (values - mean[codes]) ** 2) / degrees / n)
    margin = special.stdtrit(degrees, 0.975) * error
    return GroupMeans(found.astype(int), n, mean, mean - margin, mean + margin)


def group_rates(events: Floats, groups: Floats) -> GroupMeans:
    """Shares of 1s, with Wilson's interval, which holds for small groups and rare events."""
    # statsmodels has it too, but takes longer to load than all the drivers' effects to compute.
    means = group_means(events, groups)
    pull = special.ndtri(0.975) ** 2 / means.n
    centre = (means.mean + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * means.mean * (1 - means.mean) + pull**2 / 4) / (1 + pull)
    low, high = np.clip([centre - margin, centre + margin], 0, 1)
    return GroupMeans(means.groups, means.n, means.mean, low, high)


def cross_table(first: Floats, second: Floats) -> tuple[Integers, Integers, Integers]:
    """The codes that occur in each column, and the count of rows for every combination."""
    first, second = _answered(first, second)
    (down, rows), (across, columns) = (np.unique(c, return_inverse=True) for c in (first, second))
    counts = np.bincount(rows * len(across) + columns, minlength=len(down) * len(across))
    return down.astype(int), across.astype(int), counts.reshape(len(down), len(across))


def compare_means(values: Floats, groups: Floats) -> Difference:
    """Welch's tests, which do not assume equal spread. Groups of one row are left out."""
    from scipy.stats import ttest_ind_from_stats
    from statsmodels.stats.oneway import anova_generic

    values, groups = _answered(values, groups)
    samples = [s for group in np.unique(groups) if len(s := values[groups == group]) > 1]
    if len(samples) < 2:
        raise SatpredError(_("Fewer than two groups have two rows or more; choose another column."))
    varying = [np.ptp(sample) > 0 for sample in samples]
    if not any(varying):
        raise SatpredError(
            _("The answers do not vary within any group, so no test fits; choose another column.")
        )
    n, mean, variance = np.array([(len(s), s.mean(), s.var(ddof=1)) for s in samples]).T
    within, rows = ((n - 1) * variance).sum(), int(n.sum())
    if len(samples) == 2:
        one, other = zip(mean, np.sqrt(variance), n, strict=True)
        t, p = ttest_ind_from_stats(*one, *other, equal_var=False)
        degrees = (variance / n).sum() ** 2 / ((variance / n) ** 2 / (n - 1)).sum()
        d = (mean[0] - mean[1]) / np.sqrt(within / (rows - 2))
        return Difference(GroupTest.WELCH_T, float(t), (float(degrees),), float(p), float(d), rows)
    # Welch weighs a group by 1 / variance, which a unanimous group does not have.
    welch = all(varying)
    result = anova_generic(mean, variance, n, use_var="unequal" if welch else "equal")
    between = (n * (mean - np.average(mean, weights=n)) ** 2).sum()
    return Difference(
        GroupTest.WELCH_ANOVA if welch else GroupTest.ANOVA,
        float(result.statistic),
        (float(result.df_num), float(result.df_denom)),
        float(result.pvalue),
        float(between / (between + within)),
        rows,
    )


def compare_counts(answers: Floats, groups: Floats) -> Difference:
    """Pearson's chi-square, or Fisher's exact test for a thin two-by-two table."""
    from scipy.stats import chi2_contingency, contingency, fisher_exact

    counts = cross_table(groups, answers)[2]
    if min(counts.shape) < 2:
        raise SatpredError(
            _("A comparison needs two groups and two different answers; choose another column.")
        )
    result = chi2_contingency(counts, correction=False)
    effect, rows = float(contingency.association(counts)), int(counts.sum())
    sparse = bool((result.expected_freq < 5).mean() > 0.2)
    if sparse and counts.shape == (2, 2):
        odds, p = fisher_exact(counts)
        return Difference(GroupTest.FISHER, float(odds), (), float(p), effect, rows)
    statistic, degrees, p = float(result.statistic), (float(result.dof),), float(result.pvalue)
    return Difference(GroupTest.CHI_SQUARE, statistic, degrees, p, effect, rows, sparse)


def _answered(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    both = ~np.isnan(first) & ~np.isnan(second)
    return first[both].astype(np.float64), second[both].astype(np.float64)
