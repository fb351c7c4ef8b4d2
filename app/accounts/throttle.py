"""Slows down the guessing of passwords.

A whole class shares one address, so no count for an address alone ever refuses a sign-in. Failures from an address
only shrink the number of guesses that it gets at each account.
"""

from datetime import timedelta

from sqlalchemy import Connection, delete, func, insert, select

from app.accounts.models import Learner, Try
from app.storage.database import Database, now
from app.text.messages import gettext
from app.text.refusals import TooOftenError

_WINDOW = timedelta(minutes=5)
_GUESSES = 8
_GUESSES_FROM_A_NOISY_ADDRESS = 2
_NOISY = 200
_GUESSES_FROM_ALL_ADDRESSES = 40
_SIGN_UPS = 1000
_SIGN_UP = ""


def begin_guess(database: Database, username_key: str, address: str) -> None:
    """The try counts as failed until `forgive`, so that guesses sent all at once are counted too."""
    with database.write() as connection:
        _forget_old(connection)
        failures = select(func.count()).where(Try.username_key != _SIGN_UP)
        here = connection.scalar(failures.where(Try.username_key == username_key, Try.address == address)) or 0
        anywhere = connection.scalar(failures.where(Try.username_key == username_key)) or 0
        noisy = (connection.scalar(failures.where(Try.address == address)) or 0) >= _NOISY
        # An address that has not guessed wrong always gets one try, so strangers cannot lock an owner out.
        if here >= (_GUESSES_FROM_A_NOISY_ADDRESS if noisy else _GUESSES) or (
            here and anywhere >= _GUESSES_FROM_ALL_ADDRESSES
        ):
            raise TooOftenError(
                gettext("Too many wrong passwords for this account. Try again in five minutes."),
                retry_after=_WINDOW.seconds,
            )
        connection.execute(insert(Try).values(username_key=username_key, address=address, at=now()))


def forgive(connection: Connection, username_key: str, address: str) -> None:
    connection.execute(delete(Try).where(Try.username_key == username_key, Try.address == address))


def forget_guesses(connection: Connection, learner_id: int) -> None:
    """Wrong guesses at an old password do not count against the new one."""
    username_key = select(Learner.username_key).where(Learner.id == learner_id).scalar_subquery()
    connection.execute(delete(Try).where(Try.username_key == username_key))


def count_sign_up(database: Database, address: str) -> None:
    with database.write() as connection:
        _forget_old(connection)
        recent = select(func.count()).where(Try.username_key == _SIGN_UP, Try.address == address)
        if (connection.scalar(recent) or 0) >= _SIGN_UPS:
            raise TooOftenError(
                gettext("Too many new accounts from this address. Try again in five minutes."),
                retry_after=_WINDOW.seconds,
            )
        connection.execute(insert(Try).values(username_key=_SIGN_UP, address=address, at=now()))


def _forget_old(connection: Connection) -> None:
    connection.execute(delete(Try).where(Try.at < now() - _WINDOW))
