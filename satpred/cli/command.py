"""What every command shares. Nothing heavy is imported until a command runs."""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from satpred.errors import SatpredError
from satpred.i18n import LANGUAGES, _


@dataclass(frozen=True)
class Output:
    """A command's answer: `data` for `--json`, and `text` for people, built only when wanted."""

    data: Mapping[str, object]
    text: Callable[[], str]


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.suggest_on_error = True

    def error(self, message: str) -> NoReturn:
        raise SatpredError(
            _("{problem}; see “{command} --help”.", problem=message, command=self.prog)
        )


class Commands(Protocol):
    def add_parser(self, name: str, *, help: str, description: str) -> Parser: ...


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], Output | None]
) -> Parser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language of all text"))
    parser.set_defaults(run=run)
    return parser


def add_file(parser: Parser) -> None:
    """The table to read, and how; `reading_options` hands the latter to a verb."""
    parser.add_argument("file", metavar="FILE", help=_("a table, or db:CONNECTION/TABLE"))
    parser.add_argument("--sheet", metavar="NAME", help=_("the workbook's sheet to read"))
    parser.add_argument(
        "--header-row", type=int, metavar="N", help=_("the row that holds the headers")
    )
    parser.add_argument("--encoding", metavar="NAME", help=_("a text file's encoding"))


def add_force(parser: Parser) -> None:
    parser.add_argument(
        "--force", action="store_true", help=_("replace a file that is not an output of satpred's")
    )


def add_cluster(parser: Parser) -> None:
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help=_("send the work, and so the rows, to your Dask scheduler"),
    )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("sheet", "header_row", "encoding")}
