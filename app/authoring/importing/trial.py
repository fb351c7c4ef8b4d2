"""Tries steps in the sandbox, just as a lesson would run them. A notebook's code runs nowhere else."""

import math
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from app.authoring.check import Runners, retry_if_busy, solution_of
from app.authoring.importing.assets import Assets
from app.authoring.importing.dependencies import FILES, Dependencies, Failure, StepDraft
from app.authoring.importing.report import Topic
from app.authoring.step_checks import StepCheck
from app.catalog.models import Lesson, LessonFile
from app.checking import value_text
from app.checking.checker import Checker
from app.checking.oracle import Oracle
from app.kinds import KINDS
from app.kinds.base import Context, Step
from app.kinds.code import CodeStep
from app.kinds.example import ExampleStep
from app.settings import Settings
from sandbox import observations
from sandbox.observations import Cell, Observations
from sandbox.protocol import Caller, Ending, Job, Prelude, RunResult

_CALLER = Caller("import")
_LONG_LIMIT_SECONDS = 15

# Whether `table.sort()` changes `table` cannot be read from the code, so each value is fingerprinted around the run.
# This shares the notebook's names, where `list` or `type` may well mean something else.
_CHANGE_DETECTOR = f"""
def __fingerprints__():
    import os, pickle, zlib
    from builtins import callable, globals, id, isinstance, len, list, type, vars
    found = {{}}
    for name, value in list(globals().items()):
        if name.startswith("__"):
            continue
        try:
            if callable(value) or isinstance(value, type(os)):
                found[name] = id(value), len(vars(value)) if isinstance(value, type) else 0
            elif type(value).__module__.startswith("matplotlib"):
                found[name] = None
            else:
                found[name] = zlib.crc32(pickle.dumps(value))
        except Exception:
            found[name] = None
    paths = [os.path.join(top, name) for top, folders, files in os.walk(".") for name in folders + files]
    found["{FILES}"] = [(path, os.lstat(path).st_mtime_ns, os.lstat(path).st_size) for path in paths]
    return found

def __changes__(before=__fingerprints__()):
    now = __fingerprints__()
    changed = [name for name in now if name not in before or now[name] != before[name]]
    return " ".join(changed + ["?" + name for name in now if now[name] is None])
"""


@dataclass(frozen=True)
class Run:
    result: RunResult
    seen: Observations
    changed: frozenset[str]
    opaque: frozenset[str]
    """These names hold values, such as generators, whose changes cannot be detected."""

    @property
    def finished(self) -> bool:
        return self.result.ending is Ending.FINISHED


