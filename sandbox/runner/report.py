"""Reads what a run sends back. All of it is untrusted: bounded as it arrives, and parsed as plain data."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sandbox import frames
from sandbox.protocol import (
    MIB,
    OBSERVATION_BYTES,
    PLOT_DATA_BYTES,
    Ending,
    Limit,
    Limits,
    Piece,
    Raised,
    RunResult,
    storable,
)

_PNG = b"\x89PNG\r\n\x1a\n"
_FIGURE_BYTES = 12 * MIB
_MOST_MARKS = 50_000
_LONGEST = {
    frames.TABLE: 65536,
    frames.STDERR: frames.SPAN.size,
    frames.OBSERVATIONS: OBSERVATION_BYTES,
    frames.PLOT_DATA: PLOT_DATA_BYTES,
    frames.PROMPT: 2048,
    frames.CALL: frames.SPAN.size,
    frames.FIGURE: _FIGURE_BYTES,
    frames.HEAVIER: 0,
    frames.END: 65536,
}


class _Error(BaseModel):
    model_config = ConfigDict(strict=True)
    type: Annotated[str, Field(max_length=100)]
    message: str
    line: Annotated[int, Field(ge=0, lt=2**31)] | None
    similar: Annotated[str, Field(max_length=200)] | None = None
    bases: tuple[str, ...] = ()


class _End(BaseModel):
    model_config = ConfigDict(strict=True)
    exit_code: Annotated[int, Field(ge=0, le=255)]
    error: _Error | None = None


@dataclass(frozen=True)
class _Mark:
    kind: bytes
    start: int
    end: int
    content: bytes


class Report:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._stdout = bytearray()
        self._stderr = bytearray()
        self._unread = bytearray()
        self._marks: list[_Mark] = []
        self._figures = self._figure_bytes = self._mark_bytes = 0
        self._observations = self._plot_data = ""
        self._end: _End | None = None
        self.limit: Limit | None = None
        self.garbled = False
        self.wants_heavier = False

    @property
    def complete(self) -> bool:
        """Whether there is no more to wait for."""
        return bool(self._end or self.limit or self.garbled or self.wants_heavier)

    def add_stdout(self, data: bytes) -> None:
        self._add_output(self._stdout, data)

    def add_stderr(self, data: bytes) -> None:
        self._add_output(self._stderr, data)

    def add_frames(self, data: bytes) -> None:
        if self.complete:
            return
        self._unread += data
        while not self.complete and len(self._unread) >= frames.HEADER.size:
            kind, length = frames.HEADER.unpack_from(self._unread)
            end = frames.HEADER.size + length
            if length > _LONGEST.get(kind, -1):
                if kind == frames.FIGURE:
                    self.limit = Limit.FIGURES
                else:
                    self.garbled = True
            elif len(self._unread) < end:
                return
            else:
                payload = bytes(self._unread[frames.HEADER.size : end])
                del self._unread[:end]
                self._take(kind, payload)

    def result(self, exit_code: int | None = None) -> RunResult:
        """Builds the result. `exit_code` is the process's own, and is used if the run ended without reporting how."""
        error, limit = None, self.limit
        if self._end:
            exit_code = self._end.exit_code
            if raised := self._end.error:
                similar = raised.similar and storable(raised.similar)
                bases = tuple(map(storable, raised.bases))
                error = Raised(storable(raised.type), storable(raised.message), raised.line, similar, bases)
                limit = limit or (Limit.MEMORY if error.type == "MemoryError" else None)
        if limit:
            ending = limit.ending
        elif error:
            ending = Ending.RAISED
        else:
            ending = Ending.FINISHED if exit_code == 0 else Ending.CRASHED
        console = tuple(piece for piece in self._console() if piece.text)
        return RunResult(ending, console, error, limit, exit_code or 0, self._observations, self._plot_data)

    def _add_output(self, stream: bytearray, data: bytes) -> None:
        room = self._limits.output_bytes - len(self._stdout) - len(self._stderr)
        stream += data[:room]
        if len(data) > room:
            self.limit = self.limit or Limit.OUTPUT

    def _take(self, kind: bytes, payload: bytes) -> None:
        if kind == frames.HEAVIER:
            self.wants_heavier = True
        elif kind == frames.OBSERVATIONS:
            # A run sends its observations only once. Otherwise a flood of them could keep the runner busy.
            self.garbled = bool(self._observations) or not payload
            self._observations = payload.decode("ascii", "ignore")
        elif kind == frames.PLOT_DATA:
            self.garbled = bool(self._plot_data) or not payload
            self._plot_data = base64.b64encode(payload).decode()
        elif kind == frames.END:
            try:
                self._end = _End.model_validate_json(payload)
            except ValidationError:
                self.garbled = True
        elif len(payload) < frames.SPAN.size:
            self.garbled = True
        else:
            start, end = frames.SPAN.unpack_from(payload)
            self._take_mark(kind, start, end, payload[frames.SPAN.size :])

    def _take_mark(self, kind: bytes, start: int, end: int, content: bytes) -> None:
        if kind == frames.FIGURE:
            self._take_figure(content)
        else:
            self._mark_bytes += len(content)
            if len(self._marks) >= _MOST_MARKS or self._mark_bytes > self._limits.output_bytes:
                self.limit = Limit.OUTPUT
        if not self.complete:
            self._marks.append(_Mark(kind, start, end, content))

    def _take_figure(self, png: bytes) -> None:
        self._figures += 1
        self._figure_bytes += len(png)
        if not png.startswith(_PNG):
            self.garbled = True
        elif self._figures > self._limits.figures or self._figure_bytes > _FIGURE_BYTES:
            self.limit = Limit.FIGURES

    def _console(self) -> Iterator[Piece]:
        stdout, stderr = _Cursor(self._stdout), _Cursor(self._stderr)
        call = None
        for mark in self._marks:
            pieces = _pieces(mark, stdout, stderr)
            yield from pieces if call is None else (replace(piece, call=call) for piece in pieces)
            if mark.kind == frames.CALL:
                call = mark.end - 1 if mark.end else None
        yield Piece("text", stdout.up_to(len(self._stdout)), call)
        yield Piece("stderr", stderr.up_to(len(self._stderr)))


