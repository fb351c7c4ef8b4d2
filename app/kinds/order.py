"""A step with lines to put in order."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, ClassVar, get_args

from pydantic import BeforeValidator, Field

from app.checking import plots, value_text
from app.checking.bindings import Bindings, Part
from app.checking.compare import tidy
from app.checking.judge import judge
from app.checking.keys import PlotPart
from app.checking.solutions import USUAL, Standard
from app.checking.spec import Verbatim, parse
from app.checking.verdict import BrokenStepError, Verdict
from app.kinds.base import TEXTS, AnswerError, AnswerShape, Context, Shuffle, Step, answer_as
from app.text.messages import gettext
from sandbox import observations


def _split(value: object) -> object:
    return [line for line in value.split("\n") if line.strip()] if isinstance(value, str) else value


def _variables(source: str) -> tuple[str, ...]:
    """A program that neither prints nor draws is known by the values that it leaves in these."""
    names = Bindings([Part(source)]).module.bindings
    return tuple(name for name, bindings in names.items() if not all(each.imported for each in bindings))


class OrderStep(Step):
    """Lines to put in order. If they are a program, any order that prints and draws the same is right."""

    is_quiz: ClassVar[bool] = True
    answer_shape: ClassVar[AnswerShape] = "list"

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
        lines = answer_as(TEXTS, answer, gettext("The answer to this step must be a list of the lines' texts."))
        if sorted(lines) != sorted(self.lines):
            raise AnswerError(gettext("Use each line shown once. If they have changed, reload the page."))
        if tuple(lines) == self.lines or (self._is_code and self._does_the_same(lines, context)):
            return Verdict(1, gettext("That's right."))
        return Verdict(0, gettext("That is not a right order. For each line, ask what must have happened before it."))

    @property
    def guesses_needed(self) -> int:
        orders = math.factorial(len(self.lines)) // math.prod(map(math.factorial, Counter(self.lines).values()))
        return orders - 1 if len(self.lines) > 2 else orders  # more than two lines never start in the right order

    def right_answer(self, context: Context) -> object:
        return list(self.lines)

    def _does_the_same(self, lines: list[str], context: Context) -> bool:
        checker, job = context.checker, context.surroundings().job("\n".join(self.lines))
        try:
            standard = USUAL
            if (first := checker.authors_result(job, standard)).figures:
                job, standard = replace(job, plots=True), Standard(plot=get_args(PlotPart))
            elif not tidy(first.printed):
                job = replace(job, inspect=_variables(job.source))
            result = checker.authors_result(job, standard)
        except BrokenStepError:  # a fragment, not a whole program
            return False
        expectation = standard.expectation(job, result, partial(checker.oracle.result, caller=checker.caller))
        parts = (part for value in expectation.seen.values for part in value_text.parts(value))
        if any(value_text.is_opaque(part) or part.kind in ("error", "too_large") for part in parts):
            return False
        if not (tidy(result.printed) or expectation.seen.drawing.panels or job.inspect):
            return False
        theirs = checker.run(job := replace(job, source="\n".join(lines)))
        if judge(expectation, job, theirs) or len(theirs.figures) != len(result.figures):
            return False
        wanted, drawn = expectation.seen.drawing, observations.read(theirs).drawing
        # A figure that is still open at the end appears here, but plain Python would not show it.
        return drawn.unshown <= wanted.unshown and not plots.difference(standard.plot, drawn, wanted)
