"""Making, finding, changing and deleting classes."""

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from app.accounts import links
from app.accounts.visitors import Visitor
from app.classes import clock, roster_accounts
from app.classes.models import IS_IN, Class, Member
from app.classes.texts import checked_text
from app.storage.database import insert_one
from app.text.messages import gettext
from app.text.refusals import ConflictError, InvalidError, NotAllowedError, NotFoundError

_CODE_LENGTH = 12


def create(connection: Connection, teacher: Visitor, name: str, time_zone: str) -> int:
    if not teacher.teaches:
        raise NotAllowedError(gettext("Only teachers can create a class. Whoever runs this server can make you one."))
    new = insert(Class).values(
        owner_id=teacher.learner_id, join_code=links.readable_code(_CODE_LENGTH), **_checked(name, time_zone)
    )
    return insert_one(connection, new)


def change(connection: Connection, class_id: int, name: str, time_zone: str) -> None:
    connection.execute(update(Class).where(Class.id == class_id).values(_checked(name, time_zone)))


def set_joining(connection: Connection, class_id: int, *, is_open: bool, seen: str = "") -> None:
    """Opening makes a new link. It replaces only the code that the teacher has `seen`, as a newer one may be shared."""
    if is_open and lock(connection, class_id).join_code not in (None, seen):
        raise ConflictError(gettext("A new join link has been made already, and still works. It is shown below."))
    connection.execute(
        update(Class)
        .where(Class.id == class_id)
        .values(join_code=links.readable_code(_CODE_LENGTH) if is_open else None)
    )


def remove(connection: Connection, class_: Class, typed_name: str) -> None:
    """Its members keep their accounts and their work."""
    if " ".join(typed_name.split()) != class_.name:
        raise InvalidError(gettext('To delete the class, type its name: "%(name)s".', name=class_.name))
    roster_accounts.drop_unused(connection, class_.id)
    connection.execute(delete(Class).where(Class.id == class_.id))


def lock(connection: Connection, class_id: int) -> Class:
    """Gives the class as it is now. Changes to it take turns, so that a double click enrols or assigns once."""
    row = connection.execute(select(Class).where(Class.id == class_id).with_for_update()).mappings().first()
    if row is None:
        raise NotFoundError(gettext("This class has been deleted."))
    return Class(**row)


def may_teach(visitor: Visitor, class_: Class) -> bool:
    return visitor.role == "admin" or (visitor.teaches and class_.owner_id == visitor.learner_id)


def find(connection: Connection, class_id: int) -> Class | None:
    return next(iter(_where(connection, Class.id == class_id)), None)


def to_join(connection: Connection, code: str) -> Class:
    if not (found := code.isalnum() and _where(connection, Class.join_code == code.lower(), ~Class.archived)):
        raise NotFoundError(gettext("This link joins no class: it is mistyped, or has been closed. Ask your teacher."))
    return found[0]


def taught_by(connection: Connection, visitor: Visitor) -> list[Class]:
    if visitor.role == "admin":
        return _where(connection)
    return _where(connection, Class.owner_id == visitor.learner_id) if visitor.teaches else []


def taken_by(connection: Connection, learner_id: int) -> list[Class]:
    return _where(connection, Class.id.in_(select(Member.class_id).where(Member.learner_id == learner_id, IS_IN)))


def _where(connection: Connection, *which: ColumnElement[bool]) -> list[Class]:
    rows = connection.execute(select(Class).where(*which).order_by(Class.archived, Class.id.desc()))
    return [Class(**row) for row in rows.mappings()]


def _checked(name: str, time_zone: str) -> dict[str, str]:
    return {"name": checked_text(name, gettext("Name")), "time_zone": clock.checked_zone(time_zone)}
