"""Lets a view end its work once nobody waits for the reply. The server's front decides when that is."""

import threading
from collections.abc import Callable

from flask import request

ENVIRON_KEY = "rung.abandonment"


class Abandonment:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._has_happened = False
        self._callbacks: list[Callable[[], None]] = []

    def happen(self) -> None:
        with self._lock:
            self._has_happened = True
        for callback in self._callbacks:
            callback()

    def add_callback(self, callback: Callable[[], None]) -> None:
        with self._lock:
            if not self._has_happened:
                return self._callbacks.append(callback)
        return callback()


def when_abandoned(callback: Callable[[], None]) -> None:
    """The callback may come on another thread."""
    if abandonment := request.environ.get(ENVIRON_KEY):
        abandonment.add_callback(callback)
