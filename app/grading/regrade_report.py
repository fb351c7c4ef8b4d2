"""A regrade's preview as text: whose grade would change, in each class and outside any."""

from collections.abc import Iterator

from sqlalchemy import Connection, and_, select

from app.accounts.models import Learner
from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.classes import members
from app.classes.models import IS_IN, Class, Member
from app.grading import grades, plans, regrade
from app.grading.grades import Grade
from app.grading.models import Assignment, Proposal
from app.grading.plans import GradingPlan
from app.progress.models import Mark, Submission
from app.progress.submissions import IS_NEWEST_MARK
from app.text.wording import counted

Rows = Iterator[tuple[str, Grade, Grade]]
"""A learner's name, and their grade before and after."""


def lines(
    connection: Connection, catalog: Catalog, regrade_id: int, lesson: Lesson, *, only_raise: bool
) -> Iterator[str]:
    for plan in plans.where(connection, catalog, Assignment.lesson.in_(lesson.names)):
        name = connection.scalar(select(Class.name).where(Class.id == plan.class_id))
        if plan.archived:
            yield f"{name} is archived, and keeps its grades."
        else:
            yield from _listing(
                f"In {name}, out of {plan.points:g}:", _in_class(connection, regrade_id, plan, only_raise)
            )
    plan = plans.unassigned(lesson)
    outside = _outside_classes(connection, regrade_id, lesson, plan, only_raise)
    yield from _listing(f"Outside any class, out of {plan.points:g}:", outside)

    tally = regrade.tally(connection, regrade_id)
    lowered = f"{tally.lowered:,} with a lower one{', which is not applied' if only_raise else ''}"
    yield f"{counted(tally.total, 'attempt')} checked: {tally.raised:,} with a higher score, {lowered}."
    if tally.unfit:
        yield f"Attempts that no longer fit their step, and keep their verdicts: {tally.unfit:,}."


def _listing(heading: str, rows: Rows) -> list[str]:
    shown = ((name, _points(before), _points(after)) for name, before, after in rows)
    changed = [f"  {name}: {before} -> {after}" for name, before, after in shown if before != after]
    return [heading, *changed] if changed else []


def _in_class(connection: Connection, regrade_id: int, plan: GradingPlan, only_raise: bool) -> Rows:
    changes = {change.learner_id: change for change in regrade.changes(connection, regrade_id, plan)}
    for student in members.of_class(connection, plan.class_id) if changes else ():
        if change := changes.get(student.id):
            yield (
                f"{student.name} ({student.username})",
                change.before,
                change.if_only_raised if only_raise else change.after,
            )


def _outside_classes(
    connection: Connection, regrade_id: int, lesson: Lesson, plan: GradingPlan, only_raise: bool
) -> Rows:
    """The points of learners who have the lesson in no class, as their own progress shows them."""
    in_class = select(Member.learner_id).join(Class).join(Assignment)
    in_class = in_class.where(Assignment.lesson.in_(lesson.names), IS_IN, ~Class.archived)
    present, proposed, only_raised = regrade.outcomes(Mark.score)
    query = (
        select(Learner.id, Learner.username, Submission.step, Submission.arrived_at)
        .add_columns(present, only_raised if only_raise else proposed)
        .join_from(Learner, Submission)
        .join(Mark, IS_NEWEST_MARK)
        .outerjoin(Proposal, and_(Proposal.submission_id == Submission.id, Proposal.regrade_id == regrade_id))
        .where(Submission.step.in_(lesson.all_keys), Learner.id.not_in(in_class))
        .order_by(Learner.username_key)
    )
    places = grades.places_in(plan)
    found: dict[int, tuple[str, Grade, Grade]] = {}
    for learner_id, username, key, arrived_at, *scores in connection.execute(query):
        if learner_id not in found:
            found[learner_id] = username or "a guest", Grade(plan, plan.timing), Grade(plan, plan.timing)
        for grade, score in zip(found[learner_id][1:], scores, strict=True):
            for place in places[key]:
                grade.count(place, score or 0, arrived_at, 1)
    return iter(found.values())


def _points(grade: Grade) -> str:
    late = "" if grade.with_late_work is None else f" ({grade.with_late_work:g} with late work)"
    return f"{grade.earned:g}{late}" + ("" if grade.override is None else f" (overridden to {grade.override:g})")
