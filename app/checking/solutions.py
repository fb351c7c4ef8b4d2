"""Turns authors' programs into expectations, and refuses those that cannot judge anyone."""

import ast
import builtins
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from app.checking import asserts, endings, plots, printed, value_text
from app.checking.compare import EXACT, tidy
from app.checking.exercise import Exercise, first_line
from app.checking.judge import Expectation, judge
from app.checking.keys import Case, Match, PlotPart
from app.checking.noise import Noise
from app.checking.oracle import Oracle
from app.checking.spec import parse
from app.checking.verdict import BrokenStepError
from app.text.wording import quote
from sandbox import observations
from sandbox.drawing import MOST_PANELS, MOST_SERIES
from sandbox.observations import Cell, Observations, Value
from sandbox.protocol import Caller, Ending, Job, RunResult


class DisagreementError(BrokenStepError):
    def __init__(self, expected: str, printed: str) -> None:
        super().__init__(f"the solution prints {quote(tidy(printed))}, but `expected` is {quote(tidy(expected))}")
        self.expected, self.printed = expected, printed


@dataclass(frozen=True)
class Standard:
    """What counts in the result of an author's program."""

    match: Match = EXACT
    plot: tuple[PlotPart, ...] = ()
    raises: str | None = None
    first_line: int = 1

    def expectation(self, job: Job, result: RunResult, run: Callable[[Job], RunResult] | None = None) -> Expectation:
        """That another run gives this result. `run` serves to tell rounding noise, should that matter."""
        texts = {
            call: printed.by_author(job.source, result, self.match, call) for call in (None, *range(len(job.inspect)))
        }
        quiet = self.match.ignore_output
        return Expectation(
            text=None if quiet else texts[None],
            seen=observations.read(result),
            match=self.match,
            plot=self.plot,
            calls={call: text for call, text in texts.items() if call is not None and tidy(text) and not quiet},
            raises=self.raises if result.error else None,
            noise=Noise(job, result, self.first_line, run) if run else None,
        )


USUAL = Standard()


def steady_result(oracle: Oracle, caller: Caller, job: Job, standard: Standard) -> RunResult:
    """The stored result of a program that must end well, and give the same result every time as far as it counts."""

    def vet(result: RunResult, run: Callable[[Job], RunResult]) -> None:
        require_ending(job, result, standard.raises if result.error else None)
        expectation = standard.expectation(job, result, run)
        _require_small(expectation.seen)
        if finding := judge(expectation, job, run(job)):
            raise BrokenStepError(f"two runs gave different results, so set a seed: {finding.sentence}")

    match = standard.match.model_dump_json(exclude_defaults=True)
    return oracle.result(job, caller, vet, f"steady {match} {standard.plot} {standard.raises}")


def require_ending(job: Job, result: RunResult, raises: str | None = None) -> None:
    """That an author's program finishes or, if it is meant to, raises this."""
    if error := result.error:
        if raises in error.bases and error.line and result.ending is Ending.RAISED:
            return
        line = f" on line {error.line} of the program" if error.line else " in `setup` or `uses`"
        raise BrokenStepError(f"the code raises {error.type}{line}: {error.message}")
    if sentence := endings.sentence(job, result):
        raise BrokenStepError(f"the code does not finish. {sentence}")
    if raises:
        raise BrokenStepError(f"`raises` names {raises}, but the code runs to its end")


