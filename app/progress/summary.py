"""How far a learner has come in a lesson or a course, and where they go on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from app.catalog.catalog import Catalog
from app.catalog.models import Course, Lesson
from app.kinds.base import Step
from app.progress.standings import UNTRIED, Standing, Standings, at_step

Place = tuple[Course, Lesson, Step]


@dataclass(frozen=True)
class LessonProgress:
    passed: int
    """Of the `total` steps that count: those with points or, in a lesson without any, all."""
    total: int
    points: float
    started: bool

    @property
    def done(self) -> bool:
        return self.passed == self.total


@dataclass(frozen=True)
class Progress:
    standings: Standings
    drafted: Mapping[str, datetime]
    may_attempt: Callable[[Lesson, Step, Standing], bool]
    """Whether the learner has an attempt left at the step."""
    may_enter: Callable[[Lesson], bool]
    in_sittings: Mapping[str, Standings]
    """By the name of each graded lesson that the learner sits, the only work that counts there."""

    def of_step(self, lesson: Lesson, step: Step) -> Standing:
        return at_step(self.in_sittings.get(lesson.name, self.standings), lesson, step)

    def by_key(self, catalog: Catalog, courses: Iterable[Course]) -> dict[str, Standing]:
        """Every step that has been tried, also those that have since been renamed or removed."""
        found: dict[str, Standing] = {}
        for listed in (lesson for course in courses for lesson in self._lessons_with_work(course)):
            lesson = fresh[1] if (fresh := catalog.lesson(listed.course_id, listed.id)) else listed  # with any edit
            found |= {lesson.key(step): self.of_step(lesson, step) for step in lesson.steps.values()}
        found |= {key: sum(by_kind.values(), UNTRIED) for key, by_kind in self.standings.items() if key not in found}
        return {key: standing for key, standing in found.items() if standing.attempts}

    def of_lesson(self, lesson: Lesson) -> LessonProgress:
        standings = [(step, self.of_step(lesson, step)) for step in lesson.steps.values()]
        counting = [standing for step, standing in standings if step.points or not lesson.points]
        return LessonProgress(
            passed=sum(standing.passed for standing in counting),
            total=len(counting),
            points=round(sum(step.points * standing.best_score for step, standing in standings), 2),
            started=any(standing.attempts or self.drafted.keys() & lesson.keys(step) for step, standing in standings),
        )

    def lessons_done(self, course: Course) -> int:
        return sum(self.of_lesson(lesson).done for lesson in self._lessons_with_work(course))

    def finished(self, courses: Iterable[Course]) -> list[str]:
        return [course.id for course in courses if self.lessons_done(course) == len(course.lessons)]

    def next_step(self, lesson: Lesson) -> Step:
        """Where a lesson opens."""
        steps = list(lesson.steps.values())
        times = [self._last_touched(lesson, step) for step in steps]
        start = times.index(max(times))
        # Reading that was skipped on the way does not call the learner back.
        around = steps[start:] + [step for step in steps[:start] if step.points]
        return next((step for step in around if self._is_to_do(lesson, step)), steps[0])

    def resume(self, courses: Iterable[Course]) -> Place | None:
        """Where the learner stopped, in any of these courses. None if they have not begun, or have finished."""
        by_id = {course.id: course for course in courses}
        times = {**self.drafted}
        for key, standing in self.standings.items():
            times[key] = max(standing.last_at, times.get(key, datetime.min))
        moved = {
            key: lesson.name
            for course in by_id.values()
            for lesson in map(course.lessons.__getitem__, course.lessons_with_former_keys)
            for key in lesson.all_keys
        }
        for key in sorted(times, key=times.__getitem__, reverse=True):
            course_id, lesson_id = moved.get(key, key).split("/")[:2]
            if (course := by_id.get(course_id)) and lesson_id in course.lessons:
                start = course.positions[lesson_id] - 1
                for lesson in course.ordered[start:] + course.ordered[:start]:
                    if self._has_steps_to_do(lesson):
                        return course, lesson, self.next_step(lesson)
                del by_id[course_id]
        return None

    @cached_property
    def _touched(self) -> defaultdict[str, set[str]]:
        """By course, the lessons with attempts."""
        touched = defaultdict(set)
        for key in self.standings:
            course_id, lesson_id, _ = key.split("/")
            touched[course_id].add(lesson_id)
        return touched

    def _lessons_with_work(self, course: Course) -> list[Lesson]:
        """The lessons that can hold any of the learner's work. These are few, however large the course."""
        ids = (self._touched[course.id] & course.lessons.keys()) | course.lessons_with_former_keys
        return [course.lessons[id] for id in ids]

    def _has_steps_to_do(self, lesson: Lesson) -> bool:
        step = self.next_step(lesson)
        unfinished = self._is_to_do(lesson, step) and bool(step.points or not self.of_lesson(lesson).done)
        return unfinished and self.may_enter(lesson)

    def _is_to_do(self, lesson: Lesson, step: Step) -> bool:
        standing = self.of_step(lesson, step)
        return not standing.passed and self.may_attempt(lesson, step, standing)

    def _last_touched(self, lesson: Lesson, step: Step) -> datetime:
        drafted = (self.drafted.get(key, datetime.min) for key in lesson.keys(step))
        return max(self.of_step(lesson, step).last_at, *drafted)
