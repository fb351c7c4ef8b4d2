"""Calls a WSGI application on a thread, for a request that aiohttp has read."""

import asyncio
import contextvars
import io
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import web

PIECE_BYTES = 64 * 1024


def environ_for(request: web.BaseRequest, body: bytes, length: int) -> WSGIEnvironment:
    path, _, query = request.rel_url.raw_path_qs.partition("?")
    host, port = request.get_extra_info("sockname", ("", 0))[:2]
    environ: WSGIEnvironment = {}
    for raw_name, raw_value in request.raw_headers:
        if b"_" not in raw_name:  # it could pass for a header that a proxy has vouched for
            name, value = f"HTTP_{raw_name.decode('latin-1').upper().replace('-', '_')}", raw_value.decode("latin-1")
            separator = "; " if name == "HTTP_COOKIE" else ","
            environ[name] = f"{environ[name]}{separator}{value}" if name in environ else value
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    return environ | {
        "REQUEST_METHOD": request.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query,
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(length),
        "REMOTE_ADDR": request.remote,
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{request.version.major}.{request.version.minor}",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }


class Stream:
    """A reply's body, read a piece at a time by whichever thread is free. A client that is behind holds no thread."""

    def __init__(self, chunks: Iterable[bytes], context: contextvars.Context, threads: Executor) -> None:
        self._chunks = chunks
        self._unread = iter(chunks)
        self._context = context  # Flask keeps the request in it
        self._threads = threads
        self._lock = threading.Lock()
        self.has_ended = False

    async def read(self) -> bytes:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self.read_here)

    def close(self) -> None:
        self._threads.submit(self.close_here)

    def read_here(self) -> bytes:
        piece = bytearray()
        with self._lock:
            while len(piece) < PIECE_BYTES and not self.has_ended:
                chunk = self._context.run(next, self._unread, None)
                self.has_ended = chunk is None
                piece += chunk or b""
        return bytes(piece)

    def close_here(self) -> None:
        with self._lock:
            self._context.run(getattr(self._chunks, "close", lambda: None))


@dataclass(frozen=True)
class Reply:
    status: int
    headers: list[tuple[str, str]]
    first_piece: bytes
    rest: Stream | None
    """Whoever is left with the reply must close this."""


def call(app: WSGIApplication, environ: WSGIEnvironment, reply: asyncio.Future[Reply], threads: Executor) -> None:
    """Runs on a thread. It settles `reply` before the application cleans up, so the client does not wait for that."""
    loop, context, stream, rest = reply.get_loop(), contextvars.Context(), None, None
    head: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]], _error: object = None) -> Callable[[bytes], None]:
        head[:] = int(status[:3]), headers
        return _refuse_to_write

    try:
        stream = Stream(context.run(app, environ, start_response), context, threads)
        first_piece = stream.read_here()
        status, headers = head
        rest = None if stream.has_ended else stream
        loop.call_soon_threadsafe(reply.set_result, Reply(status, headers, first_piece, rest))
    except Exception as error:
        loop.call_soon_threadsafe(reply.set_exception, error)
    finally:
        if stream and not rest:
            stream.close_here()


def _refuse_to_write(_: bytes) -> None:
    raise NotImplementedError("Flask returns its body, and never writes it.")
