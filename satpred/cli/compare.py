"""`satpred compare`."""

import argparse
import sys
from typing import TYPE_CHECKING

from satpred.cli.command import (
    Commands,
    Output,
    add_cluster,
    add_command,
    add_file,
    reading_options,
)
from satpred.errors import SatpredError
from satpred.i18n import _

if TYPE_CHECKING:
    from satpred.comparison.records import ModelRecord
    from satpred.study.results import Results

_PASSED_ON = (
    *("task", "event", "exclude", "include", "metric", "group", "date", "split"),
    *("holdout", "effort", "seed", "folds", "selection", "keep_fields", "time_limit", "cluster"),
)


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "compare", _("train and compare the models, and save a study"), run
    )
    add_file(parser)
    add = parser.add_argument
    add("--target", required=True, metavar="COL", help=_("the column to predict"))
    add("--out", required=True, metavar="STUDY", help=_("the study's folder"))
    add("--task", choices=("regression", "binary", "multiclass"), help=_("inferred if not given"))
    add("--event", metavar="LABEL", help=_("the bad class; for a score, low or high"))
    add("--exclude", action="append", metavar="COL", help=_("leave a column out; may be repeated"))
    add("--include", action="append", metavar="COL", help=_("use a column that the audit left out"))
    add("--models", default="", metavar="a,b", help=_("model keys; the baseline is always added"))
    add(
        "--holdout", type=float, metavar="SHARE", help=_("set a test part aside first, such as 0.3")
    )
    add("--effort", choices=("quick", "thorough"), help=_("how much to tune; quick if not given"))
    add("--seed", type=int, metavar="N", help=_("the same seed gives the same scores"))
    add("--folds", type=int, metavar="N", help=_("five if not given"))
    add(
        "--metric",
        metavar="KEY",
        help=_("what chooses the best model; log_loss or mse if not given"),
    )
    add("--group", metavar="COL", help=_("keep rows that share this column's value in one fold"))
    add("--date", metavar="COL", help=_("learn from earlier periods and score the latest"))
    add("--split", choices=("auto", "random"), help=_("random ignores a period column"))
    add(
        "--selection",
        choices=("correlation", "lasso", "forest"),
        help=_("select fields in each fold"),
    )
    add("--keep-fields", type=int, metavar="N", help=_("how many fields selection keeps"))
    add("--set", action="append", default=[], metavar="MODEL.NAME=VALUE", help=_("fix a setting"))
    add("--time-limit", type=float, metavar="SECONDS", help=_("give up on a model after this long"))
    add_cluster(parser)


def _parameters(assignments: list[str]) -> dict[str, dict[str, float]]:
    parameters: dict[str, dict[str, float]] = {}
    for assignment in assignments:
        try:
            name, value = assignment.split("=")
            model, setting = name.strip().split(".")
            parameters.setdefault(model, {})[setting] = float(value)
        except ValueError:
            raise SatpredError(
                _("Write “{given}” as MODEL.NAME=NUMBER, such as cart.depth=4.", given=assignment)
            ) from None
    return parameters


def _announce(record: ModelRecord) -> None:
    said = _("{seconds:.2f} s", seconds=record.seconds) if record.scores.cv else record.notes[0]
    print(f"{record.key}: {said}", file=sys.stderr)


def _model(record: ModelRecord) -> dict[str, object]:
    scores = record.scores
    described: dict[str, object] = {
        "key": record.key,
        "status": record.status,
        "fit_seconds": record.seconds,
        "cv": {key: score.value for key, score in scores.cv.items()},
        "cv_interval": {key: (score.low, score.high) for key, score in scores.cv.items()},
        "notes": [str(note) for note in record.notes],
    }
    if scores.holdout:
        described["holdout"] = {key: score.value for key, score in scores.holdout.items()}
    return described | ({"weights": record.weights} if record.weights else {})


def _text(results: Results) -> str:
    from satpred.study.leaderboard import headline_metrics, leaderboard

    table = leaderboard(results, headline_metrics(results)[:2]).drop(columns=_("Remarks"))
    findings = [f"- {finding.message}" for finding in results.run.findings]
    return "\n".join(
        [results.verdict_sentence, "", table.to_string(index=False), "", *findings]
    ).strip()


def run(arguments: argparse.Namespace) -> Output:
    from satpred.api.comparison import compare
    from satpred.study.leaderboard import in_order

    given = {name: getattr(arguments, name) for name in _PASSED_ON}
    results = compare(
        arguments.file,
        arguments.target,
        arguments.out,
        models=[key.strip().lower() for key in arguments.models.split(",") if key.strip()],
        parameters=_parameters(arguments.set),
        progress=_announce,
        **reading_options(arguments),
        **{name: value for name, value in given.items() if value is not None},
    ).results
    data = {
        "task": results.outcome.task,
        "target": results.outcome.column,
        "event": results.outcome.event_label,
        "rows": len(results.dataset.labelled),
        "features": list(dict.fromkeys(field.column for field in results.run.fields)),
        "metric": results.metric.key,
        "best": results.verdict.best,
        "tied": results.verdict.tied,
        "beats_baseline": results.verdict.beats_baseline,
        "verdict": results.verdict_sentence,
        "findings": [finding.worded() for finding in results.run.findings],
        "models": [_model(record) for record in in_order(results)],
    }
    return Output(data, lambda: _text(results))
