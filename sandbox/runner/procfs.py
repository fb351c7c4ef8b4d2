"""What the kernel says about a process."""

import contextlib
import os
import re
import time
from dataclasses import dataclass

_STATUS = re.compile(rb"^(State|VmSize|VmPTE|Threads):\s+(\w+)", re.MULTILINE)
_WRITES = re.compile(rb"^write_bytes: (\d+)\ncancelled_write_bytes: (\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Status:
    runnable: bool
    """Whether any thread is running, or waiting for a processor."""
    threads: int
    mapped_bytes: int
    page_table_bytes: int | None
    """The size is None once the main thread has ended, though other threads may live on."""


def status(pid: int) -> Status:
    fields = dict(_STATUS.findall(_read(f"/proc/{pid}/status")))
    threads = int(fields[b"Threads"])
    return Status(
        runnable=fields[b"State"] == b"R" or (threads > 1 and _has_runnable_thread(pid)),
        threads=threads,
        mapped_bytes=int(fields.get(b"VmSize", 0)) * 1024,
        page_table_bytes=int(fields[b"VmPTE"]) * 1024 if b"VmPTE" in fields else None,
    )


def bytes_on_disk(pid: int) -> int:
    """Returns how many bytes the process has written to files, less those deleted before they reached the disk."""
    ((written, cancelled),) = _WRITES.findall(_read(f"/proc/{pid}/io"))
    return int(written) - int(cancelled)


def cpu_seconds(pid: int) -> float:
    """Returns the processor time of all the process's threads, including those that have ended."""
    return time.clock_gettime((~pid << 3) | 2)  # the id that clock_getcpuclockid(3) gives


def _has_runnable_thread(pid: int) -> bool:
    for thread in os.listdir(f"/proc/{pid}/task"):
        with contextlib.suppress(OSError):  # it has ended
            if _read(f"/proc/{pid}/task/{thread}/stat").rpartition(b") ")[2].startswith(b"R"):
                return True
    return False


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 65536)
    finally:
        os.close(descriptor)
