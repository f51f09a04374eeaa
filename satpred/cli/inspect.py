"""`satpred inspect`."""

import argparse
from typing import Any

from satpred.cli.command import Commands, Output, add_command, add_file, reading_options
from satpred.i18n import _, rounded


def register(commands: Commands) -> None:
    summary = _("show how a table is read, and what is cleaned or left out")
    parser = add_command(commands, "inspect", summary, run)
    add_file(parser)
    parser.add_argument(
        "--target", metavar="COL", help=_("also find the columns that give this one away")
    )


def _text(title: str, columns: list[dict[str, Any]], findings: list[dict[str, Any]]) -> str:
    from satpred.study.columns import KINDS, ROLES
    from satpred.study.result_table import COUNT, result_table

    means = ["" if column["mean"] is None else rounded(column["mean"]) for column in columns]
    levels = [
        (" < " if column["kind"] == "ordinal" else ", ").join(column["levels"] or ())
        for column in columns
    ]
    table = result_table(
        title,
        (_("Column"), [column["name"] for column in columns], None),
        (_("Kind"), [str(KINDS[column["kind"]]) for column in columns], None),
        (_("Role"), [str(ROLES[column["role"]]) for column in columns], None),
        (_("Blanks"), [column["missing"] for column in columns], COUNT),
        (_("Mean"), means, COUNT),
        (_("Answers"), levels, None),
    )
    said = "\n".join(f"- {finding['message']}" for finding in findings)
    return f"{table.as_plain_text()}\n\n{said}".rstrip()


def run(arguments: argparse.Namespace) -> Output:
    from satpred.api.inspection import inspect
    from satpred.study.columns import read_sentence

    found = inspect(arguments.file, arguments.target, **reading_options(arguments))
    recipe, columns, findings = found.recipe, found.column_records(), found.finding_records()
    data = {
        "rows": found.rows,
        "target": recipe.target,
        "task": recipe.task,
        "event": recipe.event,
        "columns": columns,
        "scales": [{"name": scale.name, "items": scale.items} for scale in recipe.scales],
        "findings": findings,
    }
    return Output(data, lambda: _text(read_sentence(found.rows, recipe), columns, findings))
