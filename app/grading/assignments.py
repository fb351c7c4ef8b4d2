"""What a teacher decides: assignments and their times, and the extensions and overrides of single students."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.classes import clock
from app.classes.models import Class
from app.classes.texts import checked_text
from app.grading import marks, plans, sittings
from app.grading.models import Assignment, KeptGrade, Override, Sitting
from app.grading.plans import CountedStep, GradingPlan
from app.grading.timing import Timing
from app.storage.database import now
from app.text.messages import gettext
from app.text.refusals import ConflictError, InvalidError, QuestionError

_LONGEST_REASON = 1000
_MOST_EXTRA_ATTEMPTS = 100
_LONG_PAST = timedelta(days=1)


@dataclass(frozen=True)
class Choices:
    """What the teacher has filled in for an assignment."""

    timing: Timing
    exclusive: bool
    confirmed_due: str = ""
    """The answer to the question about a due time that is long past."""

    def checked(self, class_: Class, before: Timing | None = None) -> dict[str, Any]:
        """Refuses times that make no sense, and returns the choices as the assignment's columns."""
        opens_at, due_at = self.timing.opens_at, self.timing.due_at
        if opens_at and opens_at > due_at:
            raise InvalidError(gettext("The due time comes before the opening time."))
        typed = clock.as_typed(due_at, class_.time_zone)
        is_new = before is None or before.due_at != due_at
        if is_new and due_at < now() - _LONG_PAST and self.confirmed_due != typed:
            raise QuestionError(
                gettext(
                    "The due time, %(time)s, has passed, so all work from now on would be late. "
                    "Correct it, or confirm that you mean it.",
                    time=clock.shown(due_at, class_.time_zone),
                ),
                "confirmed_due",
                {typed: gettext("Yes, the due time is in the past")},
            )
        return {"opens_at": opens_at, "due_at": due_at, "exclusive": self.exclusive}


def assign(
    connection: Connection, catalog: Catalog, class_: Class, lessons: Iterable[Lesson], choices: Choices
) -> None:
    taken, columns, names = assigned_lessons(connection, catalog, class_.id), choices.checked(class_), []
    for lesson in lessons:
        if lesson.name in taken:
            raise ConflictError(
                gettext('"%(title)s" is assigned to this class already. Change its times instead.', title=lesson.title)
            )
        connection.execute(insert(Assignment).values(class_id=class_.id, **_fixed(lesson), **columns))
        names.append(lesson.name)
    new = plans.where(connection, catalog, Assignment.class_id == class_.id, Assignment.lesson.in_(names))
    sittings.bring_up_to_date(connection, new)


def assigned_lessons(connection: Connection, catalog: Catalog, class_id: int) -> set[str]:
    return {plan.lesson.name for plan in plans.of_class(connection, catalog, class_id) if plan.lesson}


def change(connection: Connection, class_: Class, plan: GradingPlan, choices: Choices) -> None:
    connection.execute(update(Assignment).where(Assignment.id == plan.id).values(choices.checked(class_, plan.timing)))
    if choices.timing.due_at != plan.timing.due_at:
        marks.note_change(connection, Sitting.assignment_id == plan.id)


def take_over(connection: Connection, catalog: Catalog, assignment_id: int, fixed_points: str, by: str) -> None:
    """Fixes the lesson's present steps and points. `fixed_points` answers the question about overrides."""
    which = Assignment.id == assignment_id
    before = next(iter(plans.where(connection, catalog, which)), None)  # as it is under the class's lock
    if not (before and before.lesson and before.lesson_has_changed):
        return
    twin = Assignment.class_id == before.class_id, Assignment.lesson == before.lesson.name, ~which
    if connection.scalar(select(Assignment.id).where(*twin)):
        raise ConflictError(
            gettext(
                'This lesson has become "%(title)s", which is assigned already. Change that assignment instead.',
                title=before.lesson.title,
            )
        )
    _fit_fixed_points(connection, before, plans.unassigned(before.lesson).points, fixed_points, by)
    connection.execute(update(Assignment).where(which).values(_fixed(before.lesson, before.steps)))
    (after,) = plans.where(connection, catalog, which)
    if after.graded and not before.graded:
        sittings.drop_practice(connection, after)
    counted_before = {one.step.id for one in before.steps if one.step}
    newly_counted = [one.step for one in after.steps if one.step and one.step.id not in counted_before]
    sittings.bring_up_to_date(connection, [after])
    sittings.drop_answers_of_another_kind(connection, after, newly_counted)
    marks.note_change(connection, Sitting.assignment_id == after.id)


def remove(connection: Connection, plan: GradingPlan) -> None:
    connection.execute(delete(Assignment).where(Assignment.id == plan.id))


