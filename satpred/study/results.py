"""What a study's run has produced so far."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from satpred.arrays import Floats
from satpred.comparison.field_cost import FieldCost
from satpred.comparison.predictors import Blended, Predictor, Trained
from satpred.comparison.records import ModelRecord, Status
from satpred.comparison.verdict import Verdict, judge, ranking, verdict_sentence
from satpred.data.schema import Dataset, Outcome
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.models.catalogue import BLEND, CATALOGUE, find_model
from satpred.study.files import fingerprint
from satpred.study.kept import kept, kept_path
from satpred.study.rebuilding import (
    RunLostError,
    sound_cases,
    sound_model,
    sound_predictions,
    sound_records,
    sound_run,
)
from satpred.study.record import Data, Study
from satpred.study.runs import (
    Run,
    read_field_cost,
    run_folder,
)
from satpred.validation.metrics import Metric, find_metric, metrics_for
from satpred.validation.splits import Plan

MODELS_IN_MEMORY = 32
ROWS_WORTH_KEEPING = 50_000
"""From here on, a verdict is kept: judging reads every model's predictions."""


@lru_cache(MODELS_IN_MEMORY)
def _trained(folder: Path, key: str, _content: str) -> Trained:
    return sound_model(folder, key)


@lru_cache(MODELS_IN_MEMORY)
def _predictions(folder: Path, key: str, _content: str) -> Floats:
    return sound_predictions(folder, key)


@dataclass(frozen=True)
class Results:
    """Equal results hash alike, so what follows from them can be cached with `lru_cache`."""

    folder: Path
    content: str
    """Changes when a model finishes or the user picks another metric or model."""
    study: Study = field(compare=False)
    run: Run = field(compare=False)
    records: dict[str, ModelRecord] = field(compare=False)

    @property
    def data(self) -> Data:
        """The table and recipe as they were for this run."""
        return Data(self.study.folder, self.run.version)

    @property
    def out_of_date(self) -> bool:
        then, now = self.run.version, self.study.manifest.version
        return (then.table, then.recipe) != (now.table, now.recipe)

    @property
    def complete(self) -> bool:
        """The blend comes last, so a model that satpred gained since does not undo a run."""
        return BLEND in self.records or len(self.records) == len(self.run.settings.keys)

    @property
    def outcome(self) -> Outcome:
        return self.run.outcome

    @property
    def dataset(self) -> Dataset:
        return sound_cases(self.folder)[0]

    @property
    def plan(self) -> Plan:
        return sound_cases(self.folder)[1]

    @property
    def metric(self) -> Metric:
        chosen = self.study.manifest.metric
        return find_metric(self.outcome, chosen if chosen in metrics_for(self.outcome) else None)

    @cached_property
    def ranked(self) -> list[str]:
        return ranking(self.records, self.metric)

    @property
    def in_use(self) -> str:
        """The user's pick where it has finished, otherwise the best model."""
        chosen = self.study.manifest.model
        return chosen if chosen in self.ranked and chosen else self.ranked[0]

    @property
    def verdict(self) -> Verdict:
        return _verdict(self)

    @property
    def verdict_sentence(self) -> str:
        return verdict_sentence(self.verdict, self.records, self.metric, self.outcome)

    @property
    def field_cost(self) -> FieldCost | None:
        return read_field_cost(self.folder)

    def title(self, key: str) -> str:
        return CATALOGUE[key].title(self.outcome)

    def finished(self, key: str | None = None) -> ModelRecord:
        """By default, the model in use."""
        key = find_model(key or self.in_use).key
        if key not in self.ranked:
            raise SatpredError(
                _(
                    "The model “{key}” has no result in this study; choose from {keys}.",
                    key=key,
                    keys=", ".join(self.ranked),
                )
            )
        return self.records[key]

    def predictions(self, key: str | None = None) -> Floats:
        """For every case, from models that never saw it; NaN for a forward plan's past."""
        record = self.finished(key)
        return _predictions(self.folder, record.key, fingerprint(record))

    def trained(self, key: str) -> Trained:
        return _trained(self.folder, key, fingerprint(self.finished(key)))

    def predictor(self, key: str | None = None) -> Predictor:
        record = self.finished(key)
        if record.key != BLEND:
            return self.trained(record.key)
        used = set(record.weights).union(*record.fold_weights)
        return Blended(
            {key: self.trained(key) for key in used}, record.weights, record.fold_weights
        )

    def interval(self, scores: Floats, key: str | None = None) -> tuple[Floats, Floats]:
        """The 90% interval around predicted scores, kept within the scale."""
        margin = self.finished(key).scores.margin or 0.0
        lowest, highest = np.nanmin(self.dataset.truth), np.nanmax(self.dataset.truth)
        return np.maximum(scores - margin, lowest), np.minimum(scores + margin, highest)


@lru_cache(64)
def _verdict(results: Results) -> Verdict:
    def compute() -> Verdict:
        return judge(
            results.dataset, results.plan, results.records, results.metric, results.predictions
        )

    if not results.complete or len(results.plan.part) < ROWS_WORTH_KEEPING:
        return compute()
    path = kept_path(results.folder, "verdict", results.records, results.metric.key)
    return kept(path, Verdict, compute)


def open_results(study: Study) -> Results | None:
    """None until a first model has finished, and where only a new comparison can bring one."""
    with suppress(RunLostError):
        return _results(study)
    return None


def _results(study: Study) -> Results | None:
    folder = run_folder(study)
    if folder is None:
        return None
    run = sound_run(folder)
    records = sound_records(folder, run.settings.keys)
    if not any(record.status is Status.OK for record in records.values()):
        return None
    content = fingerprint(records, study.manifest.metric, study.manifest.model)
    return Results(folder, content, study, run, records)


def finished_results(study: Study) -> Results:
    results = _results(study)
    if results is None:
        raise SatpredError(_("This study has no models yet; run the comparison first."))
    return results