class _Cursor:
    """Hands out each part of a stream once and in order, whatever positions the run names."""

    def __init__(self, data: bytearray) -> None:
        self._data = data
        self._done = 0

    def up_to(self, place: int) -> str:
        start, end = self._done, min(max(place, self._done), len(self._data))
        for _ in range(3):  # never cut inside a character
            end += end < len(self._data) and self._data[end] & 0xC0 == 0x80
        self._done = end
        return _text(self._data[start:end])


def _pieces(mark: _Mark, stdout: _Cursor, stderr: _Cursor) -> Iterator[Piece]:
    """Yields the text since the previous mark, and then the pieces that this mark stands for."""
    before = stdout.up_to(mark.start)
    if mark.kind == frames.PROMPT:
        cut = before.rfind("\n") + 1
        yield from (Piece("text", before[:cut]), Piece("unfinished", before[cut:]))
        yield from (Piece("prompt", stdout.up_to(mark.end)), Piece("typed", _text(mark.content) + "\n"))
        return
    yield Piece("text", before)
    if mark.kind == frames.FIGURE:
        yield Piece("figure", base64.b64encode(mark.content).decode())
    elif mark.kind == frames.STDERR:
        yield Piece("stderr", stderr.up_to(mark.end))
    elif mark.kind == frames.TABLE:
        yield from (Piece("plain", stdout.up_to(mark.end)), Piece("table", _text(mark.content)))


def _text(data: bytes | bytearray) -> str:
    return storable(data.decode(errors="backslashreplace"))
