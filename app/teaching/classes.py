"""The list of one's classes, a class's front page, and its settings."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from app.accounts import session
from app.classes import clock, members, service
from app.classes.models import Class
from app.errors import RefusalError
from app.grading import agenda, archiving, plans
from app.services import services
from app.teaching.routes import CLASS, blueprint, changing, done, for_teachers, me, not_found, or_again, typed


@blueprint.get("/classes")
def mine() -> str:
    visitor = session.require_account()
    with services().database.read() as connection:
        taught, taken = service.taught_by(connection, visitor), service.taken_by(connection, me())
    zones = clock.zones() if visitor.teaches else []
    return render_template("classes/mine.html", teaches=visitor.teaches, taught=taught, taken=taken, zones=zones)


@blueprint.post("/classes")
def create() -> ResponseReturnValue:
    if not session.require_account().teaches:
        raise RefusalError(403, "Only teachers can create a class. Whoever runs this server can make you one.")

    def act() -> ResponseReturnValue:
        with services().database.write() as connection:
            class_id = service.create(connection, me(), typed("name"), typed("time_zone"))
        return done("The class is created. Now bring your students in.", "people", class_id=class_id)

    return or_again(act, mine)


@blueprint.get(CLASS)
def overview(class_id: int) -> ResponseReturnValue:
    visitor, catalog = session.require_account(), services().catalog
    with services().database.read() as connection:
        class_ = service.find(connection, class_id)
        if class_ and service.may_teach(visitor, class_):
            assigned = plans.of_class(connection, catalog, class_id)
            return render_template("classes/overview.html", class_=class_, plans=assigned)
        if class_ is None or not members.find(connection, class_id, me()):
            raise not_found()
    tasks = agenda.in_class(services().database, catalog, class_, me())
    return render_template("classes/agenda.html", class_=class_, tasks=tasks)


@for_teachers("GET", f"{CLASS}/settings")
def settings(class_: Class) -> str:
    return render_template("classes/settings.html", class_=class_, zones=clock.zones())


@for_teachers("POST", f"{CLASS}/settings", again=settings)
def save_settings(class_: Class) -> ResponseReturnValue:
    with changing(class_, even_if_archived=True) as connection:
        service.change(connection, class_.id, typed("name"), typed("time_zone"))
        archiving.set_archived(connection, services().catalog, class_.id, archived="archived" in request.form)
    return done("The settings are saved.", "settings")


@for_teachers("POST", f"{CLASS}/delete", again=settings)
def delete_class(class_: Class) -> ResponseReturnValue:
    with changing(class_, even_if_archived=True) as connection:
        service.remove(connection, class_, typed("confirmation"))
    return done(f"{class_.name} is deleted.", "mine")
