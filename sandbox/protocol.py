"""What callers send to a runner and what they get back."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

MIB = 1024 * 1024
OBSERVATION_BYTES = 4 * MIB
PLOT_DATA_BYTES = 24 * MIB
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
"""The part of an object's repr that differs from run to run."""
FINGERPRINT_HEADER = "Runner-Fingerprint"

PRINTED = ("text", "plain", "unfinished")
"""The kinds of console piece that `print` makes."""

Rounding = Literal["up", "down"]


class RunnerError(Exception):
    """Raised for a fault of the server and not of the program. The same job may succeed if it is sent again."""


class JobCancelledError(Exception):
    """Raised in place of a result once the job's caller has said that nobody waits for it."""


class UnsafeHostError(Exception):
    """Code cannot be confined here. The message says why and what to do."""


class Ending(StrEnum):
    FINISHED = "finished"
    RAISED = "raised"
    CRASHED = "crashed"
    OUT_OF_TIME = "out_of_time"
    OUT_OF_MEMORY = "out_of_memory"
    TOO_MUCH_OUTPUT = "too_much_output"


class Limit(StrEnum):
    """The limit that stopped a run."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    FIGURES = "figures"
    DISK = "disk"

    @property
    def ending(self) -> Ending:
        if self in (Limit.CPU, Limit.WALL):
            return Ending.OUT_OF_TIME
        return Ending.OUT_OF_MEMORY if self is Limit.MEMORY else Ending.TOO_MUCH_OUTPUT


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 5
    wall_seconds: float = 10
    memory_mb: int = 512
    output_bytes: int = MIB
    figures: int = 20
    disk_mb: int = 64
    files: int = 1000
    threads: int = 64


@dataclass(frozen=True)
class Prelude:
    """Code that runs first, with its own stdin, and with its output and figures dropped."""

    source: str
    stdin: str = ""
    may_raise: bool = False


@dataclass(frozen=True)
class File:
    path: str
    base64: str


@dataclass(frozen=True)
class Job:
    """`preludes`, `source` and `after` run in that order in one namespace. The rest says what to observe."""

    source: str
    stdin: str = ""
    limits: Limits = Limits()
    preludes: tuple[Prelude, ...] = ()
    after: str = ""
    """This code is numbered on from `source` but compiled apart, so `source` cannot swallow it in a string or a block.
    """
    files: tuple[File, ...] = ()
    inspect: tuple[str, ...] = ()
    """Expressions to evaluate at the end."""
    inspect_input_at: int | None = None
    """The byte of `stdin` from which those expressions read. By default they go on where the program stopped."""
    recorded: tuple[int, ...] = ()
    """The places, among the top-level statements of `after`, of expressions whose values are wanted."""
    kept_names: tuple[str, ...] = ()
    """In `after` and `inspect`, these mean what they meant before `source` ran."""
    keep_rows: bool = False
    """Describe an inspected list of lists as such, and not as one grid."""
    plots: bool = False
    """Describe what the figures show."""
    draw: bool = True
    """Send the figures as pictures."""
    echo: bool = False
    """Show the value of a last expression, as a notebook does, and offer `display`."""
    variables: bool = False
    """Take a glimpse of each variable at the end."""
    trace_from: int | None = None
    """Record the program's state at each step, from this line on."""
    rounding: tuple[Rounding, int] | None = None
    """Round arithmetic in this direction from this line on, and skip asserts."""


@dataclass(frozen=True)
class Caller:
    """Identifies the caller whose turn in the queue a job takes."""

    name: str
    guest: bool = False
    background: bool = False
    """A background caller gets only the slots that nobody else wants."""
    arrived_at: float | None = None
    """When the request came in, as a Unix time. All of its jobs keep that place in the queue."""
    request: str = ""
    """Names the jobs that are cancelled together. A request that is sent again keeps its time, but not this name."""


@dataclass(frozen=True)
class RunRequest:
    """The body of `POST /run`."""

    job: Job
    caller: Caller


@dataclass(frozen=True)
class Piece:
    """A stretch of the console.

    `unfinished` is a printed line that was still open when `input()` was called, and so looks like its prompt.
    `typed` echoes the answer to a prompt. A figure's text is a PNG in base64. A table's text is untrusted JSON for
    a Glimpse, and stands in for the `plain` piece before it.
    """

    kind: Literal["text", "plain", "unfinished", "prompt", "typed", "stderr", "figure", "table"]
    text: str
    call: int | None = None
    """The index in the job's `inspect` of the expression that wrote this piece, or None if the program wrote it."""


@dataclass(frozen=True)
class Raised:
    type: str
    message: str
    line: int | None
    """The line is None if the error arose outside `source` and `after`."""
    similar: str | None = None
    """An existing name, attribute or key that is spelt like the missing one."""
    bases: tuple[str, ...] = ()
    """The names of the exception's class and of its base classes."""


@dataclass(frozen=True)
class RunResult:
    ending: Ending
    console: tuple[Piece, ...] = ()
    error: Raised | None = None
    limit: Limit | None = None
    exit_code: int = 0
    """The exit code is as `subprocess` gives it, so it is minus the signal's number if a signal ended the program."""
    observations: str = ""
    """Untrusted JSON, for `sandbox.observations.read`. It may be empty."""
    plot_data: str = ""
    """In base64, the numbers that the observed plots refer to."""

    def text(self, *kinds: str, call: int | None = None) -> str:
        """Returns the text of these kinds of piece, as the program or one inspected expression wrote it."""
        return "".join(piece.text for piece in self.console if piece.kind in kinds and piece.call == call)

    @property
    def stdout(self) -> str:
        """What plain `python` would have written."""
        return self.text(*PRINTED, "prompt")

    @property
    def stderr(self) -> str:
        return "".join(piece.text for piece in self.console if piece.kind == "stderr")

    @property
    def printed(self) -> str:
        """`stdout` without the prompts of `input()`."""
        return self.text(*PRINTED)

    @property
    def figures(self) -> list[str]:
        return [piece.text for piece in self.console if piece.kind == "figure"]


def escape_surrogates(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def storable(text: str) -> str:
    """Spell out NUL and lone surrogates, which JSON parsers and databases refuse, as Python's own escapes."""
    return escape_surrogates(text).replace("\0", "\\x00")
