"""The gradebook and its exports."""

import io

from flask import render_template, request, send_file
from flask.typing import ResponseReturnValue

from app.classes import members
from app.classes.members import Student
from app.grading import former_students, grades
from app.teaching import lookup, spreadsheet
from app.teaching.addresses import CLASS, blueprint
from app.teaching.listing import Listing
from app.text.messages import gettext
from app.web.services import services


@blueprint.get(f"{CLASS}/gradebook")
def gradebook(class_id: int) -> str:
    class_ = lookup.taught_class(class_id)
    plans = lookup.assignments(class_)
    with services().database.read() as connection:
        present = members.of_class(connection, class_.id)
        listing = Listing.of([*present, *former_students.of_class(connection, class_.id)])
        students = [one for one in listing.shown if isinstance(one, Student)]
        found = grades.compute(connection, plans, [student.id for student in students])
    former = listing.shown[len(students) :]
    return render_template(
        "classes/gradebook.html", class_=class_, listing=listing, students=students, former=former, grades=found
    )


@blueprint.get(f"{CLASS}/gradebook.csv")
def export(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)
    plans = lookup.assignments(class_)
    with services().waiting_room.seat(), services().database.read() as connection:
        students = members.of_class(connection, class_.id)
        former = former_students.of_class(connection, class_.id)
        found = grades.compute(connection, plans, members.ids_in(class_.id))
    if "details" in request.args:
        name = gettext("%(name)s details.csv", name=class_.name)
        rows = spreadsheet.details(students, former, found, class_.time_zone)
    else:
        name = gettext("%(name)s grades.csv", name=class_.name)
        rows = spreadsheet.gradebook(students, former, found)
    content = io.BytesIO(spreadsheet.as_csv(rows, decimal_comma="decimal_comma" in request.args))
    response = send_file(content, "text/csv", as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response
