"""Checks stored submissions again after a lesson is mended.

A regrade first proposes a mark for each submission, a little at a time. Its state is all in the database, so any web
node can carry it on, also after a restart. No grade changes until it is applied.

A teacher's regrade enters its marks in the sittings of one assignment. The operator's enters them in those of every
class that is not archived.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, case, delete, func, insert, literal, or_, select, update

from app.accounts.models import Learner
from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.classes.models import Class
from app.grading import grades, marks, sittings
from app.grading.marks import VERDICT_COLUMNS, MarkSource, NewMark
from app.grading.models import Assignment, Entry, Proposal, Regrade, Sitting
from app.grading.plans import GradingPlan
from app.kinds.base import Step
from app.progress.models import Mark, Submission
from app.progress.submissions import IS_NEWEST_MARK
from app.storage.database import now
from app.text.messages import Message, gettext
from app.text.refusals import ConflictError

_COMPARED = ("content_hash", "score", "feedback", "symptom")
"""A proposal that agrees with the present mark in all of these adds no mark."""


@dataclass(frozen=True)
class Tally:
    total: int
    waiting: int
    raised: int
    lowered: int
    unfit: int
    """Answers that the step no longer takes, such as an option that is gone. They keep their marks."""


@dataclass(frozen=True)
class Change:
    learner_id: int
    before: grades.Grade
    after: grades.Grade
    if_only_raised: grades.Grade


def obstacle(catalog: Catalog, lesson: Lesson | None) -> Message | None:
    """Learners go on with a broken lesson's last good version, but a regrade with it would mend nothing."""
    if lesson is None:
        return gettext("This lesson is no longer on the server, or its file does not load, so it cannot be regraded.")
    if problems := catalog.problems_of(lesson):
        problem = f"{lesson.path.name}:{problems[0].line}: {problems[0].message}"
        return gettext("The lesson cannot be regraded until its file is mended. %(problem)s", problem=problem)
    return None


def require_sound(catalog: Catalog, lesson: Lesson | None) -> Lesson:
    if reason := obstacle(catalog, lesson):
        raise ConflictError(reason)
    assert lesson
    return lesson


def start(connection: Connection, lesson: Lesson, steps: Sequence[Step], plan: GradingPlan | None = None) -> int:
    """Covers the submissions that count in the plan or, without one, everybody's."""
    which: list[ColumnElement[bool]] = [Submission.step.in_(steps_by_key(lesson, steps, plan))]
    if plan:
        connection.execute(delete(Regrade).where(Regrade.assignment_id == plan.id))
        which.append(Submission.id.in_(select(Entry.submission_id).where(Entry.sitting_id.in_(_sittings(plan.id)))))
    versions = {step.id: lesson.content_hash(step) for step in steps}
    new = insert(Regrade).values(
        lesson=lesson.name, assignment_id=plan and plan.id, versions=versions, started_at=now()
    )
    regrade_id = connection.execute(new.returning(Regrade.id)).scalar_one()
    waiting = select(literal(regrade_id), Submission.id, literal("waiting"), literal("")).where(*which)
    connection.execute(insert(Proposal).from_select(["regrade_id", "submission_id", "state", "content_hash"], waiting))
    return regrade_id


def steps_by_key(lesson: Lesson, steps: Sequence[Step], plan: GradingPlan | None) -> dict[str, Step]:
    """An assignment also remembers former keys that the lesson file has since dropped."""
    ids = {step.id for step in steps}
    assigned = [(one.keys, one.step) for one in (plan.steps if plan else ()) if one.step and one.step.id in ids]
    return {key: step for keys, step in (*assigned, *((lesson.keys(step), step) for step in steps)) for key in keys}


def under_way(connection: Connection, plan: GradingPlan) -> int | None:
    return connection.scalar(select(Regrade.id).where(Regrade.assignment_id == plan.id))


def outdated(connection: Connection, plan: GradingPlan) -> dict[str, int]:
    """By step id, how many of the class's submissions were marked against another version of the step."""
    if (lesson := plan.lesson) is None:
        return {}
    versions = {one.step.id: lesson.content_hash(one.step) for one in plan.steps if one.step}
    steps = {key: one.step.id for one in plan.steps if one.step for key in one.keys}
    query = select(Entry.step, Mark.content_hash, func.count()).join_from(Entry, Mark, Mark.id == Entry.mark_id)
    query = query.where(Entry.sitting_id.in_(sittings.of_students(plan)), Entry.step.in_(steps))
    regraded = connection.scalar(select(Assignment.regraded).where(Assignment.id == plan.id)) or {}
    counts = dict.fromkeys(versions, 0)
    for key, content_hash, count in connection.execute(query.group_by(Entry.step, Mark.content_hash)):
        if versions[steps[key]] not in (content_hash, regraded.get(steps[key])):
            counts[steps[key]] += count
    return counts


def present_score(assignment_id: int | None) -> Any:
    """A submission's score in the assignment or, without one, in the learner's own progress."""
    if assignment_id is None:
        return select(Mark.score).where(IS_NEWEST_MARK).correlate(Submission).scalar_subquery()
    ours = Entry.submission_id == Submission.id, Sitting.assignment_id == assignment_id
    return select(Entry.score).join(Sitting).where(*ours).correlate(Submission).scalar_subquery()


