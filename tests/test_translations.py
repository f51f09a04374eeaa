"""Every sentence can be translated, and is."""

import ast
import datetime
import re
import string
import unicodedata

import pytest

from satpred.charts.theme import axis_of
from satpred.cli.main import main
from satpred.data.schema import Field, Kind
from satpred.explain.profile import value_text
from satpred.i18n import day, later, month, nlater, number, speaking
from tests.messages import KEYWORDS, ROOT, in_source, source_files, translated

# Calls that show their first argument, and the keywords that any call shows.
SHOWING = re.compile(
    r"(text\.(?!literal)\w+|SatpredError|(widgets\.)?(pick|download)|result_table"
    r"|\w+\.(\w*button|\w+_input|text_area|selectbox|multiselect|\w*slider|radio|toggle|checkbox"
    r"|pills|segmented_control|file_uploader|expander|popover|dialog|tabs|spinner|toast|badge)"
    r"|st\.(title|header|subheader|caption|markdown|write|text|metric|info|warning|error|success))"
)
# An example of SQL reads the same in every language.
WORDS = re.compile(r"^(?!SELECT ).*[A-Za-z]{2}", re.DOTALL)
SHOWN_KEYWORDS = {"label", "help", "placeholder", "title", "description"}


@pytest.fixture(scope="module")
def catalogue():
    return [message for message in translated() if message.id]


@pytest.fixture(scope="module")
def calls():
    return [
        (f"{path.relative_to(ROOT)}:{node.lineno}", node)
        for path in source_files()
        if path.name != "i18n.py"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
    ]


def wordings(message):
    """The English and the Vietnamese, which has one form for any count."""
    return (
        (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
    )


def placeholders(text):
    named = {part[1:] for part in string.Formatter().parse(text) if part[1] is not None}
    return named | set(re.findall(r"%(?:\(\w+\))?[sr]\b", text))


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def has_words(node):
    parts = getattr(node, "values" if isinstance(node, ast.JoinedStr) else "elts", [node])
    return any(is_text(part) and WORDS.search(part.value) for part in parts)


def shows_english(call):
    shown = [keyword.value for keyword in call.keywords if keyword.arg in SHOWN_KEYWORDS]
    if SHOWING.fullmatch(ast.unparse(call.func)):
        shown += call.args[:1]
    return any(map(has_words, shown))


def hides_its_sentence(call):
    name = ast.unparse(call.func).removeprefix("i18n.")
    return name in KEYWORDS and not all(map(is_text, call.args[: 2 if KEYWORDS[name] else 1]))


def test_the_catalogue_holds_the_sentences_of_the_source_and_no_others(catalogue):
    wanted = {message.id for message in in_source() if message.id}
    assert {message.id for message in catalogue} == wanted, "Run `python -m tests.messages`"
    assert not translated().obsolete


def test_every_sentence_is_translated(catalogue):
    assert [one.id for one in catalogue if one.fuzzy or not wordings(one)[1].strip()] == []


def test_translations_keep_their_placeholders(catalogue):
    pairs = map(wordings, catalogue)
    assert [ours for ours, theirs in pairs if placeholders(ours) != placeholders(theirs)] == []


def test_translations_are_composed_and_claim_no_cause(catalogue):
    texts = [wordings(message)[1] for message in catalogue]
    assert [one for one in texts if not unicodedata.is_normalized("NFC", one)] == []
    assert [one for one in texts if "gây ra" in one] == []


def test_only_literal_sentences_are_marked(calls):
    assert [place for place, call in calls if hides_its_sentence(call)] == []


def test_no_english_is_shown_directly(calls):
    assert [place for place, call in calls if shows_english(call)] == []


@pytest.mark.parametrize(
    ("check", "source", "is_caught"),
    [
        (shows_english, 'st.button("Run it")', True),
        (shows_english, 'left.selectbox(_("Scale"), [], placeholder="Choose")', True),
        (shows_english, 'text.say(f"Read {rows} rows")', True),
        (shows_english, 'st.tabs(["One", "Two"])', True),
        (shows_english, 'st.button(_("Run it"), key="run")', False),
        (hides_its_sentence, '_(f"Read {rows} rows")', True),
        (hides_its_sentence, 'ngettext("A row", many, 2)', True),
        (hides_its_sentence, '_("Read {rows} rows", rows=2)', False),
    ],
)
def test_the_checks_catch_what_they_should(check, source, is_caught):
    assert check(ast.parse(source, mode="eval").body) is is_caught


def test_numbers_and_dates_are_local():
    with speaking("vi"):
        assert number(1234.5, ",.2f") == "1.234,50"
        assert [number(-0.001, spec) for spec in (".2f", ".0%", ".3f")] == ["0,00", "0%", "-0,001"]
        assert day(datetime.date(2026, 3, 9)) == "09/03/2026"
        assert month(datetime.date(2026, 3, 9)) == "03/2026"
        assert axis_of(True)["tickformat"] == "%d/%m/%Y"
        assert str(nlater("{n} row", "{n} rows", 12000)) == "12.000 dòng"
        assert later("Row {number}").filled(number=3) == "Dòng 3"


def test_ticked_options_are_worded_and_users_answers_are_not():
    ticked = Field("Uses: TV", "Uses", "Uses: TV", Kind.CATEGORY, ("No", "Yes"))
    typed = Field("Married", "Married", "Married", Kind.CATEGORY, ("No", "Yes"))
    with speaking("vi"):
        assert (value_text(ticked, 1), value_text(typed, 1)) == ("Có", "Yes")
    assert value_text(ticked, 1) == "Yes"


def test_the_commands_help_and_errors_are_translated(capsys):
    assert main(["inspect", "--lang", "vi"]) == 2
    assert capsys.readouterr().err.startswith("thiếu các đối số bắt buộc: FILE; hãy xem")
    with pytest.raises(SystemExit):
        main(["inspect", "--lang", "vi", "--help"])
    assert capsys.readouterr().out.startswith("cách dùng: satpred inspect")
    assert main(["inspect", "--lang", "en"]) == 2
    assert capsys.readouterr().err.startswith("the following arguments are required: FILE")
