"""How a run was validated, in a reader's words."""

from satpred.comparison.settings import Effort
from satpred.i18n import _
from satpred.models.selection import Selection
from satpred.study.results import Results


def selection_names() -> dict[Selection, str]:
    return {
        Selection.CORRELATION: _("Correlation with the target"),
        Selection.LASSO: _("LASSO"),
        Selection.FOREST: _("Forest importance"),
    }


def protocol_sentences(results: Results) -> list[str]:
    plan, settings = results.plan, results.run.settings
    size = {"rows": len(plan.scored), "folds": plan.folds}
    if plan.forward:
        said = [
            _(
                "Models learned from earlier periods and were scored on the latest's {rows} rows.",
                **size,
            )
        ]
    elif results.outcome.is_score:
        said = [_("All models were scored on the same {folds} folds of {rows} rows.", **size)]
    else:
        said = [
            _("All models were scored on the same {folds} stratified folds of {rows} rows.", **size)
        ]
    if plan.groups is not None:
        said.append(_("Rows that belong together were kept in one fold."))
    if len(plan.holdout):
        said.append(
            _(
                "A test part of {rows} rows was set aside first and chose nothing.",
                rows=len(plan.holdout),
            )
        )
    if settings.effort is Effort.THOROUGH:
        said.append(_("Settings were tuned by k-fold inside each training part."))
    else:
        said.append(_("Settings were tuned inside each training part."))
    if settings.selection:
        said.append(
            _(
                "Each training part chose its own {count} fields ({method}).",
                count=min(settings.keep_fields, len(results.run.fields)),
                method=selection_names()[settings.selection],
            )
        )
    said.append(_("Brackets hold 95% intervals; the seed was {seed}.", seed=str(settings.seed)))
    return said
