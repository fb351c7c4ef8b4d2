"""The aiohttp application that stands in front of Flask."""

import asyncio
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from wsgiref.types import WSGIApplication

from aiohttp import web

from app.server.front import wsgi
from app.server.front.calls import Calls
from app.server.front.connections import IDLE_SECONDS, Connections
from app.web.requests import LARGEST_REQUEST
from sandbox.protocol import MIB

log = logging.getLogger(__name__)

_SMALL_BODY_BYTES = 128 * 1024
_MOST_ARRIVING_BYTES = 128 * MIB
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
        self._arriving_bytes = 0

    async def respond(self, request: web.Request) -> web.StreamResponse:
        # Flask refuses a request that is too large by its length. aiohttp then drains it, so the client sees why.
        is_too_large = (request.content_length or 0) > LARGEST_REQUEST
        body = b"" if is_too_large or not request.body_exists else await self._read(request)
        environ = wsgi.environ_for(request, body, request.content_length or len(body))
        with self._connections.busy(request):
            reply = await self._calls.reply(environ, body)
            headers = [*reply.headers, ("Server", "Rung")]
            if isinstance(reply.body, bytes):
                return web.Response(status=reply.status, headers=headers, body=reply.body)
            return await _stream(request, web.StreamResponse(status=reply.status, headers=headers), reply.body)

    async def _read(self, request: web.Request) -> bytes:
        """Stops just past the largest request. Uploads that are under way share a limit on memory."""
        body = bytearray()
        try:
            while len(body) <= LARGEST_REQUEST and (chunk := await request.content.readany()):
                body += chunk
                self._arriving_bytes += len(chunk)
                if len(body) > _SMALL_BODY_BYTES and self._arriving_bytes > _MOST_ARRIVING_BYTES:
                    raise web.HTTPServiceUnavailable(headers={"Retry-After": "2"}, text="Many uploads are under way.")
        finally:
            self._arriving_bytes -= len(body)
        return bytes(body)


async def _stream(request: web.Request, response: web.StreamResponse, stream: wsgi.Stream) -> web.StreamResponse:
    """An error breaks the connection, so that half a download cannot pass for a whole one."""
    try:
        await response.prepare(request)
        while (chunk := await stream.chunks.get()) is not None:
            if isinstance(chunk, Exception):
                raise chunk
            async with asyncio.timeout(IDLE_SECONDS):
                await response.write(chunk)
    finally:
        stream.close()
    return response


def _drop_request_details(record: logging.LogRecord) -> bool:
    """The text of an error in parsing quotes the request's path or headers."""
    if record.exc_info and type(record.exc_info[1]).__module__.startswith("aiohttp."):
        record.msg, record.args, record.exc_info = "Invalid request.", (), None
    return True
