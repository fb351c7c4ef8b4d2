"""What a check comes to."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from app.checking.diff import Diff
from app.checking.keys import Case
from app.text.messages import Message, gettext
from sandbox.protocol import Job, RunResult


def passes(score: Any) -> Any:
    """What "passed" means, for a number and for a column of scores in a query."""
    return score == 1


class BrokenStepError(Exception):
    """The step cannot judge anyone. The message is for its author."""


class Failure(Enum):
    """The kinds of failure, in words that give nothing of a hidden case away."""

    ENDING = gettext("On a hidden case your program does not finish.")
    OUTPUT = gettext("On a hidden case your program does not print the expected text.")
    VALUES = gettext("On a hidden case your program does not arrive at the expected values.")
    ASSERT = gettext("On a hidden case your program fails an `assert`.")
    NO_ERROR = gettext("On a hidden case your program does not raise the expected error.")
    PLOT = gettext("On a hidden case your program does not draw the expected plot.")

    @property
    def on_hidden_case(self) -> Message:
        message: Message = self.value
        return message


@dataclass(frozen=True)
class Finding:
    failure: Failure
    sentence: Message
    named: bool = True
    """Whether the sentence names a cause, or only says where the results differ."""
    diff: Diff | None = None


@dataclass(frozen=True)
class CaseVerdict:
    """Of a hidden case it holds nothing but the note."""

    passed: bool
    hidden: bool
    note: str
    expected: str | None = None
    job: Job | None = None
    result: RunResult | None = None
    diff: Diff | None = None

    @classmethod
    def of(
        cls, case: Case, expected: str | None, job: Job, result: RunResult, finding: Finding | None
    ) -> "CaseVerdict":
        if case.hidden:
            return cls(finding is None, True, case.note)
        return cls(finding is None, False, case.note, expected, job, result, finding.diff if finding else None)


@dataclass(frozen=True)
class Verdict:
    score: float
    feedback: Message
    named: bool = True
    cases: tuple[CaseVerdict, ...] = ()
    parts: tuple[bool, ...] = ()
    """For gaps and pairs: which are right."""
    whys: tuple[tuple[str, str], ...] = ()
    """For a choice: each chosen option that has a `why`, with it."""

    @property
    def passed(self) -> bool:
        return bool(passes(self.score))
