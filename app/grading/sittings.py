"""Gives each student of a class a sitting in each of its assignments, with the stored work that counts there."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    delete,
    exists,
    insert,
    literal,
    or_,
    select,
    true,
    tuple_,
    update,
)

from app.catalog import renames
from app.catalog.catalog import Catalog
from app.classes import service
from app.classes.models import IS_IN, Class, Member
from app.grading import marks, plans
from app.grading.models import Assignment, Entry, Sitting, SittingReveal
from app.grading.plans import GradingPlan
from app.kinds.base import Step
from app.progress.models import Mark, Reveal, Submission
from app.progress.submissions import IS_NEWEST_MARK
from app.storage.database import Database, now


def of_assignment(plan: GradingPlan) -> Select[int]:
    """The ids of all its sittings. Those of removed students are among them, and count again if they come back."""
    return select(Sitting.id).where(Sitting.assignment_id == plan.id).correlate(None)


def of_students(plan: GradingPlan) -> Select[int]:
    """The ids of the sittings of those who are in the class now."""
    in_class = exists().where(Member.class_id == plan.class_id, Member.learner_id == Sitting.learner_id, IS_IN)
    return of_assignment(plan).where(in_class)


def one(plan: GradingPlan, learner_id: int) -> ColumnElement[bool]:
    return and_(Sitting.assignment_id == plan.id, Sitting.learner_id == learner_id)


def open_for_class(connection: Connection, catalog: Catalog, class_id: int, only: Sequence[int] | None = None) -> None:
    """Call it when students have come into the class. `only` names them, if the caller knows."""
    bring_up_to_date(connection, plans.of_class(connection, catalog, class_id), only)


def take_in_practice(connection: Connection, catalog: Catalog, learner_id: int) -> None:
    """Call it when work has come into the learner's account from elsewhere, as a guest's does."""
    theirs = select(Sitting.assignment_id).where(Sitting.learner_id == learner_id)
    assigned = plans.where(connection, catalog, Assignment.id.in_(theirs), ~Class.archived)
    bring_up_to_date(connection, [plan for plan in assigned if plan.counts_practice], [learner_id])


def bring_up_to_date(
    connection: Connection, assigned: Iterable[GradingPlan], only: Sequence[int] | None = None
) -> None:
    """Opens the sittings that are missing, and enters the work that counts in them. Doing it twice changes nothing."""
    for plan in assigned:
        students = select(Member.learner_id).where(Member.class_id == plan.class_id, IS_IN)
        students = students if only is None else students.where(Member.learner_id.in_(only))
        if not plan.archived:
            has_one = exists().where(Sitting.assignment_id == plan.id, Sitting.learner_id == Member.learner_id)
            missing = students.add_columns(literal(plan.id), literal(now()), literal(0)).where(~has_one)
            columns = ["learner_id", "assignment_id", "started_at", "extra_attempts"]
            connection.execute(insert(Sitting).from_select(columns, missing))
        _enter_stored_work(connection, plan, and_(Sitting.assignment_id == plan.id, Sitting.learner_id.in_(students)))
        if only is None:
            # The keys are kept, so that these grades no longer depend on the lesson's `was`.
            steps = [counted.as_stored() for counted in plan.steps]
            connection.execute(update(Assignment).where(Assignment.id == plan.id).values(steps=steps))


def catch_up(connection: Connection, catalog: Catalog, class_id: int) -> None:
    """Enters the work at steps that have been renamed. The caller has locked the class."""
    bring_up_to_date(connection, [plan for plan in plans.of_class(connection, catalog, class_id) if plan.is_behind])


def drop_practice(connection: Connection, plan: GradingPlan) -> None:
    """Takes out what was done before each sitting began. Call it when an assignment has become graded."""
    for table, time in ((Entry, Entry.arrived_at), (SittingReveal, SittingReveal.at)):
        is_early = or_(time < Sitting.started_at, time < (plan.timing.opens_at or datetime.min))
        not_inherited = or_(Sitting.inherits_until.is_(None), time >= Sitting.inherits_until)
        is_practice = exists().where(Sitting.id == table.sitting_id, is_early, not_inherited)
        connection.execute(delete(table).where(table.sitting_id.in_(of_assignment(plan)), is_practice))


def drop_answers_of_another_kind(connection: Connection, plan: GradingPlan, steps: Sequence[Step]) -> None:
    """Call it for steps that are about to give points, so that having read a step does not pass its exercise."""
    is_unused = exists().where(Submission.id == Entry.submission_id, _is_of_another_kind(plan, steps))
    connection.execute(delete(Entry).where(Entry.sitting_id.in_(of_assignment(plan)), is_unused))


def current_plans(database: Database, catalog: Catalog, *which: ColumnElement[bool]) -> list[GradingPlan]:
    """The plans to compute grades from. Nothing tells us when a lesson file changes, so this is where we catch up."""
    with database.read() as connection:
        found = plans.where(connection, catalog, *which)
    for class_id in sorted({plan.class_id for plan in found if plan.is_behind}):
        with database.write() as connection:
            service.lock(connection, class_id)
            catch_up(connection, catalog, class_id)
    return found


def catch_up_at_start(database: Database, catalog: Catalog) -> None:
    """Finishes an upgrade when a server starts, because a migration cannot read the lessons.

    It enters the work at renamed steps, notes which assignments are graded, and freezes those of archived classes.
    """
    if names := {name for _, lesson in renames.lessons_with_former_keys(catalog) for name in lesson.names}:
        current_plans(database, catalog, Assignment.lesson.in_(names))
    is_archived = Assignment.class_id.in_(select(Class.id).where(Class.archived))
    if upgraded := [plan for plan in current_plans(database, catalog, Assignment.graded.is_(None)) if plan.lesson]:
        with database.write() as connection:
            for plan in upgraded:
                still_unknown = Assignment.id == plan.id, Assignment.graded.is_(None)
                noted = {"graded": plan.graded, "keys_are_final": is_archived}
                connection.execute(update(Assignment).where(*still_unknown).values(noted))


def _submission_counts(plan: GradingPlan) -> ColumnElement[bool]:
    """Which of a student's stored submissions their sitting takes in."""
    fits = ~_is_of_another_kind(plan, list(plan.lesson.steps.values()) if plan.lesson else [])
    # Release 0.1.0 counted the work at a renamed step whatever its kind, and an upgrade changes no grade.
    is_inherited = (Submission.arrived_at < Sitting.inherits_until) & (fits | Submission.step.in_(plan.new_keys))
    if not plan.counts_practice:
        return is_inherited
    # Each check is offered to all the learner's sittings. One that has not taken it had no attempt left for it.
    limited = [key for counted in plan.steps if plan.limits_attempts_at(counted) for key in counted.keys]
    was_refused = and_(
        Submission.step.in_(limited), Submission.sitting_id.is_not(None), Submission.arrived_at >= Sitting.started_at
    )
    return is_inherited | (fits & ~was_refused)