def extend(connection: Connection, plan: GradingPlan, learner_id: int, due_at: datetime, extra_attempts: int) -> None:
    if due_at < plan.timing.due_at or (due_at == plan.timing.due_at and not extra_attempts):
        raise InvalidError(gettext("An extension has to end after the class's due time."))
    if not 0 <= extra_attempts <= _MOST_EXTRA_ATTEMPTS:
        raise InvalidError(gettext("Give between 0 and %(most)s extra attempts.", most=_MOST_EXTRA_ATTEMPTS))
    _set_extension(connection, plan, learner_id, due_at if due_at > plan.timing.due_at else None, extra_attempts)


def end_extension(connection: Connection, plan: GradingPlan, learner_id: int) -> None:
    _set_extension(connection, plan, learner_id, None, 0)


def override(
    connection: Connection, plan: GradingPlan, learner_id: int, points: float | None, reason: str, by: str
) -> None:
    """With None for `points`, the earned points count again."""
    if points is not None and not (math.isfinite(points) and 0 <= points <= plan.points):
        raise InvalidError(gettext("The points have to lie between 0 and %(points)s.", points=f"{plan.points:g}"))
    reason = checked_text(reason, gettext("Reason"), longest=_LONGEST_REASON)
    _add_override(connection, plan, learner_id, points, reason, by)


def _add_override(
    connection: Connection, plan: GradingPlan, learner: int, points: float | None, reason: str, by: str
) -> None:
    values = {"points": points, "reason": reason, "by": by, "at": now()}
    connection.execute(insert(Override).values(assignment_id=plan.id, learner_id=learner, **values))
    marks.note_change(connection, sittings.one(plan, learner))


def _set_extension(
    connection: Connection, plan: GradingPlan, learner_id: int, due_at: datetime | None, extra: int
) -> None:
    theirs = sittings.one(plan, learner_id)
    connection.execute(update(Sitting).where(theirs).values(due_at=due_at, extra_attempts=extra))
    marks.note_change(connection, theirs)


def _fit_fixed_points(connection: Connection, plan: GradingPlan, total: float, how: str, by: str) -> None:
    """Overrides, and the grades kept of deleted accounts, are numbers that mean something else under a new total."""
    newest = select(func.max(Override.id)).where(Override.assignment_id == plan.id).group_by(Override.learner_id)
    overrides = connection.execute(select(Override).where(Override.id.in_(newest), Override.points.is_not(None))).all()
    kept = connection.execute(select(KeptGrade).where(KeptGrade.assignment_id == plan.id)).all()
    if math.isclose(total, plan.points) or not (overrides or kept):
        return

    def scaled(points: float) -> float:
        return round(points * total / plan.points, 2) if plan.points else 0

    def capped(points: float) -> float:
        return min(points, total)

    # The total is part of the answer, in case the lesson changes again while the question is on the screen.
    scale, cap = f"scale to {total:g}", f"cap at {total:g}"
    ways = {scale: scaled, cap: capped}
    if how not in ways:
        highest = max(row.points for row in (*overrides, *kept))
        totals = {"old_total": f"{plan.points:g}", "total": f"{total:g}"}
        example = {"old": f"{highest:g}", **totals}
        question = gettext(
            "The total changes from %(old_total)s to %(total)s points. What should become of the grades that you "
            "have overridden, or that are kept of deleted accounts?",
            **totals,
        )
        scaling = gettext(
            "Scale them: %(old)s of %(old_total)s becomes %(new)s of %(total)s", new=f"{scaled(highest):g}", **example
        )
        capping = gettext(
            "Keep their points, up to the new total: %(old)s of %(old_total)s becomes %(new)s of %(total)s",
            new=f"{capped(highest):g}",
            **example,
        )
        raise QuestionError(question, "fixed_points", {scale: scaling, cap: capping})
    for row in overrides:
        if (points := ways[how](row.points)) != row.points:
            _add_override(connection, plan, row.learner_id, points, row.reason, by)
    for grade in kept:
        theirs = KeptGrade.assignment_id == plan.id, KeptGrade.former_student_id == grade.former_student_id
        connection.execute(update(KeptGrade).where(*theirs).values(points=ways[how](grade.points)))


def _fixed(lesson: Lesson, before: Sequence[CountedStep] = ()) -> dict[str, Any]:
    """The columns that fix the lesson as it is now. A step keeps the former keys that the file no longer names."""
    steps = []
    for counted in plans.unassigned(lesson).steps:
        known = (key for old in before if old.step is counted.step for key in old.keys)
        steps.append(replace(counted, keys=tuple(dict.fromkeys([*counted.keys, *known]))).as_stored())
    return {"lesson": lesson.name, "title": lesson.title, "steps": steps, "graded": lesson.spec.graded}
