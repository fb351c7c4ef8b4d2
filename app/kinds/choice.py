"""A step with options to choose from."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from app.checking.spec import Faults, Markdown, Spec
from app.checking.verdict import Verdict
from app.kinds.base import TEXTS, AnswerError, AnswerShape, Context, Shuffle, Step, answer_as
from app.text.messages import gettext


class Option(Spec):
    text: Markdown
    """What the learner sees."""
    correct: bool = False
    """Whether it is to be chosen."""
    why: Markdown = ""
    """Shown to a learner who chose it, as `solutions` allows."""


def _option(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


class ChoiceStep(Step):
    """A question with options. If several are correct, they become check boxes."""

    is_quiz: ClassVar[bool] = True
    answer_shape: ClassVar[AnswerShape] = "list"
    runs_code: ClassVar[bool] = False

    options: Annotated[tuple[Annotated[Option, BeforeValidator(_option)], ...], Field(min_length=2)]
    """A wrong option without a `why` may be written as bare text."""

    @property
    def _correct(self) -> list[str]:
        return [option.text for option in self.options if option.correct]

    def faults(self, earlier: Mapping[str, Step]) -> Faults:
        texts = [option.text for option in self.options]
        if not self._correct:
            yield ("options",), 'no option is right. Mark at least one with "correct: true"'
        for index, text in enumerate(texts):
            if text in texts[:index]:
                yield ("options", index), f'the option "{text}" is there twice'

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        return {"options": shuffle(option.text for option in self.options), "several": len(self._correct) > 1}

    def question(self, shown: dict[str, Any]) -> str:
        return "\n".join(f"- {option}" for option in shown["options"])

    def usable_part(self, answer: object) -> object:
        return list(dict.fromkeys(answer)) if isinstance(answer, list) else answer

    def grade(self, answer: object, context: Context) -> Verdict:
        chosen = set(
            answer_as(TEXTS, answer, gettext("The answer to this step must be a list of the chosen options' texts."))
        )
        if not chosen or not chosen <= {option.text for option in self.options}:
            raise AnswerError(gettext("Choose from the options shown. If they have changed, reload the page."))
        whys = tuple(
            sorted((option.text, option.why) for option in self.options if option.why and option.text in chosen)
        )
        if chosen == set(self._correct):
            return Verdict(1, gettext("That's right."), whys=whys)
        several = len(self._correct) > 1
        return Verdict(
            0,
            gettext("Choose all that are right, and no others.")
            if several
            else gettext("That is not the right option."),
            whys=whys,
        )

    def basis(self) -> dict[str, Any]:
        basis = super().basis()
        return {**basis, "options": sorted(basis["options"], key=lambda option: option["text"])}  # they are shuffled

    @property
    def guesses_needed(self) -> int:
        count = len(self.options)
        # Check boxes give away that at least two options are right.
        return count if len(self._correct) == 1 else (1 << count) - count - 1

    def symptom(self, answer: object, verdict: Verdict) -> str:
        return "\n".join(sorted(set(TEXTS.validate_python(answer))))

    def right_answer(self, context: Context) -> object:
        return self._correct