def tally(connection: Connection, regrade_id: int) -> Tally:
    present = present_score(_assignment_of(connection, regrade_id))
    kinds = (Proposal.state == "waiting", Proposal.score > present, Proposal.score < present, Proposal.state == "unfit")
    counts: Select[*tuple[int, ...]]
    counts = select(func.count(), *(func.count().filter(kind) for kind in kinds)).join_from(Proposal, Submission)
    return Tally(*connection.execute(counts.where(Proposal.regrade_id == regrade_id)).one())


def changes(connection: Connection, regrade_id: int, plan: GradingPlan) -> list[Change]:
    """Whose points in the plan would change."""
    proposed = and_(Proposal.submission_id == Entry.submission_id, Proposal.regrade_id == regrade_id)
    affected = select(Sitting.learner_id).join(Entry).join(Proposal, proposed)
    affected = affected.where(Sitting.assignment_id == plan.id, Proposal.score != Entry.score)
    who = connection.scalars(affected.distinct()).all()

    def would_be(score: Any) -> grades.Grades:
        scores = select(Entry.sitting_id, Entry.step, score, Entry.arrived_at, literal(1))
        return grades.compute(connection, [plan], who, scores.outerjoin_from(Entry, Proposal, proposed))

    versions = [would_be(score) for score in outcomes(Entry.score)]
    found = (Change(learner, *(version.of(learner, plan.id) for version in versions)) for learner in who)
    return [one for one in found if (one.before.in_time, one.before.ever) != (one.after.in_time, one.after.ever)]


def outcomes(present: Any) -> tuple[Any, Any, Any]:
    """A score as it is, as proposed, and if none is lowered, for a query with an outer join to the proposals."""
    return (
        present,
        func.coalesce(Proposal.score, present),
        case((Proposal.score > present, Proposal.score), else_=present),
    )


def apply(connection: Connection, regrade_id: int, lesson: Lesson, *, only_raise: bool, by: str | None = None) -> None:
    steps = covered(connection, regrade_id, lesson)
    if tally(connection, regrade_id).waiting:
        raise ConflictError(gettext("This regrade has not checked every attempt yet."))
    assignment_id = _assignment_of(connection, regrade_id)
    proposed = Proposal.regrade_id == regrade_id, Proposal.state == "graded"
    # A check locks its learner too, so neither works out a best score without the other's mark.
    learners = select(Submission.learner_id).join(Proposal).where(*proposed)
    connection.execute(select(Learner.id).where(Learner.id.in_(learners)).order_by(Learner.id).with_for_update())

    def takes_it(present: Any) -> ColumnElement[bool]:
        differs = (getattr(Proposal, name).is_distinct_from(getattr(Mark, name)) for name in _COMPARED)
        return and_(*proposed, or_(*differs), *([Proposal.score >= present] if only_raise else []))

    sitting_ids = defaultdict(list)
    entries = select(Entry.submission_id, Entry.sitting_id).join(Mark, Mark.id == Entry.mark_id)
    entries = entries.join(Proposal, Proposal.submission_id == Entry.submission_id).join(Sitting)
    entries = entries.where(takes_it(Entry.score), Sitting.assignment_id.in_(_assignments(assignment_id)))
    for submission_id, sitting_id in connection.execute(entries):
        sitting_ids[submission_id].append(sitting_id)

    rows = select(Proposal, Submission.learner_id, Submission.step, takes_it(Mark.score).label("for_learner"))
    rows = rows.join_from(Proposal, Submission).join(Mark, IS_NEWEST_MARK).where(*proposed)
    new = [
        NewMark(id, row["learner_id"], row["step"], {name: row[name] for name in VERDICT_COLUMNS}, sitting_ids[id])
        for row in connection.execute(rows.order_by(Submission.id)).mappings()
        if sitting_ids[id := row["submission_id"]] or (assignment_id is None and row["for_learner"])
    ]
    marks.give(connection, new, MarkSource("regrade", by, assignment_id))

    versions = {step.id: lesson.content_hash(step) for step in steps}
    done = Assignment.id.in_(_assignments(assignment_id)), Assignment.lesson.in_(lesson.names)
    for id, regraded in connection.execute(select(Assignment.id, Assignment.regraded).where(*done)).all():
        connection.execute(update(Assignment).where(Assignment.id == id).values(regraded=regraded | versions))
    discard(connection, regrade_id)


def discard(connection: Connection, regrade_id: int) -> None:
    connection.execute(delete(Regrade).where(Regrade.id == regrade_id))


def covered(connection: Connection, regrade_id: int, lesson: Lesson) -> list[Step]:
    """The regrade's steps, if they are still as they were when it began."""
    versions = connection.scalar(select(Regrade.versions).where(Regrade.id == regrade_id).with_for_update())
    if versions is None:
        raise ConflictError(gettext("This regrade has been applied or discarded already."))
    if any(id not in lesson.steps or lesson.content_hash(lesson.steps[id]) != hash for id, hash in versions.items()):
        raise ConflictError(
            gettext("The lesson has changed again since this regrade began. Discard it, and start anew.")
        )
    return [lesson.steps[id] for id in versions]


def _assignment_of(connection: Connection, regrade_id: int) -> int | None:
    return connection.scalar(select(Regrade.assignment_id).where(Regrade.id == regrade_id))


def _assignments(assignment_id: int | None) -> Select[int]:
    """Those whose grades a regrade may change."""
    live = select(Assignment.id).join(Class).where(~Class.archived).correlate(None)
    return live if assignment_id is None else live.where(Assignment.id == assignment_id)


def _sittings(assignment_id: int) -> Select[int]:
    """Also those of removed students, whose grades count again if they come back."""
    return select(Sitting.id).where(Sitting.assignment_id == assignment_id)
