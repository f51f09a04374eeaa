"""The correlation and regression tables on scale scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from satpred.arrays import Floats
from satpred.data.table import quoted
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.stats.collinearity import complete_rows
from satpred.stats.correlation import correlate
from satpred.stats.regression import LinearFit, LogisticFit, fit_linear, fit_logistic
from satpred.study.correlations.overlap import HIGH_VIF
from satpred.study.result_table import (
    COUNT,
    P_VALUE,
    SIGNIFICANCE,
    THREE_PLACES,
    ResultTable,
    Section,
    result_table,
)
from satpred.study.survey.questionnaire import Questionnaire
from satpred.study.survey.scores import score_of


@dataclass(frozen=True, eq=False)
class Regression:
    target: str
    predictors: tuple[str, ...]
    """Labels of those in the fit."""
    left_out: tuple[str, ...]
    fit: LinearFit | LogisticFit
    rows: Floats
    """The target, then the predictors in the fit, on the rows that it used."""

    @property
    def effects(self) -> tuple[Floats, Floats, Floats]:
        """Per predictor, beta or the odds ratio, and the two ends of its 95% interval."""
        terms = self.fit.terms
        ends = np.array([terms.b, terms.low, terms.high])[:, 1:]
        deviations = self.rows.std(axis=0)
        is_linear = isinstance(self.fit, LinearFit)
        effect, low, high = ends * deviations[1:] / deviations[0] if is_linear else _odds(ends)
        return effect, low, high


def regress(survey: Questionnaire, target: str, predictors: Sequence[str]) -> Regression:
    predictors = [name for name in predictors if name != target]
    if not predictors:
        raise SatpredError(_("A regression needs a predictor; choose or define another scale."))
    outcome = score_of(survey, target)
    scores = [score_of(survey, name, apart_from=target) for name in predictors]
    rows = complete_rows(np.column_stack([score.values for score in (outcome, *scores)]))
    fit = (fit_linear if outcome.event is None else fit_logistic)(rows[:, 1:], rows[:, 0])
    labels, used = [score.label for score in scores], fit.terms.used
    return Regression(
        target=outcome.label,
        predictors=tuple(compress(labels, used)),
        left_out=tuple(compress(labels, ~used)),
        fit=fit,
        rows=rows[:, np.r_[True, used]],
    )


def regression_section(survey: Questionnaire, found: Regression) -> Section:
    """The tables are the model summary, ANOVA (for a score), coefficients, and correlations."""
    rows = _(
        "Target: “{target}”. On the {n} rows that have every score; a scale's score is the mean "
        "of its answered items.",
        target=found.target,
        n=len(found.rows),
    )
    notes = (rows, survey.coverage.note)
    if isinstance(found.fit, LinearFit):
        tables = _linear_tables(found, found.fit, notes)
    else:
        tables = _logistic_tables(found, found.fit, notes)
    return Section(_finding(found), _advice(found), (*tables, _correlation_table(found, notes)))


def _finding(found: Regression) -> str:
    terms = found.fit.terms
    strength = np.abs(terms.b[1:]) * found.rows[:, 1:].std(axis=0) * (terms.p[1:] < SIGNIFICANCE)
    if found.fit.p >= SIGNIFICANCE:
        return _("The predictors explain “{target}” no better than chance.", target=found.target)
    if not strength.any():
        return _(
            "The predictors go with “{target}” together, but none stands out from the others.",
            target=found.target,
        )
    top = int(strength.argmax())
    values = {"name": found.predictors[top], "target": found.target, "size": found.effects[0][top]}
    if isinstance(found.fit, LogisticFit):
        return _(
            "“{name}” goes most strongly with “{target}”: one point more goes with {size:.2f} "
            "times the odds.",
            **values,
        )
    return _(
        "“{name}” goes most strongly with “{target}” (beta {size:.2f}); the predictors together "
        "explain {share:.0%} of its variance (adjusted R²).",
        share=found.fit.adjusted_r_squared,
        **values,
    )


def _advice(found: Regression) -> tuple[str, ...]:
    advice = []
    if found.left_out:
        names = quoted(found.left_out)
        advice.append(_("Left out, being constant or a blend of the others: {names}.", names=names))
    if inflated := list(compress(found.predictors, found.fit.terms.vif[1:] >= HIGH_VIF)):
        advice.append(
            _(
                "A VIF of {limit} or more makes these coefficients unsteady: {names}.",
                limit=HIGH_VIF,
                names=quoted(inflated),
            )
        )
    return tuple(advice)


def _linear_tables(found: Regression, fit: LinearFit, notes: tuple[str, ...]) -> list[ResultTable]:
    terms, squares, degrees = fit.terms, np.array(fit.squares), np.array(fit.degrees)
    summary = result_table(
        _("Model summary"),
        (_("R"), [np.sqrt(max(fit.r_squared, 0))], THREE_PLACES),
        (_("R²"), [fit.r_squared], THREE_PLACES),
        (_("Adjusted R²"), [fit.adjusted_r_squared], THREE_PLACES),
        (_("Std. error of the estimate"), [np.sqrt(squares[1] / degrees[1])], THREE_PLACES),
        (_("Durbin-Watson"), [fit.durbin_watson], THREE_PLACES),
        notes=notes,
    )
    anova = result_table(
        _("ANOVA"),
        (_("Source"), [_("Regression"), _("Residual"), _("Total")], None),
        (_("Sum of squares"), [*squares, squares.sum()], THREE_PLACES),
        (_("df"), [*degrees, degrees.sum()], COUNT),
        (_("Mean square"), [*(squares / degrees), np.nan], THREE_PLACES),
        (_("F"), [fit.f, np.nan, np.nan], THREE_PLACES),
        (_("p"), [fit.p, np.nan, np.nan], P_VALUE),
    )
    coefficients = result_table(
        _("Coefficients"),
        (_("Predictor"), [_("(Constant)"), *found.predictors], None),
        (_("B"), terms.b, THREE_PLACES),
        (_("Std. error"), terms.error, THREE_PLACES),
        (_("Beta"), fit.beta, THREE_PLACES),
        (_("t"), terms.statistic, THREE_PLACES),
        (_("p"), terms.p, P_VALUE),
        (_("Tolerance"), 1 / terms.vif, THREE_PLACES),
        (_("VIF"), terms.vif, THREE_PLACES),
    )
    return [summary, anova, coefficients.flagging(7, terms.vif >= HIGH_VIF)]


def _logistic_tables(
    found: Regression, fit: LogisticFit, notes: tuple[str, ...]
) -> list[ResultTable]:
    terms = fit.terms
    summary = result_table(
        _("Model summary"),
        (_("-2 log likelihood"), [fit.deviance], THREE_PLACES),
        (_("χ²"), [fit.chi_square], THREE_PLACES),
        (_("df"), [len(found.predictors)], COUNT),
        (_("p"), [fit.p], P_VALUE),
        (_("Cox and Snell R²"), [fit.cox_snell], THREE_PLACES),
        (_("Nagelkerke R²"), [fit.nagelkerke], THREE_PLACES),
        notes=notes,
    )
    coefficients = result_table(
        _("Coefficients"),
        (_("Predictor"), [_("(Constant)"), *found.predictors], None),
        (_("B"), terms.b, THREE_PLACES),
        (_("Std. error"), terms.error, THREE_PLACES),
        (_("Wald"), terms.statistic, THREE_PLACES),
        (_("p"), terms.p, P_VALUE),
        (_("Odds ratio"), _odds(terms.b), THREE_PLACES),
        (_("95% from"), _odds(terms.low), THREE_PLACES),
        (_("95% to"), _odds(terms.high), THREE_PLACES),
        (_("VIF"), terms.vif, THREE_PLACES),
    )
    return [summary, coefficients.flagging(8, terms.vif >= HIGH_VIF)]


def _odds(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(np.exp(log_odds))


def _correlation_table(found: Regression, notes: tuple[str, ...]) -> ResultTable:
    ties, labels = correlate(found.rows), (found.target, *found.predictors)
    lower = np.where(np.tri(len(labels), dtype=bool), ties.value, np.nan)
    return result_table(
        _("Means and Pearson correlations"),
        (_("Variable"), [f"{place}. {label}" for place, label in enumerate(labels, start=1)], None),
        (_("Mean"), found.rows.mean(axis=0), THREE_PLACES),
        (_("Std. deviation"), found.rows.std(axis=0, ddof=1), THREE_PLACES),
        *((str(place), column, THREE_PLACES) for place, column in enumerate(lower.T, start=1)),
        (_("p, with the target"), np.r_[np.nan, ties.p[0, 1:]], P_VALUE),
        notes=notes,
    )
