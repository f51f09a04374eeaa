"""`satpred drivers`."""

import argparse
from typing import TYPE_CHECKING

from satpred.cli.command import Commands, Output, add_command
from satpred.i18n import _

if TYPE_CHECKING:
    from satpred.api.explanations import Drivers


def register(commands: Commands) -> None:
    parser = add_command(commands, "drivers", _("rank what goes with a study's target"), run)
    parser.add_argument("study", metavar="STUDY", help=_("the study's folder"))
    parser.add_argument(
        "--model", metavar="KEY", help=_("the model that gives directions; the best if not given")
    )


def _text(found: Drivers) -> str:
    from satpred.study.insights.drivers import importance_table, scales_table
    from satpred.study.insights.priorities import fix_first, fixes_table

    results = found.results
    tables = (
        importance_table(results),
        scales_table(results),
        fixes_table(results, fix_first(results)),
    )
    return "\n\n".join([found.summary, *(one.as_plain_text() for one in tables if len(one.frame))])


def run(arguments: argparse.Namespace) -> Output:
    from satpred.api.explanations import drivers

    found = drivers(arguments.study, model=arguments.model)
    data = {
        "target": found.results.outcome.column,
        "beats_baseline": found.results.verdict.beats_baseline,
        "summary": found.summary,
        "drivers": found.records,
        "scales": found.scales.to_dict("records"),
    }
    return Output(data, lambda: _text(found))
