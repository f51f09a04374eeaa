"""The `satpred` command."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from satpred.cli.argparse_words import translate_argparse
from satpred.cli.command import Output, Parser
from satpred.errors import SatpredError
from satpred.i18n import LANGUAGES, _, speaking

COMMANDS = (
    "serve",
    "inspect",
    "compare",
    "drivers",
    "predict",
    "survey",
    "report",
    "archives",
    "databases",
)
"""Modules of this package, each with a `register` function."""
BAD_INPUT, INTERRUPTED, READER_GONE = 2, 130, 141
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def _language(words: Sequence[str]) -> str:
    """Read before the other arguments, whose help and errors it words."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?", default=os.environ.get("SATPRED_LANG"))
    code = parser.parse_known_args(words)[0].lang
    return code if code in LANGUAGES else "en"


def _parser() -> Parser:
    parser = Parser(
        prog="satpred",
        description=_(
            "Find what drives satisfaction, who is about to leave, and what to change. "
            "With no command, opens the dashboard."
        ),
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in COMMANDS:
        importlib.import_module(f"satpred.cli.{name}").register(commands)
    return parser


def _print(output: Output, as_json: bool) -> None:
    import msgspec

    print(msgspec.json.encode(output.data).decode() if as_json else output.text(), flush=True)


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    for stream in (sys.stdout, sys.stderr):
        # Windows would otherwise refuse Vietnamese in a pipe.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    translate_argparse()
    with speaking(_language(words)):
        try:
            arguments = _parser().parse_args(words)
            if output := arguments.run(arguments):
                _print(output, arguments.json)
        except SatpredError as error:
            print(" ".join(str(error).split()), file=sys.stderr)
            return BAD_INPUT
        except KeyboardInterrupt:
            if words[0] == "compare":
                print(
                    _("Stopped. The same command goes on from the finished models."),
                    file=sys.stderr,
                )
            return INTERRUPTED
        except BrokenPipeError:
            # As after `| head`. Python would otherwise flush into the closed pipe at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return READER_GONE
    return 0


def start() -> int:
    """As a process. Collecting garbage during imports and at exit costs a fifth of a short run."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    status = INTERRUPTED
    with suppress(KeyboardInterrupt), ExitStack() as helpers:
        options = {word.split("=")[0] for word in sys.argv[2:]}
        if sys.argv[1:2] == ["compare"] and options.isdisjoint({"-h", "--help", "--cluster"}):
            from satpred.comparison.pool import fitting_processes

            helpers.enter_context(fitting_processes())
        status = main()
    gc.freeze()
    return status
