"""Turns a LaTeX formula into MathML that browsers can draw, or says why it cannot.

latex2mathml does the conversion. It passes over what it does not understand, and it uses parts of MathML that Chromium
lacks, so the formula is first put in terms that it knows, and its result is then checked and mended.
"""

import contextlib
import html
import re
import unicodedata
from xml.etree.ElementTree import Element, SubElement, tostring

from latex2mathml.converter import convert_to_element

_ALIGNED = r"\begin{align*}", r"\end{align*}"
_CENTRED = r"\begin{displaylines}", r"\end{displaylines}"
_MATRICES = [f"{brackets}matrix{star}" for brackets in ("", *"pbBvV") for star in ("", "*")]
_KNOWN = [*_MATRICES, "smallmatrix", "array", "cases", "split", "align"]
_ENVIRONMENTS = {
    **{name: (rf"\begin{{{name}}}", rf"\end{{{name}}}") for name in _KNOWN},
    **dict.fromkeys(["align*", "aligned", "alignat", "alignat*", "alignedat", "flalign", "flalign*"], _ALIGNED),
    **dict.fromkeys(["gather", "gather*", "gathered", "multline", "multline*", "multlined"], _CENTRED),
    **dict.fromkeys(["equation", "equation*", "displaymath", "math", "subequations"], ("", "")),
    **dict.fromkeys(["eqnarray", "eqnarray*"], (r"\begin{array}{rcl}", r"\end{array}")),
    "subarray": (r"\begin{array}", r"\end{array}"),
    "dcases": (r"\begin{cases}", r"\end{cases}"),
    "rcases": (r"\left.\begin{array}{ll}", r"\end{array}\right\}"),
}
"""What stands for the beginning and the end of each environment."""

_TOKEN = re.compile(
    r"""
      \\(?P<edge>begin|end)\s*\{(?P<name>[^{}]*)\} (?:(?<=ed\})\[[tbc]\])? (?:(?:(?<=at\})|(?<=at\*\}))\{\d+\})?
    | (?P<row_end>\\\\) \*? (?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?
    | (?P<unseen>\\label\s*\{[^{}]*\} | %.*)
    | (?P<text>\\text(?:bf|it|rm|sf|tt|normal)?\s*\{) (?P<words>[^{}]*) \}
    | \\.
    | [{}]
    """,
    re.VERBOSE,
)
_FORMULA_IN_TEXT = re.compile(r"(?<!\\)\$(.+?)\$")
_ESCAPED_IN_TEXT = re.compile(r"\\([&%$#_\xa0])")
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9a-fA-F]+;")
_PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3, "munderover": 3}


class FormulaError(Exception):
    """Its text says what is wrong with the formula."""


def to_mathml(latex: str, *, inline: bool) -> str:
    rewritten = _in_known_terms(latex)
    try:
        math = convert_to_element(rewritten, display="inline" if inline else "block")
    except Exception as error:  # The converter's exceptions have no common class, and no text.
        raise FormulaError(r"A command, ^ or _ lacks its argument, or \left and \right do not pair up") from error
    for element in list(math.iter()):
        _mend_text(element)
        _mend_parts(element)
        _break_lines(element)
    for table in math.iter("mtable"):
        _move_rules_to_cells(table)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _in_known_terms(latex: str) -> str:
    """Each environment also becomes a group, so that its brackets grow only to its own height."""
    awaited: list[str] = []

    def rewrite(token: re.Match[str]) -> str:
        name = token["name"]
        if token["edge"] and name not in _ENVIRONMENTS:
            raise FormulaError(f'The environment "{name}" is not known')
        if token["edge"] == "begin":
            awaited.append(rf"\end{{{name}}}")
            return "{" + _ENVIRONMENTS[name][0]
        if token["edge"] == "end":
            close(rf"\end{{{name}}}")
            return _ENVIRONMENTS[name][1] + "}"
        if token["text"]:
            return (
                token["text"] + _FORMULA_IN_TEXT.sub(lambda inner: f"}}{inner[1]}{token['text']}", token["words"]) + "}"
            )
        if token[0] == "{":
            awaited.append("}")
        elif token[0] == "}":
            close("}")
        return "" if token["unseen"] else token["row_end"] or token[0]

    def close(closing: str) -> None:
        if not awaited:
            raise FormulaError(f"A {closing} closes nothing")
        if (wanted := awaited.pop()) != closing:
            raise FormulaError(f"A {wanted} is missing before {closing}")

    rewritten = _TOKEN.sub(rewrite, latex)
    if awaited:
        raise FormulaError(f"A {awaited[-1]} is missing")
    return rewritten


def _mend_text(element: Element) -> None:
    """The converter leaves what it does not understand as it was typed, and writes all else as character references."""
    text = element.text or ""
    if text in (r"\nonumber", r"\notag"):
        text = ""
    if text == "&" and element.tag != "mtext":
        raise FormulaError(r"An & stands outside an environment such as aligned. For the sign itself, write \&")
    if element.get("mathvariant") != "monospace" and (command := re.search(r"\\[a-zA-Z]+", text)):
        raise FormulaError(f"The command {command[0]} is not known{' inside a text' * (element.tag == 'mtext')}")
    text = _ESCAPED_IN_TEXT.sub(r"\1", _CHARACTER_REFERENCE.sub(lambda found: html.unescape(found[0]), text))
    if element.tag != "mtext" and (variant := element.get("mathvariant", "normal")) != "normal":
        text = "".join(_in_variant(character, variant) for character in text)
    element.text = text


def _in_variant(character: str, variant: str) -> str:
    """Chromium ignores `mathvariant`, so a bold or script letter has to be Unicode's own character for it."""
    letter = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(character, ""))
    style = variant.upper().replace("BOLD-", "BOLD ").replace("SERIF-", "SERIF ")
    # A few letters, such as the R of the real numbers, were in Unicode before the others and have other names.
    for name in (f"MATHEMATICAL {style} {letter}", f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {letter}"):
        with contextlib.suppress(KeyError):
            return unicodedata.lookup(name)
    return character


def _mend_parts(element: Element) -> None:
    """A browser draws a fraction or a power only if it has the right number of parts."""
    wanted = _PARTS.get(element.tag, len(element))
    if len(element) < wanted:
        raise FormulaError("A fraction, root, ^ or _ lacks one of its parts")
    if surplus := len(element) - wanted:  # A base such as \binom{n}{k} comes as several elements.
        element[: surplus + 1] = [_holding("mrow", element[: surplus + 1])]


def _break_lines(element: Element) -> None:
    r"""Browsers ignore a \\ outside a table, so the lines become the rows of one."""
    lines: list[list[Element]] = [[]]
    for child in element:
        if child.get("linebreak") == "newline":
            lines.append([])
        else:
            lines[-1].append(child)
    if len(lines) > 1 and element.tag not in _PARTS:
        table = Element("mtable", displaystyle="true")
        for line in filter(None, lines):
            SubElement(table, "mtr").append(_holding("mtd", line))
        element[:] = [table]


def _move_rules_to_cells(table: Element) -> None:
    """Chromium draws no rules in a table, so prose.css gives a border to each cell that has one after it."""
    below, beside = (table.attrib.pop(name, "").split() for name in ("rowlines", "columnlines"))
    for row, rule in zip(table, below, strict=False):
        for cell in row:
            cell.set("rowlines", rule)
    for row in table:
        for cell, rule in zip(row, beside, strict=False):
            cell.set("columnlines", rule)


def _holding(tag: str, children: list[Element]) -> Element:
    element = Element(tag)
    element.extend(children)
    return element
