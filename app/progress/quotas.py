"""Limits how much a guest, an account and an address may store, and how fast.

A learner reserves room a little ahead of need, and only a reservation is held against the limits. So most writes
change one row of the learner's own, and a class does not queue for the row of its address.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network

from sqlalchemy import Connection, Executable, bindparam, case, select, update

from app.accounts.models import Learner
from app.progress.models import QuotaWindow, StorageUse
from app.settings import Settings
from app.storage.database import now, upsert
from app.text.messages import Message, gettext
from app.text.refusals import TooLargeError, TooOftenError

Charge = Callable[[int], None]
"""Takes the bytes by which a write has grown the learner's work, or refuses the write. Fewer than 0 give room back."""

ROW_BYTES = 300
"""What a row is taken to need besides its text, with its indexes."""

_MB = 1_000_000
_GUEST_BYTES_A_MINUTE = 2 * _MB
_ACCOUNT_BYTES_A_MINUTE = 5 * _MB
_SMALL_WRITE = 2_000
"""A write up to this size does not count towards the learner's own rate."""
_LARGE_WRITE = 16_000
"""A write above this size finds the address's limits halved, so that a flood of them leaves room for ordinary work."""
_LEAST_SPARE, _MOST_SPARE = 2_000, 16_000
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)

_USE = (
    select(Learner.username, StorageUse.used, StorageUse.reserved)
    .outerjoin(StorageUse)
    .where(Learner.id == bindparam("learner"))
)
_USED_AFTER = StorageUse.used + bindparam("size")
_USE_RESERVED_ROOM = (
    update(StorageUse)
    .where(StorageUse.learner_id == bindparam("learner"), StorageUse.reserved >= _USED_AFTER)
    .values(used=_USED_AFTER)
)
_WINDOW = select(QuotaWindow.used, QuotaWindow.ends_at).where(QuotaWindow.key == bindparam("key"))


def row_size(text: str) -> int:
    return ROW_BYTES + len(text.encode(errors="replace"))


@dataclass(frozen=True)
class Quota:
    """One learner's limits within one transaction, which a refusal rolls back. The caller has locked the learner."""

    connection: Connection
    settings: Settings
    learner_id: int
    address: str
    is_for_credit: Callable[[], bool]
    """Such work is outside the address's limits, so nobody else can block it."""

    def charge(self, size: int) -> None:
        """Call it last in the transaction, because it may lock rows that the whole address shares."""
        if (
            size
            and not self.connection.execute(_USE_RESERVED_ROOM, {"learner": self.learner_id, "size": size}).rowcount
        ):
            self._reserve(size)

    def _reserve(self, size: int) -> None:
        is_guest, used, reserved = _use_of(self.connection, self.learner_id)
        most_mb = self.settings.guest_mb if is_guest else self.settings.account_mb
        most = int(most_mb * _MB)
        if used + size > most:
            raise TooLargeError(self._no_room(is_guest, most_mb), quota="storage")
        spare = min(max(reserved, _LEAST_SPARE), _MOST_SPARE)
        added = max(0, min(used + size + spare, most) - reserved)
        _add_use(self.connection, self.learner_id, size, added)
        if size > _SMALL_WRITE:
            self._limit_own_rate(is_guest, added)
        if not self.is_for_credit():
            self._limit_address(is_guest, added, share=0.5 if size > _LARGE_WRITE else 1)

    def _no_room(self, is_guest: bool, most_mb: float) -> Message:
        if is_guest:
            return gettext(
                "A guest can store %(most)s MB here, and you have reached that. Sign in to store more.",
                most=f"{most_mb:g}",
            )
        return gettext(
            "An account can store %(most)s MB here, and yours is full. Ask whoever runs this server for more room.",
            most=f"{most_mb:g}",
        )

    def _limit_own_rate(self, is_guest: bool, size: int) -> None:
        most = _GUEST_BYTES_A_MINUTE if is_guest else _ACCOUNT_BYTES_A_MINUTE
        if wait := self._seconds_to_wait(f"learner {self.learner_id}", _MINUTE, size, most):
            message = gettext("You can store %(most)s MB in a minute. Try again in a minute.", most=most // _MB)
            raise TooOftenError(message, retry_after=wait, quota="rate")

    def _limit_address(self, is_guest: bool, size: int, share: float) -> None:
        """Guests and accounts are counted apart, so a guest never holds up an account."""
        holder = f"{'guests' if is_guest else 'accounts'} at {_network(self.address)}"
        if wait := self._seconds_to_wait(holder, _MINUTE, size, self.settings.address_mb_a_minute * _MB * share):
            message = gettext("Too much is being stored from your network just now. Try again in a minute.")
            raise TooOftenError(message, retry_after=wait, quota="address")
        if wait := self._seconds_to_wait(holder, _DAY, size, self.settings.address_mb_a_day * _MB * share):
            message = gettext(
                "Your network has stored all that it may in a day. Try again tomorrow, or from another network."
            )
            raise TooOftenError(message, retry_after=wait, quota="address")

    def _seconds_to_wait(self, holder: str, period: timedelta, size: int, most: float) -> int:
        """Counts the bytes in the holder's current window. Returns 0 if they fit."""
        key, time = f"{holder} for {period.total_seconds():.0f} s", now()
        row = {"key": key, "used": size, "ends_at": time + period, "now": time}
        self.connection.execute(_count_in_window(self.connection.dialect.name), row)
        window = self.connection.execute(_WINDOW, {"key": key}).one()
        return math.ceil((window.ends_at - time).total_seconds()) if window.used > most else 0


def hand_over(connection: Connection, guest: int, account: int) -> None:
    """This is never refused, so a sign-in loses no work, even if it takes the account past its limit."""
    _, used, _ = _use_of(connection, guest)
    if used:
        _add_use(connection, account, used, used)


def _use_of(connection: Connection, learner_id: int) -> tuple[bool, int, int]:
    """Whether the learner is a guest, and the bytes that they have used and reserved."""
    row = connection.execute(_USE, {"learner": learner_id}).one()
    return row.username is None, row.used or 0, row.reserved or 0


def _add_use(connection: Connection, learner_id: int, used: int, reserved: int) -> None:
    row = {"learner_id": learner_id, "used": used, "reserved": reserved}
    connection.execute(_add_to_use(connection.dialect.name), row)


@functools.cache
def _add_to_use(dialect: str) -> Executable:
    new = upsert(dialect, StorageUse)
    sums = {"used": StorageUse.used + new.excluded.used, "reserved": StorageUse.reserved + new.excluded.reserved}
    return new.on_conflict_do_update(index_elements=["learner_id"], set_=sums)


@functools.cache
def _count_in_window(dialect: str) -> Executable:
    new = upsert(dialect, QuotaWindow)
    is_open = QuotaWindow.ends_at > bindparam("now")
    counted = {
        "used": case((is_open, QuotaWindow.used), else_=0) + new.excluded.used,
        "ends_at": case((is_open, QuotaWindow.ends_at), else_=new.excluded.ends_at),
    }
    return new.on_conflict_do_update(index_elements=["key"], set_=counted)


def _network(address: str) -> str:
    """One machine can take any address in its IPv6 /64, so those count as one."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address[:50]
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
