"""A step with lines to put in order."""

import math
from collections import Counter
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from app.checking.compare import matches, tidy
from app.checking.verdict import BrokenStepError, Verdict
from app.kinds.base import TEXTS, AnswerError, Context, Shuffle, Step, answer_as
from app.spec import Verbatim, parse
from sandbox.protocol import Ending


def _split(value: object) -> object:
    return [line for line in value.split("\n") if line.strip()] if isinstance(value, str) else value


class OrderStep(Step):
    """Lines to put in order. If they are a program that prints, any order that prints the same is right."""

    is_quiz: ClassVar[bool] = True

    lines: Annotated[tuple[Verbatim, ...], BeforeValidator(_split), Field(min_length=2)]
    """The lines in a right order: a list, or one block of text."""

    @property
    def _is_code(self) -> bool:
        return parse("\n".join(self.lines)) is not None and any(sign in "".join(self.lines) for sign in "=(")

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        lines = shuffle(self.lines)
        # With two lines, never starting right would be the answer.
        if len(lines) > 2 and tuple(lines) == self.lines:
            lines.append(lines.pop(0))
        return {"lines": lines, "is_code": self._is_code}

    def question(self, shown: dict[str, Any]) -> str:
        return "\n".join(["```", *shown["lines"], "```"])

    def grade(self, answer: object, context: Context) -> Verdict:
        lines = answer_as(TEXTS, answer, "a list of the lines' texts")
        if sorted(lines) != sorted(self.lines):
            raise AnswerError("Use each line shown once. If they have changed, reload the page.")
        if tuple(lines) == self.lines or (self._is_code and self._prints_the_same(lines, context)):
            return Verdict(1, "That's right.")
        return Verdict(0, "That is not a right order. For each line, ask what must have happened before it.")

    @property
    def guesses_needed(self) -> int:
        orders = math.factorial(len(self.lines)) // math.prod(map(math.factorial, Counter(self.lines).values()))
        return orders - 1 if len(self.lines) > 2 else orders  # more than two lines never start in the right order

    def right_answer(self, context: Context) -> object:
        return list(self.lines)

    def _prints_the_same(self, lines: list[str], context: Context) -> bool:
        surroundings = context.surroundings()
        try:
            expected = context.checker.authors_result(surroundings.job("\n".join(self.lines))).printed
        except BrokenStepError:  # a fragment, not a whole program
            return False
        if not tidy(expected):
            return False
        result = context.checker.run(surroundings.job("\n".join(lines)))
        return result.ending is Ending.FINISHED and matches(expected, result.printed)
