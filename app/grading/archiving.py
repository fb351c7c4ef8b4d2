"""Archiving a class freezes it. No mark enters its sittings, and nobody changes its students or assignments."""

import contextlib
from collections.abc import Iterator

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.exc import IntegrityError

from app.catalog.catalog import Catalog
from app.classes import service
from app.classes.models import Class
from app.grading import sittings
from app.grading.models import Assignment, Regrade
from app.storage.database import Database
from app.text.messages import gettext
from app.text.refusals import ConflictError


@contextlib.contextmanager
def changing(database: Database, class_: Class, *, even_if_archived: bool = False) -> Iterator[Connection]:
    """Opens a transaction in which the class is locked, and refuses if the class is archived."""
    try:
        with database.write() as connection:
            (service.lock if even_if_archived else lock_for_change)(connection, class_.id)
            yield connection
    except IntegrityError:
        message = gettext("Somebody has just changed what this refers to. Nothing is saved; try again.")
        raise ConflictError(message) from None


def lock_for_change(connection: Connection, class_id: int) -> None:
    """Every change to a class's students, assignments or grades starts here."""
    require_live(service.lock(connection, class_id))


def require_live(class_: Class) -> None:
    if class_.archived:
        raise ConflictError(gettext("Nothing has changed, because %(name)s is archived.", name=class_.name))


def set_archived(connection: Connection, catalog: Catalog, class_id: int, *, archived: bool) -> None:
    if service.lock(connection, class_id).archived == archived:
        return
    if archived:
        sittings.catch_up(connection, catalog, class_id)  # so that the grades freeze as the lessons now have them
        ours = select(Assignment.id).where(Assignment.class_id == class_id)
        connection.execute(delete(Regrade).where(Regrade.assignment_id.in_(ours)))
    connection.execute(update(Class).where(Class.id == class_id).values(archived=archived))
    connection.execute(update(Assignment).where(Assignment.class_id == class_id).values(keys_are_final=archived))
    if not archived:
        sittings.open_for_class(connection, catalog, class_id)
