"""Remembers whose programs were slow or endless last time, as a guess at their next one."""

from collections import OrderedDict
from enum import Enum, auto

from sandbox.runner.lanes import Ticket

_CALLERS_REMEMBERED = 10_000


class Outcome(Enum):
    SLOW = auto()
    OUT_OF_TIME = auto()


class History:
    def __init__(self) -> None:
        self._by_caller: OrderedDict[str, tuple[Outcome, float | None]] = OrderedDict()
        """Each outcome comes with the arrival of the first request that has had a quick job since."""

    def expected(self, ticket: Ticket) -> Outcome | None:
        """A loop may lie in a check's later cases, so only a whole request of quick jobs clears an outcome."""
        outcome, quick_request = self._by_caller.get(ticket.caller.name, (None, None))
        return outcome if quick_request in (None, ticket.arrived_at) else None

    def note(self, ticket: Ticket, outcome: Outcome | None) -> None:
        """The outcome is None for a quick job."""
        name, expected = ticket.caller.name, self.expected(ticket)
        self._by_caller.pop(name, None)
        if outcome:
            self._by_caller[name] = outcome, None
        elif expected:
            self._by_caller[name] = expected, ticket.arrived_at
        if len(self._by_caller) > _CALLERS_REMEMBERED:
            self._by_caller.popitem(last=False)
