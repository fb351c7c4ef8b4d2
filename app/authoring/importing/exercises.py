"""Makes a question a code step, with the most faithful check that `rung check` accepts."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from app.authoring.importing import cases, evidence, parts
from app.authoring.importing.blocks import Block, Code, Question
from app.authoring.importing.cases import Check, TestDefinitions
from app.authoring.importing.dependencies import FILES, RANDOM, Failure, StepDraft
from app.authoring.importing.examples import MOST_REPAIRS, ImportContext, statement_at
from app.authoring.importing.notebook import tidy
from app.authoring.importing.report import Topic
from app.authoring.importing.source import names, without
from app.authoring.importing.trial import Run
from app.checking.exercise import program as joined
from app.text.wording import listed
from sandbox.observations import Value

Keys = dict[str, Any]

# Learners may use these imports even where the solution does not.
_EVERYDAY_IMPORTS = ("np", "pd", "plt", "math")
# In a code step only `setup` finds `display` among the built-in names, so this line keeps it for the program.
_KEEP_DISPLAY = "display = display  # keeps it defined in a code step"
_USES_NUMPY = re.compile("numpy|pandas|sklearn|scipy")
_IGNORE_OUTPUT = {"match": {"ignore_output": True}}


class Exercise:
    def __init__(
        self,
        draft: StepDraft,
        question: Question,
        context: ImportContext,
        definitions: TestDefinitions,
        rest: list[Block],
    ) -> None:
        """`rest` holds the blocks that come after the question."""
        self.draft, self.question, self.context = draft, question, context
        self._definitions = definitions
        self._following = [block for block in rest if isinstance(block, Code | Question)]
        self._task_text = "\n".join([draft.keys.get("text", ""), question.task, question.title, question.opening])
        self._parts = parts.whole(question)
        self._chain: list[StepDraft] = []
        self._base: Keys = {}
        self._stdin = ""

    def make(self) -> Failure | None:
        """Makes the draft a code step if it can be checked, or if later steps need it.

        Returns the reason why it has no check, if it has none.
        """
        question, trial = self.question, self.context.trial
        self._definitions.forget(names(question.solution or question.opening).binds)
        checks = [check for check in map(self._definitions.check, question.tests) if check.after or check.inspect]
        tests = "\n".join(text for check in checks for text in (check.after, *check.inspect))
        if question.solution is None:
            return self._without_solution(checks, tests)

        # Locked lines that the solution does not expect can break it, and then nothing is locked.
        for division in dict.fromkeys([parts.divide(question), parts.whole(question)]):
            self._parts = division
            program = "\n".join([self._parts.given, self._parts.solution, self._parts.after])
            self._chain = trial.chain_for(f"{question.setup}\n{program}\n{tests}", _EVERYDAY_IMPORTS)
            run = self._first_run(program, tests)
            if run.finished or not run.result.error:
                break
        if not run.finished:
            failure = trial.failure(run, program, hide_message=True)
            return replace(failure, reason=f"the solution does not run: {failure.reason}")

        needed = self._needed_later(program)
        if question.by_hand and not checks and not needed:
            return Failure(Topic.BY_HAND, "the notebook leaves it to a teacher")
        checks = [kept for check in checks if (kept := self._passing_part(check))]
        keys, check_error = self._best_keys(checks, run, program)
        if check_error and not needed:
            return Failure(Topic.UNCHECKED, check_error)
        self._accept(keys, run, program, tests)
        return Failure(Topic.UNCHECKED, check_error) if check_error else None

    def _note(self, topic: Topic, message: str) -> None:
        self.context.report.note(self.question.cell, topic, message)

    def _first_run(self, program: str, tests: str) -> Run:
        display = _KEEP_DISPLAY if "display" in names(f"{program}\n{tests}").reads else ""
        written = {
            "setup": "\n".join(filter(None, (self.question.setup, display))),
            "given": self._parts.given,
            "starter": self._parts.starter,
        }
        self._base = {**self.draft.keys, "kind": "code", "solution": self._parts.solution}
        self._base |= {key: value for key, value in written.items() if value}
        keys = self._keys([])
        run = self.context.trial.run_with_enough_time(keys, self._chain)
        if run.result.error and run.result.error.type == "EOFError":
            self._stdin = self.context.stdin(program, self.question.cell)
            run = self.context.trial.run_with_enough_time(keys := self._keys([]), self._chain)
        self._base |= {"limits": keys["limits"]} if "limits" in keys else {}
        return run

    def _keys(self, checks: list[Check], inspect: list[str] | None = None) -> Keys:
        return self._base | cases.as_keys(checks, self._parts.after, self._stdin, inspect or [])

    def _needed_later(self, program: str) -> bool:
        own = set(names(program).binds) - set(self.context.dependencies.importable)
        for later in (names(_program_of(block)) for block in self._following):
            if own & later.reads:
                return True
            own -= set(later.binds)
        return False

    def _passing_part(self, check: Check) -> Check | None:
        """Returns the test without the statements that the solution fails, or None if nothing of it is left."""
        trial = self.context.trial
        above = joined(self._parts.given, self._parts.solution).count("\n")
        above += self._parts.after.count("\n") + 2 if self._parts.after else 0

        def failure_of(tried: Check) -> Failure | None:
            run = trial.run(self._keys([replace(tried, hidden=False)]), self._chain)
            if not run.finished:
                return trial.failure(run, tried.after, hide_message=True)
            errors = (value.type for value in run.seen.values if isinstance(value, Value) and value.kind == "error")
            return next((Failure(Topic.FAILS, f"it raises {error}") for error in errors), None)

        # One stale line need not cost the whole test.
        for repairs in itertools.count():
            if not (failure := failure_of(check)):
                break
            culprit = statement_at(check.after, failure.line and failure.line - above)
            rest = tidy(without(check.after, [culprit])) if culprit and repairs < MOST_REPAIRS else ""
            partly = bool(re.search(r"assert|raise", rest))
            gone = ast.unparse(culprit) if culprit and partly else "\n".join([check.after, *check.inspect])
            what = "a statement of it" if partly else "it"
            said = f"{what} fails with the notebook's own solution: {failure.reason}."
            self.context.report.note(check.cell, Topic.TEST, said)
            self.draft.comment += f"\nLeft out of the test in cell {check.cell}, as it fails:\n{gone.strip()}"
            if not partly:
                return None
            check = replace(check, after=rest)
        values = cases.as_values(check)
        return check if values is check or failure_of(values) else values

    def _best_keys(self, checks: list[Check], run: Run, program: str) -> tuple[Keys, str | None]:
        """Returns the first keys that `rung check` accepts, or else the preferred keys and the error that they get."""
        trial = self.context.trial
        all_code = "\n".join([trial.setup, program, *(d.keys.get("code") or d.keys["solution"] for d in self._chain)])
        if not trial.seeds and RANDOM.search(all_code) and self._varies(checks, program):
            trial.seeds = ["import random", "random.seed(0)"]
            if _USES_NUMPY.search(all_code):
                trial.seeds += ["import numpy", "numpy.random.seed(0)"]
            if self._varies(checks, program):
                trial.seeds = []
            else:
                self._note(Topic.REVIEW, "its results are random, so the lesson's `setup` sets a seed.")
        first: tuple[Keys, str] | None = None
        for keys, remark in self._candidate_keys(checks, run):
            if (check_error := trial.check_error(keys, self._chain)) is None:
                if remark:
                    self._note(Topic.REVIEW, remark)
                return keys, None
            first = first or (keys, check_error)
        return first or (self._keys([]), "the solution prints nothing and leaves no value or plot to compare")

    def _varies(self, checks: list[Check], program: str) -> bool:
        """Whether the solution's results differ from one run to the next."""
        keys = self._keys(
            [replace(check, hidden=False) for check in checks],
            [name for name in names(program).binds if name.isidentifier()],
        )
        runs = [self.context.trial.run({**keys, "plot": ["lines"]}, self._chain) for _ in range(3)]
        return len({(run.result.printed, repr(run.seen)) for run in runs}) > 1

    def _candidate_keys(self, checks: list[Check], run: Run) -> Iterator[tuple[Keys, str]]:
        """Yields the keys for each way to check the step, best first, with a note for the author."""
        solution, prints = self._parts.solution, bool(run.result.printed.strip())
        quiet = _IGNORE_OUTPUT if prints or any("print" in check.after for check in checks) else {}
        if checks:
            yield self._keys(checks) | quiet, ""
        secret = self.context.solutions_are_secret
        following = "\n".join(_program_of(block, only_shown=secret) for block in self._following[:1])
        found = evidence.gather(
            self._keys([]), self._chain, run.changed, self._task_text, following, self.context.trial, secret=secret
        )
        plot = {"plot": list(found.plot)} if found.plot else {}
        keys = self._keys(checks, found.asked) | plot
        own_words = prints and evidence.unstated_wording(solution, self._task_text)
        if found.asked and own_words and evidence.prints_only(solution, found.asked):
            yield keys | quiet, ""
        if prints or found.asked or plot or "assert" in self._parts.after:
            yield keys, "learners must print the solution's wording, which the task does not give." * own_words
        if prints and (found.asked or plot):
            yield keys | quiet, "what it prints is not compared."
        if not prints and (printing := evidence.printing_last(solution)) and not run.result.figures:
            trying = keys | {"solution": printing}
            if self.context.trial.run(trying, self._chain).result.printed.strip() not in ("", "None"):
                yield _with_task_sentence(trying, "Print the result."), "the task now asks to print the result."
        if found.unasked:
            wanted = listed(
                [f"`{name}`" for name in dict.fromkeys(re.split(r"[.(]", text)[0] for text in found.unasked)], most=20
            )
            keys = self._keys(checks, found.asked + found.unasked) | plot | quiet
            yield (
                _with_task_sentence(keys, f"The check looks at {wanted}."),
                "the task now names what the check looks at.",
            )

    def _accept(self, keys: Keys, run: Run, program: str, tests: str) -> None:
        if self._parts.other_data:
            self._note(Topic.REVIEW, "the solution had other data than the exercise, and now uses the exercise's.")
        if self.question.by_hand:
            self._note(Topic.BY_HAND, "it is compared with the solution instead, as later steps or tests need it.")
        self.draft.keys, self.draft.later = keys, names(program).later
        self.context.dependencies.note_imports(self._parts.given)
        # A learner who passes need not have the solution's private names, so later steps look elsewhere first.
        made = {*names(program).binds, *run.changed}
        task_text = f"{self._task_text}\n{keys.get('task', '')}"
        promised = {name for name in made if name == FILES or evidence.is_named(name, task_text)} | (
            made & names(tests).reads
        )
        self.context.dependencies.add(
            self.draft, self._chain, promised | (run.changed & names(program).reads), fallback=made
        )

    def _without_solution(self, checks: list[Check], tests: str) -> Failure | None:
        """Makes a code step from the tests alone, since asserts need no solution to compare an answer with."""
        question, trial = self.question, self.context.trial
        checks = [check for check in checks if not check.inspect]
        program = f"{question.opening}\n{tests}"
        if not checks or self.context.dependencies.unavailable.keys() & names(program).reads:
            return Failure(
                Topic.BY_HAND if question.by_hand else Topic.UNCHECKED, "the notebook has no solution for it"
            )
        chain = trial.chain_for(program, _EVERYDAY_IMPORTS)
        keys = self.draft.keys | {"kind": "code", "starter": question.opening} | cases.as_keys(checks, "", "", [])
        failure = trial.failure(trial.run(keys, chain, lines=question.opening), program, hide_message=True)
        if failure.topic is not Topic.FAILS:
            return failure
        if check_error := trial.check_error(keys, chain):
            return Failure(Topic.UNCHECKED, check_error)
        self._note(Topic.REVIEW, "it has no solution, so its tests are untried and no later step can build on it.")
        self.draft.keys = keys
        self.context.dependencies.add(self.draft, chain, ())
        self.context.dependencies.mark_unavailable(question.opening, question.cell, Failure(Topic.UNCHECKED, ""))
        return None


def _program_of(block: Code | Question, *, only_shown: bool = False) -> str:
    """Returns the code that a block runs or, with `only_shown`, just the part of it that learners see."""
    if isinstance(block, Code):
        return block.source
    tests = (test.source for test in block.tests if not (only_shown and test.hidden))
    return "\n".join([block.opening if only_shown else block.solution or "", *tests])


def _with_task_sentence(keys: Keys, sentence: str) -> Keys:
    return keys | {"task": f"{keys.get('task', '')}\n\n{sentence}".lstrip()}
