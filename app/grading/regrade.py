"""Checks stored attempts again after a lesson is mended.

A regrade first proposes a verdict for each attempt, a little at a time. Its state is all in the database, so any web
node can carry it on, also after a restart. No grade changes until it is applied.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, and_, case, delete, func, insert, literal, or_, select, update

from app.catalog.models import Lesson
from app.classes import clock, grades, members
from app.classes.assignments import Plan
from app.classes.models import IS_IN, Assignment, Class, Extension, Member, Proposal, Regrade
from app.database import now
from app.errors import RefusalError
from app.kinds.base import Step
from app.progress.models import Attempt, FormerVerdict

_VERDICT = ("content_hash", "score", "feedback", "symptom")


@dataclass(frozen=True)
class Tally:
    total: int
    waiting: int
    raised: int
    lowered: int
    unfit: int
    """Answers that the step no longer takes, such as an option that is gone. They keep their verdicts."""
    shared: int
    """Attempts that also count in an archived class or in another teacher's, and so are left alone."""


@dataclass(frozen=True)
class Change:
    learner_id: int
    before: grades.Grade
    after: grades.Grade
    if_only_raised: grades.Grade


def start(connection: Connection, lesson: Lesson, steps: Sequence[Step], plan: Plan | None = None) -> int:
    """Covers the attempts of the plan's class or, without one, everybody's."""
    which = [Attempt.step.in_([key for step in steps for key in lesson.keys(step)])]
    if plan:
        connection.execute(delete(Regrade).where(Regrade.assignment_id == plan.id))
        which.append(Attempt.learner_id.in_(members.ids_in(plan.class_id)))
    versions = {step.id: lesson.content_hash(step) for step in steps}
    new = insert(Regrade).values(
        lesson=lesson.name, assignment_id=plan and plan.id, versions=versions, started_at=now()
    )
    regrade_id = connection.execute(new.returning(Regrade.id)).scalar_one()
    present = select(literal(regrade_id), Attempt.id, literal("waiting"), *_columns(Attempt)).where(*which)
    connection.execute(insert(Proposal).from_select(["regrade_id", "attempt_id", "state", *_VERDICT], present))
    for learner_id, cutoff in _graded_elsewhere(connection, lesson, plan) if plan else ():
        counting = select(Attempt.id).where(*which, Attempt.learner_id == learner_id, Attempt.arrived_at < cutoff)
        ours = Proposal.regrade_id == regrade_id, Proposal.attempt_id.in_(counting)
        connection.execute(update(Proposal).where(*ours).values(state="shared"))
    return regrade_id


def _graded_elsewhere(connection: Connection, lesson: Lesson, plan: Plan) -> Iterator[tuple[int, datetime]]:
    """The class's students whose grade in this lesson is also somebody else's, or final, each with its cutoff."""
    owner = connection.scalar(select(Class.owner_id).where(Class.id == plan.class_id))
    extension = and_(Extension.assignment_id == Assignment.id, Extension.learner_id == Member.learner_id)
    query = (
        select(Member.learner_id, Assignment.due_at, Extension.due_at)
        .join_from(Assignment, Class)
        .join(Member, and_(Member.class_id == Class.id, IS_IN))
        .outerjoin(Extension, extension)
        .where(
            Assignment.lesson.in_(lesson.names), Class.id != plan.class_id, Class.archived | (Class.owner_id != owner)
        )
        .where(Member.learner_id.in_(members.ids_in(plan.class_id).correlate(None)))
    )
    for learner_id, due_at, extended_to in connection.execute(query).all():
        yield learner_id, clock.cutoff(max(due_at, extended_to or due_at))


def under_way(connection: Connection, plan: Plan) -> int | None:
    return connection.scalar(select(Regrade.id).where(Regrade.assignment_id == plan.id))


def outdated(connection: Connection, plan: Plan) -> dict[str, int]:
    """By step id, how many of the class's attempts got their verdict from another version of the step."""
    lesson, query = plan.lesson, select(Attempt.step, Attempt.content_hash, func.count())
    if lesson is None:
        return {}
    steps = {key: counted.step for counted in plan.steps if counted.step for key in lesson.keys(counted.step)}
    query = query.where(Attempt.learner_id.in_(members.ids_in(plan.class_id)), Attempt.step.in_(steps))
    counts = {step.id: 0 for step in steps.values()}
    for key, content_hash, count in connection.execute(query.group_by(Attempt.step, Attempt.content_hash)):
        counts[steps[key].id] += count * (content_hash != lesson.content_hash(steps[key]))
    regraded = connection.scalar(select(Assignment.regraded).where(Assignment.id == plan.id)) or {}
    return {id: count * (regraded.get(id) != lesson.content_hash(lesson.steps[id])) for id, count in counts.items()}


