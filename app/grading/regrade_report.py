"""A regrade's preview as text: whose grade would change, in each class and outside any."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from app.accounts.models import Learner
from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.checking.wording import counted
from app.classes import assignments, members, regrade
from app.classes.grades import Grade
from app.classes.models import IS_IN, Assignment, Class, Member


def lines(
    connection: Connection, catalog: Catalog, regrade_id: int, lesson: Lesson, *, only_raise: bool
) -> Iterator[str]:
    def listing(title: str, plan: assignments.Plan, names: dict[int, str]) -> Iterator[str]:
        changes = {change.learner_id: change for change in regrade.changes(connection, regrade_id, plan)}
        rows = []
        for learner_id, name in names.items():
            if change := changes.get(learner_id):
                before, after = _points(change.before), _points(change.if_only_raised if only_raise else change.after)
                rows += [f"  {name}: {before} -> {after}"] * (before != after)
        yield from [f"{title}, out of {plan.points:g}:", *rows] if rows else []

    for plan in assignments.plans(connection, catalog, Assignment.lesson.in_(lesson.names)):
        name = connection.scalar(select(Class.name).where(Class.id == plan.class_id))
        students = {one.id: f"{one.name} ({one.username})" for one in members.of_class(connection, plan.class_id)}
        yield from listing(f"In {name}", plan, students)

    assigned = select(Member.learner_id).join(Assignment, Assignment.class_id == Member.class_id)
    others = select(Learner.id, Learner.username).order_by(Learner.username_key)
    others = others.where(Learner.id.not_in(assigned.where(Assignment.lesson.in_(lesson.names), IS_IN)))
    names = {learner_id: username or "a guest" for learner_id, username in connection.execute(others)}
    yield from listing("Outside any class", assignments.unassigned(lesson), names)

    tally = regrade.tally(connection, regrade_id)
    lowered = f"{tally.lowered:,} with a lower one{', which is not applied' if only_raise else ''}"
    yield f"{counted(tally.total, 'attempt')} checked: {tally.raised:,} with a higher score, {lowered}."
    if tally.unfit:
        yield f"Attempts that no longer fit their step, and keep their verdicts: {tally.unfit:,}."


def _points(grade: Grade) -> str:
    late = "" if grade.with_late_work is None else f" ({grade.with_late_work:g} with late work)"
    return f"{grade.earned:g}{late}" + ("" if grade.override is None else f" (overridden to {grade.override:g})")
