"""Finds what an old address stands for, by the `was` of the steps that have moved."""

from collections.abc import Iterator

from app.catalog.catalog import Catalog
from app.catalog.models import Course, Lesson
from app.kinds.base import Step


def successor(catalog: Catalog, *names: str) -> tuple[Course, Lesson, Step] | None:
    """Finds the first step that has moved away from a course, lesson or step, whose ids are `names`."""
    wanted = list(names)
    for course, lesson in lessons_with_former_keys(catalog, rescan=len(names) == 3):
        for step in lesson.steps.values():
            if any(key.split("/")[: len(wanted)] == wanted for key in lesson.keys(step)[1:]):
                return course, lesson, step
    return None


def lessons_with_former_keys(catalog: Catalog, *, rescan: bool = False) -> Iterator[tuple[Course, Lesson]]:
    """Yields the lessons in which a step has `was`. Without `rescan`, a very recent edit may not show yet."""
    for listed in catalog.courses():
        course = (catalog.course(listed.id) if rescan else None) or listed
        yield from ((course, course.lessons[id]) for id in sorted(course.lessons_with_former_keys))
