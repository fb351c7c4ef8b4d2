"""Tells files that an author has removed from files that are away while their folder is being replaced.

An author's removal leaves the course's other files as they were. A move, or a fresh copy, leaves none of them.
"""

import threading
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from app.catalog.files import Stamp, digest, stamp
from app.catalog.models import Lesson
from app.text.messages import gettext
from app.text.refusals import UnavailableError

GRACE_SECONDS = 10
"""Missing files are expected back until nothing has come or gone for this long."""
_DELETION_SECONDS = 0.2
"""A folder is deleted one file at a time, so at first that looks like the removal of one file."""


class LessonsAwayError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(gettext("The lesson files are not available just now. Try again in a moment."), retry_after=1)


@dataclass(frozen=True)
class _Absence:
    noticed_at: float
    untouched: Mapping[Path, Stamp | None]
    """The files of the same course that were still as they had been."""

    def is_removal(self) -> bool:
        if self.untouched:
            time.sleep(max(0, self.noticed_at + _DELETION_SECONDS - time.monotonic()))
        return any(stamp(path) == known for path, known in self.untouched.items())


class Absences:
    """The lessons that have gone and may come back, by their course/lesson names."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._absent: dict[str, _Absence] = {}
        self._changed_at = time.monotonic()
        self.root_is_away = False

    def note_gone(self, lessons: Iterable[Lesson], untouched: Mapping[Path, Stamp | None]) -> None:
        with self._lock:
            self._expire()
            for lesson in lessons:
                self._changed_at = time.monotonic()
                self._absent[lesson.name] = _Absence(self._changed_at, untouched)

    def note_present(self, lessons: Iterable[Lesson]) -> None:
        with self._lock:
            for lesson in lessons:
                if self._absent.pop(lesson.name, None):
                    self._changed_at = time.monotonic()

    def note_root(self, *, is_away: bool) -> None:
        with self._lock:
            if is_away != self.root_is_away:
                self._expire()
                self.root_is_away, self._changed_at = is_away, time.monotonic()

    def expected(self, *ids: str) -> list[str]:
        """Returns the names of the lessons that are expected back: all, those of a course, or one lesson's."""
        with self._lock:
            self._expire()
            absent = {name: one for name, one in self._absent.items() if name.split("/")[: len(ids)] == list(ids)}
        return [name for name, absence in absent.items() if not absence.is_removal()]

    def _expire(self) -> None:
        if not self.root_is_away and time.monotonic() - self._changed_at > GRACE_SECONDS:
            self._absent.clear()


def is_file_expected(lesson: Lesson, name: str) -> bool:
    """Whether a data file, which was there when the lesson loaded and could not be read, is only away."""
    if stamp(lesson.path) == lesson.stamp:
        time.sleep(_DELETION_SECONDS)
    try:
        copied_at = lesson.path.stat().st_ctime
    except OSError:
        return True
    if stamp(lesson.path) != lesson.stamp and time.time() - copied_at < GRACE_SECONDS:
        return True
    return bool(digest(lesson.folder, name))  # it is back already
