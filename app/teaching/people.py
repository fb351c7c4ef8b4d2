"""A class's students, and the links that let them in."""

import base64
from collections.abc import Sequence

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from app.accounts import links
from app.classes import members, roster_accounts, service
from app.classes.members import Student
from app.classes.models import Class, Member
from app.errors import RefusalError
from app.grading import agenda, archiving, former_students, joining
from app.services import services
from app.teaching import spreadsheet
from app.teaching.routes import CLASS, STUDENT, Listing, changing, done, for_teachers, typed


@for_teachers("GET", f"{CLASS}/people")
def people(class_: Class) -> str:
    with services().database.read() as connection:
        students = members.of_class(connection, class_.id)
        absent = _yet_to_come(class_, students)
        seen = " ".join(roster_accounts.link_hashes(connection, absent))
        former = former_students.of_class(connection, class_.id)
    return render_template(
        "classes/people.html", class_=class_, listing=Listing.of(students), absent=len(absent), seen=seen, former=former
    )


@for_teachers("POST", f"{CLASS}/admit")
def admit(class_: Class) -> ResponseReturnValue:
    with changing(class_) as connection:
        joining.decide(
            connection, services().catalog, class_.id, _ticked_students(), admit="refuse" not in request.form
        )
    return done("They are turned away." if "refuse" in request.form else "They are in the class.", "people")


@for_teachers("POST", f"{CLASS}/joining")
def set_joining(class_: Class) -> ResponseReturnValue:
    is_open = "close" not in request.form
    with changing(class_) as connection:
        service.set_joining(connection, class_.id, is_open=is_open)
    return done("There is a new join link." if is_open else "The join link no longer works.", "people")


@for_teachers("POST", f"{CLASS}/links", again=people)
def renew_links(class_: Class) -> ResponseReturnValue:
    with changing(class_) as connection:
        return links_page(connection, class_, _yet_to_come(class_, members.of_class(connection, class_.id)))


@for_teachers("GET", CLASS + STUDENT)
def person(class_: Class, student: Student) -> str:
    tasks = agenda.in_class(services().database, services().catalog, class_, student.id)
    with services().database.read() as connection:
        seen = " ".join(roster_accounts.link_hashes(connection, [student.id]))
    return render_template(
        "classes/person.html",
        class_=class_,
        student=student,
        tasks=tasks,
        may_reset=student.may_be_reset_by(class_.owner_id),
        seen=seen,
    )


@for_teachers("POST", CLASS + STUDENT, again=person)
def save_person(class_: Class, student: Student) -> ResponseReturnValue:
    with changing(class_) as connection:
        members.describe(connection, class_.id, student.id, typed("name"), typed("number"), typed("email"))
    return done("The details are saved.", "person")


@for_teachers("POST", f"{CLASS}{STUDENT}/link", again=person)
def reset_link(class_: Class, student: Student) -> ResponseReturnValue:
    if student.unused:  # their first link would admit them, where any later one only replaces a password
        archiving.require_live(class_)
    with changing(class_, even_if_archived=True) as connection:
        return links_page(connection, class_, [student.id])


@for_teachers("POST", f"{CLASS}{STUDENT}/remove")
def remove_person(class_: Class, student: Student) -> ResponseReturnValue:
    with changing(class_) as connection:
        members.remove(connection, class_.id, student.id)
        roster_accounts.drop_unused(connection, class_.id, Member.learner_id == student.id)
    return done(f"{student.name} is no longer in the class.", "people")


@for_teachers("POST", f"{CLASS}/former/erase", again=people)
def erase_former_students(class_: Class) -> ResponseReturnValue:
    if not (ids := _ticked_students()):
        raise RefusalError(400, "Tick the names that you want to erase.")
    with changing(class_, even_if_archived=True) as connection:
        former_students.erase(connection, class_.id, ids)
    return done("Their names and grades are erased.", "people")


def links_page(connection: Connection, class_: Class, learner_ids: Sequence[int]) -> str:
    """Makes the links and shows them, once: only their hashes are kept."""
    # Reloading this page sends its form again, which must not void the links that have just been handed out.
    if roster_accounts.link_hashes(connection, learner_ids) - set(typed("seen").split()):
        raise RefusalError(409, "New links have been made already, and still work. To replace those too, ask again.")
    tokens = roster_accounts.issue_links(connection, class_.owner_id, learner_ids)
    if not tokens:
        raise RefusalError(403, "You can make a link only for a learner's account that your own roster created.")
    students = (student for student in members.of_class(connection, class_.id) if student.id in tokens)
    slips = [(student, url_for("classes.welcome", token=tokens[student.id], _external=True)) for student in students]
    lifetime = links.FIRST_LIFETIME if slips[0][0].unused else links.RESET_LIFETIME
    sheet = base64.b64encode(spreadsheet.as_csv(spreadsheet.links(slips))).decode()
    return render_template("classes/links.html", class_=class_, slips=slips, days=lifetime.days, sheet=sheet)


def _ticked_students() -> list[int]:
    return [id for id in request.form.getlist("student", type=int) if 0 < id < 2**31][:5000]


def _yet_to_come(class_: Class, students: Sequence[Student]) -> list[int]:
    return [student.id for student in students if student.unused and student.may_be_reset_by(class_.owner_id)]
