"""The list of one's classes, a class's front page, and its settings."""

from functools import partial

from flask import render_template
from flask.typing import ResponseReturnValue

from app.classes import clock, members, service
from app.classes.models import Class
from app.grading import agenda, archiving, plans
from app.teaching import lookup
from app.teaching.addresses import CLASS, blueprint, done
from app.teaching.forms import ClassForm, DeleteClassForm
from app.text.messages import gettext
from app.web import session
from app.web.forms import Form
from app.web.services import services


@blueprint.route("/classes", methods=["GET", "POST"])
def mine() -> ResponseReturnValue:
    visitor = session.require_account()

    def create(form: ClassForm) -> ResponseReturnValue:
        with services().database.write() as connection:
            class_id = service.create(connection, visitor, form.name.data, form.time_zone.data)
        return done(gettext("The class is created. Now bring your students in."), "people", class_id=class_id)

    def page(form: ClassForm) -> str:
        with services().database.read() as connection:
            taught, taken = service.taught_by(connection, visitor), service.taken_by(connection, session.account_id())
        zones = clock.zones() if visitor.teaches else []
        return render_template(
            "classes/mine.html", form=form, teaches=visitor.teaches, taught=taught, taken=taken, zones=zones
        )

    return ClassForm.respond(create, page)


@blueprint.get(CLASS)
def overview(class_id: int) -> str:
    visitor, catalog = session.require_account(), services().catalog
    with services().database.read() as connection:
        class_ = service.find(connection, class_id)
        if class_ and service.may_teach(visitor, class_):
            assigned = plans.of_class(connection, catalog, class_id)
            return render_template("classes/overview.html", class_=class_, plans=assigned)
        if class_ is None or not members.find(connection, class_id, session.account_id()):
            raise lookup.not_found()
    tasks = agenda.in_class(services().database, catalog, class_, session.account_id())
    return render_template("classes/agenda.html", class_=class_, tasks=tasks)


@blueprint.route(f"{CLASS}/settings", methods=["GET", "POST"])
def settings(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def save(form: ClassForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_, even_if_archived=True) as connection:
            service.change(connection, class_.id, form.name.data, form.time_zone.data)
            archiving.set_archived(connection, services().catalog, class_.id, archived=form.archived.data)
        return done(gettext("The settings are saved."), "settings")

    return ClassForm.respond(save, partial(_settings_page, class_), obj=class_)


@blueprint.post(f"{CLASS}/delete")
def delete_class(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def delete(form: DeleteClassForm) -> ResponseReturnValue:
        with archiving.changing(services().database, class_, even_if_archived=True) as connection:
            service.remove(connection, class_, form.confirmation.data)
        return done(gettext("%(name)s is deleted.", name=class_.name), "mine")

    return DeleteClassForm.respond(delete, partial(_settings_page, class_))


def _settings_page(class_: Class, form: Form) -> str:
    return render_template(
        "classes/settings.html",
        class_=class_,
        form=form,
        details=ClassForm.to_show(form, obj=class_),
        deletion=DeleteClassForm.to_show(form),
        zones=clock.zones(),
    )
