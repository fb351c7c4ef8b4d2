"""Messages can be stored and translated, and every one in the source is whole."""

import ast
import copy
import json
import re
from gettext import NullTranslations

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from hypothesis import given
from hypothesis import strategies as st

from app.settings import paths
from app.text.messages import Message, gettext, ngettext, sentences, verbatim
from app.text.wording import listed

PARAMETER = re.compile(r"%\((\w+)\)s")


class Shouting(NullTranslations):
    def gettext(self, text):
        return re.sub(r"%\(\w+\)s|(.)", lambda found: found[0].upper() if found[1] else found[0], text)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


def sample(count, names):
    lacks = ngettext(
        "It lacks %(count)s key: %(keys)s.", "It lacks %(count)s keys: %(keys)s.", count, keys=listed(names)
    )
    return sentences(lacks, None, gettext("That is 5%% of them."))


def test_a_stored_message_is_translated_whole_and_leaves_its_values_alone():
    stored = Message.from_json(json.loads(json.dumps(sample(1200, ["a", "b"]).as_json())))
    assert stored == "It lacks 1,200 keys: a and b. That is 5% of them."
    assert stored.translated(Shouting()) == "IT LACKS 1,200 KEYS: a AND b. THAT IS 5% OF THEM."


def test_messages_that_say_the_same_of_other_values_have_the_same_ids():
    assert list(sample(2, ["a", "b"]).ids()) == list(sample(3, ["c", "d"]).ids())
    assert list(verbatim("One").ids()) != list(verbatim("Another").ids())


@given(st.text(alphabet="%(a)s{}\n "))
def test_anybodys_text_stays_as_it_is(text):
    for message in (verbatim(text), gettext("%(text)s", text=text)):
        assert message == copy.deepcopy(message) == Message.from_json(message.as_json()) == text


@pytest.fixture(scope="module")
def extracted():
    with open(paths.PACKAGE.parent / "babel.cfg") as file:
        methods, options = parse_mapping_cfg(file)
    methods = [
        (pattern, {"explanations": "app.checking.explanations:extract"}.get(way, way)) for pattern, way in methods
    ]
    found = extract_from_dir(paths.PACKAGE, methods, options)
    return [
        (name, text) for name, _, texts, *_ in found for text in ([texts] if isinstance(texts, str) else texts) if text
    ]


def test_babel_finds_messages_in_every_kind_of_file(extracted):
    assert {name.rpartition(".")[2] for name, _ in extracted} == {"py", "toml", "html", "js"}


def test_every_message_has_only_named_parameters(extracted):
    assert [text for _, text in extracted if "%" in PARAMETER.sub("", text.replace("%%", ""))] == []


def calls_of_gettext():
    for path in paths.PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("gettext", "ngettext"):
                yield f"{path.name}:{node.lineno}", node


def test_every_message_is_written_out_and_gets_the_parameters_that_it_names():
    faulty = []
    for place, call in calls_of_gettext():
        texts = call.args[: 1 if call.func.id == "gettext" else 2]
        if not all(isinstance(text, ast.Constant) for text in texts):
            faulty.append(place)
            continue
        named = {name for text in texts for name in PARAMETER.findall(text.value)} - {"count"}
        given_names = {keyword.arg for keyword in call.keywords} - {"count"}
        if None not in given_names and named != given_names:
            faulty.append(place)
    assert faulty == []
