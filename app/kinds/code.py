"""A step in which the learner writes code."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from app.checking import rules, syntax
from app.checking.compare import tidy
from app.checking.exercise import Exercise, assignments, first_line, program, unix_lines
from app.checking.keys import Case, Match, Mistake, PlotPart
from app.checking.spec import Expression, Faults, Location, Many, StepId, Verbatim
from app.checking.verdict import Verdict
from app.kinds.base import TEXT, AnswerShape, Context, NotReadyError, Shuffle, Step, answer_as
from app.kinds.runnable import EditableStep
from app.text.messages import gettext
from sandbox.protocol import ADDRESS, PRINTED, Job, Prelude


class CodeStep(EditableStep):
    """The learner writes code, and its results are compared with the solution's."""

    answer_field: ClassVar[str] = "code"
    answer_shape: ClassVar[AnswerShape] = "text"
    no_bearing: ClassVar[frozenset[str]] = Step.no_bearing | {"starter", "mistakes"}

    given: Verbatim = ""
    """Locked lines above the learner's."""
    starter: Verbatim = ""
    """What the learner's lines start as."""
    solution: Verbatim | None = None
    """A right answer: the learner's lines only."""
    after: Verbatim = ""
    """Locked lines below the learner's. A case fails unless they run to their end, so they may hold asserts."""
    expected: Verbatim | None = None
    """Short for one visible case with this `expected`."""
    cases: tuple[Case, ...] = ()
    """The runs that a check makes. By default there is one, visible and without input."""
    inspect: Many[Expression] = ()
    """Expressions whose values after the program must equal those after the solution."""
    plot: Many[PlotPart] = ()
    """The parts of the figures that must agree with the solution's."""
    require: Many[str] = ()
    """Names or constructs that the learner's lines must use."""
    forbid: Many[str] = ()
    """Names or constructs that they must not use."""
    match: Match = Match()
    """Loosens or tightens the comparison."""
    mistakes: tuple[Mistake, ...] = ()
    """Foreseen wrong answers, each with its own message."""
    continues: StepId | None = None
    """An earlier code step. The editor opens with the learner's latest code from it, and `given` carries over."""

    @property
    def all_cases(self) -> tuple[Case, ...]:
        shorthand = () if self.expected is None else (Case(expected=self.expected),)
        return shorthand + self.cases or (Case(),)

    @property
    def shown_case(self) -> Case:
        """The case that Run uses."""
        return next((case for case in self.all_cases if not case.hidden), Case())

    @property
    def opening_code(self) -> str:
        return self.starter

    @property
    def first_line(self) -> int:
        return first_line(self.given)

    @property
    def has_solution(self) -> bool:
        return self.solution is not None

    def inherit(self, earlier: Mapping[str, Step]) -> Step:
        before = earlier.get(self.continues or "")
        if isinstance(before, CodeStep) and "given" not in self.model_fields_set:
            return self.model_copy(update={"given": before.given})
        return self

    def faults(self, earlier: Mapping[str, Step]) -> Faults:
        yield from super().faults(earlier)
        if self.continues and not isinstance(earlier.get(self.continues), CodeStep):
            yield ("continues",), f'"continues" must name an earlier code step, and "{self.continues}" is none'
        if self.solution is None:
            cases = [case for case in self.all_cases if not case.raises]
            inspected = (self.inspect if case.inspect is None else case.inspect for case in cases)
            if self.plot or any(inspected):
                yield (), '"inspect" and "plot" compare with the solution, so this step needs a "solution"'
            elif any(case.expected is None and not (case.after or self.after) for case in cases):
                yield (), 'there is nothing to check against. Add a "solution", or "expected" for every case'
        constructs = ", ".join(rules.CONSTRUCTS)
        for key, words in (("require", self.require), ("forbid", self.forbid)):
            for index, word in enumerate(words):
                if word not in rules.CONSTRUCTS and not re.fullmatch(r"\w+(\.\w+)*", word):
                    yield (
                        (key, index),
                        f'"{word}" must be one bare name, or one of: {constructs}. Put several in a list',
                    )
        yield from _bare_comparisons(("after",), self.after)
        for index, case in enumerate(self.cases):
            yield from _bare_comparisons(("cases", index, "after"), case.after or "")
            for name in case.vary.keys() - assignments(self.given).keys():
                yield ("cases", index, "vary", name), f'"given" has no top-level line that assigns "{name}"'

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        case = self.shown_case
        after = case.after_or(self.after)
        return {"given": self.given.rstrip("\n"), "after": after.rstrip("\n"), "stdin": case.stdin}

    def exercise(self, context: Context) -> Exercise:
        return Exercise(
            setup="\n".join([context.setup, *(step.setup for step in self.chain(context))]),
            given=self.given,
            starter=self.starter,
            after=self.after,
            cases=self.all_cases,
            shown_case=self.shown_case,
            solution=self.solution,
            inspect=self.inspect,
            plot=self.plot,
            require=self.require,
            forbid=self.forbid,
            match=self.match,
            mistakes=self.mistakes,
            authors_surroundings=self.surroundings(context, authors=True),
        )

    def grade(self, answer: object, context: Context) -> Verdict:
        lines = answer_as(TEXT, answer, gettext("The answer to this step must be text, in the field `code`."))
        return context.checker.check(self.exercise(context), lines, self.surroundings(context, authors=False))

    def basis(self) -> dict[str, Any]:
        """Without a solution, it is the starter that tells the rules and the author's checks what a name means."""
        reads_names = self.require or self.forbid or any(case.after_or(self.after) for case in self.all_cases)
        if self.starter and reads_names and not self.solution:
            return {**super().basis(), "starter": self.starter}
        return super().basis()

    def symptom(self, answer: object, verdict: Verdict) -> str | None:
        failed = next((case for case in verdict.cases if not case.passed), None)
        if failed and failed.result and (error := failed.result.error):
            return ADDRESS.sub("", f"{error.type}: {error.message}")
        if failed and failed.result and failed.diff:
            printed = "".join(piece.text for piece in failed.result.console if piece.kind in PRINTED)
            return ADDRESS.sub("", tidy(printed)) or None
        return None

    @property
    def is_meant_to_raise(self) -> bool:
        return self.shown_case.raises is not None

    def continued(self, steps: Mapping[str, Step]) -> EditableStep | None:
        earlier = steps.get(self.continues or "")
        return earlier if isinstance(earlier, CodeStep) else None

    def job_to_run(self, lines: str, stdin: str | None, context: Context) -> Job:
        job = self.exercise(context).job(lines, self.shown_case, self.surroundings(context, authors=False), draw=True)
        return replace(job, stdin=job.stdin if stdin is None else unix_lines(stdin), inspect=(), plots=False)

    def right_answer(self, context: Context) -> object:
        return self.solution

    def as_prelude(self, context: Context, *, authors: bool) -> Prelude:
        lines = (self.solution or self.starter) if authors else context.passing_code(self)
        if lines is None:
            raise NotReadyError(
                gettext(
                    'This step builds on your code from "%(step)s". Pass that step first.', step=self.title or self.id
                )
            )
        case = self.shown_case
        return Prelude(program(self.given, lines) + case.after_or(self.after), case.stdin, bool(case.raises))


def _bare_comparisons(location: Location, after: str) -> Faults:
    for comparison in syntax.bare_comparisons(after):
        yield location, f"`{comparison}` can never fail, as its result is thrown away. Put `assert` before it"
