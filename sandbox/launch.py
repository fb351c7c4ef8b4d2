"""Starts a runner as a child process."""

import os
import platform
import secrets
import socket
import sys
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from pydantic import TypeAdapter

from sandbox.child import Child
from sandbox.client import RunnerClient
from sandbox.config import RunnerConfig
from sandbox.protocol import UnsafeHostError
from sandbox.tls import Certificate


@dataclass(frozen=True)
class LaunchOptions:
    """What a runner process is told on its stdin. The listeners are file descriptors that it inherits."""

    config: RunnerConfig
    listener: int
    metrics_listener: int | None
    token: str
    parent: int
    log_level: str | None
    certificate: Certificate | None


def require_linux() -> None:
    if sys.platform != "linux":
        system = {"Darwin": "macOS"}.get(platform.system(), platform.system())
        raise UnsafeHostError(f"{system} has no Landlock. Run Rung on Linux, in a container or in WSL2.")


def url_of(listener: socket.socket, scheme: str = "http") -> str:
    """Returns the URL at which this machine reaches a TCP listener."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


class LocalRunner:
    """A runner in a child process.

    The parent keeps the listening socket, so jobs that are sent while the runner restarts wait for it instead of
    failing.
    """

    child: Child

    def __init__(
        self,
        config: RunnerConfig,
        *,
        listener: socket.socket | None = None,
        token: str = "",
        metrics_listener: socket.socket | None = None,
        log_level: str | None = None,
        certificate: Certificate | None = None,
    ) -> None:
        """With a TCP `listener`, other machines that know the `token` can call it, over TLS with a `certificate`."""
        require_linux()
        if listener:
            self.address = url_of(listener, "https" if certificate else "http")
        else:
            # An abstract socket leaves no file behind. Any local process can connect to it, hence the token.
            name = f"rung-{secrets.token_hex(8)}"
            listener = socket.create_server(f"\0{name}", family=socket.AF_UNIX, backlog=1024)
            self.address = f"@{name}"
        self._listener = listener
        self.token = token or secrets.token_urlsafe()
        metrics = metrics_listener.fileno() if metrics_listener else None
        self._options = LaunchOptions(
            config, listener.fileno(), metrics, self.token, os.getpid(), log_level, certificate
        )
        self.client = RunnerClient(self.address, self.token)

    def start(self) -> None:
        """Starts the runner, which lives no longer than the calling thread."""
        listeners = (each for each in (self._options.listener, self._options.metrics_listener) if each is not None)
        self.child = Child("sandbox", TypeAdapter(LaunchOptions).dump_json(self._options), *listeners)

    def wait_until_ready(self) -> None:
        """Raises StartError, with the runner's reason, if it refuses to run code."""
        self.child.wait_until_ready()

    def stop(self) -> None:
        self.client.close()
        self._listener.close()
        self.child.stop()

    def __enter__(self) -> Self:
        self.start()
        try:
            self.wait_until_ready()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.stop()
