"""Plays learners against the real queue, on a made-up clock, with runs that only count their time."""

import contextlib
import heapq
import itertools
import math
from dataclasses import dataclass, field
from pathlib import Path

from sandbox.config import RunnerConfig
from sandbox.protocol import MIB, Caller
from sandbox.runner.queue import Queue

TICK = 0.01
"""The runner looks at each run this often. It is also what a new process costs here."""
ENDLESS = math.inf
LIMIT = 5


@dataclass(eq=False)
class Check:
    learner: str
    seconds: float
    """What each case takes."""
    arrived: float
    cases: int = 1
    again_after: float | None = None
    guest: bool = False
    answered: float | None = None

    @property
    def waited(self):
        return self.answered - self.arrived


@dataclass(eq=False)
class FakeRun:
    simulation: "Simulation"
    seconds: float = 0
    memory_bytes: int = 32 * MIB
    is_paused: bool = False

    def pause(self):
        self.is_paused = True

    def resume(self):
        self.is_paused = False

    def abandon(self):
        self.simulation.thrown_away += self.seconds


@dataclass
class Simulation:
    slots: int = 2
    now: float = 0
    busy: float = 0
    thrown_away: float = 0
    most_paused: int = 0
    checks: list = field(default_factory=list)

    def __post_init__(self):
        self._queue = Queue(RunnerConfig(Path(), slots=self.slots))
        self._due, self._numbers, self._jobs = [], itertools.count(), {}

    def add(self, *checks):
        for check in checks:
            self.checks.append(check)
            heapq.heappush(self._due, (check.arrived, next(self._numbers), check, check.cases))
        return list(checks)

    def run(self, until=math.inf):
        while (self._due or self._jobs) and self.now < until:
            while self._due and self._due[0][0] <= self.now:
                *_, check, cases = heapq.heappop(self._due)
                stack = contextlib.ExitStack()
                caller = Caller(check.learner, check.guest, arrived_at=check.arrived)
                self._jobs[stack.enter_context(self._queue.ticket(caller))] = check, cases, stack
            self._tick()

    def _tick(self):
        running = [ticket for ticket in self._jobs if ticket.turn.is_set()]
        assert len(running) <= self.slots
        assert running or not self._jobs, "jobs wait while every slot is free"
        self.now += TICK
        self.busy += TICK * len(running)
        for ticket in running:
            ticket.run = ticket.run or FakeRun(self)
            ticket.run.seconds += TICK
        for ticket, run in [(ticket, ticket.run) for ticket in running]:
            if run is not ticket.run:
                continue
            check, cases, stack = self._jobs[ticket]
            if run.seconds + 1e-9 < min(check.seconds, LIMIT):
                self._queue.note_time(ticket, run.seconds + 1e-9)
                continue
            self._queue.note_end(ticket, run.seconds, out_of_time=check.seconds > LIMIT)
            ticket.run = None
            del self._jobs[ticket]
            stack.close()
            self._go_on(check, cases - 1 if check.seconds <= LIMIT else 0)
        runs = [ticket for ticket in self._jobs if ticket.run]
        assert all(ticket.run.is_paused != ticket.turn.is_set() for ticket in runs if ticket not in running)
        self.most_paused = max(self.most_paused, sum(ticket.run.is_paused for ticket in runs))

    def _go_on(self, check, cases):
        if cases:
            heapq.heappush(self._due, (self.now, next(self._numbers), check, cases))
            return
        check.answered = self.now
        if check.again_after is not None:
            arrival = self.now + check.again_after
            self.add(Check(check.learner, check.seconds, arrival, check.cases, check.again_after, check.guest))
