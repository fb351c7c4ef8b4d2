"""A step with a program to run and play with."""

from typing import Annotated, Any

from pydantic import Field

from app.checking.exercise import program, unix_lines
from app.checking.keys import ErrorName
from app.checking.spec import Verbatim
from app.kinds.base import Context, Shuffle
from app.kinds.runnable import EditableStep
from sandbox.protocol import Job, Prelude


class ExampleStep(EditableStep):
    """Code to run and change freely. It shows the value of its last expression."""

    code: Verbatim
    """The program."""
    stdin: Verbatim = ""
    """What it reads with `input()`."""
    raises: ErrorName | None = None
    """An exception, such as `ValueError`, that it is meant to raise."""
    points: Annotated[float, Field(ge=0, le=1e6)] = 0
    """The step's weight in the lesson's total."""

    @property
    def opening_code(self) -> str:
        return self.code

    @property
    def is_meant_to_raise(self) -> bool:
        return self.raises is not None

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        return {"given": "", "after": "", "stdin": self.stdin}

    def job_to_run(self, lines: str, stdin: str | None, context: Context) -> Job:
        stdin = unix_lines(self.stdin if stdin is None else stdin)
        return self.surroundings(context, authors=False).job(program("", lines), stdin, echo=True)

    def as_prelude(self, context: Context, *, authors: bool) -> Prelude:
        return Prelude(self.code, self.stdin, bool(self.raises))
