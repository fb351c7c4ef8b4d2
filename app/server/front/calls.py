"""Keeps a call to a step going for a moment after its client has gone, so that a retry picks it up.

A proxy's time limit or a dropped connection then throws no work away, and a call that nobody comes back for ends.
A check goes on until other code replaces it, because its verdict counts even if the learner has gone to the next page.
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
_Key = tuple[str, str, str]


@dataclass
class _Call:
    body: bytes
    reply: asyncio.Future[wsgi.Reply]
    abandonment: Abandonment
    began: float
    is_check: bool
    timer: asyncio.TimerHandle | None = None


class Calls:
    def __init__(self, app: WSGIApplication, threads: Executor) -> None:
        self._app = app
        self._threads = threads
        self._left: dict[_Key, _Call] = {}
        """By cookie, CSRF token and path, the calls whose clients have gone."""
        self.body_bytes = 0
        """The size of the requests that have no reply yet."""

    async def reply(self, environ: WSGIEnvironment, body: bytes) -> wsgi.Reply:
        """This is cancelled if the client leaves."""
        key = environ.get("HTTP_COOKIE", ""), environ.get("HTTP_X_CSRFTOKEN", ""), environ["PATH_INFO"]
        is_resumable = environ["REQUEST_METHOD"] == "POST" and all(key) and environ["PATH_INFO"].startswith(_RESUMABLE)
        call = (self._pick_up(key, body) if is_resumable else None) or self._start(environ, body)
        try:
            return await asyncio.shield(call.reply)
        except asyncio.CancelledError:
            if is_resumable:
                self._keep(key, call)
            else:
                call.reply.add_done_callback(_discard)
            raise

    def _start(self, environ: WSGIEnvironment, body: bytes) -> _Call:
        loop = asyncio.get_running_loop()
        call = _Call(body, loop.create_future(), Abandonment(), loop.time(), environ["PATH_INFO"].endswith("/check"))
        self._threads.submit(wsgi.call, self._app, environ | {ENVIRON_KEY: call.abandonment}, call.reply, self._threads)

        def release(_: object) -> None:
            self.body_bytes -= len(body)

        self.body_bytes += len(body)
        call.reply.add_done_callback(release)
        return call

    def _pick_up(self, key: _Key, body: bytes) -> _Call | None:
        """Other code for the same step shows that the learner has moved on, so the earlier call ends at once."""
        if key in self._left and self._left[key].body == body:
            return self._take(key)
        self._give_up(key)
        return None

    def _keep(self, key: _Key, call: _Call) -> None:
        """Of two calls that are left, the one that began later stays."""
        if key in self._left and self._left[key].began > call.began:
            return self._abandon(call)
        self._give_up(key)
        self._left[key] = call
        return self._wait_for_retry(key)

    def _wait_for_retry(self, key: _Key) -> None:
        loop, call = asyncio.get_running_loop(), self._left[key]
        grace = min(_MOST_GRACE_SECONDS, _LEAST_GRACE_SECONDS + (loop.time() - call.began) / 10)
        goes_on = call.is_check and not call.reply.done()
        call.timer = loop.call_later(grace, self._wait_for_retry if goes_on else self._give_up, key)

    def _give_up(self, key: _Key) -> None:
        if key in self._left:
            self._abandon(self._take(key))

    def _abandon(self, call: _Call) -> None:
        call.reply.add_done_callback(_discard)
        if not call.reply.done():
            self._threads.submit(call.abandonment.happen)

    def _take(self, key: _Key) -> _Call:
        call = self._left.pop(key)
        assert call.timer
        call.timer.cancel()
        return call


def _discard(reply: asyncio.Future[wsgi.Reply]) -> None:
    if not reply.exception() and (rest := reply.result().rest):
        rest.close()