class Expectations:
    """What each case of one exercise demands."""

    def __init__(self, oracle: Oracle, caller: Caller, exercise: Exercise) -> None:
        self._oracle, self._caller, self._exercise = oracle, caller, exercise
        self._by_case: dict[int, tuple[Case, Expectation]] = {}

    def of(self, case: Case) -> Expectation:
        """Raises BrokenStepError if the author's own solution does not hold up."""
        exercise, own = self._exercise, self._own(case)
        expressions = exercise.inspect_in(case)
        # A case may rightly print nothing, if the step is about what others print. So may a call.
        silent = {place: call for place, each in enumerate(expressions) if (call := _functions_in(each))}
        if silent := {place: call for place, call in silent.items() if place not in own.calls}:
            printing = self._printing_functions()
            own = replace(own, calls={**own.calls, **{place: "" for place in silent if silent[place] in printing}})
        if own.text is None and not (exercise.after_in(case) or expressions or exercise.plot or case.raises):
            if not any(self._own(other).text for other in exercise.cases if other is not case):
                raise BrokenStepError("there is nothing to check: print something, or add `inspect`, `after` or `plot`")
            return replace(own, text="")
        return own

    def _printing_functions(self) -> set[frozenset[str]]:
        found: set[frozenset[str]] = set()
        for case in self._exercise.cases:
            with contextlib.suppress(BrokenStepError):  # that is reported at its own case
                found.update(_functions_in(self._exercise.inspect_in(case)[place]) for place in self._own(case).calls)
        return found

    def _own(self, case: Case) -> Expectation:
        """Without regard to the other cases."""
        if id(case) not in self._by_case:
            solution = self._exercise.solution
            self._by_case[id(case)] = case, self._as_written(case) if solution is None else self._solved(solution, case)
        return self._by_case[id(case)][1]

    def _as_written(self, case: Case) -> Expectation:
        exercise = self._exercise
        after, expressions = exercise.after_in(case), exercise.inspect_in(case)
        error = Value(kind="error", type=case.raises or "")
        return Expectation(
            text=None if exercise.match.ignore_output else case.expected,
            seen=Observations(reached_after=bool(after), values=(error,) * len(expressions)),
            match=exercise.match,
            raises=None if expressions else case.raises,
            equalities=(asserts.before_the_end if case.raises and not expressions else asserts.equalities)(after),
        )

    def _solved(self, solution: str, case: Case) -> Expectation:
        exercise = self._exercise
        standard = Standard(exercise.match, exercise.plot, case.raises, first_line(exercise.given))
        moved: Sequence[asserts.Equality] = asserts.equalities(exercise.after_in(case))
        while True:
            job = asserts.recording(exercise.authors_job(solution, case), moved)
            result = steady_result(self._oracle, self._caller, job, standard)
            found = standard.expectation(job, result, lambda job: self._oracle.result(job, self._caller))
            # An object with an `==` of its own can be judged only where it lives, so its assert stays in the run.
            held = [each for each, value in zip(moved, found.seen.recorded, strict=False) if each.holds(value)]
            if len(held) == len(moved):
                break
            moved = held
        text = found.text if tidy(found.text or "") else None
        if case.expected is not None and not exercise.match.ignore_output:
            text = case.expected
            if printed.difference(text, result, exercise.match, found.noise):
                raise DisagreementError(text, found.text or "")
        if not found.raises:
            found = replace(found, seen=_comparable(exercise, case, found.seen))
        return replace(found, text=text, equalities=moved)


def _functions_in(expression: str) -> frozenset[str]:
    """What it calls, as in `greet` or `.show`. A built-in around the call, such as `list`, makes no difference."""
    calls = (node.func for node in ast.walk(parse(expression, "eval") or ast.Pass()) if isinstance(node, ast.Call))
    names = frozenset(f".{each.attr}" if isinstance(each, ast.Attribute) else ast.unparse(each) for each in calls)
    return names.difference(vars(builtins)) or names


def _require_small(seen: Observations) -> None:
    if seen.too_large:
        raise BrokenStepError("the solution's values or plots are too large to compare; inspect a summary of them")
    if seen.drawing.too_large or seen.drawing.point_count > plots.MOST_POINTS:
        raise BrokenStepError(
            f"the solution's figures are too large to compare. They may have {plots.MOST_POINTS:,} points or cells, in "
            f"{MOST_SERIES:,} series and {MOST_PANELS} panels. Plot a sample of the data"
        )


def _comparable(exercise: Exercise, case: Case, seen: Observations) -> Observations:
    """With the error that `raises` names in place of the solution's own, which may be of a subclass."""
    values = [
        _comparable_value(*pair, case.raises) for pair in zip(exercise.inspect_in(case), seen.values, strict=True)
    ]
    if case.raises and not any(isinstance(value, Value) and value.kind == "error" for value in values):
        raise BrokenStepError(f"`raises` names {case.raises}, but neither the solution nor an inspected call raises it")
    if seen.drawing.unreadable:
        raise BrokenStepError(f"one of the solution's figures cannot be read: {seen.drawing.unreadable}")
    for part in exercise.plot:
        if not plots.shows(part, seen.drawing):
            raise BrokenStepError(f"`plot` asks for {part}, but the solution's figures have none")
    return seen.model_copy(update={"values": tuple(values)}) if case.raises else seen


def _comparable_value(name: str, value: Cell, raises: str | None) -> Cell:
    if isinstance(value, Value) and value.kind == "error":
        if raises and raises in value.bases:
            return Value(kind="error", type=raises)
        raise BrokenStepError(f"after the solution, {quote(name)} raises {value.type}: {value.text}")
    for part in value_text.parts(value):
        if value_text.is_opaque(part):
            raise BrokenStepError(
                f"{quote(name)} is or holds an object that cannot be compared; inspect its attributes or results"
            )
        if part.kind == "too_large":
            raise BrokenStepError(f"{quote(name)} is too large to compare; inspect a slice or a summary of it")
    return value
