"""Finds how much of a solution's numbers is rounding error, by running it again with arithmetic rounding up and down.

A real value hardly moves, however small it is. The noise that stands for zero moves by about its own size.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from app.checking.compare import NUMBER
from app.checking.value_text import numbers_in
from sandbox import observations
from sandbox.protocol import PRINTED, Job, RunResult

LARGEST_NOISE = 1e-4
_LARGEST_ZERO = 1e-5
_LEAST_MOVEMENT = 0.03  # noise takes few different values, so it may land near its own by chance
_CHAOS = 1e-2  # a number that moves further has come by another path through the program
# Another method gathers other errors, and may gather many more.
_MARGIN_ABOUT_ZERO = 1000
_MARGIN = 30


class Noise:
    """The further runs are made only once a learner's number is near enough to the solution's for them to matter."""

    def __init__(self, job: Job, result: RunResult, first_line: int, run: Callable[[Job], RunResult]) -> None:
        """Lines above `first_line` are the same for a learner, and so are rounded as usual."""
        self._job, self._result, self._first_line, self._run = job, result, first_line, run

    def is_zero(self, want: float) -> bool:
        return abs(want) < _LARGEST_ZERO and want in self._zeros

    def hides_zero(self, want: float, got: float) -> bool:
        """Whether both are zero but for rounding."""
        near = abs(want) < _LARGEST_ZERO and abs(got) < LARGEST_NOISE
        return near and self.is_zero(want) and abs(got) <= self._zero_level

    def hides(self, want: float, got: float) -> bool:
        """Whether rounding explains their difference. A small result of large numbers has few digits that count."""
        gap = abs(want - got)
        near = gap <= min(1e-6, 1e-3 * abs(want))
        return (near and gap <= self.allowance(want)) or self.hides_zero(want, got)

    def allowance(self, want: float) -> float:
        """How far the rounding errors of another method may carry this number of the solution's."""
        return _MARGIN * self._movements.get(want, 0)

    @cached_property
    def _zeros(self) -> dict[float, float]:
        small = ((want, moved) for want, moved in self._movements.items() if abs(want) < _LARGEST_ZERO)
        zeros = {want: moved for want, moved in small if moved >= _LEAST_MOVEMENT * abs(want)}
        return {0.0: 0.0, **zeros} if zeros else {}

    @cached_property
    def _zero_level(self) -> float:
        return _MARGIN_ABOUT_ZERO * max(self._zeros.values())

    @cached_property
    def _movements(self) -> dict[float, float]:
        limits = self._job.limits  # the run is slower, as it watches for calls of `round`
        limits = replace(limits, cpu_seconds=3 * limits.cpu_seconds, wall_seconds=3 * limits.wall_seconds)
        job = replace(self._job, limits=limits, plots=False, draw=False)
        usual = list(_numbers(job, self._result))
        movements: dict[float, float] = {}
        for rounded in (replace(job, rounding=(direction, self._first_line)) for direction in ("up", "down")):
            for before, after in zip(usual, _numbers(job, self._run(rounded)), strict=False):
                for want, moved in zip(before, after, strict=True) if len(before) == len(after) else ():
                    if 0 < abs(moved - want) < _CHAOS and math.isfinite(want):
                        movements[want] = max(abs(moved - want), movements.get(want, 0))
        return movements


def _numbers(job: Job, result: RunResult) -> Iterator[list[float]]:
    """Those of each text and each value apart, so that a change of form in one does not shift the others."""
    for call in (None, *range(len(job.inspect))):
        yield list(map(float, NUMBER.findall(result.text(*PRINTED, call=call))))
    for value in observations.read(result).values:
        yield list(numbers_in(value))
