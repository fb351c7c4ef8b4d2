"""A real `rung serve` on a free port, and learners who call it over HTTP. The benchmarks use these too."""

import contextlib
import http.client
import json
import os
import ssl
import subprocess
import sys
import weakref
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import psutil

from tests.support.ports import reserve_port

PASSWORD = "correct horse"
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
RUNG = str(Path(sys.executable).with_name("rung"))


class Server:
    def __init__(self, data: Path, lessons: Path | None = None, *, rung: str = RUNG, **settings: object) -> None:
        self.data = data
        self.command = [rung, "serve", "--data", str(data), *(["--lessons", str(lessons)] if lessons else [])]
        self.log = data.with_name(f"{data.name}.log")
        # The port stays reserved between a stop and a start, when a test in another process could otherwise get it.
        reservation = contextlib.ExitStack()
        weakref.finalize(self, reservation.close)
        self.port = reserve_port(reservation)
        self._environment = dict(os.environ)
        self.configure(**settings)
        self._learners: list[Learner] = []

    def configure(self, **settings: object) -> None:
        """They hold from the next start."""
        self._environment.update({f"RUNG_{name.upper()}": str(value) for name, value in settings.items()})

    def start(self) -> None:
        """After a stop, it comes back on the same port."""
        with self.log.open("a") as log:
            command = [*self.command, "--bind", f"127.0.0.1:{self.port}"]
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, env=self._environment, cwd=self.log.parent, text=True
            )
        assert self.process.stdout
        announcement = self.process.stdout.readline()
        if not announcement:
            self.stop()
            raise RuntimeError(self.log.read_text())
        self.url = announcement.split()[-1]
        self.port = urlsplit(self.url).port or 0

    def stop(self) -> None:
        for learner in self._learners:
            learner.close()
        with self.process:
            self.process.terminate()
            self.process.wait()

    def learner(self, name: str | None = None) -> "Learner":
        """A new account or, without a name, a guest."""
        self._learners.append(learner := Learner(self.port))
        if name:
            learner.ok("POST", "/api/users", {"username": name, "password": PASSWORD})
        return learner

    def log_lines(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def processes(self) -> list[psutil.Process]:
        supervisor = psutil.Process(self.process.pid)
        return [supervisor, *supervisor.children(recursive=True)]

    def memory_mib(self) -> float:
        """Proportional set size, which counts shared pages once."""
        total = 0
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total / 2**20

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()


class RunnerNode(Server):
    """A real `rung runner`."""

    def __init__(self, data: Path, **settings: Any) -> None:
        super().__init__(data, **settings)
        self.command[1] = "runner"


class Learner:
    """One browser: a connection, a cookie and a CSRF token."""

    def __init__(self, port: int, tls: ssl.SSLContext | None = None) -> None:
        self._connection = (
            http.client.HTTPSConnection("127.0.0.1", port, timeout=300, context=tls)
            if tls
            else http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        )
        self.headers = {"Content-Type": "application/json"}
        self.ok("GET", "/api/session")

    def call(self, method: str, path: str, body: object = None) -> tuple[int, Any]:
        """A text is sent as an encoded form, and anything else as JSON."""
        if isinstance(body, str):
            self._connection.request(method, path, body, self.headers | _FORM)
        else:
            self._connection.request(method, path, None if body is None else json.dumps(body).encode(), self.headers)
        response = self._connection.getresponse()
        content = response.read()
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        if response.getheader("Content-Type") != "application/json":
            return response.status, content
        reply = json.loads(content)
        if "csrf_token" in reply:
            self.headers["X-CSRFToken"] = reply["csrf_token"]
        return response.status, reply

    def ok(self, method: str, path: str, body: object = None) -> Any:
        status, reply = self.call(method, path, body)
        if status != 200:
            raise RuntimeError(f"{method} {path} gave {status}: {reply}")
        return reply

    def close(self) -> None:
        self._connection.close()
