"""Assigning lessons, and seeing where the class is stuck in one."""

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from app.accounts import session
from app.classes import clock, members
from app.classes.models import Class
from app.errors import RefusalError
from app.grading import assignments, regrade, stuck
from app.grading.assignments import Choices
from app.grading.plans import Plan
from app.grading.timing import Timing
from app.services import services
from app.teaching.routes import ASSIGNMENT, CLASS, changing, done, for_teachers, link, typed


@for_teachers("GET", f"{CLASS}/assign")
def choose_lessons(class_: Class) -> str:
    catalog = services().catalog
    with services().database.read() as connection:
        taken = assignments.assigned_lessons(connection, catalog, class_.id)
    return render_template("classes/assign.html", class_=class_, courses=catalog.courses(), taken=taken)


@for_teachers("POST", f"{CLASS}/assign", again=choose_lessons)
def assign(class_: Class) -> ResponseReturnValue:
    names = dict.fromkeys(request.form.getlist("lesson"))
    found = [services().catalog.lesson(*name.partition("/")[::2]) for name in names]
    if not found or None in found:
        raise RefusalError(400, "Choose one or more lessons from the list.")
    lessons = [pair[1] for pair in found if pair]
    with changing(class_) as connection:
        assignments.assign(connection, services().catalog, class_, lessons, _choices(class_))
    flash("It is assigned." if len(lessons) == 1 else "They are assigned.")
    for lesson in lessons:
        if lesson.spec.graded and lesson.spec.public:
            flash(f'"{lesson.title}" is public, so your students may have seen it and its solutions.')
    return redirect(link("overview"), 303)


@for_teachers("GET", ASSIGNMENT)
def assignment(class_: Class, plan: Plan) -> str:
    with services().database.read() as connection:
        students = {student.id: student for student in members.of_class(connection, class_.id)}
        reports = stuck.report(connection, plan)
        outdated = 0 if class_.archived else sum(regrade.outdated(connection, plan).values())
    return render_template(
        "classes/assignment.html", class_=class_, plan=plan, students=students, reports=reports, outdated=outdated
    )


@for_teachers("GET", f"{ASSIGNMENT}/times")
def times(class_: Class, plan: Plan) -> str:
    return render_template("classes/times.html", class_=class_, plan=plan)


@for_teachers("POST", f"{ASSIGNMENT}/times", again=times)
def save_times(class_: Class, plan: Plan) -> ResponseReturnValue:
    with changing(class_) as connection:
        assignments.change(connection, class_, plan, _choices(class_))
        if "fix_anew" in request.form:
            by = str(session.visitor().username)
            assignments.take_over(connection, services().catalog, plan.id, typed("fixed_points"), by)
    return done("The assignment is changed.", "assignment")


@for_teachers("POST", f"{ASSIGNMENT}/delete", again=times)
def delete_assignment(class_: Class, plan: Plan) -> ResponseReturnValue:
    with changing(class_) as connection:
        assignments.remove(connection, plan)
    return done(f"{plan.title} is no longer assigned.", "overview")


def _choices(class_: Class) -> Choices:
    opens_at = clock.read(typed("opens_at"), class_.time_zone, "the opening time") if typed("opens_at") else None
    due_at = clock.read(typed("due_at"), class_.time_zone, "the due time")
    return Choices(Timing(opens_at, due_at), "open_to_all" not in request.form, typed("confirmed_due"))
