"""A learner's progress as they are shown it: in a graded lesson that they sit, only the sitting's work counts."""

from collections.abc import Sequence

from app.accounts.visitors import Visitor
from app.catalog.catalog import Catalog
from app.catalog.models import Course, Lesson
from app.grading.policy import LessonPolicy, seats_at, standings_in
from app.kinds.base import Step
from app.progress import drafts, standings
from app.progress.standings import Standing
from app.progress.summary import Progress
from app.storage.database import Database
from app.text.refusals import SignInNeededError


def in_courses(
    database: Database, catalog: Catalog, visitor: Visitor, courses: Sequence[Course], *, with_drafts: bool = True
) -> Progress:
    graded = [lesson for course in courses for lesson in course.graded_lessons] if visitor.username else []
    seats = []
    if graded:
        with database.read() as connection:
            names = [name for lesson in graded for name in lesson.names]
            seats = seats_at(connection, catalog, visitor.learner_id, names)
    known = [
        LessonPolicy(database, catalog, visitor, lesson, [seat for seat in seats if seat.lesson_name in lesson.names])
        for lesson in graded
    ]
    return _progress(database, catalog, visitor, known, None, with_drafts)


def in_lesson(policy: LessonPolicy) -> Progress:
    return _progress(
        policy.database, policy.catalog, policy.visitor, [policy], policy.lesson.all_keys, with_drafts=True
    )


def _progress(
    database: Database,
    catalog: Catalog,
    visitor: Visitor,
    known: Sequence[LessonPolicy],
    keys: Sequence[str] | None,
    with_drafts: bool,
) -> Progress:
    sat = [(policy.lesson, sitting_id) for policy in known if (sitting_id := policy.fresh_start)]
    with database.read() as connection:
        by_step = standings.of_learner(connection, visitor.learner_id, keys)
        by_sitting = standings_in(connection, [sitting_id for _, sitting_id in sat])
        drafted = drafts.times(connection, visitor.learner_id, keys) if with_drafts else {}
    in_sittings = {lesson.name: by_sitting[sitting_id] for lesson, sitting_id in sat}
    for lesson, _ in sat:
        for key in lesson.all_keys:
            home = key.rpartition("/")[0]
            if home == lesson.name or not catalog.has_lesson(home):  # A lesson that it has copied from keeps its own.
                by_step.pop(key, None)
                if key in in_sittings[lesson.name]:
                    by_step[key] = in_sittings[lesson.name][key]
    by_lesson = {policy.lesson.name: policy for policy in known}

    def policy_at(lesson: Lesson) -> LessonPolicy:
        return by_lesson.get(lesson.name) or by_lesson.setdefault(
            lesson.name, LessonPolicy(database, catalog, visitor, lesson)
        )

    def may_attempt(lesson: Lesson, step: Step, standing: Standing) -> bool:
        return not standing.attempts or policy_at(lesson).attempts_left(step, standing) != 0

    def may_enter(lesson: Lesson) -> bool:
        refusal = policy_at(lesson).refusal()
        return refusal is None or (isinstance(refusal, SignInNeededError) and lesson.spec.public)

    return Progress(by_step, drafted, may_attempt, may_enter, in_sittings)
