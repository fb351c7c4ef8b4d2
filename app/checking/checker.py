"""Checks a learner's code against an exercise, case by case."""

import functools
from dataclasses import dataclass, replace

from app.checking import endings, plots, rules, shared_names
from app.checking.bindings import Part
from app.checking.compare import matches
from app.checking.exercise import Exercise, Surroundings, first_line, program
from app.checking.judge import Expectation, judge
from app.checking.keys import Case, Match
from app.checking.oracle import Oracle
from app.checking.slips import likely_slip
from app.checking.solutions import USUAL, Expectations, Standard, require_ending, steady_result
from app.checking.syntax import Lines, is_too_long_for_advice
from app.checking.verdict import BrokenStepError, CaseVerdict, Failure, Finding, Verdict
from app.text.messages import Message, gettext, ngettext, sentences, verbatim
from sandbox import observations
from sandbox.client import Runner
from sandbox.protocol import Caller, Ending, Job, RunResult


@dataclass(frozen=True)
class Checker:
    """Runs programs on behalf of one caller."""

    runner: Runner
    oracle: Oracle
    caller: Caller

    def run(self, job: Job) -> RunResult:
        return self.runner.run(job, self.caller)

    def authors_result(self, job: Job, standard: Standard = USUAL) -> RunResult:
        return steady_result(self.oracle, self.caller, job, standard)

    def drawing(self, job: Job) -> list[str]:
        """The stored figures of an author's program."""

        def drawn(result: RunResult, _: object) -> None:
            require_ending(job, result)
            if not result.figures:
                raise BrokenStepError("the figure's code draws nothing")

        return self.oracle.result(job, self.caller, drawn, "drawn").figures

    def expectations(self, exercise: Exercise) -> Expectations:
        return Expectations(self.oracle, self.caller, exercise)

    def check(self, exercise: Exercise, lines: str, surroundings: Surroundings) -> Verdict:
        """Visible cases come first, and the check stops at the first that fails."""
        cases = sorted(exercise.cases, key=lambda case: case.hidden)
        expectations = self.expectations(exercise)
        verdicts: list[CaseVerdict] = []
        shown: list[RunResult] = []
        for case, expectation in [(case, expectations.of(case)) for case in cases]:
            job = expectation.fitted(exercise.job(lines, case, surroundings, draw=not case.hidden))
            result = self.run(job)
            finding = judge(expectation, job, result)
            verdicts.append(CaseVerdict.of(case, expectation.text, job, result, finding))
            if finding:
                if case.hidden:
                    finding = _for_hidden_case(exercise, lines, case, finding, result, shown, expectation.text)
                ran = result.ending is Ending.FINISHED  # and so is safe to parse
                if ran and (slip := likely_slip(Lines(exercise.given, lines), only_sure=finding.named)):
                    finding = replace(finding, sentence=sentences(finding.sentence, slip), named=True)
                if message := self._foreseen(exercise, expectations, case, job, result, bool(shown)):
                    finding = replace(finding, sentence=verbatim(message), named=True)
                elif clash := _clash(exercise, lines, case, result):
                    finding = replace(finding, sentence=sentences(finding.sentence, clash), named=True)
                return Verdict(0, finding.sentence, finding.named, tuple(verdicts))
            if not case.hidden:
                shown.append(result)
        if broken := self.broken_rule(exercise, lines, surroundings):
            return Verdict(0, broken, cases=tuple(verdicts))
        praise = ngettext(
            "Your code is right in its %(count)s case.", "Your code is right in all %(count)s cases.", len(cases)
        )
        return Verdict(1, praise if len(cases) > 1 else gettext("That's right."), cases=tuple(verdicts))

    def broken_rule(self, exercise: Exercise, lines: str, surroundings: Surroundings) -> Message | None:
        """For lines that have run."""

        def exports(module: str) -> list[str]:
            bare = replace(surroundings, preludes=())
            return self.run(bare.job(f"from {module} import *\nprint(*globals())")).printed.split()

        if not exercise.require and not exercise.forbid:
            return None
        return rules.broken_rule(exercise, lines, surroundings.preludes, functools.cache(exports))

    def _foreseen(
        self,
        exercise: Exercise,
        expectations: Expectations,
        case: Case,
        job: Job,
        result: RunResult,
        passed_shown: bool,
    ) -> str | None:
        """The message of the first mistake that fails just as this run does."""
        right = expectations.of(case)
        for mistake in exercise.mistakes:
            # A mistake that fails on the visible case is not what somebody who passed it has made.
            if passed_shown and not self._passes(exercise, expectations.of(exercise.shown_case), mistake.code):
                continue
            their_job = right.fitted(exercise.authors_job(mistake.code, case))
            theirs = self.oracle.result(their_job, self.caller)
            if theirs.ending is not Ending.FINISHED:
                same = (theirs.ending, _error(theirs)) == (result.ending, _error(result))
            else:
                same = _same_result(right, Standard(exercise.match).expectation(their_job, theirs), job, result)
            if same:
                return mistake.message
        return None

    def _passes(self, exercise: Exercise, expectation: Expectation, code: str) -> bool:
        job = expectation.fitted(exercise.authors_job(code, exercise.shown_case))
        return not judge(expectation, job, self.oracle.result(job, self.caller))


