"""The accounts that rosters make: their one-time links, and what becomes of those that nobody enters."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, delete, exists, select, update

from app.accounts import links
from app.accounts.models import Learner, Link
from app.classes.members import UNUSED, students
from app.classes.models import IS_IN, Class, Member
from app.text.messages import gettext
from app.text.refusals import ConflictError


def drop_unused(connection: Connection, class_id: int, *which: ColumnElement[bool]) -> None:
    """A roster's mistake leaves no account, and no link to one, behind."""
    here = select(Member.learner_id).where(Member.class_id == class_id, *which)
    elsewhere = exists().where(Member.learner_id == Learner.id, Member.class_id != class_id, IS_IN)
    connection.execute(delete(Learner).where(Learner.id.in_(here), UNUSED, ~elsewhere))


def link_hashes(connection: Connection, learner_ids: Sequence[int]) -> set[str]:
    """Enough of each to tell later whether a link is new."""
    return {hash[:8] for hash in connection.scalars(select(Link.token_hash).where(Link.learner_id.in_(learner_ids)))}


def issue_links(connection: Connection, teacher_id: int, ids: Sequence[int]) -> dict[int, str]:
    """For those among these members whose accounts the teacher may reset."""
    # A role that is granted meanwhile either comes first, or voids these links.
    connection.execute(select(Learner.id).where(Learner.id.in_(ids)).order_by(Learner.id).with_for_update())
    allowed = {one for one in students(connection, Learner.id.in_(ids)) if one.may_be_reset_by(teacher_id)}
    first = links.issue(connection, list({one.id for one in allowed if one.unused}), links.FIRST_LIFETIME)
    return first | links.issue(connection, list({one.id for one in allowed if not one.unused}), links.RESET_LIFETIME)


def has_free_seats(connection: Connection, learner_id: int) -> bool:
    return bool(students(connection, Learner.id == learner_id, UNUSED))


def classes_of(connection: Connection, learner_id: int) -> list[Class]:
    """Every class that has a row for the learner, whatever its state."""
    query = select(Class).join(Member).where(Member.learner_id == learner_id).order_by(Class.id)
    return [Class(**row) for row in connection.execute(query).mappings()]


def take_seats(connection: Connection, stand_in: int, learner_id: int, class_ids: Sequence[int]) -> None:
    """In these classes, a student who has an account takes the place of the one that a roster made for them."""
    if not has_free_seats(connection, stand_in):
        raise ConflictError(gettext("This link is for an account that is in use. Choose a password to enter it."))
    own = Member.learner_id == learner_id, Member.class_id.in_(class_ids)
    if seated := students(connection, *own, Member.on_roster.is_(True)):
        raise ConflictError(
            gettext("You are on this class's roster already, as %(name)s. This is another's link.", name=seated[0].name)
        )
    connection.execute(delete(Member).where(*own))
    theirs = Member.learner_id == stand_in, Member.class_id.in_(class_ids)
    connection.execute(update(Member).where(*theirs).values(learner_id=learner_id))


def drop_if_in_no_class(connection: Connection, stand_in: int) -> None:
    connection.execute(delete(Learner).where(Learner.id == stand_in, ~exists().where(Member.learner_id == stand_in)))
