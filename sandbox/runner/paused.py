"""Keeps the paused runs within their memory."""

from collections.abc import Iterator

from sandbox.runner.lanes import LONG_TRIAL_SECONDS, TRIAL_SECONDS, Budget, Lane, Ticket


class PausedRuns:
    def __init__(self, most_bytes: int, restarts: Budget) -> None:
        """`restarts` pays for the time of each run that is thrown away."""
        self._most_bytes = most_bytes
        self._restarts = restarts
        self._tickets: dict[Ticket, None] = {}  # unlike a set, it has the same order every time

    def __iter__(self) -> Iterator[Ticket]:
        return iter(self._tickets)

    def pause(self, ticket: Ticket) -> None:
        if ticket.run:
            ticket.run.pause()
            self._tickets[ticket] = None

    def resume(self, ticket: Ticket) -> None:
        if ticket in self._tickets and ticket.run:
            ticket.run.resume()
        self.forget(ticket)

    def forget(self, ticket: Ticket) -> None:
        self._tickets.pop(ticket, None)

    def make_room(self, sparing: tuple[Lane, ...]) -> bool:
        """Returns whether the paused runs fit their memory. Only a run that has had no more than a trial gives way."""
        sizes = {ticket: ticket.run.memory_bytes for ticket in self._tickets if ticket.run}
        excess = sum(sizes.values()) - self._most_bytes
        if excess <= 0:
            return True
        cheap = [ticket for ticket in sizes if ticket.lane not in sparing and ticket.seconds < 2 * LONG_TRIAL_SECONDS]
        # The runs that would go on last go first, among those that have had a short trial and then among the others.
        cheap.sort(key=lambda ticket: (ticket.seconds < 2 * TRIAL_SECONDS, ticket.rank), reverse=True)
        for ticket in cheap:
            if excess <= 0 or not self._restarts.spend(ticket.seconds):
                break
            assert ticket.run
            ticket.run.abandon()  # it keeps its place, and starts afresh when its turn comes
            ticket.run, ticket.seconds = None, 0
            self.forget(ticket)
            excess -= sizes[ticket]
        return excess <= 0
