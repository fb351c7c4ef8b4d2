"""One-time links, with which a learner sets a first password or a new one."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, Row, delete, insert, select

from app.accounts.models import Learner, Link
from app.accounts.visitors import token_hash
from app.storage.database import now
from app.text.messages import gettext
from app.text.refusals import ExpiredError, RefusalError

FIRST_LIFETIME = timedelta(days=30)
RESET_LIFETIME = timedelta(days=2)
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_TOKEN_LENGTH = 20  # 99 bits


def readable_code(length: int) -> str:
    """It may be typed from paper or a projector, so it has no letters that look alike."""
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def issue(connection: Connection, learner_ids: Sequence[int], lifetime: timedelta) -> dict[int, str]:
    """A token for each learner, whose link is /welcome/TOKEN. Their earlier links stop working."""
    tokens = {learner_id: readable_code(_TOKEN_LENGTH) for learner_id in learner_ids}
    if tokens:
        void(connection, learner_ids)
        rows = [{"learner_id": learner_id, "token_hash": token_hash(token)} for learner_id, token in tokens.items()]
        connection.execute(insert(Link).values(expires_at=now() + lifetime), rows)
    return tokens


def void(connection: Connection, learner_ids: Sequence[int]) -> None:
    connection.execute(delete(Link).where(Link.learner_id.in_(learner_ids)))


def holder(connection: Connection, token: str) -> Row[int, str | None]:
    """The `id` and `username` of the account that the link opens."""
    query = select(Learner.id, Learner.username).join(Link)
    query = query.where(Link.token_hash == token_hash(token), Link.expires_at > now(), Learner.disabled_at.is_(None))
    if row := connection.execute(query).first():
        return row
    raise _spent()


def spend(connection: Connection, token: str) -> Row[int, str | None]:
    row = holder(connection, token)
    if not connection.execute(delete(Link).where(Link.token_hash == token_hash(token))).rowcount:
        raise _spent()  # by another request, just now
    return row


def _spent() -> RefusalError:
    return ExpiredError(gettext("This link has been used, or has expired. Sign in, or ask for a new link."))
