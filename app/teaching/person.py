"""One student's page: their grades, their details, a link for a forgotten password, and their place in the class."""

from functools import partial

from flask import render_template
from flask.typing import ResponseReturnValue

from app.classes import members, roster_accounts
from app.classes.members import Student
from app.classes.models import Class, Member
from app.grading import agenda, archiving, roster_places
from app.teaching import lookup, sign_in_links
from app.teaching.addresses import CLASS, STUDENT, blueprint, done
from app.teaching.forms import LinksForm, PersonForm, StudentForm
from app.text.messages import gettext
from app.web.forms import Form
from app.web.services import services


@blueprint.route(CLASS + STUDENT, methods=["GET", "POST"])
def person(class_id: int, learner_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)
    student = lookup.student(class_, learner_id)

    def save(form: StudentForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            members.require_as_shown(connection, class_.id, student.id, form.version.data)
            members.describe(connection, class_.id, student.id, form.name.data, form.number.data, form.email.data)
        return done(gettext("The details are saved."), "person")

    return StudentForm.respond(save, partial(_page, class_, student), obj=student)


@blueprint.post(f"{CLASS}{STUDENT}/link")
def reset_link(class_id: int, learner_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)
    student = lookup.student(class_, learner_id)

    def reset(form: LinksForm) -> ResponseReturnValue:
        # A student's first link would admit them to the class, where any later one only replaces a password.
        with archiving.changing(services().database, class_, even_if_archived=not student.unused) as connection:
            return sign_in_links.make_and_show(connection, class_, [student.id], form.seen.data)

    return LinksForm.respond(reset, partial(_page, class_, student))


@blueprint.post(f"{CLASS}{STUDENT}/remove")
def remove_person(class_id: int, learner_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)
    student = lookup.student(class_, learner_id)

    def remove(form: PersonForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            members.require_as_shown(connection, class_.id, student.id, form.version.data)
            members.remove(connection, class_.id, student.id)
            roster_accounts.drop_unused(connection, class_.id, Member.learner_id == student.id)
        return done(gettext("%(name)s is no longer in the class.", name=student.name), "people")

    return PersonForm.respond(remove, partial(_page, class_, student))


@blueprint.post(f"{CLASS}{STUDENT}/free")
def free_place(class_id: int, learner_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)
    student = lookup.student(class_, learner_id)

    def free(form: PersonForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            holder = members.require_as_shown(connection, class_.id, student.id, form.version.data)
            new_id = roster_places.free(connection, services().catalog, class_, holder)
            return sign_in_links.make_and_show(connection, class_, [new_id])

    return PersonForm.respond(free, partial(_page, class_, student))


def _page(class_: Class, student: Student, form: Form) -> str:
    tasks = agenda.in_class(services().database, services().catalog, class_, student.id)
    with services().database.read() as connection:
        seen = sign_in_links.already_out(connection, [student.id])
    return render_template(
        "classes/person.html",
        class_=class_,
        student=student,
        tasks=tasks,
        may_reset=student.may_be_reset_by(class_.owner_id),
        seen=seen,
        form=form,
        details=StudentForm.to_show(form, obj=student),
    )
