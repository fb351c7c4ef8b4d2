"""The keys of a lesson file that say how code is checked."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from app.checking.spec import Expression, Many, Prose, Spec, Verbatim

PlotPart = Literal["data", "lines", "points", "groups", "title", "labels", "legend"]
ErrorName = Annotated[str, Field(pattern=r"^\w+(\.\w+)*$"), AfterValidator(lambda name: name.rpartition(".")[2])]


class Case(Spec):
    stdin: Verbatim = ""
    """What the program reads with `input()`."""
    expected: Verbatim | None = None
    """What it must print. Without this key, the text comes from the solution."""
    hidden: bool = False
    """Learners see only the `note` of a hidden case, and the kind of failure."""
    vary: dict[str, Expression] = Field(default_factory=dict)
    """New values for names that `given` assigns. Later lines see the new data."""
    note: Prose = ""
    """A word on what the case tries."""
    after: Verbatim | None = None
    """Replaces the step's `after` for this case."""
    inspect: Many[Expression] | None = None
    """Replaces the step's `inspect` for this case."""
    raises: ErrorName | None = None
    """An exception, such as `ValueError`, that the program or an inspected call must raise. Its subclasses count."""

    def after_or(self, steps_own: str) -> str:
        return steps_own if self.after is None else self.after


class Match(Spec):
    tolerance: Annotated[float, Field(ge=0)] | None = None
    """Numbers may differ by this much, in printed text and in inspected values."""
    ignore_case: bool = False
    """Capitals do not matter."""
    ignore_spacing: bool = False
    """Indentation, empty lines and the amount of space between words do not matter."""
    any_order: bool = False
    """Printed lines may come in any order, and so may the labelled rows and columns of pandas objects."""
    ignore_output: bool = False
    """Printed text is not compared at all."""
    types: bool = False
    """The Python types of inspected values must agree too: `4.0` is not `4`, and a list is not a tuple."""
    prompts: bool = False
    """The prompts of `input()` are compared as printed text."""


class Mistake(Spec):
    code: Verbatim
    """A wrong answer that you foresee, as the learner's lines."""
    message: Prose
    """Shown to a learner whose result equals this code's. `Backticks` mark code."""


class StepLimits(Spec):
    seconds: Annotated[float, Field(gt=0)] | None = None
    """Processor time for one run. The clock time allowed is twice this."""
    memory_mb: Annotated[int, Field(ge=16)] | None = None
    """Memory for one run, beyond the loaded libraries."""
