"""The runner's HTTP interface.

`POST /run` takes a RunRequest and gives a RunResult, and `GET /healthz` tests health. `POST /cancel` and `POST /place`
take a Caller, and end its jobs or give its place in the queue.
"""

import asyncio
import contextlib
import hmac
import logging
import signal
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from sandbox import doctor
from sandbox.config import RunnerConfig
from sandbox.protocol import FINGERPRINT_HEADER, MIB, Caller, Job, JobCancelledError, RunnerError, RunRequest, RunResult
from sandbox.runner.runner import Runner, start_runner

log = logging.getLogger(__name__)

_REQUEST = TypeAdapter(RunRequest)
_CALLER = TypeAdapter(Caller)
_RESULT = TypeAdapter(RunResult)
_LARGEST_REQUEST = 64 * MIB


async def serve(
    config: RunnerConfig,
    listener: socket.socket,
    token: str,
    on_ready: Callable[[], None],
    metrics_listener: socket.socket | None = None,
    tls: ssl.SSLContext | None = None,
) -> None:
    """Serve until SIGTERM or SIGINT. Raises UnsafeHostError instead if the sandbox does not hold."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with start_runner(config) as runner, contextlib.AsyncExitStack() as stack:
        await doctor.require_confinement(runner, config)
        handler = _RequestHandler(runner, token, runner.run)
        if metrics_listener:
            from sandbox.metrics import Metrics  # only those who use the library pay for its memory

            metrics = Metrics(runner, config.slot_count)
            handler = _RequestHandler(runner, token, metrics.run)
            await stack.enter_async_context(_serving(metrics_listener, metrics.respond))
        await stack.enter_async_context(_serving(listener, handler.respond, tls))
        on_ready()
        await stopping.wait()


@contextlib.asynccontextmanager
async def _serving(
    listener: socket.socket,
    respond: Callable[[web.BaseRequest], Awaitable[web.StreamResponse]],
    tls: ssl.SSLContext | None = None,
) -> AsyncIterator[None]:
    # When a caller hangs up, its job is cancelled.
    server = web.ServerRunner(web.Server(respond, handler_cancellation=True, access_log=None))
    await server.setup()
    await web.SockSite(server, listener, backlog=1024, ssl_context=tls).start()
    yield
    await server.cleanup()


@dataclass(frozen=True)
class _RequestHandler:
    runner: Runner
    token: str
    run: Callable[[Job, Caller], Awaitable[RunResult]]

    async def respond(self, request: web.BaseRequest) -> web.StreamResponse:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(offered, f"Bearer {self.token}".encode()):
            log.warning("A caller without the token was refused.", extra={"fields": {"address": request.remote}})
            return web.Response(status=401, text="The runner's token is missing or wrong.")
        response = await self._answer(request)
        response.headers[FINGERPRINT_HEADER] = self.runner.fingerprint
        return response

    async def _answer(self, request: web.BaseRequest) -> web.Response:
        if (request.method, request.path) == ("GET", "/healthz"):
            return web.Response(text="ok") if self.runner.healthy else web.Response(status=503, text="Restarting.")
        if request.method != "POST" or request.path not in ("/run", "/cancel", "/place"):
            return web.Response(status=404, text="A runner offers POST /run, /cancel and /place, and GET /healthz.")
        if not 0 < (request.content_length or 0) <= _LARGEST_REQUEST:
            return web.Response(status=413, text=f"A job needs a Content-Length of at most {_LARGEST_REQUEST}.")
        body = await request.content.read()
        if request.headers.get(FINGERPRINT_HEADER, self.runner.fingerprint) != self.runner.fingerprint:
            return web.Response(status=412, text="The runners are being upgraded.")
        try:
            if request.path != "/run":
                action = self.runner.cancel if request.path == "/cancel" else self.runner.place
                return web.json_response(action(_CALLER.validate_json(body)))
            run_request = _REQUEST.validate_json(body)
            result = await self.run(run_request.job, run_request.caller)
        except ValidationError as error:  # its own text quotes the job, and the caller logs ours
            details = error.errors()[0]
            return web.Response(status=400, text=f"The runner cannot read the job: {details['loc']} {details['msg']}.")
        except JobCancelledError:
            return web.Response(status=410, text="The job was cancelled.")
        except RunnerError as error:
            return web.Response(status=503, text=str(error), headers={"Retry-After": "1"})
        return web.Response(body=_RESULT.dump_json(result), content_type="application/json")
