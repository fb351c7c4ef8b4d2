"""Works out from a step's model which of its keys can change a verdict."""

import functools
import typing
from collections.abc import Mapping, Set
from typing import Any

from pydantic_core import to_jsonable_python

from app.checking.spec import Content, Spec


def basis_of(model: Spec, leave_out: Set[str] = frozenset()) -> dict[str, Any]:
    """Without prose, and without keys that have their default, so that a new key in Rung changes no lesson."""
    basis = {}
    for name, default in _keys_that_count(type(model)).items():
        if name not in leave_out and (value := getattr(model, name)) != default:
            basis[name] = _plain(value)
    return basis


@functools.cache
def _keys_that_count(model: type[Spec]) -> dict[str, object]:
    """Each with its default. Prose that a key requires, such as an option's text, is part of the answer, and counts."""
    return {
        name: field.get_default(call_default_factory=True)
        for name, field in model.model_fields.items()
        if field.is_required() or not _is_prose(field.rebuild_annotation())
    }


def _is_prose(annotation: object) -> bool:
    if isinstance(annotation, Content):
        return annotation is not Content.VERBATIM
    return any(map(_is_prose, typing.get_args(annotation)))


def _plain(value: object) -> Any:
    if isinstance(value, Spec):
        return basis_of(value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value if isinstance(value, str) else to_jsonable_python(value)
