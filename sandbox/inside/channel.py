"""A spare's end of its socket to the runner."""

import os
import select
import threading

from sandbox.frames import HEADER, frame

DESCRIPTOR = 3

_sending = threading.RLock()


def send(kind: bytes, payload: bytes = b"") -> None:
    data = memoryview(frame(kind, payload))
    with _sending:
        while data:
            data = data[os.write(DESCRIPTOR, data) :]


def receive() -> tuple[bytes, bytes]:
    """Waits for one frame from the runner, and returns its kind and its payload."""
    kind, length = HEADER.unpack(_read(HEADER.size))
    return kind, _read(length)


def has_message() -> bool:
    return bool(select.select([DESCRIPTOR], [], [], 0)[0])


def _read(count: int) -> bytes:
    data = bytearray()
    while len(data) < count:
        chunk = os.read(DESCRIPTOR, count - len(data))
        if not chunk:
            raise EOFError
        data += chunk
    return bytes(data)
