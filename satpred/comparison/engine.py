"""Every model on every fold. One model's failure stops no other."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future

from satpred.comparison.clock import OutOfTimeError
from satpred.comparison.records import Finished, ModelRecord, Status
from satpred.comparison.settings import Settings
from satpred.comparison.tasks import FoldFit, assemble, fit_fold, prepare_folds
from satpred.comparison.workers import Workers
from satpred.data.schema import Dataset
from satpred.i18n import Message, later
from satpred.models.catalogue import BASELINE, CATALOGUE
from satpred.models.lightgbm_loading import NoOpenMPError
from satpred.validation.splits import Plan

log = logging.getLogger(__name__)


def _without_result(key: str, status: Status, reason: Message) -> Finished:
    return Finished(ModelRecord(key, status, notes=(reason,)))


def _failure(key: str, error: Exception) -> Finished:
    log.debug("%s failed", key, exc_info=error)
    reason = later("Training failed: {cause}", cause=" ".join(str(error).split()) or repr(error))
    return _without_result(key, Status.FAILED, reason)


def train_models(
    dataset: Dataset, plan: Plan, settings: Settings, keys: Sequence[str], workers: Workers
) -> Iterator[Finished]:
    """Yield each model as it finishes, in the order of `keys`."""
    folds = [workers.share(fold) for fold in prepare_folds(dataset, plan, settings)]
    queued: dict[str, list[Future[FoldFit]] | Finished] = {}
    for key in keys:
        if CATALOGUE[key].classes_only and dataset.outcome.is_score:
            reason = later("It predicts classes, and this target is a score.")
            queued[key] = _without_result(key, Status.SKIPPED, reason)
            continue
        fixed = settings.parameters.get(key, {})
        limit = (
            settings.time_limit / len(folds) if settings.time_limit and key != BASELINE else None
        )
        queued[key] = [workers.executor.submit(fit_fold, key, fold, fixed, limit) for fold in folds]

    for key in keys:
        futures = queued.pop(key)
        if isinstance(futures, Finished):
            yield futures
            continue
        try:
            finished = assemble(key, dataset, plan, [future.result() for future in futures])
        except OutOfTimeError:
            reason = later("It passed the limit of {seconds} s.", seconds=settings.time_limit or 0)
            finished = _without_result(key, Status.FAILED, reason)
        except NoOpenMPError as error:
            finished = _without_result(key, Status.FAILED, error.remedy)
        except BrokenExecutor:
            # No fault of this model, so it stays to be trained.
            raise
        except Exception as error:
            finished = _failure(key, error)
        for future in futures:
            future.cancel()
        yield finished
