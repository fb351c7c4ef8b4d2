"""Follows an assignment's lesson and steps through the renames, moves and merges that `was` declares.

An assignment stores the keys of each of its steps. The first is the one under which the step was last seen.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from app.catalog import renames
from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.kinds.base import Step

Keys = Sequence[str]


def lesson_of(catalog: Catalog, assignment: Any) -> Lesson | None:
    """The one lesson that an assignment's row opens. Of several successors, it is the one with most of the steps."""
    if found := catalog.lesson(*assignment.lesson.split("/")):
        return found[1]
    assigned = [fixed["keys"] for fixed in assignment.steps]

    def is_successor(lesson: Lesson) -> bool:
        # An exam that has only borrowed from a deleted lesson must not open to that lesson's class.
        adds_nothing = all(_comes_from(assignment.lesson, lesson.keys(step)) for step in _steps_with_points(lesson))
        is_same_exam = assignment.graded is not False and _steps_held(lesson, assigned) == len(assigned)
        return not lesson.spec.graded or adds_nothing or is_same_exam

    def likeness(lesson: Lesson) -> tuple[int, int, float]:
        """A copy that is made later gives way to the lesson that the assignment has followed so far."""
        followed = sum(_comes_from(lesson.name, keys) for keys in assigned)
        return _steps_held(lesson, assigned), followed, -lesson.number

    claimants = (lesson for lesson in _lessons_with_former_keys(catalog) if assignment.lesson in lesson.names)
    return max(filter(is_successor, claimants), key=likeness, default=None)


def steps_of(catalog: Catalog, lesson: Lesson | None, assigned: Sequence[Keys]) -> Iterator[tuple[Keys, Step | None]]:
    """For each assigned step, all its keys, and the step as it is now if it is still in the lesson."""
    all_assigned = {key for keys in assigned for key in keys}
    for keys in assigned:
        if found := _find(catalog, lesson, keys):
            home, step = found
            # Where two steps are merged, the work at one of them must not earn the points of the other.
            its_own = (key for key in home.keys(step) if key in keys or key not in all_assigned)
            yield list(dict.fromkeys([*its_own, *keys])), step if home is lesson else None
        else:
            yield keys, None


def _find(catalog: Catalog, lesson: Lesson | None, keys: Keys) -> tuple[Lesson, Step] | None:
    """Looks for the key as it was last seen, then for a `was` that names it, then for a rename that was undone."""

    def named_in_lesson(candidates: Keys) -> Iterator[tuple[Lesson, Step]]:
        for lesson_name, _, step_id in (key.rpartition("/") for key in candidates):
            if lesson and lesson.name == lesson_name and step_id in lesson.steps:
                yield lesson, lesson.steps[step_id]

    homes = itertools.chain([lesson] if lesson else [], _lessons_with_former_keys(catalog))
    renamed = ((home, step) for home in homes for step in home.steps.values() if keys[0] in home.keys(step))
    return next(itertools.chain(named_in_lesson(keys[:1]), renamed, named_in_lesson(keys[1:])), None)


def _lessons_with_former_keys(catalog: Catalog) -> Iterator[Lesson]:
    yield from (lesson for _, lesson in renames.lessons_with_former_keys(catalog))


def _steps_held(lesson: Lesson, assigned: Sequence[Keys]) -> int:
    """How many of the assigned steps the lesson has, or has had."""
    return sum(keys[0] in lesson.all_keys or _comes_from(lesson.name, keys) for keys in assigned)


def _steps_with_points(lesson: Lesson) -> Iterator[Step]:
    return (step for step in lesson.steps.values() if step.points)


def _comes_from(lesson_name: str, keys: Keys) -> bool:
    return any(key.rpartition("/")[0] == lesson_name for key in keys)
