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

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    case,
    delete,
    exists,
    func,
    insert,
    literal,
    or_,
    select,
    update,
)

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
from app.storage.database import insert_one, now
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
    """Why the lesson cannot be regraded, if it cannot.

    Learners go on with a broken lesson's last good version, but a regrade with it would mend nothing.
    """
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


def start(
    connection: Connection, catalog: Catalog, lesson: Lesson, steps: Sequence[Step], plan: GradingPlan | None = None
) -> int:
    """Covers the submissions that count in the plan or, without one, everybody's. Returns the regrade's id."""
    if plan:
        connection.execute(delete(Regrade).where(Regrade.assignment_id == plan.id))
        steps = _with_uncounted_used_steps(lesson, steps, plan)
        entered = select(Entry.submission_id).where(Entry.sitting_id.in_(sittings.of_assignment(plan)))
        which = [Submission.step.in_(steps_by_key(lesson, steps, plan)), Submission.id.in_(entered)]
    else:
        keys = (key for step in steps for key in lesson.keys(step))
        which = [Submission.step.in_([key for key in keys if not _is_step_elsewhere(catalog, lesson, key)])]
    versions = {step.id: lesson.content_hash(step) for step in steps}
    new = insert(Regrade).values(
        lesson=lesson.name, assignment_id=plan and plan.id, versions=versions, started_at=now()
    )
    regrade_id = insert_one(connection, new)
    waiting = select(literal(regrade_id), Submission.id, literal("waiting"), literal("")).where(*which)
    connection.execute(insert(Proposal).from_select(["regrade_id", "submission_id", "state", "content_hash"], waiting))
    return regrade_id


def _with_uncounted_used_steps(lesson: Lesson, steps: Sequence[Step], plan: GradingPlan) -> list[Step]:
    """A teacher chooses among the steps that count, but these build on the verdicts of the steps that they use."""
    counted = {one.step.id for one in plan.steps if one.step}
    used = {earlier.id for step in steps for earlier in step.used_steps(lesson.steps)}
    ids = {step.id for step in steps} | (used - counted)
    return [step for step in lesson.steps.values() if step.id in ids]


def _is_step_elsewhere(catalog: Catalog, lesson: Lesson, key: str) -> bool:
    """Whether a `was` names a step that was only copied. The answers to the original are its own lesson's to judge."""
    course_id, lesson_id, step_id = key.split("/")
    found = catalog.lesson(course_id, lesson_id)
    return found is not None and found[1].name != lesson.name and step_id in found[1].steps


def steps_by_key(lesson: Lesson, steps: Sequence[Step], plan: GradingPlan | None) -> dict[str, Step]:
    """The steps under all their keys, with those that only the assignment still remembers."""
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
    groups = Entry.step, Mark.content_hash, Entry.regraded_with
    query = select(*groups, func.count()).join_from(Entry, Mark, Mark.id == Entry.mark_id).group_by(*groups)
    query = query.where(Entry.sitting_id.in_(sittings.of_students(plan)), Entry.step.in_(steps))
    counts = dict.fromkeys(versions, 0)
    for key, content_hash, regraded_with, count in connection.execute(query):
        if versions[steps[key]] not in (content_hash, regraded_with):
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
    """The students whose points in the plan would change."""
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
    covered(connection, regrade_id, lesson)  # which refuses if the lesson has changed again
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

    ours = Proposal.regrade_id == regrade_id
    judged_against = select(Proposal.content_hash).where(ours, Proposal.submission_id == Entry.submission_id)
    is_covered = Entry.submission_id.in_(select(Proposal.submission_id).where(ours))
    may_change = exists().where(Sitting.id == Entry.sitting_id, Sitting.assignment_id.in_(_assignments(assignment_id)))
    connection.execute(
        update(Entry).where(is_covered, may_change).values(regraded_with=judged_against.scalar_subquery())
    )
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
    """The ids of the assignments whose grades a regrade may change."""
    live = select(Assignment.id).join(Class).where(~Class.archived).correlate(None)
    return live if assignment_id is None else live.where(Assignment.id == assignment_id)
