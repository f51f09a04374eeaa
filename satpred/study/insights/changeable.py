"""Which fields the organisation can change: the user's word, or until then a proposal."""

from collections.abc import Iterable

from satpred.explain.changeable import propose_changeable
from satpred.study import store
from satpred.study.record import Study
from satpred.study.results import Results


def is_confirmed(results: Results) -> bool:
    return results.study.manifest.changeable is not None


def changeable_fields(results: Results) -> frozenset[int]:
    run, names = results.run, results.study.manifest.changeable
    if names is None:
        names = propose_changeable(run.fields, run.scales, run.outcome.column)
    return frozenset(at for at, field in enumerate(run.fields) if field.name in names)


def confirm_changeable(study: Study, results: Results, fields: Iterable[int]) -> Study:
    """What was said of fields that this run leaves out still stands."""
    in_run = [field.name for field in results.run.fields]
    others = [name for name in study.manifest.changeable or () if name not in in_run]
    return store.update(study, changeable=(*(in_run[at] for at in sorted(fields)), *others))