def _error(result: RunResult) -> tuple[str, str] | None:
    return (result.error.type, result.error.message) if result.error else None


def _same_result(right: Expectation, mistaken: Expectation, job: Job, result: RunResult) -> bool:
    """Whether a run agrees with a foreseen mistake in all that the step compares."""
    calls = {place: mistaken.calls.get(place, "") for place in right.calls}
    mistaken = replace(mistaken, text=None if right.text is None else mistaken.text, calls=calls)
    if len(mistaken.seen.values) != len(job.inspect) or judge(mistaken, job, result):
        return False
    theirs, ours = mistaken.seen, observations.read(result)
    both_ways = ((theirs.drawing, ours.drawing), (ours.drawing, theirs.drawing))
    return theirs.recorded == ours.recorded and not any(plots.difference(right.plot, a, b) for a, b in both_ways)


def _clash(exercise: Exercise, lines: str, case: Case, result: RunResult) -> Message | None:
    error = result.error
    compiled = result.ending is Ending.FINISHED or (error and error.line and "SyntaxError" not in error.bases)
    if not compiled or is_too_long_for_advice(lines):
        return None
    source = Part(program(exercise.given, lines), first_line(exercise.given))
    return shared_names.clash(exercise.setup, exercise.given, exercise.solution, exercise.checks_in(case), source)


def _for_hidden_case(
    exercise: Exercise,
    lines: str,
    case: Case,
    finding: Finding,
    result: RunResult,
    shown: list[RunResult],
    expected: str | None,
) -> Finding:
    """What may be said of a hidden case: the kind of failure, and nothing that came out of the run."""
    note = verbatim(case.note)
    gave_result = finding.failure not in (Failure.ENDING, Failure.NO_ERROR)
    if shown and (name := Lines(exercise.given, lines).retyped(list(case.vary))):
        sentence = gettext(
            "Your code has its own copy of the data, so it fails on other data. Use the given name `%(name)s`.",
            name=name,
        )
    elif gave_result and any(_outcome(other) == _outcome(result) for other in shown):
        sentence = sentences(
            gettext("Your code works only for the data shown: on other data its result stays the same."), note
        )
    elif finding.failure is Failure.OUTPUT and expected and matches(expected, result.printed, Match(tolerance=0)):
        sentence = gettext(
            "On a hidden case your numbers are right but written another way. Is a final 0 dropped or added?"
        )
    else:
        kind = endings.on_hidden_case(result) if finding.failure is Failure.ENDING else finding.failure.on_hidden_case
        said = sentences(gettext("That works for the data shown."), kind) if shown else kind
        return Finding(finding.failure, sentences(said, note), named=False)
    return Finding(finding.failure, sentence)


def _outcome(result: RunResult) -> tuple[str, ...]:
    calls = tuple(piece.text for piece in result.console if piece.call is not None)
    return (result.printed, *calls) if result.printed else (result.observations, result.plot_data, *calls)
