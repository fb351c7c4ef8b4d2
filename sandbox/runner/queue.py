"""Decides which jobs run now.

Jobs that have run least come first, and among equals callers take turns, one run each. A new job therefore
pauses a slow one at once, and endless loops only hold up each other.
"""

import asyncio
import bisect
import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from sandbox.config import RunnerConfig
from sandbox.protocol import MIB, Caller, RunnerError

# A run drops a level as its running time passes each of these. On the last level, runs finish one by one.
_LEVEL_SECONDS = (0.04, 0.15, 0.5, 1.5)
_JOBS_PER_CALLER = 8
_GUEST_SHARE_OF_QUEUE = 0.25


class Pausable(Protocol):
    memory_bytes: int

    def pause(self) -> None: ...
    def resume(self) -> None: ...
    def abandon(self) -> None: ...


@dataclass(eq=False)
class Ticket:
    caller: Caller
    order: int
    level: int = 0
    turn: asyncio.Event = field(default_factory=asyncio.Event)
    """This event is set while the ticket holds a slot."""
    run: Pausable | None = None


class Queue:
    def __init__(self, config: RunnerConfig) -> None:
        self._config = config
        self._slots = config.slot_count
        self._tickets: list[Ticket] = []
        self._order = itertools.count()

    def __len__(self) -> int:
        return len(self._tickets)

    @contextlib.contextmanager
    def ticket(self, caller: Caller) -> Iterator[Ticket]:
        self._admit(caller)
        ticket = Ticket(caller, next(self._order))
        self._tickets.append(ticket)
        self._assign_slots()
        try:
            yield ticket
        finally:
            self._tickets.remove(ticket)
            for other in self._tickets:
                if other.caller == caller:  # that was this caller's turn
                    other.order = next(self._order)
            self._assign_slots()

    def note_time(self, ticket: Ticket, seconds: float) -> None:
        """Records how long a ticket's run has been going, which may cost the run its slot."""
        level = bisect.bisect(_LEVEL_SECONDS, seconds)
        # The turn may have passed on while the run was being started.
        if level > ticket.level or not ticket.turn.is_set():
            ticket.level = max(level, ticket.level)
            self._assign_slots()

    def _admit(self, caller: Caller) -> None:
        size = self._config.queue_size
        guests = sum(ticket.caller.guest for ticket in self._tickets)
        if sum(ticket.caller == caller for ticket in self._tickets) >= _JOBS_PER_CALLER:
            raise RunnerError("Your earlier programs are still running.")
        if len(self._tickets) >= size or (caller.guest and guests >= size * _GUEST_SHARE_OF_QUEUE):
            raise RunnerError("Many programs are waiting to run.")

    def _assign_slots(self) -> None:
        """Gives the slots to the tickets that come first, and pauses the runs of all the others."""
        self._tickets.sort(key=lambda ticket: (ticket.caller.background, ticket.level, ticket.order))
        chosen = self._choose()
        paused_bytes = 0
        for ticket in self._tickets:
            if ticket in chosen:
                ticket.turn.set()
                if ticket.run:
                    ticket.run.resume()
                continue
            ticket.turn.clear()
            if ticket.run:
                ticket.run.pause()
                paused_bytes += ticket.run.memory_bytes
                if paused_bytes > self._config.paused_memory_mb * MIB:
                    ticket.run.abandon()  # it keeps its place, and starts afresh when its turn comes

    def _choose(self) -> list[Ticket]:
        best: dict[Caller, Ticket] = {}
        for ticket in self._tickets:
            best.setdefault(ticket.caller, ticket)
        # One person can pose as many guests, so beyond half of the slots guests get only what nobody else wants.
        guests = [ticket for ticket in best.values() if ticket.caller.guest]
        extra = guests[max(1, self._slots // 2) :]
        return sorted(best.values(), key=lambda ticket: (ticket.caller.background, ticket in extra))[: self._slots]
