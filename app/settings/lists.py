"""Reads the settings that are lists."""

import json
import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import PydanticCustomError
from pydantic_settings import NoDecode

_DOMAIN = re.compile(r"\*|(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*", re.ASCII | re.IGNORECASE)


def split_names(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _split_values(value: object) -> object:
    """A group's name may hold spaces. One that holds commas, as LDAP's do, is written in a JSON list."""
    if not isinstance(value, str):
        return value
    if not value.lstrip().startswith("["):
        return [part.strip() for part in value.split(",") if part.strip()]
    try:
        return json.loads(value)
    except ValueError:
        raise PydanticCustomError("values", 'write it as one,two or as the JSON list ["one", "two"]') from None


def _domain(text: str) -> str:
    domain = text.removeprefix("@")
    if not _DOMAIN.fullmatch(domain):
        raise PydanticCustomError(
            "domain",
            '"{text}" is not a domain. Write example.edu or *.example.edu, and an international name in its xn-- form',
            {"text": text},
        )
    return domain.lower()


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(split_names)]
Domains = Annotated[tuple[Annotated[str, AfterValidator(_domain)], ...], NoDecode, BeforeValidator(split_names)]
Values = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], NoDecode, BeforeValidator(_split_values)]
