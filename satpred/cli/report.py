"""`satpred report`."""

import argparse

from satpred.cli.command import Commands, Output, add_command, add_force
from satpred.i18n import _


def register(commands: Commands) -> None:
    summary = _("write a study as a web page, a Word file or a workbook")
    parser = add_command(commands, "report", summary, run)
    parser.add_argument("study", metavar="STUDY", help=_("the study's folder"))
    parser.add_argument(
        "--out", metavar="FILE", required=True, help=_("a file ending in .html, .docx or .xlsx")
    )
    parser.add_argument(
        "--rows", action="store_true", help=_("add the contact list, which names individuals")
    )
    add_force(parser)


def run(arguments: argparse.Namespace) -> Output:
    from satpred.api.reports import report

    saved = report(arguments.study, arguments.out, rows=arguments.rows, force=arguments.force)
    said = _("The report is in “{file}”.", file=str(saved.path))
    data = {"out": str(saved.path), "notices": saved.notices}
    return Output(data, lambda: "\n".join([*saved.notices, said]))
