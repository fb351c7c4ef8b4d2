"""The parts of the queue: a job's ticket, the lanes in which tickets wait, and the budgets that limit waste."""

import asyncio
import bisect
from dataclasses import dataclass, field
from typing import Protocol

from sandbox.protocol import Caller

TRIAL_SECONDS = 0.04
LONG_TRIAL_SECONDS = 0.3  # enough for a plot or a grid search
# A lane that is owed this much time goes ahead of the others, until it is owed none.
_OVERDUE_SECONDS = 0.1


class Pausable(Protocol):
    memory_bytes: int

    def pause(self) -> None: ...
    def resume(self) -> None: ...
    def abandon(self) -> None: ...


@dataclass(eq=False)
class Ticket:
    caller: Caller
    arrived_at: float
    """The jobs of one request share this time."""
    rank: tuple[float, int]
    """A time, which is that of its arrival until the ticket is moved, and a number that settles ties."""
    lane: "Lane"
    turn: asyncio.Event = field(default_factory=asyncio.Event)
    """It is set while the ticket holds a slot."""
    run: Pausable | None = None
    seconds: float = 0
    """The time that its present run has had."""
    ran_out_of_time: bool = False
    has_jumped_ahead: bool = False


class Lane:
    """Tickets in the order of their rank. While other lanes run instead, this one earns its `share` of that time."""

    def __init__(self, share: float = 0) -> None:
        self.tickets: list[Ticket] = []
        self.is_overdue = False
        self._share = share
        self._owed_seconds = 0.0

    def add(self, ticket: Ticket) -> None:
        bisect.insort(self.tickets, ticket, key=_rank)

    def remove(self, ticket: Ticket) -> None:
        del self.tickets[self.index(ticket)]

    def index(self, ticket: Ticket) -> int:
        return bisect.bisect_left(self.tickets, ticket.rank, key=_rank)

    def note_time(self, seconds: float, *, is_own: bool) -> bool:
        """Counts the time of any lane's run, and returns whether that has changed `is_overdue`."""
        owed = self._owed_seconds + seconds * (self._share - is_own) if self.tickets else 0
        self._owed_seconds = min(max(owed, 0), 2 * _OVERDUE_SECONDS)
        was_overdue = self.is_overdue
        self.is_overdue = self._owed_seconds > (0 if was_overdue else _OVERDUE_SECONDS)
        return self.is_overdue != was_overdue


class Budget:
    """Seconds that may be spent on something, which grow by a `share` of all running time, up to `most`."""

    def __init__(self, share: float, most: float) -> None:
        self._share = share
        self.seconds = self.most = most

    def earn(self, running_seconds: float) -> None:
        self.refund(self._share * running_seconds)

    def refund(self, seconds: float) -> None:
        self.seconds = min(self.most, self.seconds + seconds)

    def spend(self, seconds: float, *, keeping: float = 0) -> bool:
        is_affordable = self.seconds - seconds >= keeping
        self.seconds -= seconds * is_affordable
        return is_affordable


def _rank(ticket: Ticket) -> tuple[float, int]:
    return ticket.rank
