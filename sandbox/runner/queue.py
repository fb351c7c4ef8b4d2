"""Decides which jobs run now, so that quick ones stay quick and work that has been done is not thrown away.

Every job first gets a trial, for which slower runs are paused. Most finish in it. Those that do not wait in the slow
lane, where they run to their end, oldest first. A caller whose last program ran out of time waits in the loops' lane
instead, which gets little time while anybody else wants it.
"""

import contextlib
import itertools
import time
from collections.abc import Iterator

from sandbox.config import RunnerConfig
from sandbox.protocol import MIB, Caller, RunnerError
from sandbox.runner.history import History, Outcome
from sandbox.runner.lanes import LONG_TRIAL_SECONDS, TRIAL_SECONDS, Budget, Lane, Ticket
from sandbox.runner.paused import PausedRuns

_EXTENSION_SECONDS = LONG_TRIAL_SECONDS - TRIAL_SECONDS
_JOBS_PER_CALLER = 8
_GUEST_SHARE_OF_QUEUE = 0.25


class Queue:
    def __init__(self, config: RunnerConfig) -> None:
        self._config = config
        self._slots = config.slot_count
        self._trials, self._long_trials, self._background = Lane(), Lane(share=0.1), Lane()
        self._slow, self._loops = Lane(share=0.3), Lane(share=0.1)
        self._lanes_with_shares = self._long_trials, self._loops, self._slow
        # One budget is for long trials that end without a result, and one for trials whose process is thrown away.
        self._extensions = Budget(share=0.12, most=self._slots)
        self._restarts = Budget(share=0.08, most=5 * self._slots)
        self._by_caller: dict[str, list[Ticket]] = {}
        self._running: list[Ticket] = []
        self._paused = PausedRuns(config.paused_memory_mb * MIB, self._restarts)
        self._history = History()
        self._recent_slow_share = 0.0
        self._numbers = itertools.count()
        self._latest_arrival = 0.0
        self._size = self._guests = 0

    def __len__(self) -> int:
        return self._size

    @contextlib.contextmanager
    def ticket(self, caller: Caller) -> Iterator[Ticket]:
        self._admit(caller)
        arrived_at = time.time() if caller.arrived_at is None else caller.arrived_at
        self._latest_arrival = max(self._latest_arrival, arrived_at)
        lane = self._background if caller.background else self._trials
        ticket = Ticket(caller, arrived_at, (arrived_at, next(self._numbers)), lane)
        lane.add(ticket)
        self._by_caller.setdefault(caller.name, []).append(ticket)
        self._size += 1
        self._guests += caller.guest
        self._deal()
        try:
            yield ticket
        finally:
            self._leave(ticket)
            self._deal()

    def note_time(self, ticket: Ticket, seconds: float) -> None:
        """Called as a ticket's run goes on, with the time that it has had so far."""
        has_changed = self._count(ticket, seconds)
        if ticket.lane is self._trials and seconds >= TRIAL_SECONDS:
            self._end_trial(ticket, extend=self._may_extend(ticket))
        elif ticket.lane is self._long_trials and seconds >= LONG_TRIAL_SECONDS:
            self._end_trial(ticket, extend=False)
        elif not has_changed and ticket.turn.is_set():  # the turn may have passed on while the run was being started
            return
        if not ticket.turn.is_set():
            self._paused.pause(ticket)
        self._deal()

    def note_end(self, ticket: Ticket, seconds: float, *, out_of_time: bool) -> None:
        """Called when a ticket's run has given a result."""
        self._count(ticket, seconds)
        ticket.ran_out_of_time = out_of_time
        if out_of_time:
            self._history.note(ticket, Outcome.OUT_OF_TIME)
        else:
            self._history.note(ticket, Outcome.SLOW if seconds > LONG_TRIAL_SECONDS else None)
        if ticket.lane in (self._trials, self._long_trials):
            self._recent_slow_share *= 0.9

    def place(self, caller_name: str) -> int | None:
        """About how many jobs go first, counting the caller's own: 0 if it is running, and None if there is none."""
        lanes = (self._trials, self._long_trials, self._slow, self._loops, self._background)

        def place_of(ticket: Ticket) -> int:
            ahead = [*(other for lane in lanes[: lanes.index(ticket.lane)] for other in lane.tickets)]
            ahead += ticket.lane.tickets[: ticket.lane.index(ticket)]
            return 0 if ticket.turn.is_set() else 1 + sum(not other.turn.is_set() for other in ahead)

        return min(map(place_of, self._by_caller.get(caller_name, ())), default=None)

    def _admit(self, caller: Caller) -> None:
        size = self._config.queue_size
        if len(self._by_caller.get(caller.name, ())) >= _JOBS_PER_CALLER:
            raise RunnerError("Your earlier programs are still running.")
        if self._size >= size or (caller.guest and self._guests >= size * _GUEST_SHARE_OF_QUEUE):
            raise RunnerError("Many programs are waiting to run.")

    def _leave(self, ticket: Ticket) -> None:
        ticket.lane.remove(ticket)
        self._paused.forget(ticket)
        self._running = [other for other in self._running if other is not ticket]
        self._size -= 1
        self._guests -= ticket.caller.guest
        if ticket.lane is self._long_trials:
            self._extensions.refund(_EXTENSION_SECONDS)
        others = self._by_caller[ticket.caller.name]
        others.remove(ticket)
        if not others:
            del self._by_caller[ticket.caller.name]
        for other in others:
            if other.rank > ticket.rank:  # that was this caller's turn
                self._move(other, other.lane, (self._latest_arrival, next(self._numbers)))
        # An endless loop looks like a slow program until its time is up. Where there was one there are often more,
        # so the newest job takes its place, and does not have to wait for them all. After that it is the oldest's turn.
        if ticket.ran_out_of_time and ticket.lane is self._slow and self._slow.tickets and not ticket.has_jumped_ahead:
            newest = self._slow.tickets[-1]
            newest.has_jumped_ahead = True
            self._move(newest, self._slow, min(ticket.rank, newest.rank))
        if not self._size:
            for budget in (self._extensions, self._restarts):
                budget.refund(budget.most)

    def _move(self, ticket: Ticket, lane: Lane, rank: tuple[float, int]) -> None:
        ticket.lane.remove(ticket)
        ticket.lane, ticket.rank = lane, rank
        lane.add(ticket)

    def _count(self, ticket: Ticket, seconds: float) -> bool:
        """Returns whether a lane has become overdue, or has stopped being so."""
        elapsed, ticket.seconds = max(0, seconds - ticket.seconds), seconds
        self._extensions.earn(elapsed)
        self._restarts.earn(elapsed)
        changes = [lane.note_time(elapsed, is_own=lane is ticket.lane) for lane in self._lanes_with_shares]
        return any(changes)

    def _may_extend(self, ticket: Ticket) -> bool:
        """Callers whose last job was slow leave half of the budget to the others."""
        was_slow = self._history.expected(ticket) is not None
        return self._extensions.spend(_EXTENSION_SECONDS, keeping=was_slow * self._extensions.most / 2)

    def _end_trial(self, ticket: Ticket, *, extend: bool) -> None:
        if extend:
            return self._move(ticket, self._long_trials, ticket.rank)
        self._recent_slow_share += 0.1 * (1 - self._recent_slow_share)
        has_looped = self._history.expected(ticket) is Outcome.OUT_OF_TIME
        return self._move(ticket, self._loops if has_looped else self._slow, ticket.rank)

    def _deal(self) -> None:
        chosen = self._choose(may_start=self._paused.make_room(sparing=(self._trials, self._long_trials)))
        for ticket in self._running:
            if ticket not in chosen:
                ticket.turn.clear()
                self._paused.pause(ticket)
        for ticket in chosen:
            ticket.turn.set()
            self._paused.resume(ticket)
        self._running = chosen

    def _choose(self, *, may_start: bool) -> list[Ticket]:
        """A caller gets one slot. Anyone can be many guests, so past half the slots they get only what is left over."""
        half = max(1, self._slots // 2)
        chosen: dict[str, Ticket] = {}

        def fill(candidates: Iterator[Ticket], up_to: int, most_guests: int) -> None:
            guests = sum(ticket.caller.guest for ticket in chosen.values())
            while len(chosen) < up_to and (ticket := next(candidates, None)):
                is_under_way = ticket.run is not None or ticket.turn.is_set()
                has_slot = ticket.caller.name not in chosen and guests + ticket.caller.guest <= most_guests
                if has_slot and (may_start or is_under_way):
                    chosen[ticket.caller.name] = ticket
                    guests += ticket.caller.guest

        overdue = (ticket for lane in self._lanes_with_shares if lane.is_overdue for ticket in lane.tickets)
        fill(overdue, half, half)
        fill(self._by_urgency(), self._slots, half)
        fill(itertools.chain(self._by_urgency(), self._background.tickets), self._slots, self._slots)
        return list(chosen.values())

    def _by_urgency(self) -> Iterator[Ticket]:
        trials, long_trials = self._trials.tickets, self._long_trials.tickets
        yield from (ticket for ticket in (*self._running, *self._paused) if ticket.lane is self._trials)
        if self._recent_slow_share > 0.5:
            # Those who wait for a trial are then mostly slow too, and a newcomer should not wait for all of them.
            yield from reversed(trials)
            yield from reversed(long_trials)
        elif len(trials) > 2 * self._slots:  # in a rush, finishing what has begun keeps few runs paused
            yield from long_trials
            yield from trials
        else:
            yield from trials
            yield from long_trials
        yield from self._slow.tickets
        yield from self._loops.tickets
