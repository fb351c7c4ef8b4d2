"""One student's work in one assignment, with their extension and override."""

import itertools
from functools import partial

from flask import render_template
from flask.typing import ResponseReturnValue

from app.classes import clock, members
from app.classes.members import Student
from app.classes.models import Class
from app.grading import archiving, assignments, grades, work
from app.grading.plans import GradingPlan
from app.teaching import lookup
from app.teaching.addresses import ASSIGNMENT, STUDENT, blueprint, done
from app.teaching.forms import ExtensionForm, OverrideForm
from app.teaching.listing import page_number
from app.text.messages import gettext
from app.text.refusals import InvalidError
from app.web import session
from app.web.forms import Form
from app.web.services import services

_WORK = ASSIGNMENT + STUDENT


@blueprint.get(_WORK)
def student_work(class_id: int, assignment_id: int, learner_id: int) -> str:
    class_, plan = lookup.assignment(class_id, assignment_id)
    return _page(class_, plan, lookup.student(class_, learner_id), Form())


@blueprint.post(f"{_WORK}/extension")
def extend(class_id: int, assignment_id: int, learner_id: int) -> ResponseReturnValue:
    class_, plan = lookup.assignment(class_id, assignment_id)
    student = lookup.student(class_, learner_id)

    def save(form: ExtensionForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            if form.undo.data:
                assignments.end_extension(connection, plan, student.id)
                return done(gettext("The extension is taken back."), "student_work")
            due_at = form.due_at.in_class(class_)
            assignments.extend(connection, plan, student.id, due_at, form.extra_attempts.data or 0)
        return done(gettext("The extension is saved."), "student_work")

    return ExtensionForm.respond(save, partial(_page, class_, plan, student))


@blueprint.post(f"{_WORK}/override")
def override(class_id: int, assignment_id: int, learner_id: int) -> ResponseReturnValue:
    class_, plan = lookup.assignment(class_id, assignment_id)
    student, by = lookup.student(class_, learner_id), str(session.visitor().username)

    def save(form: OverrideForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            if form.undo.data:
                reason = form.reason.data or gettext("The override is taken back.")
                assignments.override(connection, plan, student.id, None, reason, by)
                return done(gettext("The earned points count again."), "student_work")
            if form.points.data is None:
                raise InvalidError(gettext("Give the points as a number, such as 7.5."))
            assignments.override(connection, plan, student.id, round(form.points.data, 2), form.reason.data, by)
        return done(gettext("The override is saved."), "student_work")

    return OverrideForm.respond(save, partial(_page, class_, plan, student))


def _page(class_: Class, plan: GradingPlan, student: Student, form: Form) -> str:
    pages = [page_number(f"step{place}") for place in range(1, len(plan.steps) + 1)]
    with services().database.read() as connection:
        grade = grades.compute(connection, [plan], [student.id]).of(student.id, plan.id)
        steps = work.by_step(connection, grade, student.id, pages)
        classmates = members.of_class(connection, class_.id)
        overrides = work.overrides(connection, plan, student.id)
    due_at = clock.as_typed(grade.timing.due_at, class_.time_zone)
    return render_template(
        "classes/work.html",
        class_=class_,
        plan=plan,
        student=student,
        grade=grade,
        steps=steps,
        overrides=overrides,
        following=next((after for one, after in itertools.pairwise(classmates) if one.id == student.id), None),
        form=form,
        extension=ExtensionForm.to_show(form, due_at=due_at, extra_attempts=grade.extra_attempts),
        override=OverrideForm.to_show(form),
    )
