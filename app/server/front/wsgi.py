"""Calls a WSGI application on a thread, for a request that aiohttp has read."""

import asyncio
import contextlib
import io
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import web

_CHUNKS_AHEAD = 2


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


@dataclass
class Stream:
    """The body of a reply that has no length. Its thread waits while the client is behind."""

    chunks: asyncio.Queue[bytes | Exception | None] = field(default_factory=lambda: asyncio.Queue(_CHUNKS_AHEAD))
    """It ends with None, or with the error that cut it short."""
    is_closed: bool = False

    def close(self) -> None:
        self.is_closed = True
        while not self.chunks.empty():
            self.chunks.get_nowait()


@dataclass(frozen=True)
class Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes | Stream


def call(app: WSGIApplication, environ: WSGIEnvironment, reply: asyncio.Future[Reply]) -> None:
    """Runs on a thread. It settles `reply` before the application cleans up, so the client does not wait for that."""
    loop = reply.get_loop()
    head: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]], _error: object = None) -> Callable[[bytes], None]:
        head[:] = int(status[:3]), headers
        return _refuse_to_write

    with contextlib.ExitStack() as stack:
        try:
            chunks = app(environ, start_response)
            stack.callback(getattr(chunks, "close", lambda: None))
            status, headers = head
            is_whole = status in (204, 304) or any(name.lower() == "content-length" for name, _ in headers)
            body = b"".join(chunks) if is_whole or environ["REQUEST_METHOD"] == "HEAD" else Stream()
        except Exception as error:
            loop.call_soon_threadsafe(reply.set_exception, error)
            return
        loop.call_soon_threadsafe(reply.set_result, Reply(status, headers, body))
        if isinstance(body, Stream):
            _feed(body, chunks, loop)


def _feed(stream: Stream, chunks: Iterable[bytes], loop: asyncio.AbstractEventLoop) -> None:
    def put(item: bytes | Exception | None) -> None:
        asyncio.run_coroutine_threadsafe(stream.chunks.put(item), loop).result()

    try:
        for chunk in chunks:
            put(chunk)
            if stream.is_closed:
                break
        else:
            put(None)
    except Exception as error:
        put(error)


def _refuse_to_write(_: bytes) -> None:
    raise NotImplementedError("Flask returns its body, and never writes it.")
