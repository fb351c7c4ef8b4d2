"""Regrading an assignment from its page. The page drives the work, a request at a time."""

from dataclasses import asdict
from functools import partial

from flask import redirect, render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from app.checking.verdict import BrokenStepError
from app.classes import members
from app.classes.models import Class
from app.grading import archiving, regrade
from app.grading.plans import GradingPlan
from app.grading.regrader import Regrader
from app.teaching import lookup
from app.teaching.addresses import ASSIGNMENT, blueprint, class_url, done
from app.teaching.forms import FinishRegradeForm, StartRegradeForm
from app.text.messages import gettext
from app.text.refusals import ConflictError, InvalidError
from app.web import session
from app.web.forms import Form
from app.web.services import services

_REGRADE = f"{ASSIGNMENT}/regrade"


@blueprint.route(_REGRADE, methods=["GET", "POST"])
def regrading(class_id: int, assignment_id: int) -> ResponseReturnValue:
    class_, plan = lookup.assignment(class_id, assignment_id)

    def start(form: StartRegradeForm) -> ResponseReturnValue:
        lesson = regrade.require_sound(services().catalog, plan.lesson)
        if not (steps := [one.step for one in plan.steps if one.step and one.step.id in form.step.data]):
            raise InvalidError(gettext("Choose one or more steps."))
        with archiving.changing(services().database, class_) as connection:
            regrade.start(connection, services().catalog, lesson, steps, plan)
        return redirect(class_url("regrading"), 303)

    return StartRegradeForm.respond(start, partial(_page, class_, plan))


@blueprint.post(f"/api{_REGRADE}")
def advance_regrade(class_id: int, assignment_id: int) -> ResponseReturnValue:
    class_, plan = lookup.assignment(class_id, assignment_id)
    archiving.require_live(class_)
    ours = services()
    lesson = regrade.require_sound(ours.catalog, plan.lesson)
    with ours.database.read() as connection:
        regrade_id = _under_way(connection, plan)
    try:
        with ours.waiting_room.seat(guest=True):  # guests have the smaller share, which leaves learners theirs
            Regrader(
                ours.database, ours.settings, ours.runner, ours.authors_results, regrade_id, lesson, plan
            ).advance()
    except BrokenStepError as error:
        message = gettext("A step is still broken: %(fault)s. Mend it, and start anew.", fault=str(error))
        raise ConflictError(message) from None
    with ours.database.read() as connection:
        return asdict(regrade.tally(connection, regrade_id))


@blueprint.post(f"{_REGRADE}/finish")
def finish_regrade(class_id: int, assignment_id: int) -> ResponseReturnValue:
    class_, plan = lookup.assignment(class_id, assignment_id)

    def finish(form: FinishRegradeForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            regrade_id = _under_way(connection, plan)
            if form.regrade.data != str(regrade_id):
                raise ConflictError(gettext("That was an earlier regrade. Here is the present one."))
            if form.how.data not in ("all", "only_raise"):
                regrade.discard(connection, regrade_id)
                return done(gettext("The regrade is discarded. No grade has changed."), "regrading")
            lesson, by = regrade.require_sound(services().catalog, plan.lesson), session.visitor().username
            regrade.apply(connection, regrade_id, lesson, only_raise=form.how.data == "only_raise", by=by)
        return done(gettext("The new verdicts count. The former ones are kept with each attempt."), "assignment")

    return FinishRegradeForm.respond(finish, partial(_page, class_, plan))


def _page(class_: Class, plan: GradingPlan, form: Form) -> str:
    obstacle = regrade.obstacle(services().catalog, plan.lesson)
    render = partial(render_template, class_=class_, plan=plan, form=form, obstacle=obstacle)
    with services().database.read() as connection:
        regrade_id = regrade.under_way(connection, plan)
        if regrade_id is None:
            page = partial(render, "classes/regrade_start.html", outdated=regrade.outdated(connection, plan))
        else:
            tally = regrade.tally(connection, regrade_id)
            found = [] if tally.waiting else regrade.changes(connection, regrade_id, plan)
            changes = {change.learner_id: change for change in found}
            rows = [(one, changes[one.id]) for one in members.of_class(connection, class_.id) if one.id in changes]
            page = partial(render, "classes/regrade.html", regrade_id=regrade_id, tally=tally, rows=rows)
    return page()


def _under_way(connection: Connection, plan: GradingPlan) -> int:
    if (regrade_id := regrade.under_way(connection, plan)) is None:
        raise ConflictError(gettext("No regrade of this assignment is under way."))
    return regrade_id
