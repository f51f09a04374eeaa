"""`satpred databases` and `satpred refresh`."""

import argparse

from satpred.cli.command import Commands, Output, add_command
from satpred.i18n import _


def register(commands: Commands) -> None:
    listing = add_command(
        commands, "databases", _("list the named databases, or the tables of one"), run_databases
    )
    listing.add_argument("name", nargs="?", metavar="NAME", help=_("a connection in the settings"))
    refreshing = add_command(
        commands, "refresh", _("read a study's table again from its database"), run_refresh
    )
    refreshing.add_argument("study", metavar="STUDY", help=_("the study's folder"))


def run_databases(arguments: argparse.Namespace) -> Output:
    from satpred.settings import load_settings, settings_path

    if arguments.name:
        from satpred.data.database.reading import table_names

        tables = table_names(arguments.name)
        return Output(
            {"tables": tables}, lambda: "\n".join(tables) or _("This account sees no tables.")
        )
    names, path = list(load_settings().databases), str(settings_path())
    if names:
        heading = _("Databases named in {path}:", path=path)
    else:
        heading = _("No database is named yet; add one to {path}.", path=path)
    return Output({"databases": names, "settings": path}, lambda: "\n".join([heading, *names]))


def run_refresh(arguments: argparse.Namespace) -> Output:
    from satpred.api.sources import as_study
    from satpred.study.refresh import refresh_sentence, refresh_study

    before = as_study(arguments.study)
    after = refresh_study(before)
    changed = after.manifest.version != before.manifest.version
    return Output(
        {"rows": len(after.data.table), "changed": changed}, lambda: refresh_sentence(before, after)
    )
