"""When an assignment is open, and when it is due."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from app.storage.database import now

_GRACE = timedelta(minutes=1)
"""The minute of the due time still counts, so that nothing sent "at 23:59" is late for 23:59."""


@dataclass(frozen=True)
class Timing:
    """A class's times for an assignment, or one student's."""

    opens_at: datetime | None
    due_at: datetime

    def extended_to(self, own_due_at: datetime | None) -> "Timing":
        """An extension never takes time away."""
        return replace(self, due_at=own_due_at) if own_due_at and own_due_at > self.due_at else self

    def was_open_at(self, time: datetime) -> bool:
        return self.opens_at is None or self.opens_at <= time

    def is_late(self, time: datetime) -> bool:
        return time >= self._cutoff

    @property
    def has_opened(self) -> bool:
        return self.was_open_at(now())

    @property
    def has_passed(self) -> bool:
        return self.is_late(now())

    @property
    def is_running(self) -> bool:
        return self.has_opened and not self.has_passed

    @cached_property
    def _cutoff(self) -> datetime:
        return self.due_at + _GRACE
