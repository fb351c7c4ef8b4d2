"""What an operator does to accounts. Each function works inside the caller's transaction."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select
from sqlalchemy.orm import aliased

from app.accounts import access, links, passwords
from app.accounts.models import Identity, Learner, Link, Role
from app.storage.database import now
from app.text.messages import gettext
from app.text.refusals import ConflictError, NotFoundError


@dataclass(frozen=True)
class Entry:
    username: str
    role: Role
    disabled: bool
    ways_in: list[str]
    created_at: datetime
    created_by: str | None


def listing(connection: Connection, role: str | None = None) -> list[Entry]:
    ways_in = defaultdict(list)
    for way, learner_ids in {
        "password": select(Learner.id).where(Learner.password_hash.is_not(None)),
        "provider": select(Identity.learner_id).distinct(),
        "link": select(Link.learner_id).where(Link.expires_at > now()),
    }.items():
        for learner_id in connection.scalars(learner_ids):
            ways_in[learner_id].append(way)
    teacher = aliased(Learner)
    query = (
        select(Learner.id, Learner.username, Learner.role, Learner.disabled_at, Learner.created_at, teacher.username)
        .outerjoin_from(Learner, teacher, Learner.created_by == teacher.id)
        .where(Learner.username.is_not(None), *([Learner.role == role] if role else []))
        .order_by(Learner.username_key)
    )
    return [
        Entry(str(username), its_role, disabled_at is not None, ways_in[learner_id], created_at, created_by)
        for learner_id, username, its_role, disabled_at, created_at, created_by in connection.execute(query)
    ]


def find(connection: Connection, username: str) -> Learner:
    """Locks the account, as the functions below expect."""
    key = passwords.username_key(passwords.checked_username(username))
    if account := access.lock(connection, Learner.username_key == key):
        return account
    raise NotFoundError(
        gettext(
            'There is no account "%(username)s". `rung user list` shows those that there are.',
            username=username.strip(),
        )
    )


def add(connection: Connection, username: str, role: Role, password_hash: str | None) -> str | None:
    """Without a password, gives the token of a link."""
    try:
        learner_id = access.create(connection, username, password_hash, role)
    except access.TakenError:
        raise ConflictError(
            gettext(
                'The username "%(username)s" is taken. To change that account, use `rung user role` or `reset`.',
                username=username,
            )
        ) from None
    return None if password_hash else links.issue(connection, [learner_id], links.FIRST_LIFETIME)[learner_id]


def disable(connection: Connection, account: Learner) -> None:
    access.change(connection, account.id, disabled_at=account.disabled_at or now())
    access.sign_out_everywhere(connection, account.id)


def enable(connection: Connection, account: Learner) -> None:
    access.change(connection, account.id, disabled_at=None)


@dataclass(frozen=True)
class Reset:
    token: str | None
    """That of a link, if no password was given."""
    disconnected: bool


def reset(connection: Connection, account: Learner, password_hash: str | None) -> Reset:
    disconnected = access.start_afresh(connection, account.id, password_hash)
    token = None if password_hash else links.issue(connection, [account.id], links.RESET_LIFETIME)[account.id]
    return Reset(token, disconnected)


def set_role(connection: Connection, account: Learner, role: Role) -> Reset | None:
    """Resets an account that somebody else may be able to open, before it gains a role.

    The teacher whose roster made it held its links, and so may have chosen its password, signed in or connected an
    identity. A link that is still out may be a teacher's too, even one whose own account is gone.
    """
    access.change(connection, account.id, role=role)
    if role in ("learner", account.role):
        return None
    access.change(connection, account.id, created_by=None)
    has_link = connection.scalar(select(Link.learner_id).where(Link.learner_id == account.id, Link.expires_at > now()))
    return reset(connection, account, None) if account.created_by or has_link else None
