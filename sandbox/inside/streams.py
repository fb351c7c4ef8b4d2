"""A run's stdin, stdout and stderr."""

import contextlib
import fcntl
import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from sandbox import frames
from sandbox.confine import kernel
from sandbox.inside import channel, glimpses

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# The first lines go out one by one, so that a program that then hangs or crashes still shows them. After that,
# output goes in blocks: a system call per line would make heavy printing ten times slower.
_UNBUFFERED_LINES = 200
_ECHO_LENGTH = 200
_MOST_UNFINISHED_LINES = 1000  # a program with more is printing results between its reads, not asking
_TABLE_SIZE = (20, 20)
_TABLE_BYTES = 60_000


class _CountingFile(io.FileIO):
    written = 0
    line_is_open = False

    def write(self, data: "ReadableBuffer", /) -> int:
        if count := super().write(data):
            self.written += count
            self.line_is_open = memoryview(data)[count - 1] != ord("\n")
        return count

    def seekable(self) -> bool:
        """Says no, because FileIO would remember its answer from the template, where stdout is not yet a pipe."""
        return False


class _ErrorFile(_CountingFile):
    """The file behind stderr. It tells the runner where in stdout its first lines belong."""

    position: Callable[[], int | None]
    writes = 0

    def write(self, data: "ReadableBuffer", /) -> int:
        count = super().write(data)
        self.writes += 1
        if self.writes <= _UNBUFFERED_LINES and (place := self.position()) is not None:
            with contextlib.suppress(OSError):  # the program has closed our socket
                channel.send(frames.STDERR, frames.SPAN.pack(place, self.written))
        return count


class _Buffer(io.BufferedWriter):
    text: io.TextIOWrapper
    flushes = 0

    def flush(self) -> None:
        self.flushes += 1
        if self.flushes == _UNBUFFERED_LINES:
            with contextlib.suppress(ValueError):  # the program has detached us from it
                self.text.reconfigure(line_buffering=False)
        super().flush()


