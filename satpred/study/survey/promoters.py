"""The net promoter score of a 0 to 10 item."""

import numpy as np

from satpred.arrays import Floats
from satpred.data.parsing.words import any_of, plain_words
from satpred.data.recipe import Column
from satpred.data.schema import Kind
from satpred.i18n import _
from satpred.stats.ratings import net_promoter
from satpred.study.result_table import COUNT, SHARE, Section, result_table
from satpred.study.survey.questionnaire import Questionnaire

_RECOMMENDING = any_of(r"nps|ltr|promoter|recommend\w*|recomend\w*|gioi thieu|khuyen nghi")


def promoter_items(survey: Questionnaire) -> list[str]:
    """Items that could be scored. Those that ask about recommending come first."""
    found = [c for c in survey.recipe.columns if c.is_numeric and _runs_to_ten(survey, c)]
    return [column.name for column in sorted(found, key=asks_to_recommend, reverse=True)]


def asks_to_recommend(column: Column) -> bool:
    return _RECOMMENDING.search(plain_words(f"{column.name} {column.label}")) is not None


def promoters_section(survey: Questionnaire, name: str) -> Section:
    column = survey.recipe.column(name)
    found = net_promoter(_from_zero(survey, column))
    table = result_table(
        _("Net promoter score"),
        (_("Item"), [survey.label(name)], None),
        (_("n"), [found.n], COUNT),
        (_("Detractors (0–6)"), [found.detractors], SHARE),
        (_("Passives (7–8)"), [found.passives], SHARE),
        (_("Promoters (9–10)"), [found.promoters], SHARE),
        (_("Score"), [found.score], "+.1f"),
        (_("95% margin"), [found.margin], ".1f"),
        notes=(
            _("The codes 1 to 11 are read as 0 to 10.") if _is_shifted(column) else "",
            survey.coverage.note,
        ),
    )
    finding = _(
        "The net promoter score is {score:+.1f} ± {margin:.1f}: {promoters:.0%} answer 9 or 10, "
        "and {detractors:.0%} answer 6 or less.",
        **vars(found),
    )
    return Section(finding, tables=(table,))


def _is_shifted(column: Column) -> bool:
    return bool(column.scores) and column.scores[-1] == 11 and column.scores[0] >= 1


def _from_zero(survey: Questionnaire, column: Column) -> Floats:
    return survey.answers([column.name])[:, 0] - _is_shifted(column)


def _runs_to_ten(survey: Questionnaire, column: Column) -> bool:
    asks = asks_to_recommend(column)
    if not asks and (column.kind is not Kind.ORDINAL or _is_shifted(column)):
        return False
    answers = _from_zero(survey, column)
    given = set(np.unique(answers[~np.isnan(answers)]))
    return given <= set(range(11)) and bool(given & {9, 10}) and (asks or 0 in given)
