"""Validates a document against a model, and explains each error in words for the file's author."""

import difflib
import re
import types
import typing
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from app.catalog.document import Document, Written
from app.catalog.problems import BadFileError, Problem
from app.checking.spec import Content, Location, Spec

S = TypeVar("S", bound=Spec)

_EXPECTED_TYPES = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "tuple": 'a list, with "- " before each item',
    "dict": 'a set of "key: value" lines',
    "model": 'a set of "key: value" lines',
}
_MANGLED_LATEX = re.compile(r"[\a\b\f\v\x1b][a-z]|\$[^$\n]{0,200}[\t\r][a-z]")
_FLATTENED_MARKDOWN = re.compile(r"```\w* .*```|(?:^|: )(?:- .* - |1\. .* 2\. )", re.MULTILINE)
# These are the names that other tools use for Rung's keys.
_OTHER_NAMES = {
    "description": ("summary", "text"),
    "name": ("title",),
    "prompt": ("task",),
    "question": ("task",),
    "instructions": ("task",),
    "tests": ("cases",),
    "input": ("stdin",),
    "output": ("expected",),
    "choices": ("options",),
    "answer": ("solution", "answers"),
}
# These keys hold lists of sentences or lines, in which a comma is more likely part of an item than its end.
_COMMAS_ARE_TEXT = ("hints", "captions", "lines", "options")


def validate(model: type[S], data: object, document: Document, base: Location = ()) -> S:
    """Returns `data` as a `model`, or raises BadFileError. `base` is where `data` stands in the document."""
    problems = [
        document.problem(location, message)
        for location, content, text in texts(model, data, base)
        if location in document.written
        and (message := _misreading(location, content, text, document.written[location]))
    ]
    try:
        spec = model.model_validate(data)
    except ValidationError as error:
        lines = {problem.line for problem in problems}
        worded = (_problem_for(model, details, document, base) for details in _root_causes(error))
        raise BadFileError(problems + [problem for problem in worded if problem.line not in lines]) from None
    if problems:
        raise BadFileError(problems)
    return spec


def nearest(word: str, known: typing.Iterable[str]) -> str:
    choices = list(known)
    word = word.strip().lower()
    if word == "answer" and "options" in choices:
        return 'Mark the right option with "correct: true".'
    close = [name for name in _OTHER_NAMES.get(word, ()) if name in choices]
    close = close or difflib.get_close_matches(word, choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"The choices are: {', '.join(choices)}."


def texts(annotation: Any, data: object, location: Location) -> Iterator[tuple[Location, Content, str]]:
    """Yields each text in `data` that the model marks as prose, Markdown or verbatim."""
    if isinstance(data, str):
        if content := _content(annotation):
            yield location, content, data
    elif isinstance(data, dict | list | tuple):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from texts(_annotation_of_item(annotation, key), value, (*location, key))


def _content(annotation: Any) -> Content | None:
    if isinstance(annotation, Content):
        return annotation
    if isinstance(annotation, type) and issubclass(annotation, Spec):  # an option written as bare text
        return _content(_annotation_of_item(annotation, "text"))
    return next(filter(None, map(_content, typing.get_args(annotation))), None)


def _unwrapped(annotation: Any) -> Any:
    while typing.get_origin(annotation) in (Annotated, typing.Union, types.UnionType):
        annotation = typing.get_args(annotation)[0]
    return annotation


def _annotation_of_item(annotation: Any, key: str | int) -> Any:
    annotation = _unwrapped(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Spec):
        field = annotation.model_fields.get(str(key))
        return field and field.rebuild_annotation()
    arguments = typing.get_args(annotation)
    return arguments[typing.get_origin(annotation) is dict] if arguments else None


def _misreading(location: Location, content: Content, text: str, written: Written) -> str | None:
    """Returns a message if YAML's rules read this text otherwise than its author is likely to mean it."""
    key = next(part for part in reversed(location) if isinstance(part, str))
    if written.comment:
        # Prose may carry a comment, if it is set off as one.
        set_off = written.comment.lstrip().startswith("# ") and (written.comment.startswith("  ") or text[-1:] in ".?!")
        if content is Content.VERBATIM or not (text and set_off):
            return (
                f'YAML takes "{written.comment.strip()}" for a comment and drops it. Put the text in quotes, or use `|`'
            )
    if written.style == '"' and content is not Content.VERBATIM and _MANGLED_LATEX.search(text):
        return "in double quotes a backslash starts an escape, which breaks this formula. Use single quotes or `|`"
    if not written.style and key in ("stdin", "expected") and "\\n" in text:
        return "a bare \\n is not a new line. Write `|` and the lines below it, or single quotes to keep it as it is"
    if written.joined and (content is Content.VERBATIM or _FLATTENED_MARKDOWN.search(text[:5000])):
        return f'YAML joins the lines of "{key}" into one. Write `|` after the colon to keep them apart'
    unpaired = any(text.count(left) != text.count(right) for left, right in ("()", "[]", "{}"))
    if written.in_brackets and (unpaired or (key in _COMMAS_ARE_TEXT and " " in text)):
        return f'YAML splits "{key}" at every comma between [ and ]. Write each item on its own line, after "- "'
    return None


def _root_causes(error: ValidationError) -> list[ErrorDetails]:
    """Leaves out errors that only follow from others.

    A list counts as too short when its items are refused, and a misspelt key also counts as missing.
    """
    found = error.errors()
    misspelt = {details["loc"][:-1] for details in found if details["type"] == "extra_forbidden"}
    parents = {details["loc"][:length] for details in found for length in range(len(details["loc"]))}
    return [
        details
        for details in found
        if not (details["type"] == "missing" and details["loc"][:-1] in misspelt)
        and not (details["type"] == "too_short" and details["loc"] in parents)
    ]


def _problem_for(model: type[Spec], details: ErrorDetails, document: Document, base: Location) -> Problem:
    path, kind, value, context = details["loc"], details["type"], details["input"], details.get("ctx", {})
    key = next((part for part in reversed((*base, *path)) if isinstance(part, str)), "the file")
    subject = f'each item of "{key}"' if path and isinstance(path[-1], int) else f'"{key}"'
    if kind == "extra_forbidden":
        owner: Any = model
        for part in path[:-1]:
            owner = _annotation_of_item(owner, part)
        message = f'unknown key "{key}". {nearest(key, _unwrapped(owner).model_fields)}'
    elif kind == "missing":
        message = f'the key "{key}" is missing'
    elif kind == "string_type":
        taken = "[ ] make it a list" if isinstance(value, list) else '": " or { } make it a set of keys'
        message = f"{subject} must be text, but {taken}. Put it in quotes, or write `|` and the text below it"
    elif kind == "literal_error":
        choices = str(context["expected"]).replace(" or ", ", ").replace("'", "").split(", ")
        message = f'{subject} cannot be "{value}". {nearest(str(value), choices)}'
    elif kind == "string_pattern_mismatch":
        message = f'"{value}" cannot be an id. Use letters, digits, "-", "_" and ".", and no spaces'
    elif kind == "value_error":
        message = str(context["error"])
    elif kind == "string_too_short":
        message = f"{subject} is empty"
    elif kind == "too_short":
        message = f"{subject} needs at least {context['min_length']} item(s)"
    elif form := _EXPECTED_TYPES.get(kind.partition("_")[0]):
        message = f"{subject} must be {form}"
    else:
        message = f"{subject}: {details['msg'].replace('Input', 'the value').replace('String', 'the text')}"
    return document.problem((*base, *path), message)
