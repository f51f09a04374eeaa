"""The classical regression tables, on the rows that have the target and every predictor."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from satpred.arrays import Flags, Floats
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.stats.collinearity import (
    SINGULAR,
    complete_rows,
    independent,
    inflation_factors,
    varies,
)


@dataclass(frozen=True)
class Coefficients:
    """The constant, then each used predictor."""

    used: Flags
    """Per predictor given: False where it is constant or the earlier ones determine it."""
    n: int
    b: Floats
    error: Floats
    statistic: Floats
    """t for a line, Wald's chi-square for odds."""
    p: Floats
    low: Floats
    high: Floats
    """The 95% interval of `b`."""
    vif: Floats


@dataclass(frozen=True)
class LinearFit:
    terms: Coefficients
    beta: Floats
    r_squared: float
    adjusted_r_squared: float
    squares: tuple[float, float]
    """Sums of squares, explained and residual; `degrees` are in the same order."""
    degrees: tuple[int, int]
    f: float
    p: float
    durbin_watson: float


@dataclass(frozen=True)
class LogisticFit:
    terms: Coefficients
    deviance: float
    chi_square: float
    p: float
    cox_snell: float
    nagelkerke: float


def fit_linear(predictors: Floats, target: Floats) -> LinearFit:
    from statsmodels.regression.linear_model import OLS
    from statsmodels.stats.stattools import durbin_watson

    design, target, used = _design(predictors, target)
    fit = OLS(target, design).fit()
    if fit.rsquared > 1 - SINGULAR:
        raise SatpredError(
            _("The predictors give the target exactly; leave out those that are part of it.")
        )
    return LinearFit(
        terms=_coefficients(fit, fit.tvalues, design, used),
        beta=np.r_[np.nan, fit.params[1:] * design[:, 1:].std(axis=0) / target.std()],
        r_squared=float(fit.rsquared),
        adjusted_r_squared=float(fit.rsquared_adj),
        squares=(float(fit.ess), float(fit.ssr)),
        degrees=(int(fit.df_model), int(fit.df_resid)),
        f=float(fit.fvalue),
        p=float(fit.f_pvalue),
        durbin_watson=float(durbin_watson(fit.resid)),
    )


def fit_logistic(predictors: Floats, events: Floats) -> LogisticFit:
    """`events` holds 1 and 0. The odds ratios are exp(b)."""
    from statsmodels.discrete.discrete_model import Logit

    design, events, used = _design(predictors, events)
    # Separation shows as warnings, a singular step or no convergence; all get the one reason below.
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = Logit(events, design).fit(disp=False)
        except np.linalg.LinAlgError:
            fit = None
        if fit is None or not fit.mle_retvals["converged"] or not np.isfinite(fit.bse).all():
            raise SatpredError(
                _(
                    "The predictors separate the two answers completely, so odds ratios have no "
                    "finite value; use fewer predictors or more rows."
                )
            )
    cox_snell = -np.expm1(-fit.llr / len(events))
    return LogisticFit(
        terms=_coefficients(fit, fit.tvalues**2, design, used),
        deviance=float(-2 * fit.llf),
        chi_square=float(fit.llr),
        p=float(fit.llr_pvalue),
        cox_snell=float(cox_snell),
        nagelkerke=float(cox_snell / -np.expm1(2 * fit.llnull / len(events))),
    )


def _design(predictors: Floats, target: Floats) -> tuple[Floats, Floats, Flags]:
    rows = complete_rows(np.column_stack([target, predictors]))
    if len(rows) < predictors.shape[1] + 2:
        raise SatpredError(
            _(
                "Too few rows have every answer ({rows}, where {needed} are needed); "
                "use fewer predictors.",
                rows=len(rows),
                needed=predictors.shape[1] + 2,
            )
        )
    if not varies(rows)[0]:
        raise SatpredError(_("The target is the same in every complete row; choose another."))
    used = independent(rows[:, 1:])
    if not used.any():
        raise SatpredError(_("No predictor varies; choose others."))
    return np.column_stack([np.ones(len(rows)), rows[:, 1:][:, used]]), rows[:, 0], used


def _coefficients(fit: Any, statistic: Floats, design: Floats, used: Flags) -> Coefficients:
    low, high = fit.conf_int().T
    vif = inflation_factors(design)
    return Coefficients(
        used, len(design), fit.params, fit.bse, statistic, fit.pvalues, low, high, vif
    )
