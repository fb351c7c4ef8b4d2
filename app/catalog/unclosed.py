"""Finds the quotation mark or bracket that was never closed in a YAML file.

YAML reads on to the next closing sign, however far below that is, and complains there or not at all. The sign of such
a text is that it takes in a key or a list item that, by its indentation, stands outside it.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

_KEY_OR_ITEM = re.compile(r"""( *)(?:-|[\w.-]+:|"[^"]*":|'[^']*':)(?: |$)""")
_AFTER_A_TEXT = re.compile(r"\s*(?:[,:\]}#]|$)")
_CLOSING = {"[": "]", "{": "}"}
_DEEPEST = 20


@dataclass(frozen=True)
class Opening:
    sign: str
    line: int
    """Counted from 0, as in YAML's marks."""


class _EndlessText(yaml.ScalarToken):
    """A quoted text that runs into the end of the file or of its document."""


def find(text: str, lines: list[str], failed_at: float = math.inf) -> Opening | None:
    """`failed_at` is the line at which reading failed, if it did. Nothing that opens below it can be the cause."""
    indents = [-1]
    brackets: list[Opening] = []
    outside_at = math.inf
    for token in _tokens(text, lines):
        kind, line = type(token), token.start_mark.line
        if len(brackets) > _DEEPEST or (line > failed_at and not brackets):
            return None
        if brackets and (line >= max(outside_at, failed_at) or kind is yaml.StreamEndToken):
            return [bracket for bracket in brackets if bracket.line < outside_at][-1]
        if kind in (yaml.BlockMappingStartToken, yaml.BlockSequenceStartToken):
            indents.append(token.start_mark.column)
        elif kind is yaml.BlockEndToken:
            indents.pop()
        elif kind in (yaml.FlowSequenceStartToken, yaml.FlowMappingStartToken):
            if not brackets:
                outside_at = _first_line_outside(lines, line, indents[-1])
            brackets.append(Opening(token.id, line))
        elif kind in (yaml.FlowSequenceEndToken, yaml.FlowMappingEndToken) and brackets:
            if _CLOSING[(bracket := brackets.pop()).sign] != token.id:
                return bracket
        elif kind is _EndlessText:
            return Opening(token.style, line)
        elif kind is yaml.ScalarToken and token.style in ("'", '"') and token.end_mark.line > line:
            end = token.end_mark
            ends_badly = brackets and not _AFTER_A_TEXT.match(lines[end.line], end.column)
            if ends_badly or _first_line_outside(lines, line, indents[-1]) <= end.line:
                return Opening(token.style, line)
    return None


def _tokens(text: str, lines: list[str]) -> Iterator[Any]:
    """If scanning fails, the last token is the quoted text as far as it was read, or else an empty one."""
    try:
        yield from yaml.scan(text, Loader=yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        start, end = error.context_mark, error.problem_mark
        if start and "quoted scalar" in (error.context or ""):
            kind = _EndlessText if "found unexpected" in (error.problem or "") else yaml.ScalarToken
            yield kind("", False, start, end, style=lines[start.line][start.column])
        else:
            yield yaml.ScalarToken("", True, end, end)
    except yaml.reader.ReaderError:
        return


def _first_line_outside(lines: list[str], start: int, indent: int) -> float:
    for number in range(start + 1, len(lines)):
        if (found := _KEY_OR_ITEM.match(lines[number])) and len(found[1]) <= indent:
            return number
    return math.inf