def _is_of_another_kind(plan: GradingPlan, steps: Sequence[Step]) -> ColumnElement[bool]:
    """Whether a submission lies under a key of these steps, and is of a kind that none of them uses there."""
    keyed = [(key, step) for step in steps for key in plan.keys_of(step)]
    used = [(key, kind) for key, step in keyed for kind in step.answer_kinds]
    return Submission.step.in_([key for key, _ in keyed]) & tuple_(Submission.step, Submission.kind).not_in(used)


def _enter_stored_work(connection: Connection, plan: GradingPlan, which: ColumnElement[bool]) -> None:
    entered = exists().where(Entry.sitting_id == Sitting.id, Entry.submission_id == Submission.id)
    new = Submission.learner_id == Sitting.learner_id, Submission.step.in_(plan.all_keys)
    new_work = and_(*new, _submission_counts(plan), ~entered.correlate(Sitting, Submission))
    marks.note_change(connection, which, exists().where(new_work))
    columns = marks.as_entry(Sitting.id)
    work = select(*columns.values()).join_from(Sitting, Submission, new_work).join(Mark, IS_NEWEST_MARK)
    connection.execute(insert(Entry).from_select(list(columns), work.where(which)))

    same = SittingReveal.step == Reveal.step, SittingReveal.what == Reveal.what
    reveals = (
        select(Sitting.id, Reveal.step, Reveal.what, Reveal.at)
        .join_from(Sitting, Reveal, Reveal.learner_id == Sitting.learner_id)
        .where(which, Reveal.step.in_(plan.all_keys))
        .where(true() if plan.counts_practice else Reveal.at < Sitting.inherits_until)
        .where(~exists().where(SittingReveal.sitting_id == Sitting.id, *same))
    )
    connection.execute(insert(SittingReveal).from_select(["sitting_id", "step", "what", "at"], reveals))
