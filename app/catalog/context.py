"""Builds the context in which a lesson's steps run code: its files, its limits and a checker."""

from collections.abc import Callable, Iterable

from app.catalog import absences, files
from app.catalog.models import Lesson
from app.checking.checker import Checker
from app.checking.verdict import BrokenStepError
from app.kinds.base import Context, Step
from app.settings import Settings
from sandbox.protocol import File


def context_for(
    lesson: Lesson, checker: Checker, settings: Settings, passing_code: Callable[[Step], str | None]
) -> Context:
    def read_files(own: Iterable[str]) -> tuple[File, ...]:
        return tuple(_read_file(lesson, name) for name in dict.fromkeys((*lesson.spec.files, *own)))

    return Context(
        checker=checker,
        steps=lesson.steps,
        setup=lesson.spec.setup,
        read_files=read_files,
        limits=lambda wanted: settings.limits(wanted.seconds, wanted.memory_mb),
        passing_code=passing_code,
    )


def _read_file(lesson: Lesson, name: str) -> File:
    try:
        return files.for_run(lesson.folder, name)
    except (files.BadPathError, OSError) as error:
        if absences.is_file_expected(lesson, name):
            raise absences.LessonsAwayError from None
        raise BrokenStepError(str(error)) from None
