"""Finds every problem of every lesson for `rung check`, using all cores."""

import contextlib
import dataclasses
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from app.authoring import grading_checks, prose_checks
from app.authoring.step_checks import StepCheck
from app.catalog.catalog import Catalog
from app.catalog.context import context_for
from app.catalog.models import Lesson
from app.catalog.problems import Problem
from app.checking.checker import Checker
from app.checking.oracle import Oracle
from app.kinds.base import Step
from app.kinds.code import CodeStep
from app.settings import Settings
from sandbox.client import RunnerClient
from sandbox.launch import LocalRunner
from sandbox.protocol import Caller, RunnerError

T = TypeVar("T")
_RETRIES = 3


@dataclasses.dataclass(frozen=True)
class Runners:
    """Two runners with different hash seeds, so that a result which depends on the order of a set is noticed."""

    usual: RunnerClient
    reseeded: RunnerClient
    slots: int


@contextlib.contextmanager
def started_runners(settings: Settings) -> Iterator[Runners]:
    config = settings.runner_config()
    with contextlib.ExitStack() as stack:
        runners = [LocalRunner(config), LocalRunner(dataclasses.replace(config, hash_seed=1))]
        for runner in runners:
            runner.start()
            stack.callback(runner.stop)
        for runner in runners:
            runner.wait_until_ready()
        yield Runners(runners[0].client, runners[1].client, config.slot_count)


def retry_if_busy(work: Callable[[], T]) -> T:
    """Calls `work`, and tries again a few times if the runner is busy, which is no fault of the lesson's."""
    for _ in range(_RETRIES):
        with contextlib.suppress(RunnerError):
            return work()
        time.sleep(1)
    return work()


def check_lessons(
    lessons: list[Lesson],
    catalog: Catalog,
    settings: Settings,
    runners: Runners,
    on_step: Callable[[], None] = lambda: None,
) -> list[Problem]:
    """Finds the problems of lessons that load. Those of files that do not load are in `catalog.problems()`."""
    oracle = Oracle(runners.usual)

    def check_step(lesson: Lesson, step: Step) -> list[Problem]:
        checker = Checker(runners.usual, oracle, Caller(threading.current_thread().name))
        context = context_for(lesson, checker, settings, solution_of)
        problems = retry_if_busy(lambda: list(StepCheck(lesson, step, context, runners.reseeded).problems()))
        on_step()
        return problems

    pool = ThreadPoolExecutor(runners.slots + 1)
    try:
        steps = [pool.submit(check_step, lesson, step) for lesson in lessons for step in lesson.steps.values()]
        problems = [problem for lesson in lessons for problem in prose_checks.problems(lesson, catalog)]
        courses = filter(None, map(catalog.course, {lesson.course_id for lesson in lessons}))
        problems += (problem for course in courses for problem in prose_checks.summary_problems(course, catalog))
        problems += (problem for lesson in lessons for problem in grading_checks.problems(lesson))
        return sorted(problems + [problem for step in steps for problem in step.result()])
    finally:
        pool.shutdown(cancel_futures=True)


def solution_of(step: Step) -> str | None:
    return (step.solution or step.starter) if isinstance(step, CodeStep) else None
