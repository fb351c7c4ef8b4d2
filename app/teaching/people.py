"""The list of a class's students, and the ways in which they are let in."""

from collections.abc import Sequence
from functools import partial

from flask import render_template
from flask.typing import ResponseReturnValue

from app.classes import members, service
from app.classes.members import Student
from app.classes.models import Class
from app.grading import archiving, former_students, joining
from app.teaching import lookup, sign_in_links
from app.teaching.addresses import CLASS, blueprint, done
from app.teaching.forms import JoinLinkForm, LinksForm, RosterForm, StudentsForm
from app.teaching.listing import Listing
from app.text.messages import gettext, ngettext
from app.text.refusals import ConflictError, InvalidError
from app.web.forms import Form
from app.web.services import services


@blueprint.get(f"{CLASS}/people")
def people(class_id: int) -> str:
    return people_page(lookup.taught_class(class_id), Form())


@blueprint.post(f"{CLASS}/admit")
def admit(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def decide(form: StudentsForm) -> ResponseReturnValue:
        refused, ticked = form.refuse.data, form.student.numbers
        if not ticked:
            raise InvalidError(gettext("Tick the names that you want to decide on."))
        with archiving.changing(services().database, class_) as connection:
            count = joining.decide(connection, services().catalog, class_.id, ticked, admit=not refused)
        if refused:
            return done(
                ngettext("%(count)s student is turned away.", "%(count)s students are turned away.", count), "people"
            )
        return done(ngettext("%(count)s student is admitted.", "%(count)s students are admitted.", count), "people")

    return StudentsForm.respond(decide, partial(people_page, class_))


@blueprint.post(f"{CLASS}/joining")
def set_joining(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def save(form: JoinLinkForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            service.set_joining(connection, class_.id, is_open=not form.close.data, seen=form.code.data)
        closed, opened = gettext("The join link no longer works."), gettext("There is a new join link.")
        return done(closed if form.close.data else opened, "people")

    # A refusal shows the link as it is by then.
    return JoinLinkForm.respond(save, lambda form: people_page(lookup.taught_class(class_id), form))


@blueprint.post(f"{CLASS}/links")
def renew_links(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def renew(form: LinksForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_) as connection:
            absent = _yet_to_come(class_, members.of_class(connection, class_.id))
            if not absent:
                raise ConflictError(gettext("Everybody has signed in by now, so nobody needs a new link."))
            return sign_in_links.make_and_show(connection, class_, absent, form.seen.data)

    return LinksForm.respond(renew, partial(people_page, class_))


@blueprint.post(f"{CLASS}/former/erase")
def erase_former_students(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def erase(form: StudentsForm) -> ResponseReturnValue:
        if not form.student.numbers:
            raise InvalidError(gettext("Tick the names that you want to erase."))
        with archiving.changing(services().database, class_, even_if_archived=True) as connection:
            former_students.erase(connection, class_.id, form.student.numbers)
        return done(gettext("Their names and grades are erased."), "people")

    return StudentsForm.respond(erase, partial(people_page, class_))


def people_page(class_: Class, form: Form) -> str:
    with services().database.read() as connection:
        students = members.of_class(connection, class_.id)
        absent = _yet_to_come(class_, students)
        seen = sign_in_links.already_out(connection, absent)
        former = former_students.of_class(connection, class_.id)
    return render_template(
        "classes/people.html",
        class_=class_,
        listing=Listing.of(students),
        absent=len(absent),
        seen=seen,
        former=former,
        form=form,
        roster=RosterForm.to_show(form),
    )


def _yet_to_come(class_: Class, students: Sequence[Student]) -> list[int]:
    return [student.id for student in students if student.unused and student.may_be_reset_by(class_.owner_id)]
