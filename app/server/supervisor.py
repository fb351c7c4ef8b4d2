"""`rung serve` and `rung runner`: start the child processes, restart one that dies, and stop them in good order."""

import contextlib
import logging
import os
import signal
import socket
import time
from collections.abc import Iterator
from pathlib import Path

from app.server import server_file
from app.server.web_config import WebConfig
from app.settings import Settings, open_files
from sandbox import logs
from sandbox.child import Child, StartError
from sandbox.client import CertificateError, RunnerClient, WrongTokenError
from sandbox.launch import LocalRunner, require_linux, url_of
from sandbox.protocol import RunnerError
from sandbox.tls import Certificate

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 1


def supervise(settings: Settings, *, preview: bool = False) -> None:
    """Serves the site, with a runner of its own unless the settings name others. Returns after SIGTERM or Ctrl+C."""
    if preview:  # an author's libraries and ports are this machine's, whatever the environment names
        settings = settings.model_copy(update={"runner_url": None, "metrics_bind": None})
    elif settings.runner_certificate:
        raise StartError("RUNG_RUNNER_CERTIFICATE is for `rung runner`. A web node checks it with RUNG_RUNNER_CA.")
    if settings.runner_url:
        _require_shared_state(settings)
    with _supervising(settings) as stack:
        listener = stack.enter_context(_listen(settings.bind))
        processes: dict[str, LocalRunner | _WebProcess] = {}
        address, token = settings.runner_url, settings.runner_token
        if not address:
            processes["runner"] = runner = _runner(settings, stack)
            address, token = runner.address, runner.token
        processes["web server"] = _WebProcess(settings, listener, address, token, preview)
        _start(processes, stack)
        if settings.runner_url:
            _wait_for_runner(address, token, settings.runner_ca)
        else:
            server = server_file.ServerInfo(lessons=settings.lessons.absolute(), runner=(address, token))
            stack.enter_context(server_file.published(settings.data, server))
        print(f"Rung is at {url_of(listener)}", flush=True)
        if preview:
            print("Progress here is thrown away.", flush=True)
        elif not settings.database_url:
            print(f"Its data is in {settings.data.absolute()}", flush=True)
        _keep_alive(processes)


def supervise_runner(settings: Settings) -> None:
    """Runs code for other machines. Returns after SIGTERM or Ctrl+C."""
    if not settings.runner_token:
        raise StartError("Set RUNG_RUNNER_TOKEN, here and on the web nodes. `openssl rand -hex 32` makes one.")
    for name in ("database_url", "secret_key", "oidc_client_secret"):
        if getattr(settings, name):
            raise StartError(f"Unset RUNG_{name.upper()}. A runner runs strangers' code, and needs no such secret.")
    certificate = Certificate(settings.runner_certificate, settings.runner_key) if settings.runner_certificate else None
    with _supervising(settings) as stack:
        listener = stack.enter_context(_listen(settings.bind))
        runner = _runner(settings, stack, listener, settings.runner_token, certificate)
        processes: dict[str, LocalRunner | _WebProcess] = {"runner": runner}
        _start(processes, stack)
        print(f"The runner is at {runner.address}", flush=True)
        _keep_alive(processes)


class _WebProcess:
    child: Child

    def __init__(self, settings: Settings, listener: socket.socket, address: str, token: str, preview: bool) -> None:
        self._listener = listener
        self._config = WebConfig(
            settings=settings.model_dump(mode="json"),
            listener=listener.fileno(),
            runner_address=address,
            runner_token=token,
            parent=os.getpid(),
            preview=preview,
        )

    def start(self) -> None:
        self.child = Child("app.server", self._config.model_dump_json().encode(), self._config.listener)

    def stop(self) -> None:
        self._listener.close()  # or a load balancer would go on sending us requests that nobody will take
        self.child.stop()


