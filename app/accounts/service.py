"""Signing up, in and out, and what else people do to their own account."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Protocol

from sqlalchemy import Connection, delete, insert, select, update

from app.accounts import access, identities, links, passwords, throttle, usernames
from app.accounts.identities import Person
from app.accounts.models import Learner, SignIn
from app.accounts.visitors import Visitor, recognise, sign_in_ended, writer
from app.storage.database import Database, now
from app.text.messages import gettext
from app.text.refusals import ConflictError, NotAllowedError, RefusalError, SignInNeededError

_TRIES = 10
_REPEAT_WITHIN = timedelta(minutes=1)


class WorkKeeper(Protocol):
    """Looks after a learner's work, which lies in higher layers. It is called inside the account's transaction."""

    def hand_over(self, connection: Connection, guest_id: int, account_id: int) -> None: ...
    def before_deletion(self, connection: Connection, account_id: int) -> None: ...


@dataclass(frozen=True)
class Accounts:
    database: Database
    sign_in_lifetime: timedelta
    address: str
    """Where the request comes from."""
    work: WorkKeeper

    def sign_up(self, visitor: Visitor, username: str, password: str) -> Visitor:
        username = passwords.checked_username(username)
        passwords.check_strength(password)
        throttle.count_sign_up(self.database, self.address)
        password_hash = passwords.hashed(password)
        with self.database.write() as connection:
            return self._begin(connection, visitor, access.create(connection, username, password_hash))

    def sign_in(self, visitor: Visitor, username: str, password: str) -> Visitor:
        wrong = SignInNeededError(gettext("Wrong username or password."))
        learner_id, password_hash = self._authenticate(username, password, wrong)
        with self.database.write() as connection:
            signed_in = self._begin(connection, visitor, learner_id)
            if _password_hash(connection, learner_id) != password_hash:
                raise wrong  # it changed while we verified the old one
            throttle.forgive(connection, passwords.username_key(username), self.address)
            return signed_in

    def sign_in_as(self, visitor: Visitor, person: Person, *, create: bool = True) -> Visitor:
        """For somebody whom the provider vouches for. If they have no account, `create` says whether they get one."""
        for _ in range(_TRIES):  # another request may take the name, or make this account, at the same moment
            with (
                contextlib.suppress(access.TakenError, identities.ConnectedElsewhereError),
                self.database.write() as connection,
            ):
                if (learner_id := identities.owner(connection, person)) is None:
                    if not create:
                        raise identities.NoAccountError(gettext("You have no account here."))
                    learner_id = access.create(connection, usernames.free(connection, [person.name])[0])
                    identities.add(connection, learner_id, person)
                signed_in = self._begin(connection, visitor, learner_id)
                if identities.owner(connection, person) != learner_id:
                    raise NotAllowedError(gettext("This account has just been disconnected from the provider."))
                return signed_in
        raise ConflictError(gettext("No free username was found for you. Try again."))

    def use_link(self, visitor: Visitor, token: str, password: str) -> Visitor:
        """Sets the password, signs in, and closes the other ways into the account."""
        passwords.check_strength(password)
        with self.database.read() as connection:
            learner_id = links.holder(connection, token).id  # before the costly hash
        password_hash = passwords.hashed(password)
        with self.database.write() as connection:
            return self._enter_by_link(connection, visitor, learner_id, token, password_hash)

    def use_link_as(self, visitor: Visitor, token: str, person: Person) -> Visitor:
        """Like `use_link`, but the provider becomes the only way into the account."""
        with self.database.write() as connection:
            learner_id = links.holder(connection, token).id
            signed_in = self._enter_by_link(connection, visitor, learner_id, token, None)
            identities.add(connection, learner_id, person)
            return signed_in

    def repeat_sign_in(self, token_hash: str) -> Visitor | None:
        """Gives another sign-in like one that has only just begun, for a browser that did not get the reply."""
        began_after = now() - _REPEAT_WITHIN
        is_fresh = SignIn.token_hash == token_hash, SignIn.expires_at > began_after + self.sign_in_lifetime
        still_open = select(SignIn.learner_id).where(*is_fresh, SignIn.expires_at > now())
        with self.database.write() as connection:
            account = access.lock(connection, Learner.id == still_open.scalar_subquery())
            # It is asked again under the account's lock, in case a reset has ended the sign-in meanwhile.
            return self._add_sign_in(connection, account) if account and connection.scalar(still_open) else None

    def sign_out(self, visitor: Visitor) -> None:
        with self.database.write() as connection:
            access.end_sign_ins(connection, SignIn.token_hash == visitor.token_hash)

    def has_password(self, visitor: Visitor) -> bool:
        with self.database.read() as connection:
            return _password_hash(connection, visitor.learner_id) is not None

    def confirm(self, visitor: Visitor, password: str) -> None:
        """Refuses unless this is the visitor's password."""
        if not self.has_password(visitor):
            raise ConflictError(gettext("Your account has no password. Whoever runs this server can give it one."))
        username = visitor.username or ""
        self._authenticate(username, password, NotAllowedError(gettext("That is not your current password.")))
        with self.database.write() as connection:
            throttle.forgive(connection, passwords.username_key(username), self.address)

    def change_password(self, visitor: Visitor, current: str, new: str) -> None:
        """Ends the account's other sign-ins."""
        passwords.check_strength(new)
        self.confirm(visitor, current)
        password_hash = passwords.hashed(new)
        with self._own_account(visitor) as (connection, learner_id):
            access.change(connection, learner_id, password_hash=password_hash)
            access.sign_out_everywhere(connection, learner_id, but=visitor.token_hash)

    def connect(self, visitor: Visitor, person: Person) -> None:
        """The visitor has confirmed their password. An account has one identity, so this replaces any other."""
        with self._own_account(visitor) as (connection, learner_id):
            access.disconnect(connection, learner_id)
            identities.add(connection, learner_id, person)

    def disconnect(self, visitor: Visitor, password: str) -> None:
        """Ends the other sign-ins, as they may have come through the provider."""
        self.confirm(visitor, password)
        with self._own_account(visitor) as (connection, learner_id):
            access.disconnect(connection, learner_id)
            access.sign_out_everywhere(connection, learner_id, but=visitor.token_hash)

    def delete(self, visitor: Visitor, confirmation: str) -> None:
        """`confirmation` is the password or, for an account without one, the username."""
        if self.has_password(visitor):
            self.confirm(visitor, confirmation)
        elif passwords.username_key(confirmation) != passwords.username_key(visitor.username or ""):
            raise NotAllowedError(gettext("That is not your username."))
        with self._own_account(visitor) as (connection, learner_id):
            self.work.before_deletion(connection, learner_id)
            access.remove(connection, learner_id)

    @contextlib.contextmanager
    def _own_account(self, visitor: Visitor) -> Iterator[tuple[Connection, int]]:
        """Unlike a check, a change to the account must not outlast the sign-in that asked for it."""
        with self.database.write() as connection:
            learner_id = writer(connection, visitor)
            if not (visitor.username and recognise(connection, visitor.token, signed_in=True)):
                raise sign_in_ended()
            yield connection, learner_id

    def _authenticate(self, username: str, password: str, wrong: RefusalError) -> tuple[int, str]:
        """The account's id, and the hash that the password fits."""
        key = passwords.username_key(username)
        if not key or len(password) > passwords.LONGEST_PASSWORD:
            raise wrong
        throttle.begin_guess(self.database, key, self.address)
        with self.database.read() as connection:
            query = select(Learner.id, Learner.password_hash).where(Learner.username_key == key)
            row = connection.execute(query).first()
        if not passwords.verify(row.password_hash if row else None, password) or row is None:
            raise wrong
        return row.id, row.password_hash

    def _enter_by_link(
        self, connection: Connection, before: Visitor, learner_id: int, token: str, password_hash: str | None
    ) -> Visitor:
        signed_in = self._begin(connection, before, learner_id)
        links.spend(connection, token)
        access.start_afresh(connection, learner_id, password_hash, but=signed_in.token_hash)
        return signed_in

    def _begin(self, connection: Connection, before: Visitor, learner_id: int) -> Visitor:
        """A sign-in gets a new token. A guest's work moves to the account, and so does any still in flight.

        It leaves the account locked, so the caller checks afterwards that its proof still holds.
        """
        old_token = SignIn.token_hash == before.token_hash
        previous = writer(connection, before)
        account = access.lock(connection, Learner.id == learner_id)
        if account is None:
            raise SignInNeededError(gettext("This account has just been deleted."))
        if account.disabled_at:
            raise NotAllowedError(gettext("This account is disabled. Ask whoever runs this server to enable it."))
        if connection.scalar(select(Learner.username).where(Learner.id == previous)) is None:
            self.work.hand_over(connection, previous, learner_id)
            connection.execute(update(SignIn).where(old_token).values(learner_id=learner_id))
            connection.execute(delete(Learner).where(Learner.id == previous))
        access.end_sign_ins(connection, old_token)
        return self._add_sign_in(connection, account)

    def _add_sign_in(self, connection: Connection, account: Learner) -> Visitor:
        visitor = replace(Visitor.new_guest(), learner_id=account.id, username=account.username, role=account.role)
        expires_at = now() + self.sign_in_lifetime
        connection.execute(
            insert(SignIn).values(token_hash=visitor.token_hash, learner_id=account.id, expires_at=expires_at)
        )
        return visitor


def _password_hash(connection: Connection, learner_id: int | None) -> str | None:
    return connection.scalar(select(Learner.password_hash).where(Learner.id == learner_id))
