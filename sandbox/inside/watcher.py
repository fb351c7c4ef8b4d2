"""Follows variables from step to step of a trace, and makes a new glimpse of each whenever it has changed.

Comparing a large value at every step would use up the run's time, so all comparisons share one budget. The costliest
values are the first to go without, and a step lists those that it has not compared.
"""

import contextlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from time import thread_time
from typing import Any

from sandbox.inside import glimpses, snapshots
from sandbox.inside.line_effects import Line
from sandbox.inside.short_repr import ELLIPSIS

_BUDGET_SECONDS = 1.5
_SECONDS_FOR_ONE_VALUE = 0.4
_KEPT_FOR_LIKELY_CHANGES = 1.35
"""Once only this many seconds are left, a costly value is compared only after a line that names it."""
_KEPT_FOR_SMALL_VALUES = 0.2
_AFFORDABLE_LOOKS = 500
"""A value is not costly while the budget could pay for this many more looks at it."""
_UNKNOWN = object()


@dataclass(frozen=True)
class Watched:
    """A variable as it was last seen."""

    number: int
    """The place of its glimpse in the trace."""
    identity: int
    snapshot: Any
    compared: bool = True


Scope = dict[str, Watched]


class Watcher:
    def __init__(self) -> None:
        self.glimpses: list[dict[str, Any]] = []
        self.bytes = 0
        self._numbers: dict[str, int] = {}
        self._seconds_left = _BUDGET_SECONDS
        self._costs: dict[tuple[str, type], float] = {}

    def look(self, variables: Iterable[tuple[str, Any]], before: Scope, after: Line | None) -> Scope:
        """`after` is None at the program's end, where every value is compared."""
        return {name: self._look_at(name, value, before.get(name), after) for name, value in variables}

    def _look_at(self, name: str, value: Any, before: Watched | None, after: Line | None) -> Watched:
        if type(value) in snapshots.IMMUTABLE:
            if before and before.snapshot is value:
                return before
            return self._compare(name, value, before)
        if before and after and after.is_arithmetic and before.identity == id(value):
            return before
        kept = _KEPT_FOR_SMALL_VALUES if after is None or name in after.names else _KEPT_FOR_LIKELY_CHANGES
        cost = self._costs.get((name, type(value)), 0)
        is_last_chance = after is None and self._seconds_left > -_SECONDS_FOR_ONE_VALUE
        if not is_last_chance and self._seconds_left < min(kept, cost * _AFFORDABLE_LOOKS):
            return self._without_comparing(name, value, before)
        started = thread_time()
        try:
            return self._compare(name, value, before)
        except Exception:  # The value is too large, or is one that a library cannot describe.
            return self._without_comparing(name, value, None)
        finally:
            cost = self._costs[name, type(value)] = thread_time() - started
            self._seconds_left -= cost

    def _compare(self, name: str, value: Any, before: Watched | None) -> Watched:
        earlier = before.snapshot if before else _UNKNOWN
        later = snapshots.take(value, earlier, thread_time() + _SECONDS_FOR_ONE_VALUE)
        if before and later is earlier:
            return Watched(before.number, id(value), later)
        glimpse = _glimpse_of_change(name, value, earlier, later)
        has_changed = before is not None and earlier is not _UNKNOWN
        return Watched(self._number(glimpse, unlike=before if has_changed else None), id(value), later)

    def _without_comparing(self, name: str, value: Any, before: Watched | None) -> Watched:
        if before and before.identity == id(value):
            return Watched(before.number, before.identity, before.snapshot, compared=False)
        return Watched(self._number(glimpses.glimpse(name, value)), id(value), _UNKNOWN, compared=False)

    def _number(self, glimpse: dict[str, Any], unlike: Watched | None = None) -> int:
        """Equal glimpses are sent once, except that a change always gets a new number, even if it is out of view."""
        text = json.dumps(glimpse)
        if text not in self._numbers or (unlike and self._numbers[text] == unlike.number):
            self._numbers[text] = len(self.glimpses)
            self.glimpses.append(glimpse)
            self.bytes += len(text)
        return self._numbers[text]


def _glimpse_of_change(name: str, value: Any, earlier: Any, later: Any) -> dict[str, Any]:
    if glimpses.is_grid(value):
        return glimpses.glimpse(name, value, changed=snapshots.changed_cells(earlier, later))
    glimpse = glimpses.glimpse(name, value)
    is_in_full_view = glimpse.get("shape") and ELLIPSIS not in glimpse["text"] and "<" not in glimpse["text"]
    if not is_in_full_view and isinstance(later, snapshots.Snapshot):
        with contextlib.suppress(Exception):  # Showing a part runs the program's own code.
            glimpse["changed_parts"] = snapshots.changed_parts(earlier, later, value)
    return glimpse
