"""Tests one step like code, in the real sandbox."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from app.catalog.models import Lesson
from app.catalog.problems import Problem
from app.checking import asserts
from app.checking.compare import tidy
from app.checking.exercise import Exercise
from app.checking.judge import Expectation, judge
from app.checking.keys import Case
from app.checking.solutions import DisagreementError, Standard, require_ending
from app.checking.spec import Location
from app.checking.verdict import BrokenStepError, Verdict
from app.kinds.base import Context, Step
from app.kinds.code import CodeStep
from app.kinds.example import ExampleStep
from app.kinds.predict import PredictStep
from sandbox.client import RunnerClient
from sandbox.protocol import Job

_DIFF_LINES = 30


@dataclass(frozen=True)
class StepCheck:
    lesson: Lesson
    step: Step
    context: Context
    reseeded: RunnerClient | None
    """This runner has another hash seed. It is None where no such runner has been started."""

    def problems(self) -> Iterator[Problem]:
        yield from self._figure()
        try:
            if isinstance(self.step, CodeStep):
                yield from self._code(self.step)
            elif isinstance(self.step, ExampleStep):
                job = self.step.job_to_run(self.step.code, None, self.context)
                require_ending(job, self.context.checker.run(job), self.step.raises)
            elif isinstance(self.step, PredictStep):
                self.step.right_answer(self.context)
                job, standard = self.step.job(self.context), Standard(self.step.match)
                self._require_same_with_other_hash_seed(
                    standard.expectation(job, self.context.checker.authors_result(job, standard)), job
                )
        except BrokenStepError as error:
            yield self._problem(("code",), str(error))

    def _problem(self, location: Location, message: str, *, warning: bool = False) -> Problem:
        index = list(self.lesson.steps).index(self.step.id)
        return self.lesson.problem(("steps", index, *location), message, warning=warning)

    def _figure(self) -> Iterator[Problem]:
        if not (figure := self.step.figure):
            return
        if not figure.alt.strip():
            yield self._problem(("figure",), 'the figure has no alt text. Add "alt", saying what it shows')
        try:
            frames = len(self.context.checker.drawing(figure.job(self.context)))
        except BrokenStepError as error:
            yield self._problem(("figure", "code"), str(error))
            return
        if figure.captions and len(figure.captions) != frames:
            said = f"the code draws {frames} frame(s), but there are {len(figure.captions)} captions"
            yield self._problem(("figure", "captions"), f"{said}. Give one for each frame")

    def _code(self, step: CodeStep) -> Iterator[Problem]:
        exercise = step.exercise(self.context)
        by_case, expectations = self.context.checker.expectations(exercise), []
        for index, case in enumerate(exercise.cases):
            try:
                expectations.append(by_case.of(case))
                if exercise.solution is not None:
                    job = expectations[-1].fitted(exercise.authors_job(exercise.solution, case))
                    self._require_same_with_other_hash_seed(expectations[-1], job)
            except DisagreementError as error:
                message = "the solution does not print the expected text. Mend one of them:"
                yield self._problem((*_place_of(step, index), "expected"), message + _diff(error))
                return
            except BrokenStepError as error:
                yield self._problem(
                    (_place_of(step, index) if index or case.vary else ()) or ("solution",),
                    f"{error}{_advice_for(str(error), case)}",
                )
                return
        if step.solution and self.context.checker.broken_rule(exercise, step.solution, exercise.authors_surroundings):
            yield self._problem(("solution",), 'the solution itself breaks "require" or "forbid"')
        yield from self._redundant_cases(step, exercise, expectations)
        yield from self._wrong_answers(step, exercise, expectations)
        if self.lesson.spec.graded:
            yield from self._forgeable(step, exercise, expectations)

    def _forgeable(self, step: CodeStep, exercise: Exercise, expectations: list[Expectation]) -> Iterator[Problem]:
        """Finds checks that a learner could forge.

        A program can make its run claim anything, so only values that are compared outside the run prove it right.
        """
        fix = (
            'Write each check as `assert EXPRESSION == VALUE` with the value in full, or use "inspect" with a solution'
        )
        proven = False
        for index, (case, each) in enumerate(zip(exercise.cases, expectations, strict=True)):
            values = [value for value in each.seen.values if value is not True]
            compared = bool(tidy(each.text or "") or each.calls or each.plot or values)
            proven |= compared or any(equality.value is not True for equality in each.equalities)
            after = exercise.after_in(case)
            only_runs = after and not (each.equalities or each.seen.values or case.raises)
            if not compared and (only_runs or asserts.left_inside(after, each.equalities)):
                place = (*_place_of(step, index), "after") if case.after is not None else ("after",)
                yield self._problem(place, f"a learner's program can forge the result of these lines. {fix}")
                return
        if not proven:
            said = "a learner's program can forge these checks, as none of them takes a value that it must work out"
            yield self._problem((), f"{said}. {fix}")

    def _require_same_with_other_hash_seed(self, expectation: Expectation, job: Job) -> None:
        if self.reseeded and (finding := judge(expectation, job, self.reseeded.run(job, self.context.checker.caller))):
            raise BrokenStepError(f"the result changes with the hash seed, so sort sets before use: {finding.sentence}")

    def _redundant_cases(
        self, step: CodeStep, exercise: Exercise, expectations: list[Expectation]
    ) -> Iterator[Problem]:
        """Finds hidden cases that cannot catch any answer which the other cases let through."""
        jobs = [exercise.authors_job("", case) for case in exercise.cases]
        outcomes = [repr((e, job.after, job.inspect)) for e, job in zip(expectations, jobs, strict=True)]
        for index, case in enumerate(exercise.cases):
            if not case.hidden:
                continue
            others = [job for at, job in enumerate(jobs) if at < index or not exercise.cases[at].hidden]
            reason = None
            if jobs[index] in others:
                reason = "it is the same as another case"
            elif "assert" in jobs[index].after:
                continue  # an assert can test a lot without changing the result that is compared
            elif case.vary and self._unvaried(exercise, case) == repr(expectations[index]):
                reason = "its varied data leaves the solution's result as it is"
            elif len(outcomes) > 1 and len(set(outcomes)) == 1:
                reason = "every case has the same result"
            if reason:
                fix = "Choose data that gives another result"
                yield self._problem(_place_of(step, index), f"this hidden case adds nothing: {reason}. {fix}")

    def _unvaried(self, exercise: Exercise, case: Case) -> str | None:
        """Describes what the case would expect without its `vary`. Returns None if that cannot be worked out."""
        if exercise.solution is None:
            return None
        try:
            return repr(self.context.checker.expectations(exercise).of(case.model_copy(update={"vary": {}})))
        except BrokenStepError:
            return None

    def _wrong_answers(self, step: CodeStep, exercise: Exercise, expectations: list[Expectation]) -> Iterator[Problem]:
        """Tries answers that must fail: empty code, the starter, the foreseen mistakes and a copy of the output."""

        def check(lines: str) -> Verdict:
            return self.context.checker.check(exercise, lines, exercise.authors_surroundings)

        before = self.lesson.steps.get(step.continues or "")
        if check("").passed:
            yield self._problem((), "empty code passes. Check something that only the learner's lines produce")
            return
        if step.starter.strip() and check(step.starter).passed:
            yield self._problem(("starter",), "the starter already passes. Leave the learner something to do")
        if isinstance(before, CodeStep) and before.solution and check(before.solution).passed:
            yield self._problem(("continues",), f'the solution of "{before.id}" already passes here. Ask for more')
        for index, mistake in enumerate(step.mistakes):
            verdict = check(mistake.code)
            if verdict.passed:
                yield self._problem(
                    ("mistakes", index), "this mistake passes. Add a case that tells it from the solution"
                )
            elif verdict.feedback != mistake.message:
                yield self._problem(
                    ("mistakes", index), f"this mistake gets another message: {verdict.feedback}", warning=True
                )
        text = next((e.text for e, case in zip(expectations, exercise.cases, strict=True) if not case.hidden), None)
        if text and check(f"print({tidy(text)!r})").passed:
            message = 'printing the expected text passes. Add a hidden case with "vary" or other "stdin"'
            yield self._problem((), message, warning=not self.lesson.spec.graded)


def _advice_for(error: str, case: Case) -> str:
    if "FileNotFoundError" in error:
        return '. A run finds only the files that are listed under "files"'
    if any(f"name '{value}' is not defined" in error for value in case.vary.values()):
        return """. A value in "vary" is Python, so a text needs its own quotes: "'text'\""""
    return ""


def _place_of(step: CodeStep, case_index: int) -> Location:
    index = case_index - (step.expected is not None)
    return ("cases", index) if step.cases and index >= 0 else ()


def _diff(error: DisagreementError) -> str:
    expected, printed = (tidy(text).split("\n")[:2000] for text in (error.expected, error.printed))
    lines = list(difflib.unified_diff(expected, printed, "expected", "solution", n=2, lineterm=""))
    return "".join(f"\n    {line[:200]}" for line in lines[:_DIFF_LINES])
