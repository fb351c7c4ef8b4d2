"""What a run saw of its own values and figures, read as plain data by whoever asked for it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sandbox.drawing import Drawing
from sandbox.protocol import RunResult


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)


class Value(_Data):
    """Anything but a single int, float, text, truth value or None.

    grid       An array, list, Series or DataFrame: `cells` in row order. Default labels 0, 1, 2... are left out.
    dict, set  The keys are in `index`. The fields of a dataclass are keys too.
    number     A Decimal, Fraction, float32 or complex number: `cells` holds its real and imaginary parts.
    other      Known only by its `text`.
    error      Evaluating it raised `type`.
    """

    kind: Literal["grid", "dict", "set", "number", "other", "error", "too_large"]
    type: str
    bases: tuple[str, ...] = ()
    """For an error, its class and those above. Otherwise whichever it can equal of list, tuple, dict and set."""
    shape: Annotated[tuple[Annotated[int, Field(ge=0)], ...], Field(max_length=64)] = ()
    cells: tuple["Cell", ...] = ()
    index: tuple["Cell", ...] | None = None
    columns: tuple["Cell", ...] | None = None
    labelled: bool = False
    """It is a pandas object, and so has labels even where they are left out."""
    single: bool = False
    """Its numbers have single precision."""
    text: str = ""


Cell = Annotated[int | float | str | bool | Value | None, Field(union_mode="left_to_right")]


class Glimpse(_Data):
    """A short view of a value: `text`, or for an array or table some of its cells. "…" marks a text that is cut."""

    name: str
    type: str
    shape: tuple[int, ...] | None = None
    text: str = ""
    rows: tuple[tuple[str, ...], ...] | None = None
    index: tuple[str, ...] | None = None
    columns: tuple[str, ...] | None = None
    row_numbers: tuple[int, ...] = ()
    column_numbers: tuple[int, ...] = ()
    """These two say which rows and columns `rows` holds. An array has a row for each run along its last axis."""
    changed_cells: tuple[tuple[int, int], ...] = ()
    """In a trace, the places in `rows` that differ from the variable's previous glimpse."""
    changed_parts: tuple[tuple[str, str], ...] = ()
    """In a trace, changes that `text` may not show: a path such as `.scores[57]`, and what is there now."""


class Call(_Data):
    function: str
    line: int


class TraceFrame(_Data):
    event: Literal["line", "return", "yield", "pause", "raise", "end"]
    """`line` is about to run, or its function or the program has just been left there. A coroutine may `pause`."""
    line: int
    call: int = 0
    """The same for all the steps of one call, or of one generator."""
    raised: str = ""
    printed: int
    """How many bytes of stdout have been written."""
    figures: int = 0
    """How many figures have been shown."""
    stack: tuple[Call, ...]
    locals: tuple[int, ...]
    globals: tuple[int, ...]
    """These two hold places in the trace's `glimpses`. A variable has a new place whenever it has changed."""
    not_compared: tuple[int, ...] = ()
    """The places of the variables that were too large to compare at this step, and so may have changed unseen."""


class Trace(_Data):
    frames: tuple[TraceFrame, ...] = ()
    glimpses: tuple[Glimpse, ...] = ()
    full: bool = False
    """The program was stopped because the trace could hold no more."""


class Observations(_Data):
    reached_after: bool = False
    reached_end: bool = False
    raised_in_after: int | None = None
    """The line of `after`, counted from its own start, that was running when the program raised."""
    variables: tuple[Glimpse, ...] = ()
    trace: Trace = Trace()
    values: tuple[Cell, ...] = ()
    recorded: tuple[Cell, ...] = ()
    input_at: int = 0
    """The byte of stdin from which the inspected expressions read."""
    drawing: Drawing = Drawing()
    too_large: bool = False


Value.model_rebuild()


def read(result: RunResult) -> Observations:
    """Empty if the run sent nothing, or nonsense."""
    try:
        seen = Observations.model_validate_json(result.observations)
    except ValidationError:
        return Observations()
    if not seen.drawing.panels:
        return seen
    return seen.model_copy(update={"drawing": seen.drawing.model_copy(update={"data": result.plot_data})})


def read_table(text: str) -> Glimpse | None:
    try:
        return Glimpse.model_validate_json(text)
    except ValidationError:
        return None