class Streams:
    """A run's streams.

    They are made in the template before any library loads, so a library that keeps hold of `sys.stdout` holds this one.
    """

    def __init__(self) -> None:
        self._file = _CountingFile(1, "w", closefd=False)
        self._file.name = "<stdout>"
        buffer = self._buffer = _Buffer(self._file)
        self._stdout = buffer.text = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=True)
        vars(self._stdout)["mode"] = "w"
        self._input = input
        self._muted = True
        self._unfinished_lines = 0
        sys.stdout = sys.__stdout__ = self._stdout  # type: ignore[misc]

        self._error_file = _ErrorFile(2, "w", closefd=False)
        self._error_file.name = "<stderr>"
        self._error_file.position = self._place_for_errors
        stderr = io.TextIOWrapper(io.BufferedWriter(self._error_file), "utf-8", "backslashreplace", line_buffering=True)
        vars(stderr)["mode"] = "w"
        sys.stderr = sys.__stderr__ = stderr  # type: ignore[misc]

    def begin(self, stdin: str) -> None:
        self._file.written = self._buffer.flushes = self._error_file.written = self._error_file.writes = 0
        self._muted = self._file.line_is_open = False
        self._stdout.reconfigure(line_buffering=True)
        os.pwrite(0, stdin.encode(), 0)
        fcntl.fcntl(0, kernel.F_ADD_SEALS, kernel.SEAL_SIZE_AND_CONTENT)
        self._open_stdin()

    def _open_stdin(self) -> None:
        file = io.FileIO(0, closefd=False)
        file.name = "<stdin>"
        self._stdin = io.TextIOWrapper(io.BufferedReader(file), "utf-8", "surrogateescape")
        vars(self._stdin)["mode"] = "r"
        vars(self._stdin)["close"] = self._close_stdin
        sys.stdin = sys.__stdin__ = self._stdin  # type: ignore[misc]

    def _close_stdin(self) -> None:
        """Closes stdin, and rewinds its descriptor to the first byte that the program has not read."""
        with contextlib.suppress(OSError, ValueError):
            os.lseek(0, self._place_in_stdin(), os.SEEK_SET)
        io.TextIOWrapper.close(self._stdin)

    def _place_in_stdin(self) -> int:
        return os.fstat(0).st_size - len(self._stdin.read().encode(errors="surrogateescape"))

    def reopen_input(self) -> None:
        """Opens stdin again if `exit()` has closed it, since the lines that check the program may still read."""
        with contextlib.suppress(OSError, ValueError):  # the program has closed the descriptor, or taken the buffer
            if self._stdin.closed:
                self._open_stdin()

    def resume_input(self, place: int | None) -> int:
        """Makes reading go on from byte `place` of stdin, or by default from where it stopped. Returns that byte."""
        with contextlib.suppress(OSError, ValueError):  # the program has closed the descriptor, or taken the buffer
            if place is None:
                place = self._place_in_stdin()
            self._stdin.seek(place)
        return place or 0

    @contextlib.contextmanager
    def marked_as_call(self, place: int) -> Iterator[None]:
        """Marks what is printed meanwhile as the output of the inspected expression with the index `place`."""
        channel.send(frames.CALL, frames.SPAN.pack(self.position(), place + 1))
        self._file.line_is_open = False
        try:
            yield
        finally:
            channel.send(frames.CALL, frames.SPAN.pack(self.position(), 0))

    @contextlib.contextmanager
    def muted(self, stdin: str) -> Iterator[None]:
        """Drop what is printed meanwhile, and read from `stdin`."""
        with open(os.devnull, "w") as null:
            saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
            for descriptor in saved:
                os.dup2(null.fileno(), descriptor)
        before = sys.stdin, self._muted
        sys.stdin, self._muted = io.StringIO(stdin), True
        try:
            yield
        finally:
            self.flush()
            sys.stdin, self._muted = before
            for descriptor, original in saved.items():
                os.dup2(original, descriptor)
                os.close(original)

    def position(self) -> int:
        """How many bytes the program has printed."""
        self.flush()
        return self._file.written

    def _place_for_errors(self) -> int | None:
        if self._muted:
            return None
        with contextlib.suppress(Exception):
            self._stdout.flush()
        return self._file.written

    def display(self, *values: object) -> None:
        """Print values as a notebook shows them. A DataFrame is also sent as a table."""
        for value in values:
            start = self.position()
            print(repr(value))
            if glimpses.is_table(value) and not self._muted:
                table = json.dumps(glimpses.glimpse("", value, *_TABLE_SIZE)).encode()
                if len(table) < _TABLE_BYTES:
                    channel.send(frames.TABLE, frames.SPAN.pack(start, self.position()) + table)

    def flush(self) -> None:
        for stream in (sys.stdout, sys.stderr, self._stdout):
            with contextlib.suppress(Exception):  # the program may have closed or replaced it
                stream.flush()

    def input(self, *args: object, **kwargs: object) -> str:
        """The built-in `input`, which also tells the runner where its prompt lies in stdout."""
        prompt = args[0] if len(args) == 1 and not kwargs else ""
        if self._muted or getattr(sys.stdout, "buffer", None) is not self._buffer:
            return self._input(*args, **kwargs)
        start = self.position()
        if isinstance(prompt, str) and not prompt:
            self._unfinished_lines += self._file.line_is_open
            if not self._file.line_is_open or self._unfinished_lines > _MOST_UNFINISHED_LINES:
                return self._input(*args, **kwargs)
        typed = ""
        try:
            typed = self._input(*args, **kwargs)
            return typed
        finally:
            self._file.line_is_open = False
            echo = typed[:_ECHO_LENGTH].encode(errors="backslashreplace")
            channel.send(frames.PROMPT, frames.SPAN.pack(start, self.position()) + echo)
