"""The building blocks of the lesson format's models."""

import ast
import warnings
from collections.abc import Iterator
from enum import Enum
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

T = TypeVar("T")

Location = tuple[str | int, ...]
Faults = Iterator[tuple[Location, str]]
"""What is wrong, and at which key, counted from the model that says so."""

# Odd escapes in somebody's program are for its own run to report.
warnings.filterwarnings("ignore", module="<lesson>")


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


class Content(Enum):
    """What a text is. It tells the reader which of YAML's habits would change its meaning."""

    PROSE = "prose"
    MARKDOWN = "markdown"
    VERBATIM = "verbatim"


def parse(source: str, mode: str = "exec") -> ast.AST | None:
    """The syntax tree, or None if this is not Python."""
    try:
        return ast.parse(source, "<lesson>", mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_opening(source: str) -> ast.AST | None:
    """As `parse`, for code whose last line may open a block that it leaves empty."""
    return parse(source) or parse(f"{source}\n{' ' * 40}pass")


def _expression(text: str) -> str:
    if parse(text.strip(), "eval") is None:
        raise ValueError(f"`{text.strip()}` is not a Python expression. If it is cut short, put it in quotes")
    return text.strip()


def _listed(value: object) -> object:
    if value == "":
        return []
    return [value] if isinstance(value, str) else value


Prose = Annotated[str, Content.PROSE]
Markdown = Annotated[str, Content.MARKDOWN]
Verbatim = Annotated[str, Content.VERBATIM]
Expression = Annotated[str, Content.VERBATIM, AfterValidator(_expression)]
StepId = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=80)]
Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]
"""A list, or one item written bare."""
