"""A student takes their place on a roster with an account of their own, and a teacher frees a place that was misused.

The extensions and overrides of a place go with it. Work stays with the account that did it.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, insert, or_, select, update

from app.accounts import links, usernames
from app.catalog.catalog import Catalog
from app.classes import members, roster_accounts, service
from app.classes.members import Student
from app.classes.models import IS_IN, Class, Member
from app.grading import archiving, marks, sittings
from app.grading.models import Assignment, Override, Sitting
from app.text.messages import gettext
from app.text.refusals import ConflictError

_DETAILS = Member.name, Member.number, Member.email, Member.roster_username, Member.on_roster, Member.state
_IS_EXTENDED = or_(Sitting.due_at.is_not(None), Sitting.extra_attempts != 0)


def require_link_admits(connection: Connection, learner_id: int) -> None:
    """A first link is a way into a class, and archiving closes it. A link for a forgotten password still works."""
    classes = service.taken_by(connection, learner_id)
    if classes and all(one.archived for one in classes) and roster_accounts.has_free_seats(connection, learner_id):
        raise ConflictError(
            gettext(
                "%(name)s is archived, so this link no longer admits anybody. Ask your teacher.", name=classes[0].name
            )
        )


def take(connection: Connection, catalog: Catalog, token: str, learner_id: int) -> int:
    """The learner replaces the account that the link opens, in all of its classes that go on. Gives one of those."""
    stand_in = links.spend(connection, token)
    require_link_admits(connection, stand_in.id)
    class_ids = sorted(class_.id for class_ in service.taken_by(connection, stand_in.id) if not class_.archived)
    for class_id in class_ids:
        archiving.lock_for_change(connection, class_id)
    if not (class_ids and roster_accounts.has_free_seats(connection, stand_in.id)):
        raise ConflictError(gettext("This link is for an account that is in use. Choose a password to enter it."))
    own = Member.learner_id == learner_id, Member.class_id.in_(class_ids)
    if seated := members.students(connection, *own, Member.on_roster.is_(True), IS_IN):
        raise ConflictError(
            gettext("You are on this class's roster already, as %(name)s. This is another's link.", name=seated[0].name)
        )
    for class_id in class_ids:
        takeover = {"stand_in": stand_in.id, "username": stand_in.username, **_own(connection, class_id, learner_id)}
        connection.execute(delete(Member).where(*members.seat(class_id, learner_id)))
        connection.execute(
            update(Member).where(*members.seat(class_id, stand_in.id)).values(learner_id=learner_id, takeover=takeover)
        )
        _move_allowances(connection, catalog, class_id, stand_in.id, learner_id, takeover)
        connection.execute(delete(Sitting).where(*_sittings(class_id, stand_in.id)))
    roster_accounts.drop_if_in_no_class(connection, stand_in.id)
    return class_ids[-1]


def free(connection: Connection, catalog: Catalog, class_: Class, student: Student) -> int:
    """Gives the place a new account, and its id. The account that held the place is again what it was before.

    One link can have taken places in several of the teacher's classes, so all of those that go on are freed.
    """
    if not student.on_roster or student.unused:
        raise ConflictError(gettext("This account has not taken anybody's place on the roster."))
    held = select(Member.class_id, Member.takeover).join(Class).where(Member.learner_id == student.id, ~Class.archived)
    takeovers = {class_id: takeover or {} for class_id, takeover in connection.execute(held.order_by(Class.id))}
    here = takeovers[class_.id]
    wish = here.get("username") or roster_accounts.wished_username(student.name, student.email, student.roster_username)
    (new_id,) = roster_accounts.create(connection, class_.owner_id, usernames.free(connection, [wish])).values()
    stranger = {"name": student.username, "number": "", "email": "", "roster_username": ""}
    stranger_seat = {**stranger, "on_roster": False, "state": "removed"}
    for class_id, takeover in takeovers.items():
        if class_id == class_.id or (here and takeover.get("stand_in") == here["stand_in"]):
            archiving.lock_for_change(connection, class_id)
            seat = members.seat(class_id, student.id)
            place = connection.execute(select(Member.class_id, Member.joined_at, *_DETAILS).where(*seat)).mappings()
            connection.execute(insert(Member).values(learner_id=new_id, **place.one()))
            connection.execute(
                update(Member).where(*seat).values(takeover=None, **takeover.get("seat") or stranger_seat)
            )
            _move_allowances(connection, catalog, class_id, student.id, new_id, takeover)
    return new_id


def _own(connection: Connection, class_id: int, learner_id: int) -> dict[str, Any]:
    """What the learner has in the class before they take a place, and so keeps if it is freed."""
    seat = connection.execute(select(*_DETAILS).where(*members.seat(class_id, learner_id))).mappings().first()
    extended = select(Sitting.id).where(*_sittings(class_id, learner_id), _IS_EXTENDED)
    overrides = select(Override.id).where(*_overrides(class_id, learner_id))
    return {
        "seat": dict(seat) if seat else None,
        "extended": list(connection.scalars(extended)),
        "overrides": list(connection.scalars(overrides)),
    }


def _move_allowances(
    connection: Connection, catalog: Catalog, class_id: int, giver: int, taker: int, own: dict[str, Any]
) -> None:
    """Moves extensions and overrides, but leaves alone those that `own` lists."""
    sittings.open_for_class(connection, catalog, class_id, [taker])
    movable = Sitting.id.not_in(own.get("extended", []))
    given = *_sittings(class_id, giver), _IS_EXTENDED, movable
    for row in connection.execute(select(Sitting).where(*given)).all():
        taken = Sitting.learner_id == taker, Sitting.assignment_id == row.assignment_id, movable
        connection.execute(update(Sitting).where(*taken).values(due_at=row.due_at, extra_attempts=row.extra_attempts))
    connection.execute(update(Sitting).where(*given).values(due_at=None, extra_attempts=0))
    overridden = *_overrides(class_id, giver), Override.id.not_in(own.get("overrides", []))
    connection.execute(update(Override).where(*overridden).values(learner_id=taker))
    marks.note_change(
        connection, Sitting.learner_id.in_([giver, taker]), Sitting.assignment_id.in_(_assigned(class_id))
    )


def _assigned(class_id: int) -> Select[int]:
    return select(Assignment.id).where(Assignment.class_id == class_id)


def _sittings(class_id: int, learner_id: int) -> Sequence[ColumnElement[bool]]:
    return Sitting.learner_id == learner_id, Sitting.assignment_id.in_(_assigned(class_id))


def _overrides(class_id: int, learner_id: int) -> Sequence[ColumnElement[bool]]:
    return Override.learner_id == learner_id, Override.assignment_id.in_(_assigned(class_id))
