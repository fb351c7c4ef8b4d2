"""Plays learners against the real queue, on a made-up clock, with runs that only count their time."""

import contextlib
import heapq
import itertools
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from sandbox.config import RunnerConfig
from sandbox.protocol import MIB, Caller
from sandbox.runner.queue import Queue

TICK = 0.01
"""The runner looks at each run this often."""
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
    background: bool = False
    memory_mb: int = 32
    quick_cases: int = 0
    """So many of the first cases take one tick, whatever the others take."""
    cancelled_after: float = math.inf
    answered: float | None = None

    @property
    def waited(self):
        return self.answered - self.arrived


@dataclass(eq=False)
class FakeRun:
    simulation: "Simulation"
    memory_bytes: int
    seconds: float = 0
    is_paused: bool = False

    def pause(self):
        self.is_paused = True

    def resume(self):
        self.is_paused = False

    def abandon(self):
        assert self.is_paused
        assert self.seconds < 0.61, "real work is thrown away"
        self.simulation.thrown_away += self.seconds + self.simulation.start_ticks * TICK


@dataclass
class _Job:
    check: Check
    case: int
    stack: contextlib.ExitStack
    ticks_starting: int = 0
    """A start that has begun goes on even if the turn passes, as it does in the runner."""

    @property
    def seconds(self):
        return TICK if self.case < self.check.quick_cases else self.check.seconds


@dataclass
class Simulation:
    slots: int = 2
    start_ticks: int = 0
    """How long it takes to make a process and hand it a job."""
    now: float = 0
    busy: float = 0
    thrown_away: float = 0
    most_paused_mb: float = 0
    checks: list = field(default_factory=list)

    def __post_init__(self):
        self.queue = Queue(RunnerConfig(Path(), slots=self.slots))
        self._due, self._numbers, self._jobs = [], itertools.count(), {}

    def add(self, *checks):
        for check in checks:
            self.checks.append(check)
            heapq.heappush(self._due, (check.arrived, next(self._numbers), check, 0))
        return list(checks)

    def run(self, until=1000):
        while (self._due or self._jobs) and self.now < until:
            while self._due and self._due[0][0] <= self.now:
                *_, check, case = heapq.heappop(self._due)
                stack = contextlib.ExitStack()
                caller = Caller(check.learner, check.guest, check.background, check.arrived)
                self._jobs[stack.enter_context(self.queue.ticket(caller))] = _Job(check, case, stack)
            for ticket, job in list(self._jobs.items()):
                if self.now > job.check.arrived + job.check.cancelled_after:
                    self._leave(ticket)
            self._tick()

    def _tick(self):
        turns = Counter(ticket.caller.name for ticket in self._jobs if ticket.turn.is_set())
        assert turns.total() == len(turns) <= self.slots
        assert turns or not self._jobs, "jobs wait while every slot is free"
        self.now += TICK
        running = []
        for ticket, job in self._jobs.items():
            if ticket.run is None and (job.ticks_starting or ticket.turn.is_set()):
                job.ticks_starting += 1
                self.busy += TICK * (job.ticks_starting <= self.start_ticks)
                if job.ticks_starting > self.start_ticks:
                    ticket.run, job.ticks_starting = FakeRun(self, job.check.memory_mb * MIB), 0
            if ticket.run and not ticket.run.is_paused:
                ticket.run.seconds += TICK
                running.append((ticket, ticket.run))
        self.busy += TICK * len(running)
        for ticket, run in running:
            if run is ticket.run:
                self._look_at(ticket)
        runs = [ticket for ticket in self._jobs if ticket.run]
        assert all(ticket.run.is_paused != ticket.turn.is_set() for ticket in runs)
        paused_bytes = sum(ticket.run.memory_bytes for ticket in runs if ticket.run.is_paused)
        self.most_paused_mb = max(self.most_paused_mb, paused_bytes / MIB)

    def _look_at(self, ticket):
        job, seconds = self._jobs[ticket], ticket.run.seconds + 1e-9
        if seconds < min(job.seconds, LIMIT):
            if not ticket.run.is_paused:
                self.queue.note_time(ticket, seconds)
            return
        self.queue.note_end(ticket, seconds, out_of_time=job.seconds > LIMIT)
        self._leave(ticket)
        check = job.check
        if job.seconds <= LIMIT and job.case + 1 < check.cases:
            heapq.heappush(self._due, (self.now, next(self._numbers), check, job.case + 1))
            return
        if check.again_after is not None:
            self.add(replace(check, arrived=self.now + check.again_after))
        check.answered = self.now

    def _leave(self, ticket):
        ticket.run = None
        self._jobs.pop(ticket).stack.close()
