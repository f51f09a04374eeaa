"""The unit of work, one model on one fold, and how a model's folds come together."""

import time
from dataclasses import dataclass, replace

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.comparison.calibration import fit_calibrator, unchanged
from satpred.comparison.clock import time_limit
from satpred.comparison.predictors import Trained
from satpred.comparison.records import Finished, ModelRecord, Status, score_predictions
from satpred.comparison.settings import Effort, Settings
from satpred.data.schema import Dataset
from satpred.i18n import Message
from satpred.models.catalogue import BASELINE, CATALOGUE
from satpred.models.fitting import Fit, Training, fit_model, learner_of, prepare_training
from satpred.models.problem import Curve
from satpred.models.selection import rank_fields
from satpred.validation.splits import Plan

_NONE = np.empty(0, np.int64)


@dataclass(frozen=True)
class Fold:
    training: Training
    scored: Integers
    outside: Integers


@dataclass(frozen=True)
class FoldFit:
    fit: Fit
    scored: Floats
    outside: Floats
    seconds: float
    settings: dict[str, float]
    curves: list[Curve]
    notes: list[Message]


def training_for(dataset: Dataset, cases: Integers, settings: Settings, seed: int) -> Training:
    training = prepare_training(dataset, cases, seed, settings.effort is Effort.THOROUGH)
    if settings.selection is None:
        return training
    return training.keeping(rank_fields(training, settings.selection)[: settings.keep_fields])


def _prepare_fold(dataset: Dataset, plan: Plan, settings: Settings, number: int) -> Fold:
    """A forward plan's fold 1 is the fit on all periods, which only predicts new rows."""
    cases, scored = (plan.learned, _NONE) if plan.forward and number else plan.split(number)
    training = training_for(dataset, cases, settings, settings.seed + number)
    return Fold(training, scored, _NONE if plan.forward and not number else plan.outside)


def prepare_folds(dataset: Dataset, plan: Plan, settings: Settings) -> list[Fold]:
    numbers = range(2 if plan.forward else plan.folds)
    return [_prepare_fold(dataset, plan, settings, number) for number in numbers]


def fit_fold(key: str, fold: Fold, fixed: dict[str, float], limit: float | None = None) -> FoldFit:
    # Loading a library counts toward neither the training time nor its limit.
    learner_of(CATALOGUE[key])
    started = time.thread_time()
    with time_limit(limit):
        fit, tuner = fit_model(CATALOGUE[key], replace(fold.training, fixed=fixed))
    seconds = time.thread_time() - started
    matrix = fold.training.dataset.matrix
    scored, outside = fit.predict(matrix[fold.scored]), fit.predict(matrix[fold.outside])
    if not (np.isfinite(scored).all() and np.isfinite(outside).all()):
        raise FloatingPointError("the predictions are not finite")
    return FoldFit(fit, scored, outside, seconds, tuner.chosen, tuner.curves, tuner.notes)


def _mean_curves(fits: list[FoldFit]) -> tuple[Curve, ...]:
    alike: dict[tuple[str, tuple[float, ...]], list[tuple[float, ...]]] = {}
    for curve in (curve for one in fits for curve in one.curves):
        alike.setdefault((curve.setting, curve.values), []).append(curve.losses)
    commonest_last = sorted(alike.items(), key=lambda item: len(item[1]))
    # Learners see a standardised score; this brings their MSE back to the target's units.
    coding = fits[0].fit.coding
    unit = 1.0 if coding.classes else coding.spread**2
    curves = {
        setting: Curve(setting, values, tuple((np.mean(losses, axis=0) * unit).tolist()))
        for (setting, values), losses in commonest_last
    }
    return tuple(curves.values())


def assemble(key: str, dataset: Dataset, plan: Plan, fits: list[FoldFit]) -> Finished:
    """Calibrate each fold on the other folds' predictions, then score."""
    outputs = np.full((len(plan.part), fits[0].scored.shape[1]), np.nan)
    for (_train, scored), one in zip(plan.splits(), fits, strict=False):
        outputs[scored] = one.scored
    predictions, calibrators = outputs.astype(np.float32), []
    for fold in range(plan.folds):
        own = np.flatnonzero(plan.part == fold)
        others = np.flatnonzero((plan.part >= 0) & (plan.part != fold))
        calibrator = unchanged(outputs.shape[1])
        if not dataset.outcome.is_score and key != BASELINE:
            calibrator = fit_calibrator(outputs, dataset.truth, others)
        predictions[own] = calibrator.apply(outputs[own])
        calibrators.append(calibrator)
    trained = Trained(tuple(one.fit for one in fits), tuple(calibrators), plan.forward)
    if len(plan.outside):
        in_use = fits[-len(trained.in_use) :]
        predictions[plan.outside] = trained.combine([one.outside for one in in_use])
    record = ModelRecord(
        key,
        Status.OK,
        score_predictions(dataset, plan, predictions),
        seconds=sum(one.seconds for one in fits),
        notes=tuple({note.template: note for one in fits for note in one.notes}.values()),
        settings=tuple(one.settings for one in fits),
        curves=_mean_curves(fits),
    )
    return Finished(record, predictions, trained)
