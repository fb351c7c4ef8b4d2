"""Runs a Python module as a child process, which reads its options on stdin and says on stdout whether it is ready."""

import os
import subprocess
import sys
from typing import NoReturn

_READY = "ready"


class StartError(Exception):
    """Raised when a process cannot start. The message gives the reason."""


class Child:
    def __init__(self, module: str, options: bytes, *listeners: int) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],  # -P, or an app.py in the working directory would shadow ours
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=listeners,
            start_new_session=True,  # Ctrl+C goes to the parent, which stops its children in good order
        )
        assert self.process.stdin
        with self.process.stdin as stdin:
            stdin.write(options)

    def wait_until_ready(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stdout:
            answer = stdout.read().decode().strip()
        if answer != _READY:
            self.process.wait()
            raise StartError(answer or "A process stopped while starting.")

    def stop(self) -> None:
        with self.process:
            self.process.terminate()


def report_ready() -> None:
    print(_READY, end="", flush=True)
    os.dup2(2, 1)


def report_start_failure(reason: str) -> NoReturn:
    print(reason)
    sys.exit(1)
