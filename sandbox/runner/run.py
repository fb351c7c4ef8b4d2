"""Watches one run from outside: gives it the job, collects what comes back and enforces the limits."""

import asyncio
import contextlib
import math
import os
import resource
import signal
from collections.abc import Callable

from sandbox import frames
from sandbox.protocol import MIB, Job, Limit, RunnerError, RunResult
from sandbox.runner import procfs, scratch
from sandbox.runner.report import Report
from sandbox.runner.spare import Spare
from sandbox.runner.syscall_gate import SyscallGate

_TICK_SECONDS = 0.01
_CHUNK = 65536
_PAGE_TABLE_BYTES = 16 * MIB  # RLIMIT_AS does not count them
_COPIED_PAGES_BYTES = 32 * MIB  # about what a run copies of its template


class StartAgainError(Exception):
    """Raised when a run is abandoned through no fault of the program, so that its job starts again."""

    def __init__(self, *, heavier: bool = False) -> None:
        self.heavier = heavier


class Run:
    def __init__(self, spare: Spare, job: Job, on_tick: Callable[[float], None]) -> None:
        """`on_tick` is called regularly with `seconds`."""
        self._spare = spare
        self._job = job
        self._on_tick = on_tick
        self._loop = asyncio.get_running_loop()
        self._report = Report(job.limits)
        self._gate = SyscallGate(spare, job.limits)
        self._over: asyncio.Future[None] = self._loop.create_future()
        self._cpu_before = self._cpu_seconds = self._unpaused_seconds = self._runnable_seconds = 0.0
        self._last_tick = self._loop.time()
        self._timer: asyncio.TimerHandle | None = None
        self._main_thread_left = False
        self.memory_bytes = _COPIED_PAGES_BYTES

    @property
    def seconds(self) -> float:
        """The time that the program has had. Pauses do not count, nor does waiting for a processor on a busy host."""
        return self._unpaused_seconds - max(0, self._runnable_seconds - self._cpu_seconds)

    async def start(self) -> None:
        """Set the limits and hand over the job."""
        pid, limits = self._spare.pid, self._job.limits
        try:
            self._cpu_before = procfs.cpu_seconds(pid)
            for which, value in (
                (resource.RLIMIT_AS, self._spare.mapped_bytes + limits.memory_mb * MIB),
                # These two back up the watchdog, which normally acts first.
                (resource.RLIMIT_CPU, math.ceil(self._cpu_before + limits.cpu_seconds) + 2),
                (resource.RLIMIT_FSIZE, (limits.disk_mb + 1) * MIB),
            ):
                resource.prlimit(pid, which, (value, value))
            await self._loop.sock_sendall(self._spare.channel, frames.job_frame(self._job))
        except OSError as error:
            raise RunnerError(f"The job could not be handed over: {error}") from error

    async def result(self) -> RunResult:
        spare, report = self._spare, self._report
        sources = {
            spare.stdout: report.add_stdout,
            spare.stderr: report.add_stderr,
            spare.channel.fileno(): report.add_frames,
        }
        try:
            for descriptor, sink in sources.items():
                self._loop.add_reader(descriptor, self._read, descriptor, sink)
            self._loop.add_reader(spare.listener, self._answer_call)
            self._loop.add_reader(spare.pidfd, self._finish)
            self.resume()
            await self._over
            self._check_disk()
            self._require_free_space(try_writing=True)
        finally:
            self._over.cancel()
            self._stop_clock()
            self._unpaused_seconds += min(self._loop.time() - self._last_tick, _TICK_SECONDS)
            # A process that has not said how it ended must end now, to give its exit code.
            spare.signal(signal.SIGSTOP if report.complete else signal.SIGKILL)
            for descriptor in (*sources, spare.listener, spare.pidfd):
                self._loop.remove_reader(descriptor)
        for descriptor, sink in sources.items():
            while not report.limit and self._read(descriptor, sink):
                pass
        if report.wants_heavier and spare.template.has_heavier:
            raise StartAgainError(heavier=True)
        return report.result(None if report.complete else await self._exit_code())

    def pause(self) -> None:
        """Stops the process and its clock. Paused time counts as time in the queue, and not against the limits."""
        if self._timer:
            self._check_limits()  # first, because the signal wakes a sleeper, which then seems to wait for a processor
            self._spare.signal(signal.SIGSTOP)
            self._stop_clock()

    def resume(self) -> None:
        if not self._timer and not self._over.done():
            self._spare.signal(signal.SIGCONT)
            self._last_tick = self._loop.time()
            self._timer = self._loop.call_later(_TICK_SECONDS, self._tick)

    def abandon(self) -> None:
        self._finish(StartAgainError())

    def _read(self, descriptor: int, sink: Callable[[bytes], None]) -> bool:
        """Passes one chunk to `sink`, and returns whether there may be more to read at once."""
        try:
            data = os.read(descriptor, _CHUNK)
        except BlockingIOError:
            return False
        except ConnectionError:
            data = b""
        if not data:
            self._loop.remove_reader(descriptor)
        sink(data)
        if self._report.complete:
            self._finish()
        return bool(data)

    def _answer_call(self) -> None:
        if not self._gate.answer():
            self._loop.remove_reader(self._spare.listener)
        self._check_free_space()

    def _tick(self) -> None:
        self._timer = self._loop.call_later(_TICK_SECONDS, self._tick)
        self._check_limits()
        self._on_tick(self.seconds)

    def _check_limits(self) -> None:
        now, limits = self._loop.time(), self._job.limits
        elapsed, self._last_tick = now - self._last_tick, now
        try:
            status = procfs.status(self._spare.pid)
            self._cpu_seconds = procfs.cpu_seconds(self._spare.pid) - self._cpu_before
        except OSError:  # it has gone with its template
            self._finish()
            return
        self._unpaused_seconds += elapsed
        self._runnable_seconds += elapsed * status.runnable
        self.memory_bytes = _COPIED_PAGES_BYTES + max(0, status.mapped_bytes - self._spare.mapped_bytes)
        self._check_disk()
        self._check_free_space()
        if status.page_table_bytes is None:  # its main thread has gone, and any others would run on unseen
            self._main_thread_left = status.threads > 1
            self._finish()
        elif status.page_table_bytes > _PAGE_TABLE_BYTES:
            self._stop_at(Limit.MEMORY)
        elif self._cpu_seconds > limits.cpu_seconds:
            self._stop_at(Limit.CPU)
        elif self.seconds > limits.wall_seconds:
            self._stop_at(Limit.WALL)

    def _check_disk(self) -> None:
        if self._gate.wrote_files:
            with contextlib.suppress(OSError):  # it has exited
                if procfs.bytes_on_disk(self._spare.pid) > self._job.limits.disk_mb * MIB:
                    self._stop_at(Limit.DISK)

    def _check_free_space(self) -> None:
        try:
            self._require_free_space(try_writing=False)
        except RunnerError as error:
            self._finish(error)

    def _require_free_space(self, *, try_writing: bool) -> None:
        """Raises RunnerError if the disk is full and the program has made a file, since its result is then no guide."""
        if self._gate.wrote_files:
            scratch.require_free_space(self._spare.folder.parent, self._job.limits, try_writing=try_writing)

    async def _exit_code(self) -> int:
        exit_code = await self._spare.exit_code()
        if -exit_code in {signal.SIGKILL, signal.SIGTERM} - self._gate.own_signals and not self._main_thread_left:
            raise RunnerError("The run was killed from outside, perhaps because the host is short of memory.")
        return exit_code

    def _stop_at(self, limit: Limit) -> None:
        self._report.limit = self._report.limit or limit
        self._finish()

    def _stop_clock(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _finish(self, error: Exception | None = None) -> None:
        if self._over.done():
            return
        if error:
            self._over.set_exception(error)
        else:
            self._over.set_result(None)
