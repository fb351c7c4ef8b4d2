"""Assigning lessons, and seeing where the class is stuck in one."""

from functools import partial

from flask import flash, redirect, render_template
from flask.typing import ResponseReturnValue

from app.catalog.models import Lesson
from app.classes import clock, members
from app.classes.models import Class
from app.grading import archiving, assignments, regrade, stuck
from app.grading.plans import GradingPlan
from app.teaching import lookup
from app.teaching.addresses import ASSIGNMENT, CLASS, blueprint, class_url, done
from app.teaching.forms import AssignmentForm
from app.text.messages import gettext, ngettext
from app.text.refusals import InvalidError
from app.web import session
from app.web.forms import Form
from app.web.services import services


@blueprint.route(f"{CLASS}/assign", methods=["GET", "POST"])
def assign(class_id: int) -> ResponseReturnValue:
    class_, catalog = lookup.taught_class(class_id), services().catalog

    def save(form: AssignmentForm) -> ResponseReturnValue:
        lessons = _lessons_named(form.lesson.data)
        with archiving.changing(services().database, class_) as connection:
            assignments.assign(connection, catalog, class_, lessons, form.choices(class_))
        flash(ngettext("It is assigned.", "They are assigned.", len(lessons)))
        for title in (lesson.title for lesson in lessons if lesson.spec.graded and lesson.spec.public):
            flash(gettext('"%(title)s" is public, so your students may have seen it and its solutions.', title=title))
        return redirect(class_url("overview"), 303)

    def page(form: AssignmentForm) -> str:
        with services().database.read() as connection:
            taken = assignments.assigned_lessons(connection, catalog, class_.id)
        return render_template("classes/assign.html", class_=class_, form=form, courses=catalog.courses(), taken=taken)

    return AssignmentForm.respond(save, page)


@blueprint.get(ASSIGNMENT)
def assignment(class_id: int, assignment_id: int) -> str:
    class_, plan = lookup.assignment(class_id, assignment_id)
    with services().database.read() as connection:
        students = {student.id: student for student in members.of_class(connection, class_.id)}
        reports = stuck.report(connection, plan)
        outdated = 0 if class_.archived else sum(regrade.outdated(connection, plan).values())
    return render_template(
        "classes/assignment.html", class_=class_, plan=plan, students=students, reports=reports, outdated=outdated
    )


@blueprint.route(f"{ASSIGNMENT}/times", methods=["GET", "POST"])
def times(class_id: int, assignment_id: int) -> ResponseReturnValue:
    class_, plan = lookup.assignment(class_id, assignment_id)

    def save(form: AssignmentForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            assignments.change(connection, class_, plan, form.choices(class_))
            if form.fix_anew.data:
                by = str(session.visitor().username)
                assignments.take_over(connection, services().catalog, plan.id, form.fixed_points.data, by)
        return done(gettext("The assignment is changed."), "assignment")

    return AssignmentForm.respond(save, partial(_times_page, class_, plan), **_present_times(class_, plan))


@blueprint.post(f"{ASSIGNMENT}/delete")
def delete_assignment(class_id: int, assignment_id: int) -> ResponseReturnValue:
    class_, plan = lookup.assignment(class_id, assignment_id)

    def delete(_: Form) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            assignments.remove(connection, plan)
        return done(gettext("%(title)s is no longer assigned.", title=plan.title), "overview")

    return Form.respond(delete, partial(_times_page, class_, plan))


def _lessons_named(names: list[str]) -> list[Lesson]:
    found = [services().catalog.lesson(*name.partition("/")[::2]) for name in dict.fromkeys(names)]
    if not found or None in found:
        raise InvalidError(gettext("Choose one or more lessons from the list."))
    return [pair[1] for pair in found if pair]


def _present_times(class_: Class, plan: GradingPlan) -> dict[str, object]:
    return {
        "opens_at": clock.as_typed(plan.timing.opens_at, class_.time_zone),
        "due_at": clock.as_typed(plan.timing.due_at, class_.time_zone),
        "open_to_all": not plan.exclusive,
    }


def _times_page(class_: Class, plan: GradingPlan, form: Form) -> str:
    changes = AssignmentForm.to_show(form, **_present_times(class_, plan))
    return render_template("classes/times.html", class_=class_, plan=plan, form=form, changes=changes)
