"""Reads a YAML file into texts, lists and mappings, remembering where and how each was written.

Every scalar stays text, so `no`, `1.10` and `010` are kept as typed. We build from the parser's events because
its own composer recurses without limit, lets a repeated key win silently and expands aliases without bound.
"""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from app.catalog import unclosed
from app.catalog.problems import BadFileError, Problem
from app.checking.spec import Location

LARGEST_FILE = 1024 * 1024
_WRAP_COLUMN = 80
_DEEPEST = 20
_MOST_NODES = 50_000
_MOST_TEXT = 4 * LARGEST_FILE

_QUOTE_IT = "Put the text in quotes, or write `|` and the text on indented lines below it"
_TIPS = (
    ("mapping values are not allowed", f'": " inside a text starts a new key. {_QUOTE_IT}'),
    ("tab character", "a tab is used for indentation. Use spaces"),
    ("unknown escape", "in double quotes a backslash starts an escape. Use single quotes or `|`"),
    ("cannot start any token", f"a text cannot start with this character. {_QUOTE_IT}"),
    ("expected ',' or", f"the brackets do not pair up, or a text inside them needs quotes. {_QUOTE_IT}"),
    ("alphabetic or numeric", f"a text cannot start with * or &. {_QUOTE_IT}"),
)
_UNCLOSED = {
    '"': 'the quotation mark " that opens on this line is never closed. End the text with another',
    "'": "the quotation mark ' that opens on this line is never closed. End the text with another",
    "[": f"the [ that opens on this line is never closed. Add the ], unless this is a text. {_QUOTE_IT}",
    "{": f"the {{ that opens on this line is never closed. Add the }}, unless this is a text. {_QUOTE_IT}",
}


@dataclass(frozen=True)
class Written:
    """How a text stands in the file."""

    style: str = ""
    """Empty if bare, else its quote or block sign."""
    joined: bool = False
    """YAML has run several of its lines together."""
    comment: str = ""
    """What YAML took for a comment after a bare text, with the spaces before it."""
    in_brackets: bool = False
    """It is one of several bare texts between [ and ]."""


@dataclass
class Document:
    path: Path
    data: Any = None
    written: dict[Location, Written] = field(default_factory=dict)
    lines: dict[Location, int] = field(default_factory=dict)

    def problem(self, location: Location, message: str) -> Problem:
        return Problem.at(self.path, self.lines, location, message)


