"""Renders lessons' Markdown, with code, maths and images, as HTML that cannot run script."""

import functools
import html
import posixpath
import re
from collections.abc import Sequence
from html.parser import HTMLParser
from typing import Any
from urllib.parse import quote, unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from pygments import highlight as pygments_highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from app.catalog import formulas

_HTML = """
    a b blockquote br code dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i img kbd li mark ol p
    pre s small span strong sub summary sup table tbody td th thead tr u ul
""".split()  # noqa: SIM905
_MATHML = """
    math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd
    mtext mtr munder munderover
""".split()  # noqa: SIM905
_MATHML_ATTRIBUTES = """
    accent columnalign columnlines columnspacing depth display displaystyle fence form height largeop linethickness
    lspace mathvariant maxsize minsize movablelimits notation rowlines rspace scriptlevel separator stretchy width
""".split()  # noqa: SIM905
_ATTRIBUTES = {
    "a": {"href", "title"},
    "img": {"src", "alt", "title", "width"},
    "ol": {"start"},
    "span": {"class"},
    "pre": {"tabindex"},
    **{cell: {"align", "colspan", "rowspan"} for cell in ("td", "th")},
    **{tag: set(_MATHML_ATTRIBUTES) for tag in _MATHML},
}
_OTHER_TAG = re.compile(rf"<(?!!--|/?(?:{'|'.join(_HTML)}|script|style|center|font)(?![\w-]))", re.IGNORECASE)
_VERBATIM = ("code", "kbd", "math", "pre")
_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]{3,}\{[^{}\n]{0,40}\}")
_HIGHLIGHT_CLASS = re.compile(r"[a-z][a-z\d]{0,2}")
_FORMATTER: "HtmlFormatter[str]" = HtmlFormatter(nowrap=True)


@functools.lru_cache(maxsize=4096)
def render(text: str, course_id: str, *, inline: bool = False) -> Markup:
    def adjust(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return f"/media/{quote(course_id)}/{quote(_image_path(value))}"
        if attribute == "class":  # or a lesson could dress up as the page's own controls
            return value if _HIGHLIGHT_CLASS.fullmatch(value) else None
        return value

    one_line = inline and "\n" not in text.strip()
    unsafe = _markdown.renderInline(text.strip()) if one_line else _markdown.render(text)
    tags, schemes = {*_HTML, *_MATHML}, {"http", "https", "mailto"}
    return Markup(nh3.clean(unsafe, tags=tags, attributes=_ATTRIBUTES, attribute_filter=adjust, url_schemes=schemes))


@functools.lru_cache(maxsize=1024)
def highlight(code: str, language: str = "python") -> Markup:
    try:
        lexer = get_lexer_by_name(language or "text", stripnl=False)
    except ClassNotFound:
        lexer = get_lexer_by_name("text", stripnl=False)
    return Markup(pygments_highlight(code.rstrip("\n"), lexer, _FORMATTER).removesuffix("\n"))


def sentence(text: str) -> Markup:
    """Plain text in which only `backticks` mean something."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text)))


def images(text: str) -> list[str]:
    """The files that a text shows, relative to its course."""
    if "![" not in text and "<img" not in text.lower():
        return []
    return [_image_path(tag.get("src") or "") for tag in Survey(text).images]


class Survey(HTMLParser):
    """What a text refers to, and the formulas in it that cannot be drawn."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.images: list[dict[str, str | None]] = []
        self.links: list[str] = []
        self.bad_formulas: dict[str, str] = {}
        """What is wrong with each."""
        self.loose_latex: list[str] = []
        """Commands that stand outside any formula or code, and so are shown as typed."""
        self._verbatim_depth = 0
        self.feed(_markdown.render(text, {"bad_formulas": self.bad_formulas}))

    def handle_data(self, data: str) -> None:
        if not self._verbatim_depth:
            self.loose_latex += _LATEX_COMMAND.findall(data)

    def handle_endtag(self, tag: str) -> None:
        self._verbatim_depth -= tag in _VERBATIM

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._verbatim_depth += tag in _VERBATIM
        if tag == "img":
            self.images.append(dict(attrs))
        elif tag == "a":
            self.links.append(dict(attrs).get("href") or "")


def _image_path(source: str) -> str:
    return source if "://" in source else posixpath.normpath(unquote(source))


def _formula(_: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    latex = tokens[index].content.strip()
    try:
        return formulas.to_mathml(latex, inline=tokens[index].type == "math_inline")
    except formulas.FormulaError as error:
        env.get("bad_formulas", {})[latex] = str(error)
        return f"<code>{html.escape(latex)}</code>"


def _inline_formula(state: StateInline, silent: bool) -> bool:
    """A $ straight after a letter is a unit, as in "k$", and one before ")" too."""
    if state.src[state.pos] != "$" or state.src[state.pos - 1 : state.pos].isalnum():
        return False
    return state.src[state.pos + 1 : state.pos + 2] not in ")]/,." and _dollar_rule(state, silent)


def _code_block(_: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    language = next(iter(tokens[index].info.split()), "")
    return f'<pre tabindex="0"><code>{highlight(tokens[index].content, language)}</code></pre>\n'


def _raw_html(_: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """`<class 'int'>` is text, and would otherwise vanish as an unknown tag."""
    return _OTHER_TAG.sub("&lt;", tokens[index].content)


def _restyled(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    if style := token.attrs.pop("style", None):  # the content security policy forbids style attributes
        token.attrs["align"] = str(style).removeprefix("text-align:")
    if token.type.startswith("heading"):  # the page's own headings come above a lesson's
        token.tag = f"h{min(6, max(3, int(token.tag[1]) + 1))}"
    return str(renderer.renderToken(tokens, index, options, env))


_dollar_rule = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin, allow_labels=False)
_markdown.use(amsmath_plugin)
_markdown.inline.ruler.at("math_inline", _inline_formula)
for _names, _rule in (
    (("math_inline", "math_inline_double", "math_block", "amsmath"), _formula),
    (("fence", "code_block"), _code_block),
    (("html_inline", "html_block"), _raw_html),
    (("th_open", "td_open", "heading_open", "heading_close"), _restyled),
):
    for _name in _names:
        _markdown.add_render_rule(_name, _rule)
