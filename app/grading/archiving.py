"""Archiving a class freezes it. No mark enters its sittings, and nobody changes its students or assignments."""

from sqlalchemy import Connection, delete, select, update

from app.catalog.catalog import Catalog
from app.classes import service
from app.classes.models import Class
from app.grading import sittings
from app.grading.errors import ConflictError
from app.grading.models import Assignment, Regrade


def lock_for_change(connection: Connection, class_id: int) -> None:
    """Every change to a class's students, assignments or grades starts here."""
    require_live(service.lock(connection, class_id))


def require_live(class_: Class) -> None:
    if class_.archived:
        raise ConflictError(f"Nothing has changed, because {class_.name} is archived.")


def set_archived(connection: Connection, catalog: Catalog, class_id: int, *, archived: bool) -> None:
    if service.lock(connection, class_id).archived == archived:
        return
    if archived:
        sittings.open_for_class(connection, catalog, class_id)  # so that the grades freeze as the lessons now have them
        ours = select(Assignment.id).where(Assignment.class_id == class_id)
        connection.execute(delete(Regrade).where(Regrade.assignment_id.in_(ours)))
    connection.execute(update(Class).where(Class.id == class_id).values(archived=archived))
    connection.execute(update(Assignment).where(Assignment.class_id == class_id).values(keys_are_final=archived))
    if not archived:
        sittings.open_for_class(connection, catalog, class_id)
