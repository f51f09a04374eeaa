"""What a scored file shows as a whole: unusual cells, drift, and how the model did on it."""

from dataclasses import dataclass, replace

import numpy as np

from satpred.arrays import Floats
from satpred.data.coding import CodedRows
from satpred.data.table import quoted
from satpred.explain.drift import drift_size, stability_index
from satpred.explain.profile import PROFILE_ROWS
from satpred.findings import Finding, Severity
from satpred.i18n import _, later, nlater, rounded
from satpred.models.forms import in_pieces
from satpred.study.insights.saved import profiles_of
from satpred.study.result_table import COUNT, SHARE, THREE_PLACES, ResultTable, result_table
from satpred.study.results import Results
from satpred.validation.metrics import Scored, metrics_for
from satpred.validation.uncertainty import Score, score

JUDGED_ROWS, FEWEST_JUDGED = 200_000, 10
MOSTLY = 0.9


@dataclass(frozen=True)
class Drift:
    field: int
    index: float
    size: int
    blanks: int
    outside: int
    """Cells beyond the range that the model has seen."""


def _signatures(matrix: Floats) -> Floats:
    """A number per row that is equal for equal rows."""
    weights = np.random.default_rng(0).uniform(1, 2, matrix.shape[1])
    return in_pieces(
        lambda rows: np.einsum("ij,j->i", np.nan_to_num(rows, nan=-np.pi), weights),
        matrix,
        matrix.shape[1],
    )


class FileCheck:
    """Gathers batch after batch, in memory that does not grow with the file."""

    def __init__(self, results: Results) -> None:
        self.results, self.profiles, self.rows = results, profiles_of(results), 0
        self._counts = [np.zeros(len(profile.shares), np.int64) for profile in self.profiles]
        self._outside = np.zeros(len(self.profiles), np.int64)
        self._found: dict[tuple[str, str | None], Finding] = {}
        self._random = np.random.default_rng(0)
        self._first_rows: Floats = np.empty(0)
        # Per judged row: its lot in the draw, its truth, then its predictions.
        self._judged = np.empty((0, 2 + (len(results.outcome.classes) or 1)))

    def add(self, coded: CodedRows, predictions: Floats) -> None:
        if not self.rows:
            self._first_rows = _signatures(coded.matrix[:JUDGED_ROWS])
        self.rows += len(predictions)
        for at, (profile, values) in enumerate(zip(self.profiles, coded.matrix.T, strict=True)):
            self._counts[at] += profile.counts(values)
            self._outside[at] += np.count_nonzero((values < profile.low) | (values > profile.high))
        for finding in coded.findings:
            self.count(finding)
        if coded.truth is not None:
            lots = self._random.random(len(predictions))
            rows = np.column_stack([lots, coded.truth, predictions])
            judged = np.vstack([self._judged, rows[~np.isnan(coded.truth)]])
            if len(judged) > JUDGED_ROWS:
                judged = judged[np.argpartition(judged[:, 0], JUDGED_ROWS)[:JUDGED_ROWS]]
            self._judged = judged

    def count(self, finding: Finding) -> None:
        key = finding.code, finding.column
        if (earlier := self._found.get(key)) and "n" in (values := earlier.message.values):
            total = {**values, "n": int(values["n"]) + int(finding.message.values["n"])}
            finding = replace(earlier, message=replace(earlier.message, values=total))
        self._found[key] = finding

    @property
    def drift(self) -> list[Drift]:
        """The most moved first."""
        learned, found = min(len(self.results.plan.learned), PROFILE_ROWS), []
        for at, (profile, counts) in enumerate(zip(self.profiles, self._counts, strict=True)):
            index = stability_index(counts, profile)
            size = drift_size(index, self.rows, learned, profile)
            found.append(Drift(at, index, size, int(counts[-1]), int(self._outside[at])))
        return sorted(found, key=lambda one: (-one.size, -one.index))

    @property
    def scores(self) -> dict[str, Score]:
        """Empty unless the file holds the outcome."""
        if len(self._judged) < FEWEST_JUDGED:
            return {}
        scored = Scored(self._judged[:, 1], self._judged[:, 2:])
        return {key: score(one, scored) for key, one in metrics_for(self.results.outcome).items()}

    def _was_learned(self) -> bool:
        if len(self._first_rows) < FEWEST_JUDGED:
            return False
        learned = _signatures(self.results.dataset.matrix)[self.results.plan.learned]
        patterns, counts = np.unique(learned, return_counts=True)
        # New rows repeat a learned one about as often as learned rows repeat each other.
        by_chance = counts[counts > 1].sum() / len(learned)
        return bool(np.isin(self._first_rows, patterns).mean() > max(MOSTLY, by_chance + 0.1))

    @property
    def findings(self) -> list[Finding]:
        found, drift, fields = list(self._found.values()), self.drift, self.results.run.fields
        if moved := [fields[one.field].label for one in drift if one.size]:
            said = later(
                "These columns differ from the data that the model learned from: {names}.",
                names=quoted(moved),
            )
            found.append(Finding("drift", said, severity=Severity.WARNING))
        if self._was_learned():
            said = later(
                "Nearly all these rows are ones that the model learned from, so its scores on "
                "this file flatter it; the study's contact list scores them fairly."
            )
            found.append(Finding("rows_learned", said, severity=Severity.WARNING))
        if blanks := sum(one.blanks for one in drift):
            said = nlater(
                "{n} cell was scored as blank.", "{n} cells were scored as blank.", blanks
            )
            found.append(Finding("blank_cells", said))
        if outside := sum(one.outside for one in drift):
            said = nlater(
                "{n} value lies outside the range that the model has seen.",
                "{n} values lie outside the range that the model has seen.",
                outside,
            )
            found.append(Finding("outside_range", said))
        return found


def drift_table(check: FileCheck) -> ResultTable:
    drift, fields = check.drift, check.results.run.fields
    sizes = [_("None"), _("Moderate"), _("Large")]
    return result_table(
        _("Drift from the training data"),
        (_("Column"), [fields[one.field].label for one in drift], None),
        (_("Drift"), [sizes[one.size] for one in drift], None),
        (_("Stability index"), [one.index for one in drift], THREE_PLACES),
        (_("Blank in the study"), [check.profiles[one.field].shares[-1] for one in drift], SHARE),
        (_("Blank here"), [one.blanks / check.rows for one in drift], SHARE),
        (_("Outside the range"), [one.outside for one in drift], COUNT),
        notes=[_("An index of 0.1 is moderate and 0.25 large, where chance cannot explain it.")],
    )


def performance_sentence(check: FileCheck) -> str:
    """Empty unless the file holds the outcome."""
    results = check.results
    if not (scores := check.scores):
        return ""
    key = "r2" if results.outcome.is_score else "auc"
    return _(
        "The file holds the outcome: {metric} is {here} on it, against {before} in the study.",
        metric=str(metrics_for(results.outcome)[key].name),
        here=rounded(scores[key].value),
        before=rounded(results.finished().scores.cv[key].value),
    )


def performance_table(check: FileCheck) -> ResultTable:
    results, scores = check.results, check.scores
    metrics, before = metrics_for(results.outcome), results.finished().scores.cv
    return result_table(
        _("How the model did on this file"),
        (_("Metric"), [str(metrics[key].name) for key in scores], None),
        (_("This file"), [one.value for one in scores.values()], THREE_PLACES),
        (_("95% from"), [one.low for one in scores.values()], THREE_PLACES),
        (_("95% to"), [one.high for one in scores.values()], THREE_PLACES),
        (_("In the study"), [before[key].value for key in scores], THREE_PLACES),
    )
