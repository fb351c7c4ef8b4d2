"""Keeps a call to a step going for a moment after its client has gone, so that a retry picks it up.

A proxy's time limit or a dropped connection then throws no work away, and a call that nobody comes back for ends.
"""

import asyncio
from concurrent.futures import Executor
from dataclasses import dataclass
from wsgiref.types import WSGIApplication, WSGIEnvironment

from app.server.front import wsgi
from app.web.abandonment import ENVIRON_KEY, Abandonment

_RESUMABLE = "/api/steps/"
# A call is kept for a tenth of the time that it has waited, within these bounds.
_LEAST_GRACE_SECONDS = 0.5
_MOST_GRACE_SECONDS = 10


@dataclass
class _Call:
    body: bytes
    reply: asyncio.Future[wsgi.Reply]
    abandonment: Abandonment
    began: float
    timer: asyncio.TimerHandle | None = None


class Calls:
    def __init__(self, app: WSGIApplication, threads: Executor) -> None:
        self._app = app
        self._threads = threads
        self._left: dict[tuple[str, str], _Call] = {}
        """By cookie and path, the calls whose clients have gone."""

    async def reply(self, environ: WSGIEnvironment, body: bytes) -> wsgi.Reply:
        """This is cancelled if the client leaves."""
        key = environ.get("HTTP_COOKIE", ""), environ["PATH_INFO"]
        is_resumable = environ["REQUEST_METHOD"] == "POST" and bool(key[0]) and key[1].startswith(_RESUMABLE)
        call = (self._pick_up(key, body) if is_resumable else None) or self._start(environ, body)
        try:
            return await asyncio.shield(call.reply)
        except asyncio.CancelledError:
            call.reply.add_done_callback(_close_stream)
            if is_resumable:
                self._keep(key, call)
            raise

    def _start(self, environ: WSGIEnvironment, body: bytes) -> _Call:
        loop = asyncio.get_running_loop()
        call = _Call(body, loop.create_future(), Abandonment(), loop.time())
        self._threads.submit(wsgi.call, self._app, environ | {ENVIRON_KEY: call.abandonment}, call.reply)
        return call

    def _pick_up(self, key: tuple[str, str], body: bytes) -> _Call | None:
        """Other code for the same step shows that the learner has moved on, so the earlier call ends at once."""
        if key in self._left and self._left[key].body == body:
            return self._take(key)
        self._give_up(key)
        return None

    def _keep(self, key: tuple[str, str], call: _Call) -> None:
        self._give_up(key)
        loop = asyncio.get_running_loop()
        grace = min(_MOST_GRACE_SECONDS, _LEAST_GRACE_SECONDS + (loop.time() - call.began) / 10)
        call.timer = loop.call_later(grace, self._give_up, key)
        self._left[key] = call

    def _give_up(self, key: tuple[str, str]) -> None:
        if key in self._left:
            self._threads.submit(self._take(key).abandonment.happen)

    def _take(self, key: tuple[str, str]) -> _Call:
        call = self._left.pop(key)
        assert call.timer
        call.timer.cancel()
        return call


def _close_stream(reply: asyncio.Future[wsgi.Reply]) -> None:
    if not reply.exception() and isinstance(body := reply.result().body, wsgi.Stream):
        body.close()
