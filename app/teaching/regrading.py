"""Regrading an assignment from its page. The page drives the work, a request at a time."""

from dataclasses import asdict

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from app.accounts import session
from app.catalog.models import Lesson
from app.checking.verdict import BrokenStepError
from app.classes import members
from app.classes.models import Class
from app.errors import RefusalError
from app.grading import archiving, regrade
from app.grading.plans import Plan
from app.grading.regrader import Regrader
from app.services import services
from app.teaching.routes import ASSIGNMENT, changing, done, for_teachers, link, typed

_REGRADE = f"{ASSIGNMENT}/regrade"


@for_teachers("GET", _REGRADE)
def regrading(class_: Class, plan: Plan) -> str:
    obstacle = regrade.obstacle(services().catalog, plan.lesson)
    with services().database.read() as connection:
        regrade_id = regrade.under_way(connection, plan)
        if regrade_id is None:
            outdated = regrade.outdated(connection, plan)
            return render_template(
                "classes/regrade_start.html", class_=class_, plan=plan, outdated=outdated, obstacle=obstacle
            )
        tally = regrade.tally(connection, regrade_id)
        changes = (
            {} if tally.waiting else {one.learner_id: one for one in regrade.changes(connection, regrade_id, plan)}
        )
        rows = [(one, changes[one.id]) for one in members.of_class(connection, class_.id) if one.id in changes]
    return render_template(
        "classes/regrade.html",
        class_=class_,
        plan=plan,
        regrade_id=regrade_id,
        tally=tally,
        rows=rows,
        obstacle=obstacle,
    )


@for_teachers("POST", _REGRADE, again=regrading)
def start_regrade(class_: Class, plan: Plan) -> ResponseReturnValue:
    lesson, chosen = _lesson(plan), request.form.getlist("step")
    if not (steps := [counted.step for counted in plan.steps if counted.step and counted.step.id in chosen]):
        raise RefusalError(400, "Choose one or more steps.")
    with changing(class_) as connection:
        regrade.start(connection, lesson, steps, plan)
    return redirect(link("regrading"), 303)


@for_teachers("POST", f"/api{_REGRADE}")
def advance_regrade(class_: Class, plan: Plan) -> ResponseReturnValue:
    archiving.require_live(class_)
    ours, lesson = services(), _lesson(plan)
    with ours.database.read() as connection:
        regrade_id = _under_way(connection, plan)
    try:
        with ours.waiting_room.seat(guest=True):  # the smaller share, which leaves learners theirs
            Regrader(ours.database, ours.settings, ours.runner, ours.oracle, regrade_id, lesson, plan).advance()
    except BrokenStepError as error:
        raise RefusalError(409, f"A step is still broken: {error}. Mend it, and start anew.") from None
    with ours.database.read() as connection:
        return asdict(regrade.tally(connection, regrade_id))


@for_teachers("POST", f"{_REGRADE}/finish", again=regrading)
def finish_regrade(class_: Class, plan: Plan) -> ResponseReturnValue:
    with changing(class_) as connection:
        regrade_id = _under_way(connection, plan)
        if typed("regrade") != str(regrade_id):
            raise RefusalError(409, "That was an earlier regrade. Here is the present one.")
        if typed("how") not in ("all", "only_raise"):
            regrade.discard(connection, regrade_id)
            return done("The regrade is discarded. No grade has changed.", "regrading")
        regrade.apply(
            connection,
            regrade_id,
            _lesson(plan),
            only_raise=typed("how") == "only_raise",
            by=session.visitor().username,
        )
    return done("The new verdicts count. The former ones are kept with each attempt.", "assignment")


def _lesson(plan: Plan) -> Lesson:
    return regrade.require_sound(services().catalog, plan.lesson)


def _under_way(connection: Connection, plan: Plan) -> int:
    if (regrade_id := regrade.under_way(connection, plan)) is None:
        raise RefusalError(409, "No regrade of this assignment is under way.")
    return regrade_id