def tally(connection: Connection, regrade_id: int) -> Tally:
    kinds = (
        Proposal.state == "waiting",
        and_(Proposal.state == "graded", Proposal.score > Attempt.score),
        and_(Proposal.state == "graded", Proposal.score < Attempt.score),
        Proposal.state == "unfit",
        Proposal.state == "shared",
    )
    counts: Select[*tuple[int, ...]]
    counts = select(func.count(), *(func.count().filter(kind) for kind in kinds)).join_from(Proposal, Attempt)
    return Tally(*connection.execute(counts.where(Proposal.regrade_id == regrade_id)).one())


def changes(connection: Connection, regrade_id: int, plan: Plan) -> list[Change]:
    """Whose points would change: in the plan's class or, if it is of no class, anywhere."""
    proposed = and_(Proposal.attempt_id == Attempt.id, Proposal.regrade_id == regrade_id, Proposal.state == "graded")
    affected = select(Attempt.learner_id).join(Proposal, proposed).where(Proposal.score != Attempt.score)
    if plan.class_id:
        affected = affected.where(Attempt.learner_id.in_(members.ids_in(plan.class_id)))
    who = connection.scalars(affected.distinct()).all()

    def would_be(score: Any) -> grades.Grades:
        scores = select(Attempt.learner_id, Attempt.step, score, Attempt.arrived_at, literal(1))
        return grades.compute(connection, [plan], affected.correlate(None), scores.outerjoin(Proposal, proposed))

    versions = (
        would_be(Attempt.score),
        would_be(func.coalesce(Proposal.score, Attempt.score)),
        would_be(case((Proposal.score > Attempt.score, Proposal.score), else_=Attempt.score)),
    )
    found = (Change(learner, *(version.of(learner, plan.id) for version in versions)) for learner in who)
    return [one for one in found if (one.before.in_time, one.before.ever) != (one.after.in_time, one.after.ever)]


def apply(connection: Connection, regrade_id: int, lesson: Lesson, *, only_raise: bool) -> None:
    steps = covered(connection, regrade_id, lesson)
    if tally(connection, regrade_id).waiting:
        raise RefusalError(409, "This regrade has not checked every attempt yet.")
    which = [
        Proposal.regrade_id == regrade_id,
        Proposal.attempt_id == Attempt.id,
        Proposal.state == "graded",
        or_(*(new.is_distinct_from(old) for new, old in zip(_columns(Proposal), _columns(Attempt), strict=True))),
        *([Proposal.score >= Attempt.score] if only_raise else []),
    ]
    former = select(Attempt.id, literal(now()), *_columns(Attempt)).where(*which)
    connection.execute(insert(FormerVerdict).from_select(["attempt_id", "replaced_at", *_VERDICT], former))
    connection.execute(update(Attempt).where(*which).values(dict(zip(_VERDICT, _columns(Proposal), strict=True))))
    its_assignment = Assignment.id.in_(select(Regrade.assignment_id).where(Regrade.id == regrade_id))
    if (regraded := connection.scalar(select(Assignment.regraded).where(its_assignment))) is not None:
        regraded |= {step.id: lesson.content_hash(step) for step in steps}
        connection.execute(update(Assignment).where(its_assignment).values(regraded=regraded))
    discard(connection, regrade_id)


def discard(connection: Connection, regrade_id: int) -> None:
    connection.execute(delete(Regrade).where(Regrade.id == regrade_id))


def covered(connection: Connection, regrade_id: int, lesson: Lesson) -> list[Step]:
    """The regrade's steps, if they are still as they were when it began."""
    versions = connection.scalar(select(Regrade.versions).where(Regrade.id == regrade_id).with_for_update())
    if versions is None:
        raise RefusalError(409, "This regrade has been applied or discarded already.")
    if any(id not in lesson.steps or lesson.content_hash(lesson.steps[id]) != hash for id, hash in versions.items()):
        raise RefusalError(409, "The lesson has changed again since this regrade began. Discard it, and start anew.")
    return [lesson.steps[id] for id in versions]


def _columns(table: type[Attempt | Proposal]) -> list[Any]:
    return [getattr(table, name) for name in _VERDICT]
