"""Every word in a template is in a message, and every message gets the parameters that it names."""

import re
from html.parser import HTMLParser

import pytest
from jinja2 import Environment, nodes

from app.settings import paths
from app.text import template_messages

FOLDER = paths.PACKAGE / "templates"
TEMPLATES = {
    str(path.relative_to(FOLDER)): path.read_text()
    for path in sorted(FOLDER.rglob("*.html"))
    if path.parent.name != "preview"
}
SHOWN_ATTRIBUTES = {"alt", "aria-description", "aria-label", "data-label", "download", "label", "placeholder", "title"}
WORD = re.compile(r"\b(?!Rung\b)[^\W\d_]{2,}")
PROSE = re.compile(r"\b[A-Z][a-z]+\b|[a-z]{2},? [a-z]{2}")

environment = Environment(autoescape=True)
template_messages.install(environment)


def is_message(node):
    return isinstance(node, nodes.Call) and getattr(node.node, "name", "") in ("_", "gettext", "ngettext")


def printed(node):
    """The literal texts that a node may put on the page, in order, with those of every branch."""
    match node:
        case nodes.TemplateData():
            return node.data
        case nodes.Const(value=str()):
            return node.value
        case nodes.CondExpr():
            children = [node.expr1, node.expr2]
        case nodes.Filter():
            children = [node.node, *(node.args if node.name == "default" else [])]
        case nodes.Output() | nodes.Concat() | nodes.BinExpr():
            children = node.iter_child_nodes()
        case _:
            children = []
    return "".join(printed(child) for child in children)


def constants(node):
    """Texts that may reach the page by way of a variable or a macro. One that is only compared cannot."""
    if isinstance(node, nodes.Const) and isinstance(node.value, str):
        yield node.value
    elif not isinstance(node, nodes.Compare):
        for child in node.kwargs if is_message(node) else node.iter_child_nodes():
            yield from constants(child)


class ShownTexts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts = []
        self.feed(html)
        self.close()

    def handle_data(self, data):
        self.texts.append(data.strip())

    def handle_starttag(self, tag, attrs):
        self.texts += [value for name, value in attrs if name in SHOWN_ATTRIBUTES and value]


def words_outside_messages(source):
    tree = environment.parse(source)
    for block in tree.find_all(nodes.Block):
        if block.name == "body_class":  # the frame puts this block in an attribute
            block.body = []
    shown = ShownTexts("".join(map(printed, tree.find_all(nodes.Output)))).texts
    return {*filter(WORD.search, shown), *filter(PROSE.search, constants(tree))}


def faulty_messages(source):
    for call in filter(is_message, environment.parse(source).find_all(nodes.Call)):
        is_plural = call.node.name == "ngettext"
        texts = call.args[: 1 + is_plural]
        if len(call.args) != 1 + 2 * is_plural or not all(isinstance(text, nodes.Const) for text in texts):
            yield call.lineno
            continue
        named = {name for text in texts for name in re.findall(r"%\((\w+)\)s", text.value)}
        if (named ^ {keyword.key for keyword in call.kwargs}) - ({"count"} if is_plural else set()):
            yield call.lineno


def test_no_template_has_words_outside_its_messages():
    assert [(name, text) for name, source in TEMPLATES.items() for text in words_outside_messages(source)] == []


@pytest.mark.parametrize(
    "source",
    [
        "<p>{{ done }} of {{ total }}</p>",
        '<input placeholder="name">',
        '<a {% if far %}aria-label="back"{% endif %}></a>',
        '{{ _("Yes") if agreed else "no" }}',
        '{{ name or "%d left" | format(3) }}',
        '{% set heading = "Welcome" %}',
        '{{ field(name, "at once") }}',
        '{{ _("By %(name)s", name="another service") }}',
    ],
)
def test_a_forgotten_text_is_noticed(source):
    assert words_outside_messages(source)


def test_every_message_is_written_out_and_gets_the_parameters_that_it_names():
    assert [(name, line) for name, source in TEMPLATES.items() for line in faulty_messages(source)] == []


@pytest.mark.parametrize("call", ['_("%(a)s")', '_("A", a=1)', "_(text)", '_("%(count)s")', 'ngettext("a", "b")'])
def test_a_faulty_message_is_noticed(call):
    assert list(faulty_messages("{{ " + call + " }}")) == [1]


@pytest.mark.parametrize(
    "source",
    [
        '{{ _("<b>%(name)s</b>", name=name) }}',
        '{{ ngettext("<b>%(name)s</b>", "", 1, name=name) }}',
        "{% trans %}\n  <b>{{ name }}</b>\n{% endtrans %}",
        '{% macro bold(name) %}{{ _("<b>%(name)s</b>", name=name) }}{% endmacro %}{{ (bold | cached)(name) }}',
    ],
)
def test_a_message_keeps_its_markup_and_escapes_its_parameters(source):
    assert environment.from_string(source).render(name='<i>"%s') == "<b>&lt;i&gt;&#34;%s</b>"


@pytest.mark.parametrize(("count", "shown"), [(0, "0 cups"), (1, "1 cup"), (1.5, "1.5 cups"), (1200, "1,200 cups")])
def test_a_count_chooses_the_form_and_gets_separators(count, shown):
    for source in (
        '{{ ngettext("%(count)s cup", "%(count)s cups", count) }}',
        "{% trans count %}{{ count }} cup{% pluralize %}{{ count }} cups{% endtrans %}",
    ):
        assert environment.from_string(source).render(count=count) == shown