def _require_shared_state(settings: Settings) -> None:
    """Refuses settings that would seem to work on a web node, until a learner's next request reached another node."""
    if not (settings.database_url or "").startswith("postgres"):
        raise StartError("With RUNG_RUNNER_URL this is a web node, and they share PostgreSQL. Set RUNG_DATABASE_URL.")
    if not settings.secret_key:
        raise StartError(
            "With RUNG_RUNNER_URL this is a web node, and they share a secret key. Set RUNG_SECRET_KEY to the content "
            "of your data folder's secret-key file or, for a new site, to the output of `openssl rand -hex 32`."
        )
    if settings.metrics_bind:
        raise StartError("Metrics come from the runners. Set RUNG_METRICS_BIND there, and not on a web node.")


@contextlib.contextmanager
def _supervising(settings: Settings) -> Iterator[contextlib.ExitStack]:
    require_linux()
    logs.configure(settings.log_level)
    os.umask(0o077)
    open_files.raise_limit()
    settings.data.mkdir(parents=True, exist_ok=True)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        yield stack


def _runner(
    settings: Settings,
    stack: contextlib.ExitStack,
    listener: socket.socket | None = None,
    token: str = "",
    certificate: Certificate | None = None,
) -> LocalRunner:
    bind = settings.metrics_bind
    metrics = stack.enter_context(_listen(bind, "RUNG_METRICS_BIND")) if bind else None
    if metrics:
        log.info("Metrics are at %s/metrics", url_of(metrics))
    return LocalRunner(
        settings.runner_config(),
        listener=listener,
        token=token,
        metrics_listener=metrics,
        log_level=settings.log_level,
        certificate=certificate,
    )


def _listen(bind: str, setting: str = "--bind HOST:PORT") -> socket.socket:
    host, _, port = bind.rpartition(":")
    host = host.strip("[]")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, int(port)), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0].rstrip(".")
        raise OSError(f"Cannot listen on {bind}: {reason}. Choose another address with {setting}.") from None


def _start(processes: dict[str, LocalRunner | _WebProcess], stack: contextlib.ExitStack) -> None:
    # The processes stop in reverse order, so checks that are under way can finish.
    for process in processes.values():
        process.start()
        stack.callback(process.stop)
    for process in reversed(processes.values()):
        process.child.wait_until_ready()


def _wait_for_runner(address: str, token: str, authorities: Path | None) -> None:
    """Waits until a runner answers, because machines may start in any order. Pages are served meanwhile."""
    told = False
    with contextlib.closing(RunnerClient(address, token, authorities)) as client:
        while True:
            try:
                return client.check_health()
            except WrongTokenError:
                raise StartError(f"The runner at {address} has another RUNG_RUNNER_TOKEN than this node.") from None
            except CertificateError as error:
                advice = f"It must name the host in {address}, and a private authority must be in RUNG_RUNNER_CA."
                raise StartError(f"{error} {advice}") from None
            except RunnerError as error:
                if not told:
                    log.warning(
                        "Waiting for a runner to answer at %s",
                        address,
                        extra={"fields": {"reason": str(error.__cause__ or error)}},
                    )
                told = True
                time.sleep(_PAUSE_SECONDS)


def _keep_alive(processes: dict[str, LocalRunner | _WebProcess]) -> None:
    log.info("Ready.")
    while True:
        ended = os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)
        assert ended
        for name, process in processes.items():
            if process.child.process.pid == ended.si_pid:
                _restart(name, process)
                break
        else:  # as the first process of a container, we inherit orphans
            os.waitpid(ended.si_pid, 0)


def _restart(name: str, process: LocalRunner | _WebProcess) -> None:
    exit_code = process.child.process.wait()
    log.error("The %s has stopped; starting another.", name, extra={"fields": {"exit_code": exit_code}})
    process.start()
    try:
        process.child.wait_until_ready()
    except StartError as error:
        log.error("%s", error)
        time.sleep(_PAUSE_SECONDS)
