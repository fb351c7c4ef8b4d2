"""The runner's handle on one spare, from its fork until nothing of it is left."""

import asyncio
import contextlib
import os
import select
import signal
import socket
from pathlib import Path

from sandbox import frames
from sandbox.confine import kernel
from sandbox.protocol import RunnerError
from sandbox.runner import procfs, scratch
from sandbox.runner.template import Template


class Spare:
    pid: int
    pidfd: int
    channel: socket.socket
    stdout: int
    stderr: int
    listener: int
    """This descriptor delivers the system calls that the runner counts."""
    folder: Path
    mapped_bytes: int
    """The process's size before it gets a job. The memory limit comes on top of this."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self._resources = contextlib.ExitStack()
        self._warmed = False
        self._reaping: asyncio.Task[int] | None = None

    async def start(self, scratch_root: Path) -> None:
        """Fork, and wait until the fork has confined itself. Call `discard` whether or not this succeeds."""
        self.folder = scratch.create(scratch_root)
        with contextlib.ExitStack() as theirs:
            self.channel, peer = socket.socketpair()
            self._resources.enter_context(self.channel)
            theirs.enter_context(peer)
            self.stdout, stdout = self._pipe(theirs)
            self.stderr, stderr = self._pipe(theirs)
            self.channel.sendall(frames.frame(frames.SCRATCH, os.fsencode(self.folder)))
            self.channel.setblocking(False)
            self.pid = await self.template.fork([peer.fileno(), stdout, stderr])
        self.pidfd = self._own(kernel.open_process(self.pid))

        await _readable(self.channel.fileno())
        for descriptor in socket.recv_fds(self.channel, 1, 1)[1]:
            self.listener = self._own(descriptor)
        ready = frames.frame(frames.READY)
        if await asyncio.get_running_loop().sock_recv(self.channel, len(ready)) != ready:
            error_output = os.read(self.stderr, 65536).decode(errors="replace").strip()
            raise RunnerError(f"A process could not confine itself. {error_output}")
        self.mapped_bytes = procfs.status(self.pid).mapped_bytes

    @property
    def alive(self) -> bool:
        return not (self.template.gone.is_set() or events(self.pidfd))

    def warm(self) -> None:
        """Tells the spare that there is time to fault in the pages that runs usually need."""
        if not self._warmed:
            self._warmed = True
            with contextlib.suppress(OSError):
                self.channel.send(frames.frame(frames.WARM))

    def signal(self, number: signal.Signals) -> None:
        with contextlib.suppress(ProcessLookupError):
            kernel.signal_process(self.pidfd, number)

    async def exit_code(self) -> int:
        """Wait for the process to end."""
        self._reaping = self._reaping or asyncio.create_task(self._reap())
        return await asyncio.shield(self._reaping)

    async def discard(self) -> None:
        with self._resources:
            if hasattr(self, "pidfd"):
                self.signal(signal.SIGKILL)
                with contextlib.suppress(RunnerError):  # with its template gone, init reaps it
                    await self.exit_code()
        if hasattr(self, "folder"):
            try:
                self.folder.rmdir()
            except OSError:
                await asyncio.to_thread(scratch.remove, self.folder)

    async def _reap(self) -> int:
        await _readable(self.pidfd)
        return await self.template.reap(self.pid)

    def _pipe(self, theirs: contextlib.ExitStack) -> tuple[int, int]:
        read, write = os.pipe()
        theirs.callback(os.close, write)
        os.set_blocking(self._own(read), False)
        return read, write

    def _own(self, descriptor: int) -> int:
        self._resources.callback(os.close, descriptor)
        return descriptor


def events(descriptor: int) -> int:
    """Returns the `poll` events that a reader of this descriptor would see now."""
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return sum(mask for _, mask in poll.poll(0))


async def _readable(descriptor: int) -> None:
    loop = asyncio.get_running_loop()
    readable = asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)
