"""A step with pairs to match."""

from typing import Annotated, Any, ClassVar

from pydantic import Field, TypeAdapter

from app.checking.spec import Prose
from app.checking.verdict import Verdict
from app.kinds.base import AnswerError, AnswerShape, Context, Shuffle, Step, answer_as, by_share
from app.text.messages import gettext, ngettext

_MAPPING = TypeAdapter(dict[str, str])


class PairsStep(Step):
    """Each item on the left is matched with one on the right. The score is the share that are right."""

    is_quiz: ClassVar[bool] = True
    answer_shape: ClassVar[AnswerShape] = "mapping"
    runs_code: ClassVar[bool] = False

    pairs: Annotated[dict[str, Annotated[Prose, Field(min_length=1)]], Field(min_length=2)]
    """Left to right. Right sides may repeat."""

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        return {"lefts": shuffle(self.pairs), "rights": shuffle(set(self.pairs.values()))}

    def question(self, shown: dict[str, Any]) -> str:
        return "\n\nwith\n\n".join("\n".join(f"- {text}" for text in shown[side]) for side in ("lefts", "rights"))

    def usable_part(self, answer: object) -> object:
        if not isinstance(answer, dict):
            return answer
        return {left: right if right in self.pairs.values() else "" for left, right in answer.items()}

    def grade(self, answer: object, context: Context) -> Verdict:
        chosen = answer_as(
            _MAPPING, answer, gettext("The answer to this step must be a mapping from left texts to right texts.")
        )
        if not chosen or not chosen.keys() <= self.pairs.keys():
            raise AnswerError(gettext("Match the items shown. If they have changed, reload the page."))
        # The marks follow the answer's order, which tells nothing of the author's.
        lefts = [*chosen, *(self.pairs.keys() - chosen.keys())]
        parts = [chosen.get(left) == self.pairs[left] for left in lefts]
        share = ngettext(
            "%(count)s of %(total)s pairs is right.",
            "%(count)s of %(total)s pairs are right.",
            sum(parts),
            total=len(parts),
        )
        return by_share(parts, share)

    @property
    def guesses_needed(self) -> int:
        # Each verdict says how many pairs are right, so a guesser needs about one try for each.
        return len(self.pairs) if len(set(self.pairs.values())) > 1 else 1

    def right_answer(self, context: Context) -> object:
        return dict(self.pairs)
