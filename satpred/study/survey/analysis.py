"""The whole survey analysis in its customary order: describe, reliability, factors, regression."""

from collections.abc import Sequence
from dataclasses import dataclass

from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.result_table import ResultTable, Section
from satpred.study.survey.answers import AnswerShares, answer_shares, answers_section
from satpred.study.survey.factors import Factors, factors_of, factors_section
from satpred.study.survey.gaps import Gaps, gaps_section, proposed_pairs, service_gaps
from satpred.study.survey.promoters import asks_to_recommend, promoter_items, promoters_section
from satpred.study.survey.questionnaire import Questionnaire, analysed_sets
from satpred.study.survey.regression import Regression, regress, regression_section
from satpred.study.survey.reliability import (
    ScaleCheck,
    check_scale,
    items_section,
    reliability_section,
)
from satpred.study.survey.scores import usual_predictors


@dataclass(frozen=True, eq=False)
class SurveyAnalysis:
    """A step that could not be done is None, and its section gives the reason."""

    survey: Questionnaire
    answers: tuple[AnswerShares, ...]
    gaps: Gaps | None
    checks: tuple[ScaleCheck, ...]
    factors: Factors | None
    regression: Regression | None
    sections: dict[str, tuple[Section, ...]]
    """Under `answers`, `promoters`, `gaps`, `reliability`, `factors` and `regression`."""

    @property
    def tables(self) -> list[ResultTable]:
        return [table for step in self.sections.values() for part in step for table in part.tables]


def require_ratings(survey: Questionnaire) -> None:
    if not analysed_sets(survey.recipe):
        raise SatpredError(
            _("This table has no rating scales; name a scale and its items to analyse them.")
        )


def analyse_survey(
    survey: Questionnaire,
    target: str | None = None,
    predictors: Sequence[str] | None = None,
    components: int | None = None,
) -> SurveyAnalysis:
    """`target` and `predictors` are among `score_names`. No target, no regression."""
    require_ratings(survey)
    recipe, scales = survey.recipe, analysed_sets(survey.recipe)
    answers = tuple(answer_shares(survey, scale) for scale in scales)
    recommending = [n for n in promoter_items(survey) if asks_to_recommend(recipe.column(n))]
    gaps = service_gaps(survey, pairs) if (pairs := proposed_pairs(recipe)) else None
    checks = tuple(check_scale(survey, scale) for scale in scales)
    sections = {
        "answers": tuple(answers_section(survey, shares) for shares in answers),
        "promoters": tuple(promoters_section(survey, name) for name in recommending),
        "gaps": (gaps_section(survey, gaps),) if gaps else (),
        "reliability": (
            reliability_section(survey, checks),
            *(items_section(survey, check) for check in checks),
        ),
    }
    factors = regression = None
    try:
        factors = factors_of(survey, scales, components)
        sections["factors"] = (factors_section(survey, factors),)
    except SatpredError as reason:
        sections["factors"] = (Section(str(reason)),)
    sections["regression"] = ()
    if target is not None:
        try:
            regression = regress(survey, target, predictors or usual_predictors(recipe, target))
            sections["regression"] = (regression_section(survey, regression),)
        except SatpredError as reason:
            sections["regression"] = (Section(str(reason)),)
    return SurveyAnalysis(survey, answers, gaps, checks, factors, regression, sections)
