"""Answers the system calls that seccomp hands over: new threads, new files, and signals.

Only register values are judged, never the run's memory, so nothing can change between verdict and call.
"""

import contextlib
import errno
import fcntl
import functools
import os
import select
import signal
import struct

from sandbox.protocol import Limits
from sandbox.runner import procfs, scratch
from sandbox.runner.spare import Spare, events

_NOTIFICATION = struct.Struct("=QIIiIQ6Q")  # id, thread, flags; call, architecture, address, arguments
_RESPONSE = struct.Struct("=QqiI")  # id, value, error, flags
_RECEIVE = 0xC0502100
_SEND = 0xC0182101
_CONTINUE = 1

# These limits bound the work that one run can ask of the runner.
_MOST_CALLS = 50_000
_MOST_RECOUNTS = 30
# At this niceness, 64 busy threads together weigh about as much as one ordinary process.
_THREAD_NICENESS = 19


@functools.cache
def _names() -> dict[int, str]:
    from sandbox.confine.syscalls import number

    return {number(name): name for name in ("clone", "kill", "tgkill")}


class SyscallGate:
    def __init__(self, spare: Spare, limits: Limits) -> None:
        self._spare = spare
        self._limits = limits
        self._calls = self._files = self._recounts = 0
        self._threads = 1
        self.wrote_files = False
        self.own_signals: set[int] = set()

    def answer(self) -> bool:
        """Answers one waiting call. Returns False when it will answer no more, and later calls then block the run."""
        waiting = events(self._spare.listener)
        if not waiting & select.POLLIN:  # asking now would block the runner
            return not waiting
        # Both requests fail if a signal has interrupted the call meanwhile.
        with contextlib.suppress(OSError):
            notification = bytearray(_NOTIFICATION.size)
            fcntl.ioctl(self._spare.listener, _RECEIVE, notification)
            identity, thread, _, call, _, _, *arguments = _NOTIFICATION.unpack(notification)
            refusal = self._judge(_names().get(call, "create"), thread, arguments)
            response = _RESPONSE.pack(identity, 0, -refusal, 0 if refusal else _CONTINUE)
            fcntl.ioctl(self._spare.listener, _SEND, response)
        self._calls += 1
        return self._calls < _MOST_CALLS

    def _judge(self, call: str, thread: int, arguments: list[int]) -> int:
        """Returns an errno with which to refuse the call, or 0 to let the call go ahead."""
        if call == "create":
            return 0 if self._may_create() else errno.EDQUOT
        if call == "clone":
            return 0 if self._may_clone(thread) else errno.EAGAIN
        number = arguments[1 if call == "kill" else 2]
        # SIGCONT would undo a pause.
        if arguments[0] != self._spare.pid or number >= signal.NSIG or number == signal.SIGCONT:
            return errno.EPERM
        self.own_signals.add(number)
        return 0

    def _may_create(self) -> bool:
        self.wrote_files = True
        if self._files >= self._limits.files and self._recounts < _MOST_RECOUNTS:
            # Opening one file many times, or deleting files, leaves the tally too high.
            self._recounts += 1
            with contextlib.suppress(OSError):
                self._files = scratch.count_entries(self._spare.folder)
        self._files += 1
        return self._files <= self._limits.files

    def _may_clone(self, thread: int) -> bool:
        if self._threads >= self._limits.threads:
            self._threads = procfs.status(self._spare.pid).threads
        if self._threads >= self._limits.threads:
            return False
        self._threads += 1
        os.setpriority(os.PRIO_PROCESS, thread, _THREAD_NICENESS)  # the new thread inherits it
        return True
