"""The accounts that rosters make: their one-time links, and what becomes of those that nobody enters."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select

from app.accounts import links, passwords
from app.accounts.models import Learner, Link
from app.classes.members import UNUSED, students
from app.classes.models import IS_IN, Member
from app.classes.texts import name_parts
from app.storage.database import now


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


def create(connection: Connection, teacher_id: int, names: Sequence[str]) -> dict[str | None, int]:
    """Makes an account for each of these free usernames, and gives its id."""
    if not names:
        return {}
    new = insert(Learner).values(created_at=now(), created_by=teacher_id)
    accounts = [{"username": name, "username_key": passwords.username_key(name)} for name in names]
    connection.execute(new, accounts)
    made = Learner.username_key.in_([account["username_key"] for account in accounts])
    return dict(connection.execute(select(Learner.username, Learner.id).where(made)).all())


def wished_username(name: str, email: str, username: str) -> str:
    return username or email.partition("@")[0] or ".".join(name_parts(name))


def drop_if_in_no_class(connection: Connection, stand_in: int) -> None:
    connection.execute(delete(Learner).where(Learner.id == stand_in, ~exists().where(Member.learner_id == stand_in)))
