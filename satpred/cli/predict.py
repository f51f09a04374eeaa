"""`satpred predict`."""

import argparse

from satpred.cli.command import (
    Commands,
    Output,
    add_cluster,
    add_command,
    add_file,
    add_force,
    reading_options,
)
from satpred.i18n import _, ngettext


def register(commands: Commands) -> None:
    parser = add_command(commands, "predict", _("score a new table with a study's model"), run)
    add = parser.add_argument
    add("study", metavar="STUDY", help=_("the study's folder"))
    add_file(parser)
    add("--out", required=True, metavar="OUT", help=_("the .csv, .xlsx or .parquet file to write"))
    add("--reasons", type=int, default=0, metavar="N", help=_("add each row's strongest reasons"))
    add("--model", metavar="KEY", help=_("the model to use; the best if not given"))
    add_cluster(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> Output:
    from satpred.api.prediction import predict_file
    from satpred.study.file_check import performance_sentence
    from satpred.study.insights.wording import caution

    check = predict_file(
        arguments.study,
        arguments.file,
        arguments.out,
        reasons=arguments.reasons,
        model=arguments.model,
        cluster=arguments.cluster,
        force=arguments.force,
        **reading_options(arguments),
    )
    results, findings = check.results, check.findings
    data = {
        "out": arguments.out,
        "rows": check.rows,
        "model": results.in_use,
        "event": results.outcome.event_label,
        "beats_baseline": results.verdict.beats_baseline,
        "caution": caution(results) or None,
        "findings": [finding.worded() for finding in findings],
        "drift": [
            {"column": results.run.fields[one.field].name, "index": one.index, "size": one.size}
            | {"blanks": one.blanks, "outside": one.outside}
            for one in check.drift
        ],
        "scores": {key: score.value for key, score in check.scores.items()},
    }
    done = ngettext(
        "Scored {n} row into “{out}”. Model: {model}.",
        "Scored {n} rows into “{out}”. Model: {model}.",
        check.rows,
        out=arguments.out,
        model=results.title(results.in_use),
    )
    lines = [done, caution(results), performance_sentence(check)]
    lines += [f"- {finding.message}" for finding in findings]
    return Output(data, lambda: "\n".join(filter(None, lines)))
