"""Closes the connections whose clients neither send nor read, soonest when file descriptors are short."""

import asyncio
import contextlib
from collections.abc import Iterator

from aiohttp import web

_IDLE_SECONDS = 75
"""This is longer than a proxy keeps a connection, so we never close one that it is about to use."""
_SWEEP_SECONDS = 0.25


class Connections:
    def __init__(self, most: int) -> None:
        self._most = most
        self._busy: set[object] = set()
        self._idle_since: dict[object, float] = {}

    @contextlib.contextmanager
    def busy(self, request: web.BaseRequest) -> Iterator[None]:
        """To be held while the client waits for us."""
        self._busy.add(request.protocol)
        self.note_progress(request)
        try:
            yield
        finally:
            self._busy.discard(request.protocol)

    def note_progress(self, request: web.BaseRequest) -> None:
        self._idle_since.pop(request.protocol, None)

    async def sweep_for_ever(self, server: web.Server) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            now, connections = asyncio.get_running_loop().time(), server.connections
            idle = [connection for connection in connections if connection not in self._busy]
            since = self._idle_since = {connection: self._idle_since.get(connection, now) for connection in idle}
            excess = len(connections) - self._most
            for number, connection in enumerate(sorted(idle, key=since.__getitem__)):
                is_due = now - since[connection] > _IDLE_SECONDS or (number < excess and since[connection] < now)
                if not is_due:
                    break
                if connection.transport:
                    connection.transport.abort()  # closing would wait for a client that has stopped reading
