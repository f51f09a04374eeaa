"""The method, in paragraphs fit to cite: each sentence is there only if the run did it."""

from collections.abc import Iterator

from satpred.i18n import _, ngettext, number
from satpred.models.catalogue import BASELINE
from satpred.reports.content import Chapter, Text, Tone, chapter
from satpred.stats.regression import LinearFit
from satpred.study.insights.saved import importance_of
from satpred.study.method import protocol_sentences
from satpred.study.results import Results
from satpred.study.survey.analysis import SurveyAnalysis

BREIMAN = "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32."
CRONBACH = (
    "Cronbach, L. J. (1951). Coefficient alpha and the internal structure of tests. "
    "Psychometrika, 16(3), 297–334."
)
KAISER = (
    "Kaiser, H. F. (1958). The varimax criterion for analytic rotation in factor analysis. "
    "Psychometrika, 23(3), 187–200."
)
NADEAU = (
    "Nadeau, C., & Bengio, Y. (2003). Inference for the generalization error. "
    "Machine Learning, 52(3), 239–281."
)


def method_chapter(results: Results | None, survey: SurveyAnalysis | None) -> Chapter:
    opening = _("The data were read, checked and cleaned with satpred, as described above.")
    paragraphs = [" ".join([opening, *(_survey(survey) if survey else ())])]
    if results:
        paragraphs.append(" ".join(_models(results)))
    cited = {
        BREIMAN: results is not None,
        CRONBACH: survey is not None,
        KAISER: survey is not None and _is_rotated(survey),
        NADEAU: results is not None and not results.plan.forward,
    }
    references = [Text(work, Tone.ASIDE) for work, used in cited.items() if used]
    heading = Text(_("References") if references else "", Tone.HEADING)
    return chapter(_("Method"), *map(Text, paragraphs), heading, *references)


def _is_rotated(survey: SurveyAnalysis) -> bool:
    return survey.factors is not None and survey.factors.components.loadings.shape[1] > 1


def _survey(survey: SurveyAnalysis) -> Iterator[str]:
    yield _(
        "The reliability of the ratings was assessed by Cronbach's alpha (Cronbach, 1951) and "
        "corrected item-total correlations."
    )
    if survey.factors:
        yield _(
            "After the KMO measure and Bartlett's test, principal components were extracted from "
            "the items' correlations."
        )
    if _is_rotated(survey):
        yield _("The components were rotated by varimax (Kaiser, 1958).")
    if found := survey.regression:
        words = {"target": found.target, "rows": found.fit.terms.n}
        if isinstance(found.fit, LinearFit):
            yield _("“{target}” was regressed by ordinary least squares on {rows} rows.", **words)
        else:
            yield _("“{target}” was modelled by logistic regression on {rows} rows.", **words)


def _models(results: Results) -> Iterator[str]:
    outcome, rows = results.outcome, len(results.dataset.labelled)
    if outcome.is_score:
        yield _(
            "The target, “{target}”, was treated as a score and was known for {rows} rows.",
            target=outcome.label,
            rows=rows,
        )
    else:
        yield _(
            "The target, “{target}”, has {classes} classes and was known for {rows} rows.",
            target=outcome.label,
            classes=len(outcome.classes),
            rows=rows,
        )
    yield ngettext(
        "{n} field was available to predict it.",
        "{n} fields were available to predict it.",
        len(results.run.fields),
    )
    finished = [key for key in results.records if key in results.ranked and key != BASELINE]
    if finished:
        yield _(
            "These models were compared with a baseline that uses no field: {models}.",
            models="; ".join(map(results.title, finished)),
        )
    yield from protocol_sentences(results)
    for key, values in results.run.settings.parameters.items():
        if key in finished:
            fixed = ", ".join(f"{name} = {number(at)}" for name, at in values.items())
            yield _(
                "For {model}, these settings were fixed instead of tuned: {settings}.",
                model=results.title(key),
                settings=fixed,
            )
    yield _("Filling of blanks, scaling and coding were learned from the training rows alone.")
    yield _(
        "Models were ranked by {metric}, and count as tied with the best unless a paired t-test "
        "on their rows parts them at the 5% level.",
        metric=results.metric.name,
    )
    if not results.plan.forward:
        yield _("The test was corrected for overlapping folds (Nadeau & Bengio, 2003).")
    yield _(
        "Drivers were ranked by permutation importance in random forests (Breiman, 2001) on "
        "{rows} rows, and tested against shuffled copies of the columns; their directions come "
        "from the partial dependence of this model: {model}.",
        rows=importance_of(results).rows,
        model=results.title(results.in_use),
    )
    yield _("All results are associations, not causal effects.")