def read(path: Path) -> Document:
    def refuse(line: int, message: str) -> BadFileError:
        return BadFileError([Problem(path, line, f"{message}.")])

    try:
        if not path.is_file() or path.stat().st_size > LARGEST_FILE:
            raise refuse(1, "a lesson file must be a plain file of at most 1 MiB")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise refuse(
            error.object.count(b"\n", 0, error.start) + 1, "this is not UTF-8. Save the file as UTF-8"
        ) from None
    except OSError as error:
        raise refuse(1, f"the file cannot be read: {error.strerror}") from None

    builder = _Builder(Document(path), text)

    def refuse_if_unclosed(failed_at: float = math.inf) -> None:
        if opening := unclosed.find(text, builder.lines, failed_at):
            raise refuse(opening.line + 1, _UNCLOSED[opening.sign]) from None

    try:
        document = builder.build()
    except _RefusedError as error:
        refuse_if_unclosed(builder.line - 1)
        raise refuse(builder.line, str(error)) from None
    except yaml.MarkedYAMLError as error:
        refuse_if_unclosed(error.problem_mark.line if error.problem_mark else 0)
        raise refuse(*_explain(error, builder.lines)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise refuse(line, "a control character stands here. Remove it, and save the file as UTF-8") from None
    if builder.has_quoted_lines:
        refuse_if_unclosed()
    return document


class _RefusedError(Exception):
    pass


class _Builder:
    def __init__(self, document: Document, text: str) -> None:
        self._document = document
        self._events = yaml.parse(text, Loader=yaml.CBaseLoader)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._nodes = self._characters = 0
        self.lines = re.split("[\n\x85\u2028\u2029]", text)  # as YAML counts them
        self.line = 1
        self.has_quoted_lines = False
        """A text in quotes goes on over several lines, which YAML allows even if it swallows keys."""

    def build(self) -> Document:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(self._next(), ())
                if self._document.data and value:
                    raise _RefusedError("`---` starts a second document here. A file holds one")
                self._document.data = self._document.data or value
        return self._document

    def _next(self) -> Any:
        event: Any = next(self._events)
        self.line = event.start_mark.line + 1
        return event

    def _value(self, event: Any, location: Location) -> Any:
        self._document.lines.setdefault(location, self.line)
        before = self._nodes, self._characters
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _RefusedError(f"a text cannot start with *. {_QUOTE_IT}")
            value, nodes, characters = self._anchors[event.anchor]
            self._count(nodes, characters)
            return value
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise _RefusedError(f"a text cannot start with !. {_QUOTE_IT}")
        if len(location) > _DEEPEST:
            raise _RefusedError("this is nested far deeper than any lesson")
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, location)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(event, location)
        else:
            value = self._mapping(location)
        self._count(1, 0)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._nodes - before[0], self._characters - before[1])
        return value

    def _count(self, nodes: int, characters: int) -> None:
        self._nodes += nodes
        self._characters += characters
        if self._nodes > _MOST_NODES or self._characters > _MOST_TEXT:
            raise _RefusedError("the file, with its aliases spelt out, is far larger than any lesson")

    def _scalar(self, event: Any, location: Location) -> str:
        value, style, start, end = str(event.value), event.style or "", event.start_mark, event.end_mark
        self._count(0, len(value))
        self.has_quoted_lines |= style in ("'", '"') and end.line > start.line
        if "\0" in value:
            raise _RefusedError("in double quotes \\0 is a NUL character. Use single quotes or `|`")
        if style == ">":
            joined = value.strip().count("\n") < _content_lines(self.lines, start.line, end) - 1
        else:
            joined = (
                style != "|" and bool(value) and any(map(_runs_on, pairwise(self.lines[start.line : end.line + 1])))
            )
        rest = self.lines[end.line][end.column : end.column + 200] if not style and end.line < len(self.lines) else ""
        comment = re.match(r"\s+#.*", rest)
        self._document.written[location] = Written(style, joined, comment[0] if comment else "")
        return value

    def _sequence(self, start: Any, location: Location) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            items.append(self._value(event, (*location, len(items))))
        written = self._document.written
        places = [(*location, index) for index, item in enumerate(items) if isinstance(item, str)]
        bare = [place for place in places if place in written and not written[place].style]
        if start.flow_style and len(bare) > 1:
            written.update({place: replace(written[place], in_brackets=True) for place in bare})
        return items

    def _mapping(self, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise _RefusedError(f"brackets at the start of a text make it a list or mapping. {_QUOTE_IT}")
            key = str(event.value)
            if key in mapping:
                raise _RefusedError(
                    f'the key "{key}" is repeated; it is first on line {self._document.lines[(*location, key)]}'
                )
            self._count(1, len(key))
            self._document.lines[(*location, key)] = self.line
            mapping[key] = self._value(self._next(), (*location, key))
        return mapping


def _runs_on(lines: tuple[str, str]) -> bool:
    """Whether YAML joins two lines that somebody meant to keep apart. Programs that write YAML wrap long ones."""
    first, second = (line.rstrip() for line in lines)
    return bool(first and second) and len(first) < _WRAP_COLUMN and not first.endswith("\\")


def _content_lines(lines: list[str], header: int, end: Any) -> int:
    """How many lines a block has, from its first with text to its last."""
    body = lines[header + 1 : end.line] + [lines[end.line][: end.column]] * (end.line < len(lines))
    return "\n".join(body).strip().count("\n") + 1


def _explain(error: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str]:
    problem = error.problem or ""
    mark = error.context_mark if "expected ':'" in problem else error.problem_mark
    number = min(mark.line if mark else 0, len(lines) - 1)
    if lines[number].lstrip(" ").startswith("\t"):
        return number + 1, "a tab is used for indentation. Use spaces"
    for near in range(max(0, number - 1), number + 1):
        if re.match(r"[ -]*(\w+:)?\u00a0", lines[near]):
            return near + 1, "a no-break space, as pasting brings along, stands where YAML needs a plain one. Retype it"
    if lines[number].startswith("```"):
        return number + 1, "``` is not part of the lesson. Remove these lines from the start and end of the file"
    if header := _block_cut_short(lines, number):
        return number + 1, (
            f"this line is indented less than the first line of the block that starts on line {header}. "
            "If that first line is meant to stand further in, write `|2` in place of `|`"
        )
    tip = next((tip for sign, tip in _TIPS if sign in problem), None)
    return number + 1, tip or f"YAML cannot read this ({problem}). Check the indentation. {_QUOTE_IT}"


def _block_cut_short(lines: list[str], number: int) -> int | None:
    """The line of a `|` whose block this line was meant to belong to."""

    def indent(line: str) -> int:
        return len(line) - len(line.lstrip(" -"))

    for above in range(number - 1, -1, -1):
        if lines[above].strip() and indent(lines[above]) < indent(lines[number]):
            return above + 1 if re.search(r"\|[-+]?\s*$", lines[above]) else None
    return None
