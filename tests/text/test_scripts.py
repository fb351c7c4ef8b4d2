"""Babel finds every message in the scripts, and each gets the parameters that it names."""

import io
import re

import pytest
from babel.messages.extract import extract
from babel.messages.frontend import parse_mapping_cfg

from app.settings import paths

FOLDER = paths.PACKAGE / "static" / "js"
SCRIPTS = {
    str(path.relative_to(FOLDER)): path.read_text()
    for path in sorted(FOLDER.rglob("*.js"))
    if path.name != "messages.js"
}
STRING = r'"(?:\\.|[^"\\])*"'


def split_at_commas(source):
    """The items between the bracket that opens the source and the one that closes it."""
    items, depth, start = [], 0, 1
    for token in re.finditer(rf"{STRING}|[][(){{}},]", source):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 or (depth == 1 and token[0] == ","):
            items.append(source[start : token.start()].strip())
            start = token.end()
        if depth == 0:
            break
    return list(filter(None, items))


def calls(source):
    """The texts of each call, as they are written, and the names of the parameters that it gives."""
    for call in re.finditer(r"\b(n?)gettext(?=\()", source):
        arguments = split_at_commas(source[call.end() :])
        texts, parameters = (arguments[:2], arguments[3:]) if call[1] else (arguments[:1], arguments[1:])
        yield texts, {item.partition(":")[0] for each in parameters for item in split_at_commas(each)}


def faulty_messages(source):
    for texts, given in calls(source):
        named = set(re.findall(r"%\((\w+)\)s", "".join(texts))) - ({"count"} if len(texts) == 2 else set())
        if named != given or not all(re.fullmatch(STRING, text) for text in texts):
            yield texts


def extracted(source):
    with open(paths.PACKAGE.parent / "babel.cfg") as file:
        options = parse_mapping_cfg(file)[1]["static/js/**.js"]
    found = extract("javascript", io.BytesIO(source.encode()), options=options)
    return [texts if isinstance(texts, str) else texts[0] for _, texts, *_ in found]


def test_babel_finds_every_call():
    written = {name: [texts[0][1:-1] for texts, _ in calls(source)] for name, source in SCRIPTS.items()}
    assert {name: extracted(source) for name, source in SCRIPTS.items()} == written


def test_babel_finds_a_call_in_a_template_string():
    assert extracted('show(`${gettext("One")} · ${ngettext("Cup", "Cups", 2)}`);') == ["One", "Cup"]


def test_every_message_is_written_out_and_gets_the_parameters_that_it_names():
    assert [(name, texts) for name, source in SCRIPTS.items() for texts in faulty_messages(source)] == []


@pytest.mark.parametrize(
    "call",
    ['gettext("%(a)s")', 'gettext("%(a)s", { a, b: f(1, 2) })', "gettext(text)", 'ngettext("a", "%(b)s", n)'],
)
def test_a_faulty_message_is_noticed(call):
    assert list(faulty_messages(call))
