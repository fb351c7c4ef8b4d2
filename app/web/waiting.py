"""Keeps some of the web server's threads free for pages, however many requests wait for something slow."""

import contextlib
import threading
from collections.abc import Iterator

from app.text.messages import gettext
from app.text.refusals import UnavailableError


class WaitingRoom:
    def __init__(self, seats: int) -> None:
        self._seats = threading.Semaphore(seats)
        self._guest_seats = threading.Semaphore(max(1, seats // 2))

    @contextlib.contextmanager
    def seat(self, *, guest: bool = False) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for seats in (self._guest_seats, self._seats) if guest else (self._seats,):
                if not seats.acquire(blocking=False):
                    raise UnavailableError(gettext("The server is busy. Try again in a moment."), retry_after=1)
                stack.callback(seats.release)
            yield
