"""`satpred survey`."""

import argparse
from typing import TYPE_CHECKING

from satpred.cli.command import Commands, Output, add_command, add_file, reading_options
from satpred.errors import SatpredError
from satpred.i18n import _

if TYPE_CHECKING:
    from satpred.study.survey.analysis import SurveyAnalysis
    from satpred.study.survey.factors import Factors
    from satpred.study.survey.regression import Regression
    from satpred.study.survey.reliability import ScaleCheck


def register(commands: Commands) -> None:
    summary = _("check a questionnaire: reliability, factors and regression")
    parser = add_command(commands, "survey", summary, run)
    add_file(parser)
    repeatable = (
        ("--scale", "NAME=a,b,c", _("a scale and its items; read from the headers if not given")),
        ("--flip", "COL", _("a reverse-worded item")),
        (
            "--predictor",
            "NAME",
            _("a scale or column to regress on; the other scales if not given"),
        ),
    )
    for flag, form, meaning in repeatable:
        parser.add_argument(flag, action="append", default=[], metavar=form, help=meaning)
    parser.add_argument("--target", metavar="NAME", help=_("the scale or column to explain"))
    parser.add_argument("--components", type=int, metavar="N", help=_("how many to keep"))


def _scales(definitions: list[str]) -> dict[str, list[str]]:
    """The items are read as a line of CSV, so that a header with a comma can be quoted."""
    import csv

    scales: dict[str, list[str]] = {}
    for definition in definitions:
        name, _equals, listed = " ".join(definition.split()).partition("=")
        items = [item for item in next(csv.reader([listed], skipinitialspace=True)) if item]
        if not name or not items:
            raise SatpredError(
                _("Write “{given}” as NAME=a,b,c, such as Trust=TC1,TC2,TC3.", given=definition)
            )
        if name in scales:
            raise SatpredError(_("Each scale needs a name of its own; type another."))
        scales[name] = items
    return scales


def _scale(check: ScaleCheck) -> dict[str, object]:
    figures = check.figures
    return {
        "name": check.scale.name,
        "items": check.scale.items,
        "alpha": check.alpha,
        "n": figures and figures.n,
        "item_total": figures and figures.item_total.tolist(),
        "alpha_if_deleted": figures and figures.alpha_if_deleted.tolist(),
        "flipped": check.scale.flipped,
        "seem_reversed": check.reversed,
    }


def _factors(factors: Factors | None) -> dict[str, object]:
    found = factors.components if factors else None
    adequacy = found.adequacy if found else None
    return {
        "kmo": adequacy and adequacy.kmo,
        "bartlett_chi2": adequacy and adequacy.chi_square,
        "bartlett_df": adequacy and adequacy.degrees,
        "bartlett_p": adequacy and adequacy.p,
        "factor_n": found and found.n,
        "eigenvalues": found.eigenvalues.tolist() if found else [],
        "rotated_variances": found.rotated_variances.tolist() if found else [],
        "loadings": factors
        and dict(zip(factors.items, factors.components.loadings.tolist(), strict=True)),
    }


def _regression(found: Regression) -> dict[str, object]:
    from satpred.stats.regression import LinearFit

    terms = found.fit.terms
    effect = "beta" if isinstance(found.fit, LinearFit) else "odds_ratio"
    columns = {
        "name": [_("(Constant)"), *found.predictors],
        **{key: getattr(terms, key).tolist() for key in ("b", "error", "statistic", "p", "vif")},
        effect: [None, *found.effects[0].tolist()],
    }
    summary = {key: value for key, value in vars(found.fit).items() if isinstance(value, float)}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return {"target": found.target, "n": terms.n, **summary, "coefficients": rows}


def _text(analysis: SurveyAnalysis) -> str:
    blocks = []
    for section in (section for step in analysis.sections.values() for section in step):
        blocks.append("\n".join([section.finding, *(f"- {said}" for said in section.advice)]))
        blocks += [table.as_plain_text() for table in section.tables]
    return "\n\n".join(blocks)


def run(arguments: argparse.Namespace) -> Output:
    from satpred.api.questionnaires import survey

    found = survey(
        arguments.file,
        _scales(arguments.scale),
        arguments.target,
        flip=arguments.flip,
        predictors=arguments.predictor,
        components=arguments.components,
        **reading_options(arguments),
    )
    analysis = found.analysis
    data = {
        "rows": analysis.survey.coverage.rows,
        "scales": [_scale(check) for check in analysis.checks if analysis.survey.recipe.scales],
        **_factors(analysis.factors),
        "regression": analysis.regression and _regression(analysis.regression),
        "findings": found.findings,
    }
    return Output(data, lambda: _text(analysis))
