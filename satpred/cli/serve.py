"""`satpred serve`, which is also what `satpred` alone does."""

import argparse

from satpred.cli.command import Commands, add_command
from satpred.i18n import _


def register(commands: Commands) -> None:
    add = add_command(commands, "serve", _("open the dashboard"), run).add_argument
    add("--host", default="127.0.0.1", help=_("beyond this computer, a password must be set"))
    add("--port", type=int, help=_("the first free one from 8501 if not given"))
    add("--no-browser", action="store_true", help=_("do not open a browser"))


def run(arguments: argparse.Namespace) -> None:
    from satpred.server.launcher import serve

    serve(arguments.host, arguments.port, open_browser=not arguments.no_browser)
