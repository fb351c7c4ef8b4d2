"""Assigning lessons, and seeing where the class is stuck in one."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from app.classes import assignments, clock, members, regrade, stuck
from app.classes.assignments import Plan, Timing
from app.classes.models import Class
from app.classes.views.routes import ASSIGNMENT, CLASS, changing, done, for_teachers, typed
from app.errors import RefusalError
from app.services import services


@for_teachers("GET", f"{CLASS}/assign")
def choose_lessons(class_: Class) -> str:
    catalog = services().catalog
    with services().database.read() as connection:
        taken = assignments.assigned_lessons(connection, catalog, class_.id)
    return render_template("classes/assign.html", class_=class_, courses=catalog.courses(), taken=taken)


@for_teachers("POST", f"{CLASS}/assign", again=choose_lessons)
def assign(class_: Class) -> ResponseReturnValue:
    names = dict.fromkeys(request.form.getlist("lesson"))
    lessons = [services().catalog.lesson(*name.partition("/")[::2]) for name in names]
    if not lessons or None in lessons:
        raise RefusalError(400, "Choose one or more lessons from the list.")
    with changing(class_) as connection:
        chosen = (found[1] for found in lessons if found)
        assignments.assign(connection, services().catalog, class_.id, chosen, _timing(class_))
    return done("It is assigned." if len(lessons) == 1 else "They are assigned.", "overview")


@for_teachers("GET", ASSIGNMENT)
def assignment(class_: Class, plan: Plan) -> str:
    with services().database.read() as connection:
        students = {student.id: student for student in members.of_class(connection, class_.id)}
        reports, outdated = stuck.report(connection, plan), sum(regrade.outdated(connection, plan).values())
    return render_template(
        "classes/assignment.html", class_=class_, plan=plan, students=students, reports=reports, outdated=outdated
    )


@for_teachers("GET", f"{ASSIGNMENT}/times")
def times(class_: Class, plan: Plan) -> str:
    return render_template("classes/times.html", class_=class_, plan=plan)


@for_teachers("POST", f"{ASSIGNMENT}/times", again=times)
def save_times(class_: Class, plan: Plan) -> ResponseReturnValue:
    with changing(class_) as connection:
        assignments.change(connection, plan, _timing(class_), fix_anew="fix_anew" in request.form)
    return done("The assignment is changed.", "assignment")


@for_teachers("POST", f"{ASSIGNMENT}/delete")
def delete_assignment(class_: Class, plan: Plan) -> ResponseReturnValue:
    with changing(class_) as connection:
        assignments.remove(connection, plan)
    return done(f"{plan.title} is no longer assigned.", "overview")


def _timing(class_: Class) -> Timing:
    opens_at = clock.read(typed("opens_at"), class_.time_zone, "the opening time") if typed("opens_at") else None
    due_at = clock.read(typed("due_at"), class_.time_zone, "the due time")
    return Timing(opens_at, due_at, exclusive="open_to_all" not in request.form)
