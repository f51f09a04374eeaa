"""The words of argparse's help and errors, for which Python ships no translation."""

import argparse

from satpred.i18n import later

_WORDS = {
    message.template: message
    for message in (
        later("usage: "),
        later("positional arguments"),
        later("options"),
        later("show this help message and exit"),
        later("argument %(argument_name)s: %(message)s"),
        later("unrecognized arguments: %s"),
        later("the following arguments are required: %s"),
        later("not allowed with argument %s"),
        later("ignored explicit argument %r"),
        later("expected one argument"),
        later("expected at least one argument"),
        later("ambiguous option: %(option)s could match %(matches)s"),
        later("invalid %(type)s value: %(value)r"),
        later("invalid choice: %(value)r (choose from %(choices)s)"),
        later("invalid choice: %(value)r, maybe you meant %(closest)r? (choose from %(choices)s)"),
    )
}


def translate_argparse() -> None:
    """argparse passes all its text through its own `_`, and offers no other hook."""
    vars(argparse)["_"] = lambda text: str(_WORDS[text]) if text in _WORDS else text
