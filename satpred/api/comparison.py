"""`compare` and `load`: a study's models, as DataFrames and Plotly figures."""

import atexit
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import pandas as pd

from satpred.api.sources import (
    StudySource,
    TableSource,
    as_study,
    as_table,
    database_of,
    is_synthetic,
)
from satpred.comparison.records import ModelRecord
from satpred.comparison.settings import Settings, Split
from satpred.comparison.workers import fitting_workers
from satpred.data.edits import with_role, with_target
from satpred.data.proposal import propose_recipe
from satpred.data.recipe import Recipe
from satpred.data.schema import Role, Task
from satpred.data.table import ReadOptions, Table
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study import store
from satpred.study.leaderboard import predictions_table, scores_table
from satpred.study.planning import plan_run
from satpred.study.results import Results, finished_results
from satpred.study.runs import begin_run
from satpred.study.table_summary import keep_summary
from satpred.study.training import complete_run, sole_trainer
from satpred.validation.metrics import find_metric

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class Comparison:
    """A study with its results. Pass it wherever a study's folder is expected."""

    results: Results

    def __fspath__(self) -> str:
        return str(self.results.study.folder)

    def __repr__(self) -> str:
        return f"<Comparison at {self.results.study.folder}: {self.verdict}>"

    @property
    def best(self) -> str:
        return self.results.ranked[0]

    @property
    def verdict(self) -> str:
        return self.results.verdict_sentence

    @property
    def leaderboard(self) -> pd.DataFrame:
        return scores_table(self.results)

    @property
    def predictions(self) -> pd.DataFrame:
        return predictions_table(self.results)

    @property
    def findings(self) -> pd.DataFrame:
        worded = [finding.worded() for finding in self.results.run.findings]
        return pd.DataFrame(worded, columns=["code", "column", "message", "severity"])

    def chart(self, metric: str | None = None) -> Figure:
        """Bars of a metric, by default the ranking one, or of `fit_seconds`."""
        from satpred.charts.leaderboard import metric_bars, time_bars

        if metric == "fit_seconds":
            return time_bars(self.results)
        outcome = self.results.outcome
        return metric_bars(self.results, find_metric(outcome, metric or self.results.metric.key))


def _checked[Checked](value: object, kind: type[Checked]) -> Checked:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise SatpredError(_("An argument is not valid: {cause}.", cause=str(error))) from error


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _recipe(
    table: Table, target: str, task: str | None, event: object, roles: Mapping[Role, list[str]]
) -> Recipe:
    recipe = with_target(
        table,
        propose_recipe(table),
        target,
        None if task is None else _checked(task, Task),
        None if event is None else str(event),
    )
    for role, names in roles.items():
        for name in names:
            if recipe.column(name).name == recipe.target:
                raise SatpredError(
                    _(
                        "“{column}” is the target, so it cannot be included or excluded.",
                        column=name,
                    )
                )
            recipe = with_role(table, recipe, name, role)
    return recipe


def _scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="satpred-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder, "study")


def compare(
    data: TableSource,
    target: str,
    out: StudySource | None = None,
    *,
    task: str | None = None,
    event: object = None,
    exclude: str | Sequence[str] = (),
    include: str | Sequence[str] = (),
    models: str | Sequence[str] = (),
    metric: str | None = None,
    group: str | None = None,
    date: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    progress: Callable[[ModelRecord], None] | None = None,
    **settings: Any,
) -> Comparison:
    """Clean the table, train every model on the same folds, and save the study in `out`.

    Without `out`, the study lasts as long as this process. Where `out` is a study already, its
    finished models are kept if the data and protocol are the same. `settings` are `holdout`,
    `effort`, `seed`, `folds`, `split`, `selection`, `keep_fields`, `parameters` and `time_limit`.
    """
    if unknown := settings.keys() - Settings.__dataclass_fields__.keys():
        raise TypeError(f"compare() got an unexpected keyword argument {min(unknown)!r}")
    if group and date:
        raise SatpredError(_("Split by a group or by a date, not by both."))
    if group or date:
        settings |= {"split": Split.GROUP if group else Split.DATE, "split_column": group or date}
    chosen = _checked(settings | {"models": _listed(models)}, Settings)
    chosen.check()
    table = as_table(data, ReadOptions(sheet=sheet, header_row=header_row, encoding=encoding))
    roles = {Role.FEATURE: _listed(include), Role.EXCLUDED: _listed(exclude)}
    recipe = _recipe(table, target, task, event, roles)
    dataset, plan = plan_run(table, recipe, chosen)
    find_metric(dataset.outcome, metric)

    folder = _scratch_folder() if out is None else Path(out).expanduser()
    facts: dict[str, Any] = {
        "database": database_of(data),
        "metric": metric,
        "synthetic": is_synthetic(data),
    }
    with fitting_workers(dataset, cluster) as workers:
        study = None
        # Whoever loses a race to make the study goes on as one who came later.
        with suppress(store.StudyExistsError):
            study = store.create_study(folder, table, recipe, name=Path(table.name).stem, **facts)
        with sole_trainer(folder):
            if study is None:
                study = store.open_study(folder)
                if study.manifest.synthetic != facts["synthetic"]:
                    facts["name"] = Path(table.name).stem
                study = store.change_table(study, table, recipe, model=None, **facts)
            study = begin_run(study, chosen, dataset, plan)
            keep_summary(study, table)
            for record in complete_run(study, workers):
                if progress:
                    progress(record)
    return Comparison(finished_results(study))


def load(study: StudySource) -> Comparison:
    """The results of a saved study, from the dashboard or the command line."""
    return Comparison(finished_results(as_study(study)))
