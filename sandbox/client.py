"""Calls a runner over HTTP, from any thread."""

import hashlib
import socket
import ssl
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import urllib3
from pydantic import TypeAdapter
from urllib3.connection import HTTPConnection

from sandbox import tls
from sandbox.protocol import (
    FINGERPRINT_HEADER,
    Caller,
    Job,
    JobCancelledError,
    RunnerError,
    RunRequest,
    RunResult,
    escape_surrogates,
)

CALLER_HEADER = "Runner-Caller"
"""A load balancer hashes this header, so that all of a learner's jobs meet in one queue and share one turn."""

_REQUEST = TypeAdapter(RunRequest)
_CALLER = TypeAdapter(Caller)
_PLACE = TypeAdapter[int | None](int | None)
_RESULT = TypeAdapter(RunResult)
_RUN_SECONDS = 3600  # a job waits in the queue for as long as it takes
_HEALTH_SECONDS = 2
_CONNECT_SECONDS = 5
_KEPT_CONNECTIONS = 1024
_NO_ANSWER = "The sandbox is not answering."


class WrongTokenError(RunnerError):
    pass


class CertificateError(RunnerError):
    """The runner could not prove who it is, so nothing was sent to it."""


class OtherVersionError(RunnerError):
    """The job was meant for one version of Python and the libraries, and reached a runner that has another."""

    def __init__(self, message: str, fingerprint: str) -> None:
        super().__init__(message)
        self.fingerprint = fingerprint


class Runner(Protocol):
    """The interface of anything that runs jobs."""

    def run(self, job: Job, caller: Caller) -> RunResult:
        """Runs a job. Whatever the program does gives a result, and any other failure raises RunnerError."""

    @property
    def fingerprint(self) -> str:
        """A hash of the versions of Python and the libraries that the runs get."""


class RunnerClient:
    def __init__(self, address: str, token: str, authorities: Path | None = None) -> None:
        """`address` is an http or https URL, the path of a Unix socket, or "@" and a name for an abstract one.

        For https, the `authorities` in a PEM file take the place of the system's.
        """
        self._address = address
        self._headers = {"Authorization": f"Bearer {token}"}
        self._is_local = not address.startswith(("http://", "https://"))
        self._tls_options = {"ssl_context": tls.client_context(authorities)} if address.startswith("https:") else {}
        self._pool = self._new_pool()
        self._last_seen = ""

    def run(self, job: Job, caller: Caller) -> RunResult:
        return self.run_on(None, job, caller)[0]

    def run_on(self, fingerprint: str | None, job: Job, caller: Caller) -> tuple[RunResult, str]:
        """Returns the result and the runner's fingerprint. A runner refuses if it lacks the `fingerprint` given."""
        job = replace(job, source=escape_surrogates(job.source), stdin=escape_surrogates(job.stdin))
        headers = _routing(caller)
        if fingerprint:
            headers[FINGERPRINT_HEADER] = fingerprint
        body = _REQUEST.dump_json(RunRequest(job, caller))
        content, fingerprint = self._request("POST", "/run", body, headers, _RUN_SECONDS)
        return _RESULT.validate_json(content), fingerprint

    def cancel(self, caller: Caller) -> None:
        """Ends the jobs of this caller's request. Those who wait for them get JobCancelledError."""
        self._request("POST", "/cancel", _CALLER.dump_json(caller), _routing(caller), _HEALTH_SECONDS)

    def place(self, caller: Caller) -> int | None:
        """The caller's place in the queue, from 1. It is 0 while a job of theirs runs, and None if they have none."""
        content, _ = self._request("POST", "/place", _CALLER.dump_json(caller), _routing(caller), _HEALTH_SECONDS)
        return _PLACE.validate_json(content)

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the runner that answered last."""
        if not self._last_seen:
            self.check_health()
        return self._last_seen

    def check_health(self) -> None:
        self._request("GET", "/healthz", None, {}, _HEALTH_SECONDS)

    def close(self) -> None:
        """Closes the open connections. A later call opens new ones."""
        pool, self._pool = self._pool, self._new_pool()
        pool.close()

    def _new_pool(self) -> urllib3.HTTPConnectionPool:
        if self._is_local:
            return _UnixPool("runner", maxsize=_KEPT_CONNECTIONS, socket_address=self._address)
        return urllib3.connection_from_url(self._address, maxsize=_KEPT_CONNECTIONS, **self._tls_options)

    def _request(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str], seconds: float
    ) -> tuple[bytes, str]:
        # The time to connect also limits the sending, and a local runner that is restarting reads nothing for a while.
        timeout = urllib3.Timeout(connect=seconds if self._is_local else min(seconds, _CONNECT_SECONDS), read=seconds)
        try:
            response = self._pool.urlopen(
                method, path, body, self._headers | headers, retries=False, redirect=False, timeout=timeout
            )
        except urllib3.exceptions.HTTPError as error:
            if error.args and isinstance(cause := error.args[0], ssl.SSLCertVerificationError):
                reason = cause.verify_message.rstrip(".")
                raise CertificateError(f"The runner's certificate is not trusted: {reason}.") from error
            raise RunnerError(_NO_ANSWER) from error
        if response.status == 401:
            raise WrongTokenError("The runner refuses this server's token.")
        if not (fingerprint := response.headers.get(FINGERPRINT_HEADER)):  # a load balancer's own error page
            raise RunnerError(_NO_ANSWER)
        self._last_seen = fingerprint
        if response.status == 410:
            raise JobCancelledError
        if response.status == 412:
            raise OtherVersionError(response.data.decode(), fingerprint)
        if response.status != 200:
            raise RunnerError(response.data.decode())
        return response.data, fingerprint


def _routing(caller: Caller) -> dict[str, str]:
    return {CALLER_HEADER: hashlib.sha256(caller.name.encode()).hexdigest()[:16]}


class _UnixConnection(HTTPConnection):
    def __init__(self, host: str, port: int | None, timeout: float, socket_address: str) -> None:
        super().__init__(host, port, timeout=timeout)
        self._socket_address = "\0" + socket_address[1:] if socket_address.startswith("@") else socket_address

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(self._socket_address)
        self.sock.settimeout(urllib3.Timeout.resolve_default_timeout(self.timeout))


class _UnixPool(urllib3.HTTPConnectionPool):
    ConnectionCls = _UnixConnection
