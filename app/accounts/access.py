"""Making, locking and removing accounts, and closing the ways into them.

Whatever opens or closes a way in takes the account's lock first, and checks its proof under that lock. A sign-in that
is in flight when the account is disabled or reset is therefore either ended or refused.
"""

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.accounts import links, passwords, throttle
from app.accounts.models import Identity, Learner, Role, SignIn
from app.storage.database import insert_one, now
from app.text.messages import gettext
from app.text.refusals import ConflictError


class TakenError(ConflictError):
    pass


def create(connection: Connection, username: str, password_hash: str | None = None, role: Role = "learner") -> int:
    """`username` has been checked."""
    account = insert(Learner).values(
        username=username,
        username_key=passwords.username_key(username),
        password_hash=password_hash,
        role=role,
        created_at=now(),
    )
    try:
        return insert_one(connection, account)
    except IntegrityError:
        raise TakenError(gettext("That username is taken. Choose another, or sign in.")) from None


def lock(connection: Connection, which: ColumnElement[bool]) -> Learner | None:
    """A copy of the account's row, which stays true until the transaction ends."""
    row = connection.execute(select(Learner).where(which).with_for_update()).mappings().first()
    return Learner(**row) if row else None


def change(connection: Connection, learner_id: int, **columns: object) -> None:
    connection.execute(update(Learner).where(Learner.id == learner_id).values(**columns))


def end_sign_ins(connection: Connection, *which: ColumnElement[bool]) -> None:
    connection.execute(update(SignIn).where(*which, SignIn.expires_at > now()).values(expires_at=now()))


def sign_out_everywhere(connection: Connection, learner_id: int, *, but: str | None = None) -> None:
    """Links go too. `but` is the token hash of a sign-in to keep."""
    end_sign_ins(connection, SignIn.learner_id == learner_id, SignIn.token_hash != but)
    links.void(connection, [learner_id])


def disconnect(connection: Connection, learner_id: int) -> bool:
    """Whether the account was connected to a provider."""
    return connection.execute(delete(Identity).where(Identity.learner_id == learner_id)).rowcount > 0


def start_afresh(connection: Connection, learner_id: int, password_hash: str | None, *, but: str | None = None) -> bool:
    """Leaves this password as the only way in, and tells whether that disconnected a provider.

    Whoever knew the old password could have connected an identity of their own.
    """
    change(connection, learner_id, password_hash=password_hash)
    throttle.forget_guesses(connection, learner_id)
    sign_out_everywhere(connection, learner_id, but=but)
    return disconnect(connection, learner_id)


def remove(connection: Connection, learner_id: int) -> None:
    """With all its work."""
    try:
        connection.execute(delete(Learner).where(Learner.id == learner_id))
    except IntegrityError:
        raise ConflictError(
            gettext("This account still has classes, with others' grades. Delete those first.")
        ) from None
