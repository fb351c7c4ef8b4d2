"""Keeps `server.json` in the data folder, from which a command learns the server's lessons and its runner."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

_NAME = "server.json"


class ServerInfo(BaseModel):
    lessons: Path
    runner: tuple[str, str] | None
    """The runner's address and token. This is None once the server has stopped."""


@contextlib.contextmanager
def published(data: Path, server: ServerInfo) -> Iterator[None]:
    """Writes the file, and holds a lock on it meanwhile, by which a reader knows that the server is running."""
    with open(os.open(data / _NAME, os.O_WRONLY | os.O_CREAT, 0o600), "wb", buffering=0) as file:
        # Another server may share the folder, and have written the file already. A full disk is no reason not to serve.
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            file.truncate()
            file.write(server.model_dump_json().encode())
        yield


def read(data: Path) -> ServerInfo | None:
    with contextlib.suppress(FileNotFoundError, ValidationError), (data / _NAME).open("rb") as file:
        server = ServerInfo.model_validate_json(file.read())
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            server.runner = None  # the server has gone, and anybody could be listening at that address now
        return server
    return None
