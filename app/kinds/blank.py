"""A step with gaps to fill."""

import ast
import re
import textwrap
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field

from app.checking.spec import Faults, Many, Verbatim, parse_opening
from app.checking.verdict import Verdict
from app.kinds.base import TEXTS, AnswerError, AnswerShape, Context, Shuffle, Step, answer_as, by_share
from app.text.messages import gettext, ngettext
from app.text.wording import counted

_GAP = re.compile(r"_{4,}")
_FENCE = re.compile(r"\A\s*(?:```\w*\n(?P<block>.*)\n```|`(?P<span>[^`]*)`)\s*\Z", re.DOTALL)
_TOKEN = re.compile(r"""(["'])(.*?)\1|(\w+|\S)""")
_LONGEST_ANSWER = 500
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d\u00a0", "''\"\" ")


class BlankStep(Step):
    """A line of code or a sentence with gaps. The score is the share of gaps that are right."""

    is_quiz: ClassVar[bool] = True
    answer_shape: ClassVar[AnswerShape] = "list"
    runs_code: ClassVar[bool] = False

    template: Verbatim
    """The text, with `____` for each gap. If it is Python once filled in, it is shown and compared as code."""
    answers: Annotated[Many[Annotated[Many[Verbatim], Field(min_length=1)]], Field(min_length=1)]
    """One entry for each gap: a text, or a list of accepted texts."""

    @property
    def _pieces(self) -> list[str]:
        fenced = _FENCE.match(self.template)
        return _GAP.split((fenced["block"] or fenced["span"] or "") if fenced else self.template.rstrip("\n"))

    @property
    def _first_answers(self) -> list[str]:
        return [accepted[0] for accepted in self.answers]

    @property
    def _is_code(self) -> bool:
        return bool(_FENCE.match(self.template)) or self._meaning(self._first_answers) is not None

    def faults(self, earlier: Mapping[str, Step]) -> Faults:
        gaps = len(self._pieces) - 1
        if not gaps:
            yield ("template",), '"template" has no gap. Write each as four underscores: ____'
        elif gaps != len(self.answers):
            said = f'"template" has {counted(gaps, "gap")} (____), and "answers" fills {len(self.answers)}'
            yield ("answers",), f"{said}. Several accepted texts for one gap go in a list of their own"

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        return {"pieces": self._pieces, "is_code": self._is_code}

    def question(self, shown: dict[str, Any]) -> str:
        return f"```\n{'____'.join(shown['pieces'])}\n```"

    def grade(self, answer: object, context: Context) -> Verdict:
        texts = answer_as(TEXTS, answer, gettext("The answer to this step must be a list with a text for each gap."))
        if len(texts) != len(self.answers) or any(len(text) > _LONGEST_ANSWER for text in texts):
            raise AnswerError(
                ngettext(
                    "Give %(count)s text of at most %(length)s characters.",
                    "Give %(count)s texts of at most %(length)s characters.",
                    len(self.answers),
                    length=_LONGEST_ANSWER,
                )
            )
        parts = [self._fits(gap, text) for gap, text in enumerate(texts)]
        share = ngettext(
            "%(count)s of %(total)s gaps is right.",
            "%(count)s of %(total)s gaps are right.",
            sum(parts),
            total=len(parts),
        )
        return by_share(parts, share if len(parts) > 1 else gettext("That does not fit the gap."))

    def right_answer(self, context: Context) -> object:
        return self._first_answers

    def _fits(self, gap: int, text: str) -> bool:
        def meaning(candidate: str) -> object:
            candidate = unicodedata.normalize("NFC", candidate).translate(_STRAIGHT_QUOTES).strip()
            filled = [candidate if index == gap else right for index, right in enumerate(self._first_answers)]
            if self._meaning(self._first_answers):
                return self._meaning(filled) or candidate
            # Capitals matter only where the gap stands in code.
            in_code = self._is_code or "".join(self._pieces[: gap + 1]).count("`") % 2
            tokens = _TOKEN.findall(candidate if in_code else candidate.casefold())
            return [(bool(mark), quoted, word) for mark, quoted, word in tokens]

        return meaning(text) in map(meaning, self.answers[gap])

    def _meaning(self, texts: list[str]) -> str | None:
        """The filled template's syntax tree, in which spacing and quotes have no part. None if it is not code."""
        source = textwrap.dedent("".join(piece + text for piece, text in zip(self._pieces, [*texts, ""], strict=False)))
        tree = parse_opening(source)
        # A sentence such as "Inertia is ____" parses too, but has none of code's punctuation.
        if tree is None or not re.search(r"[=(\[]|\w\.\w|^\s*(import|from) |:\s*$", source):
            return None
        try:
            return ast.dump(tree)
        except RecursionError:
            return None
