"""Reads the fields of a call to the API from its JSON body, or refuses the call with the reason."""

import json
from collections.abc import Mapping

from flask import g, request

from app.text.messages import gettext
from app.text.refusals import InvalidError, TooLargeError
from sandbox.protocol import MIB, storable

MOST_CODE_BYTES = 100_000
MOST_STDIN_BYTES = MIB
# JSON can take six bytes for a character.
LARGEST_REQUEST = 6 * (MOST_CODE_BYTES + MOST_STDIN_BYTES) + 4096
_MOST_ITEMS = 1000


def in_api() -> bool:
    return request.path.startswith("/api/")


def fields() -> Mapping[str, object]:
    if "fields" not in g:
        g.fields = _json_object(request.get_data(cache=False))
    parsed: Mapping[str, object] = g.fields
    return parsed


def text(name: str, most_bytes: int = 8192) -> str:
    value = optional_text(name, most_bytes)
    if value is None:
        raise InvalidError(gettext('The field "%(name)s" is missing.', name=name))
    return value


def optional_text(name: str, most_bytes: int) -> str | None:
    value = fields().get(name)
    if value is None:
        return None
    if not isinstance(value, str):
        raise InvalidError(gettext('The field "%(name)s" must be text.', name=name))
    _require_size(name, len(value.encode(errors="replace")), most_bytes)
    return storable(value)


def code() -> str:
    return text("code", MOST_CODE_BYTES)


def whole_number(name: str) -> int:
    value = fields().get(name)
    if type(value) is not int or not 0 <= value < 2**31 - 1:
        raise InvalidError(gettext('The field "%(name)s" must be a whole number, 0 or more.', name=name))
    return value


def answer() -> object:
    """Nothing, a text, or a list or mapping of texts. Each kind of step says which it takes."""
    value = fields().get("answer")
    if value is None or isinstance(value, str):
        return optional_text("answer", MOST_CODE_BYTES)
    parts = [*value, *value.values()] if isinstance(value, dict) else value
    if not isinstance(parts, list) or len(parts) > _MOST_ITEMS or not all(isinstance(part, str) for part in parts):
        raise InvalidError(gettext('The field "answer" must be a text, or a short list or mapping of texts.'))
    _require_size("answer", sum(map(len, parts)), MOST_CODE_BYTES)
    if isinstance(value, dict):
        return {storable(left): storable(right) for left, right in value.items()}
    return [storable(part) for part in parts]


def _require_size(name: str, size: int, most: int) -> None:
    if size > most:
        raise TooLargeError(
            gettext(
                'The field "%(name)s" is too long: %(size)s bytes, and the limit is %(most)s.',
                name=name,
                size=size,
                most=most,
            )
        )


def _json_object(body: bytes) -> Mapping[str, object]:
    try:
        parsed = json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        raise InvalidError(gettext("The request's body is not valid JSON: %(error)s.", error=str(error))) from None
    if not isinstance(parsed, dict):
        raise InvalidError(gettext("The request's body must be a JSON object."))
    return parsed