class TrialRunner:
    def __init__(self, runners: Runners, settings: Settings, assets: Assets, dependencies: Dependencies) -> None:
        self._runners, self._settings, self._assets, self._dependencies = runners, settings, assets, dependencies
        self._checker = Checker(runners.usual, Oracle(runners.usual), _CALLER)
        self._hoisted: dict[str, list[str]] = {}
        self.seeds: list[str] = []

    @property
    def setup(self) -> str:
        lines = sorted(
            {line for lines in self._hoisted.values() for line in lines}, key=lambda line: (line[0] != "i", line)
        )
        return "\n".join([*lines, *(line for line in self.seeds if line not in lines)])

    def chain_for(self, source: str, also: tuple[str, ...] = ()) -> list[StepDraft]:
        """Returns the steps that must run before a program.

        It first moves the imports that the program relies on, and those named by `also`, into the lesson's `setup`.
        """
        self._dependencies.assume_imports(source)
        for name in self._dependencies.needs(source).union(also):
            lines = self._dependencies.importable.get(name)
            if lines and lines != self._hoisted.get(name):
                job = Job("\n".join(lines), limits=self._settings.limits(), files=self._assets.for_runs())
                if retry_if_busy(partial(self._checker.run, job)).ending is Ending.FINISHED:
                    self._hoisted[name] = list(lines)
                else:  # the module is one that an earlier cell writes or puts on the path
                    del self._dependencies.importable[name]
        return self._dependencies.chain_for(source, self._hoisted)

    def run(
        self, keys: dict[str, Any], chain: list[StepDraft], *, lines: str | None = None, reseeded: bool = False
    ) -> Run:
        """Runs an example's code, or an exercise's `lines`, which are by default its solution."""
        step, context = self._step_and_context(keys, chain)
        if isinstance(step, CodeStep):
            job = step.exercise(context).authors_job(step.solution or "" if lines is None else lines, step.shown_case)
        else:
            assert isinstance(step, ExampleStep)
            job = step.job_to_run(step.code, None, context)
        job = replace(job, preludes=(*job.preludes, Prelude(_CHANGE_DETECTOR)), inspect=(*job.inspect, "__changes__()"))
        runner = self._runners.reseeded if reseeded else self._runners.usual
        result = retry_if_busy(lambda: runner.run(job, _CALLER))
        seen = observations.read(result)
        words = seen.values[-1].split() if seen.values and isinstance(seen.values[-1], str) else []
        opaque = frozenset(word[1:] for word in words if word.startswith("?"))
        changed = frozenset(word for word in words if not word.startswith("?"))
        return Run(result, seen.model_copy(update={"values": seen.values[:-1]}), changed, opaque)

    def run_with_enough_time(self, keys: dict[str, Any], chain: list[StepDraft]) -> Run:
        """Runs the step, and adds `limits` to its keys if it, or a step before it, needs more time."""
        long_limit = {"seconds": _LONG_LIMIT_SECONDS}
        if any("limits" in draft.keys for draft in chain):
            keys["limits"] = long_limit
        run = self.run(keys, chain)
        if run.result.ending is Ending.OUT_OF_TIME and "limits" not in keys:
            run = self.run({**keys, "limits": long_limit}, chain)
            if run.result.ending is not Ending.OUT_OF_TIME:
                keys["limits"] = long_limit
        return run

    def check_error(self, keys: dict[str, Any], chain: list[StepDraft]) -> str | None:
        """Returns the first error of `rung check`, cut short before any detail that could give the solution away."""
        step, context = self._step_and_context(keys, chain)
        spec = LessonFile.model_construct(title="", steps=())
        lesson = Lesson("", "", math.inf, Path(), None, spec, context.steps, frozenset(), {})
        problems = retry_if_busy(lambda: list(StepCheck(lesson, step, context, self._runners.reseeded).problems()))
        return next((re.split(r": |\. |\.$", problem.message)[0] for problem in problems if not problem.warning), None)

    def failure(self, run: Run, source: str, *, hide_message: bool = False) -> Failure:
        """Explains why a run failed. `hide_message` leaves out the error's message, which may quote a solution."""
        error = run.result.error
        if not error or run.result.limit:
            return Failure(Topic.FAILS, f"it ends with {run.result.ending.value.replace('_', ' ')}")
        topic, reason = Topic.FAILS, f"it raises {error.type}"
        missing = re.search(r"'([^']+)'", error.message)
        name = re.sub(r".*/scratch/", "", missing[1])[:80] if missing else ""
        unavailable = [name] if error.type == "NameError" else sorted(self._dependencies.needs(source))
        if error.type == "ModuleNotFoundError":
            topic, reason = Topic.LIBRARY, f"the module `{name}` is not installed"
        elif error.type == "ImportError" and re.search("optional dependency|usable engine", error.message):
            topic, reason = Topic.LIBRARY, f"pandas needs `{name}`, which is not installed"
        elif "cannot use the network" in error.message:
            topic, reason = Topic.NETWORK, "runs have no network"
        elif "cannot start other programs" in error.message:
            topic, reason = Topic.SCRIPT, "a run cannot start other programs"
        elif error.type == "FileNotFoundError":
            topic, reason = Topic.DATA, f'there is no file "{name}"' if name else "a file that it reads is missing"
        elif needed := next((name for name in unavailable if name in self._dependencies.unavailable), None):
            cell, cause = self._dependencies.unavailable[needed]
            topic, reason = cause.topic, f"it needs `{needed}` from cell {cell}, which does not run here"
        elif error.message and not hide_message:
            reason += f": {error.message.splitlines()[0][:100].rstrip('.')}"
        return Failure(topic, reason, error.line, error.type)

    def _step_and_context(self, keys: dict[str, Any], chain: list[StepDraft]) -> tuple[Step, Context]:
        steps: dict[str, Step] = {}
        before = None
        for own in (*(draft.keys for draft in chain), keys):
            step = steps[own["id"]] = KINDS[own["kind"]].model_validate({**own, "uses": before})
            before = step.id
        files = self._assets.for_runs()
        return step, Context(
            checker=self._checker,
            steps=steps,
            setup=self.setup,
            read_files=lambda _: files,
            limits=lambda wanted: self._settings.limits(wanted.seconds, wanted.memory_mb),
            passing_code=solution_of,
        )


def is_comparable(value: Cell) -> bool:
    """Whether any right answer would give an equal value. Objects known only by their text need not."""
    return not any(
        value_text.is_opaque(part) or part.kind in ("error", "too_large") or part.type == "ellipsis"
        for part in value_text.parts(value)
    )
