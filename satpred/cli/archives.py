"""`satpred export`, `satpred import` and `satpred allow-refresh`."""

import argparse
import sys

from satpred.cli.command import Commands, Output, add_command, add_force
from satpred.i18n import _


def register(commands: Commands) -> None:
    export = add_command(commands, "export", _("save a study as one file"), run_export)
    add = export.add_argument
    add("study", metavar="STUDY", help=_("the study's folder"))
    add("--out", required=True, metavar="FILE", help=_("a name that ends in .satpred"))
    add_force(export)
    add = add_command(commands, "import", _("unpack an exported study"), run_import).add_argument
    add("file", metavar="FILE", help=_("a name that ends in .satpred"))
    add("--out", required=True, metavar="STUDY", help=_("the study's folder"))
    summary = _("see an imported study's database query, and allow it")
    add = add_command(commands, "allow-refresh", summary, run_allow).add_argument
    add("study", metavar="STUDY", help=_("the study's folder"))


def run_export(arguments: argparse.Namespace) -> Output:
    from satpred.api.archives import export_study

    path = export_study(arguments.study, arguments.out, force=arguments.force)
    return Output(
        {"file": str(path), "bytes": path.stat().st_size},
        lambda: _("Wrote “{file}”. It holds every row of the study's table.", file=str(path)),
    )


def run_import(arguments: argparse.Namespace) -> Output:
    from satpred.api.archives import import_study
    from satpred.api.sources import as_study

    study = as_study(import_study(arguments.file, arguments.out))
    waits = study.manifest.imported_database is not None
    said = [_("The study is in “{folder}”.", folder=str(study.folder))]
    if waits:
        said.append(_("Its database query is off; see and allow it with “satpred allow-refresh”."))
    return Output(
        {"study": str(study.folder), "name": study.name, "awaits_consent": waits},
        lambda: "\n".join(said),
    )


def _ask(shown: str) -> bool:
    print(shown, _("Type “yes” to allow it:"), sep="\n\n", end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("yes", _("yes"))


def run_allow(arguments: argparse.Namespace) -> Output:
    from satpred.api.archives import allow_refresh

    allowed = allow_refresh(arguments.study, _ask)
    said = _("The study can now be refreshed.") if allowed else _("The query stays off.")
    return Output({"allowed": allowed}, lambda: said)
