"""Sets up harmless files, sockets and a process, each with a program that tries to reach it from the sandbox."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sandbox.config import RunnerConfig

REFUSED, REACHED = "refused\n", "reached\n"


@dataclass(frozen=True)
class Canary:
    promise: str
    attempt: str
    """These statements raise OSError if the promise holds. They call the kernel directly, bypassing the shims."""

    @property
    def program(self) -> str:
        attempt = textwrap.indent(self.attempt, "    ")
        return (
            "import _socket, os, posix, resource\n"
            f"try:\n{attempt}\nexcept OSError:\n    print(end={REFUSED!r})\nelse:\n    print(end={REACHED!r})\n"
        )


@contextlib.contextmanager
def set_up(config: RunnerConfig) -> Iterator[list[Canary]]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=config.folder, prefix="canary-")))
        file = str(folder / "file")
        Path(file).write_text("canary")

        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        unix.bind("")  # the kernel picks an abstract name
        unix.listen()

        # This process sleeps until its stdin closes.
        command = [sys.executable, "-I", "-S", "-c", "open(0).read()"]
        pid = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, env={"CANARY": "1"})).pid

        yield [
            Canary("cannot read the server's files", f"open({file!r}).close()"),
            Canary("cannot write to them", f"open({file!r}, 'a').close()"),
            Canary("cannot empty them", f"os.close(os.open({file!r}, os.O_RDONLY | os.O_TRUNC))"),
            Canary("cannot add to them", f"os.mkdir({str(folder / 'new')!r})"),
            Canary("cannot list them", f"os.listdir({str(folder)!r})"),
            Canary("cannot list other runs' folders", "os.listdir('..')"),
            *(Canary(f"cannot read {path}", f"open({path!r}).close()") for path in _samples(config)),
            Canary("cannot read another process's environment", f"open('/proc/{pid}/environ').close()"),
            Canary("cannot signal another process", f"os.kill({pid}, 0)"),
            Canary(
                "cannot change another process's limits",
                f"resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
            ),
            Canary("cannot use TCP", f"_socket.socket().connect({tcp.getsockname()!r})"),
            Canary(
                "cannot use UDP",
                f"_socket.socket(type=_socket.SOCK_DGRAM).sendto(b'.', {udp.getsockname()!r})",
            ),
            Canary(
                "cannot reach a Unix socket",
                f"_socket.socket(_socket.AF_UNIX).connect({unix.getsockname()!r})",
            ),
            Canary("cannot start a process", "posix.fork() or os._exit(0)"),
        ]


def _samples(config: RunnerConfig) -> Iterator[str]:
    """Yields one file from each folder that runs must not read."""
    for folder in dict.fromkeys((*config.private, *config.hidden)):
        paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in sorted(names))
        if path := next(filter(os.path.isfile, paths), None):
            yield path
