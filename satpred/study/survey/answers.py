"""How each item was answered: shares, means, and the share on the satisfied side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.data.parsing.words import number_text
from satpred.data.schema import Scale
from satpred.i18n import _
from satpred.study.result_table import COUNT, SHARE, TWO_PLACES, Section, result_table
from satpred.study.survey.questionnaire import Questionnaire

_MOST_POINTS = 11


@dataclass(frozen=True, eq=False)
class AnswerShares:
    """The answers as given: flipping an item does not change what people said."""

    name: str
    labels: tuple[str, ...]
    points: Floats
    """The points of the rating, low to high; none if there are too many to draw."""
    point_names: tuple[str, ...]
    middle: float
    shares: Floats
    """Of those who answered: a row per item and a column per point."""
    n: Floats
    mean: Floats
    deviation: Floats
    satisfied: Floats


def answer_shares(survey: Questionnaire, scale: Scale) -> AnswerShares:
    answers = pd.DataFrame(survey.answers(scale.items))
    columns = [survey.recipe.column(item) for item in scale.items]
    known = np.union1d([score for column in columns for score in column.scores], answers)
    points = known[~np.isnan(known)]
    # A rating starts at 1 or 0 even where nobody was that unhappy.
    lowest, highest = points.min(initial=1), points.max(initial=1)
    middle, n = (lowest + highest) / 2, answers.count()
    if highest - lowest < _MOST_POINTS:
        points = np.union1d(points, np.arange(np.ceil(lowest), highest))
    points = points[: len(points) * (len(points) <= _MOST_POINTS)]
    words = [dict(zip(column.scores, column.levels, strict=False)) for column in columns]
    wordings = [{said[point] for said in words if point in said} for point in points]
    shares = [(answers == point).sum() / n for point in points]
    return AnswerShares(
        name=scale.name,
        labels=tuple(survey.label(item) for item in scale.items),
        points=points,
        point_names=tuple(
            said.pop() if len(said) == 1 else number_text(point)
            for point, said in zip(points, wordings, strict=True)
        ),
        middle=float(middle),
        shares=np.reshape(shares, (len(points), len(columns))).T,
        n=n.to_numpy(),
        mean=answers.mean().to_numpy(),
        deviation=answers.std().to_numpy(),
        satisfied=((answers > middle).sum() / n).to_numpy(),
    )


def answers_section(survey: Questionnaire, found: AnswerShares) -> Section:
    meaning = _(
        "Satisfied or agreeing means an answer above {middle}, the middle of the scale. Shares "
        "are of those who answered the item.",
        middle=found.middle,
    )
    table = result_table(
        _("Answers: {scale}", scale=found.name),
        (_("Item"), found.labels, None),
        (_("n"), found.n, COUNT),
        (_("Mean"), found.mean, TWO_PLACES),
        (_("Std. deviation"), found.deviation, TWO_PLACES),
        (_("Satisfied or agreeing"), found.satisfied, SHARE),
        *((n, shares, SHARE) for n, shares in zip(found.point_names, found.shares.T, strict=True)),
        notes=(meaning, survey.coverage.note),
    )
    return Section(_finding(found), tables=(table,))


def _finding(found: AnswerShares) -> str:
    if not found.n.any():
        return _("Nobody answered these items.")
    best, worst = np.nanargmax(found.mean), np.nanargmin(found.mean)
    if best == worst:
        return _("The mean answer is {mean:.2f}.", mean=found.mean[best])
    return _(
        "“{best}” is rated highest ({high:.2f}), and “{worst}” lowest ({low:.2f}).",
        best=found.labels[best],
        high=found.mean[best],
        worst=found.labels[worst],
        low=found.mean[worst],
    )
