"""The gradebook, its export, and one student's work in one assignment."""

import io
import itertools

from flask import render_template, request, send_file
from flask.typing import ResponseReturnValue

from app.accounts import session
from app.classes import clock, members
from app.classes.members import Student
from app.classes.models import Class
from app.errors import RefusalError
from app.grading import assignments, former_students, grades, work
from app.grading.plans import Plan
from app.services import services
from app.teaching import spreadsheet
from app.teaching.routes import (
    ASSIGNMENT,
    CLASS,
    STUDENT,
    Listing,
    changing,
    done,
    for_teachers,
    page_number,
    plans_of,
    typed,
)

_WORK = ASSIGNMENT + STUDENT


@for_teachers("GET", f"{CLASS}/gradebook")
def gradebook(class_: Class) -> str:
    plans = plans_of(class_.id)
    with services().database.read() as connection:
        listing = Listing.of(
            [*members.of_class(connection, class_.id), *former_students.of_class(connection, class_.id)]
        )
        students = [one for one in listing.shown if isinstance(one, Student)]
        found = grades.compute(connection, plans, [student.id for student in students])
    former = listing.shown[len(students) :]
    return render_template(
        "classes/gradebook.html", class_=class_, listing=listing, students=students, former=former, grades=found
    )


@for_teachers("GET", f"{CLASS}/gradebook.csv")
def export(class_: Class) -> ResponseReturnValue:
    plans = plans_of(class_.id)
    with services().waiting_room.seat(), services().database.read() as connection:
        students = members.of_class(connection, class_.id)
        former = former_students.of_class(connection, class_.id)
        found = grades.compute(connection, plans, members.ids_in(class_.id))
    if "details" in request.args:
        name, rows = "details", spreadsheet.details(students, former, found, class_.time_zone)
    else:
        name, rows = "grades", spreadsheet.gradebook(students, former, found)
    content = io.BytesIO(spreadsheet.as_csv(rows, decimal_comma="decimal_comma" in request.args))
    response = send_file(content, "text/csv", as_attachment=True, download_name=f"{class_.name} {name}.csv")
    response.headers["Cache-Control"] = "no-store"
    return response


@for_teachers("GET", _WORK)
def student_work(class_: Class, plan: Plan, student: Student) -> str:
    pages = [page_number(f"step{place}") for place in range(1, len(plan.steps) + 1)]
    with services().database.read() as connection:
        grade = grades.compute(connection, [plan], [student.id]).of(student.id, plan.id)
        steps = work.by_step(connection, grade, student.id, pages)
        classmates = members.of_class(connection, class_.id)
        overrides = work.overrides(connection, plan, student.id)
    return render_template(
        "classes/work.html",
        class_=class_,
        plan=plan,
        student=student,
        grade=grade,
        steps=steps,
        overrides=overrides,
        following=next((after for one, after in itertools.pairwise(classmates) if one.id == student.id), None),
    )


@for_teachers("POST", f"{_WORK}/extension", again=student_work)
def extend(class_: Class, plan: Plan, student: Student) -> ResponseReturnValue:
    with changing(class_) as connection:
        if "undo" in request.form:
            assignments.end_extension(connection, plan, student.id)
            return done("The extension is taken back.", "student_work")
        due_at = clock.read(typed("due_at"), class_.time_zone, "the new due time")
        extra_attempts = request.form.get("extra_attempts", -1, type=int) if typed("extra_attempts") else 0
        assignments.extend(connection, plan, student.id, due_at, extra_attempts)
    return done("The extension is saved.", "student_work")


@for_teachers("POST", f"{_WORK}/override", again=student_work)
def override(class_: Class, plan: Plan, student: Student) -> ResponseReturnValue:
    try:
        points = None if "undo" in request.form else round(float(typed("points")), 2)
    except ValueError:
        raise RefusalError(400, "Give the points as a number, such as 7.5.") from None
    reason = typed("reason") or ("The override is taken back." if points is None else "")
    with changing(class_) as connection:
        assignments.override(connection, plan, student.id, points, reason, str(session.visitor().username))
    return done("The earned points count again." if points is None else "The override is saved.", "student_work")
