"""Who a browser's token stands for."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, func, insert, select

from app.accounts.models import Learner, Role, SignIn
from app.storage.database import insert_one, now
from app.text.messages import gettext
from app.text.refusals import RefusalError, SignInNeededError
from sandbox.protocol import Caller

# Housekeeping ends a guest's sign-in, by how long they have been away.
_NO_END = datetime(9000, 1, 1)

_BY_TOKEN = (
    select(Learner.id, Learner.username, Learner.role, SignIn.expires_at)
    .join(SignIn)
    .where(SignIn.token_hash == bindparam("hash"))
)
_LOCK_BY_TOKEN = _BY_TOKEN.with_for_update(of=Learner)


def token_hash(token: str) -> str:
    """Tokens are stored only in this form, so a copy of the database signs nobody in."""
    return hashlib.sha256(token.encode()).hexdigest()


@dataclass(frozen=True)
class Visitor:
    token: str
    learner_id: int | None = None
    """None for a guest who has stored nothing yet."""
    username: str | None = None
    role: Role = "learner"

    @classmethod
    def new_guest(cls) -> "Visitor":
        return cls(secrets.token_urlsafe())

    @property
    def token_hash(self) -> str:
        return token_hash(self.token)

    @property
    def teaches(self) -> bool:
        return self.role != "learner"

    @property
    def identity(self) -> str:
        """The same for one person across sign-ins, and no use for signing in."""
        return f"user-{self.learner_id}" if self.username else f"guest-{self.token_hash[:16]}"

    @property
    def caller(self) -> Caller:
        return Caller(self.identity, guest=self.username is None)


def recognise(connection: Connection, token: str, *, signed_in: bool) -> Visitor | None:
    """None if the sign-in that the token stood for has ended."""
    row = connection.execute(_BY_TOKEN, {"hash": token_hash(token)}).first()
    if row is None:
        return None if signed_in else Visitor(token)
    return Visitor(token, row.id, row.username, row.role) if row.expires_at > now() else None


def sign_in_ended() -> RefusalError:
    return SignInNeededError(gettext("Your sign-in has ended. Sign in again to go on."))


def writer(connection: Connection, visitor: Visitor) -> int:
    """The learner that a write belongs to, locked until the transaction ends.

    It goes by the token, not by what was known when the request began: a guest may have signed in meanwhile.
    """
    if not visitor.username and connection.dialect.name == "postgresql":  # a new guest has no row to lock
        connection.execute(select(func.pg_advisory_xact_lock(int(visitor.token_hash[:15], 16))))
    if row := connection.execute(_LOCK_BY_TOKEN, {"hash": visitor.token_hash}).first():
        return int(row.id)
    if visitor.learner_id is not None:
        raise SignInNeededError(gettext("This account has been deleted."))
    learner_id = insert_one(connection, insert(Learner).values(created_at=now()))
    connection.execute(insert(SignIn).values(token_hash=visitor.token_hash, learner_id=learner_id, expires_at=_NO_END))
    return learner_id
