"""Ties people at an OpenID Connect provider to accounts, by issuer and subject alone.

Many providers let people choose their name and e-mail address, so neither ever opens an existing account.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import IntegrityError

from app.accounts.models import Identity
from app.text.messages import gettext
from app.text.refusals import ConflictError, NotAllowedError


@dataclass(frozen=True)
class Person:
    issuer: str
    subject: str
    name: str


class ConnectedElsewhereError(ConflictError):
    pass


class NoAccountError(NotAllowedError):
    pass


def owner(connection: Connection, person: Person) -> int | None:
    query = select(Identity.learner_id).where(Identity.issuer == person.issuer, Identity.subject == person.subject)
    return connection.scalar(query)


def connected(connection: Connection, learner_id: int | None, issuer: str) -> bool:
    query = select(Identity.subject).where(Identity.learner_id == learner_id, Identity.issuer == issuer)
    return connection.scalar(query) is not None


def add(connection: Connection, learner_id: int, person: Person) -> None:
    try:
        connection.execute(insert(Identity).values(issuer=person.issuer, subject=person.subject, learner_id=learner_id))
    except IntegrityError:
        raise ConnectedElsewhereError(
            gettext("That sign-in already opens another account here. Disconnect or delete that account first.")
        ) from None
