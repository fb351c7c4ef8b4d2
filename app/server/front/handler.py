"""The aiohttp application that stands in front of Flask."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from wsgiref.types import WSGIApplication

from aiohttp import web

from app.server.front import wsgi
from app.server.front.calls import Calls
from app.server.front.connections import Connections
from app.web.requests import LARGEST_REQUEST
from sandbox.protocol import MIB

log = logging.getLogger(__name__)

_SMALL_BODY_BYTES = 128 * 1024
_MOST_BODY_BYTES = 128 * MIB
_STOPPING_SECONDS = 28  # gunicorn kills a worker after 30


def runner_for(app: WSGIApplication, *, threads: int, most_connections: int) -> web.AppRunner:
    connections = Connections(most_connections)
    handler = _Handler(Calls(app, ThreadPoolExecutor(threads, "request")), connections)

    async def sweeping(_: web.Application) -> AsyncIterator[None]:
        async def sweep() -> None:
            assert runner.server
            await connections.sweep_for_ever(runner.server)

        task = asyncio.create_task(sweep())
        yield
        task.cancel()

    front = web.Application()
    front.router.add_route("*", r"/{path:[\s\S]*}", handler.respond)
    front.on_shutdown.append(handler.drop_uploads)
    front.cleanup_ctx.append(sweeping)
    log.addFilter(_drop_request_details)
    runner = web.AppRunner(
        front,
        logger=log,
        access_log=None,
        auto_decompress=False,
        handler_cancellation=True,
        shutdown_timeout=_STOPPING_SECONDS,
    )
    return runner


class _Handler:
    def __init__(self, calls: Calls, connections: Connections) -> None:
        self._calls = calls
        self._connections = connections
        self._uploads: set[asyncio.Transport | None] = set()
        self._arriving_bytes = 0

    async def respond(self, request: web.Request) -> web.StreamResponse:
        # Flask refuses a request that is too large by its length. aiohttp then drains it, so the client sees why.
        is_too_large = (request.content_length or 0) > LARGEST_REQUEST
        body = b"" if is_too_large or not request.body_exists else await self._read(request)
        environ = wsgi.environ_for(request, body, request.content_length or len(body))
        with self._connections.busy(request):
            reply = await self._calls.reply(environ, body)
        headers = [*reply.headers, ("Server", "Rung")]
        if not reply.rest:
            return web.Response(status=reply.status, headers=headers, body=reply.first_piece)
        with contextlib.closing(reply.rest):
            # An error now breaks the connection, so that half a download cannot pass for a whole one.
            response = web.StreamResponse(status=reply.status, headers=headers)
            await response.prepare(request)
            await self._write(request, response, reply.first_piece)
            while not reply.rest.has_ended:
                with self._connections.busy(request):
                    piece = await reply.rest.read()
                await self._write(request, response, piece)
        return response

    async def drop_uploads(self, _: web.Application) -> None:
        """Once it is stopping, aiohttp reads no more, so these requests could only wait until it gives up."""
        for transport in filter(None, self._uploads):
            transport.abort()

    async def _read(self, request: web.Request) -> bytes:
        """Stops just past the largest request. Bodies that are arriving or wait for a reply share a limit on memory."""
        body, transport = bytearray(), request.transport
        self._uploads.add(transport)
        try:
            while len(body) <= LARGEST_REQUEST and (chunk := await request.content.readany()):
                if len(body) % wsgi.PIECE_BYTES + len(chunk) >= wsgi.PIECE_BYTES:
                    self._connections.note_progress(request)
                body += chunk
                self._arriving_bytes += len(chunk)
                if len(body) > _SMALL_BODY_BYTES and self._arriving_bytes + self._calls.body_bytes > _MOST_BODY_BYTES:
                    raise web.HTTPServiceUnavailable(headers={"Retry-After": "2"}, text="Many uploads are under way.")
        finally:
            self._uploads.discard(transport)
            self._arriving_bytes -= len(body)
        return bytes(body)

    async def _write(self, request: web.Request, response: web.StreamResponse, content: bytes) -> None:
        for start in range(0, len(content), wsgi.PIECE_BYTES):
            await response.write(content[start : start + wsgi.PIECE_BYTES])
            self._connections.note_progress(request)


def _drop_request_details(record: logging.LogRecord) -> bool:
    """The text of an error in parsing quotes the request's path or headers."""
    if record.exc_info and type(record.exc_info[1]).__module__.startswith("aiohttp."):
        record.msg, record.args, record.exc_info = "Invalid request.", (), None
        record.levelno, record.levelname = logging.WARNING, "WARNING"  # the fault is the client's
    return True
