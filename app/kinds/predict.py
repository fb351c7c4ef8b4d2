"""A step that asks what a program prints."""

from typing import Any, ClassVar

from app.checking.compare import Comparison, matches, tidy
from app.checking.keys import Match
from app.checking.solutions import Standard
from app.checking.spec import Verbatim
from app.checking.verdict import BrokenStepError, Verdict
from app.kinds.base import TEXT, AnswerError, AnswerShape, Context, Shuffle, answer_as
from app.kinds.runnable import ProgramStep
from app.text.messages import gettext
from sandbox.protocol import Job, Prelude


class PredictStep(ProgramStep):
    """The learner reads a program and types what it prints."""

    is_quiz: ClassVar[bool] = True
    answer_shape: ClassVar[AnswerShape] = "text"

    code: Verbatim
    """The program. It is shown, and the learner cannot run it here."""
    match: Match = Match()
    """Loosens the comparison."""

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        return {"code": self.code}

    def grade(self, answer: object, context: Context) -> Verdict:
        guess = answer_as(TEXT, answer, gettext("The answer to this step must be text."))
        if not tidy(guess):
            raise AnswerError(gettext("Type what you think the program prints."))
        expected = self.right_answer(context)
        comparison = Comparison(expected, guess, self.match)
        if comparison.first_difference is None:
            return Verdict(1, gettext("That's right."))
        # The feedback quotes nothing, as that would be the answer.
        if matches(expected, guess, self.match.model_copy(update={"ignore_spacing": True})):
            return Verdict(0, gettext("Nearly: only the spacing differs from what Python prints."))
        if comparison.first_difference:
            return Verdict(
                0, gettext("Right up to line %(line)s, but not after that.", line=comparison.first_difference)
            )
        return Verdict(0, gettext("It prints something else. Follow it line by line, and note each value."))

    def job(self, context: Context) -> Job:
        return self.surroundings(context, authors=True).job(self.code)

    def right_answer(self, context: Context) -> str:
        printed = tidy(context.checker.authors_result(self.job(context), Standard(self.match)).printed)
        if not printed:
            raise BrokenStepError("the code prints nothing, so there is nothing to predict")
        return printed

    def as_prelude(self, context: Context, *, authors: bool) -> Prelude:
        return Prelude(self.code)
