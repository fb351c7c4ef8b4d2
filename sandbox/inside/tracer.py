"""Records a program's state before each of its own lines, as the plain data of `sandbox.observations.Trace`."""

import inspect
import itertools
import linecache
import opcode
import sys
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any, NoReturn

from sandbox.inside import glimpses, line_effects
from sandbox.inside.errors import MAIN
from sandbox.inside.short_repr import ELLIPSIS, TEXT_LENGTH
from sandbox.inside.watcher import Scope, Watcher
from sandbox.protocol import Limits, storable

MOST_FRAMES = 1000
_MOST_BYTES = 1_500_000
_DEEPEST = 20
_INLINE = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_VALUE_NAMES = {"return": "return value", "yield": "yielded value"}


class _Call:
    """One call of a function, or one generator over all its resumptions. It is that frame's trace function."""

    def __init__(self, number: int, on_event: Callable[["_Call", FrameType, str, Any], None]) -> None:
        self.number = number
        self.variables: Scope = {}
        self.line = line_effects.Line()
        self.exception = ""
        """The last exception that was raised in the call, or that reached it."""
        self.thrown_at: tuple[int, int] | None = None
        """The instruction and line of a `yield` at which an exception was thrown in, until that line runs again."""
        self._on_event = on_event

    def __call__(self, frame: FrameType, event: str, argument: Any) -> "_Call":
        self._on_event(self, frame, event, argument)
        return self

    def way_out(self, frame: FrameType) -> str:
        """Python reports a return, a yield and an exception alike. The last instruction tells them apart."""
        instruction = opcode.opname[frame.f_code.co_code[frame.f_lasti]]
        if instruction.startswith("RETURN"):
            return "return"
        if instruction not in ("YIELD_VALUE", "RESUME") or self.thrown_at == (frame.f_lasti, frame.f_lineno):
            return "raise"
        return "yield" if frame.f_code.co_flags & inspect.CO_GENERATOR else "pause"


class Tracer:
    def __init__(self, first_line: int, position: Callable[[], int], stop: Callable[[], NoReturn]) -> None:
        """Top-level lines above `first_line` are passed over. `stop` ends the program once the trace is full."""
        self._first_line = first_line
        self._position = position
        self._stop = stop
        self._frames: list[dict[str, Any]] = []
        self._watcher = Watcher()
        self._globals: Scope = {}
        self._call_numbers = itertools.count()
        self._last_raiser = 0
        self._figures = self._bytes = 0
        self._full = False
        if figures := sys.modules.get("sandbox.inside.figures"):
            figures.before_sending.append(self._count_figure)

    def describe(self) -> dict[str, Any]:
        return {"frames": self._frames, "glimpses": self._watcher.glimpses, "full": self._full}

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not _is_shown(frame):
            return None
        return frame.f_trace or _Call(next(self._call_numbers), self._on_event)

    def _on_event(self, call: _Call, frame: FrameType, event: str, argument: Any) -> None:
        at_top = frame.f_code.co_name == "<module>"
        if event == "exception":
            self._note_exception(call, frame, *argument[1:])
        elif event == "line":
            if call.thrown_at and call.thrown_at[1] == frame.f_lineno:
                call.thrown_at = None
            if not (at_top and frame.f_lineno < self._first_line):
                self._record(call, frame, "line")
        elif at_top:
            self._record(call, frame, "end")
        else:
            way_out = call.way_out(frame)
            is_class_body = not frame.f_code.co_flags & inspect.CO_OPTIMIZED
            if way_out == "raise" or not is_class_body:
                self._record(call, frame, way_out, argument)

    def _note_exception(self, call: _Call, frame: FrameType, error: BaseException, trail: TracebackType | None) -> None:
        call.exception = _describe(error)
        call.thrown_at = frame.f_lasti, frame.f_lineno
        # A `finally` block may catch other exceptions on the way out, so only the caller learns which one has left.
        came_from = trail and trail.tb_next and id(trail.tb_next.tb_frame)
        if came_from == self._last_raiser and self._frames[-1]["event"] == "raise":
            self._frames[-1]["raised"] = call.exception

    def _count_figure(self) -> None:
        """One figure too many would have the runner end the program, and the whole trace would be lost."""
        if self._figures == Limits.figures and sys.gettrace():
            self._stop_as_full()
        self._figures += 1

    def _stop_as_full(self) -> NoReturn:
        self._full = True
        self._stop()

    def _record(self, call: _Call, frame: FrameType, event: str, value: Any = None) -> None:
        if len(self._frames) >= MOST_FRAMES or self._bytes + self._watcher.bytes > _MOST_BYTES:
            self._stop_as_full()
        if self._frames and self._frames[-1]["event"] == "end":
            self._frames.pop()  # The author's last lines run apart from the learner's, but are one program with them.
        names = {} if frame.f_code.co_name == "<module>" else frame.f_locals
        own = glimpses.variables(names)
        if event in _VALUE_NAMES:
            own.append((_VALUE_NAMES[event], value))
        # If another call has had steps meanwhile, the line's own text does not tell all that has happened.
        ran_alone = bool(self._frames) and self._frames[-1]["call"] == call.number and event == "line"
        after = None if event == "end" else call.line if ran_alone else line_effects.Line(call.line.names)
        call.line = line_effects.describe(linecache.getline(MAIN, frame.f_lineno), names, frame.f_globals)
        call.variables = self._watcher.look(own, call.variables, after)
        self._globals = self._watcher.look(glimpses.variables(frame.f_globals), self._globals, after)
        watched = [*call.variables.values(), *self._globals.values()]
        step = {
            "event": event,
            "line": frame.f_lineno,
            "call": call.number,
            "printed": self._position(),
            "figures": self._figures,
            "stack": (stack := _stack(frame)),
            "locals": [variable.number for variable in call.variables.values()],
            "globals": [variable.number for variable in self._globals.values()],
            "not_compared": [variable.number for variable in watched if not variable.compared],
        }
        if event == "raise":
            step["raised"], self._last_raiser = call.exception, id(frame)
        if event in ("return", "raise"):
            call.variables = {}  # A traceback may keep the frame alive, and with it these copies.
        self._frames.append(step)
        self._bytes += 150 + 40 * len(stack) + 5 * len(watched)


def _is_shown(frame: FrameType) -> bool:
    return frame.f_code.co_filename == MAIN and frame.f_code.co_name not in _INLINE


def _stack(innermost: FrameType) -> list[dict[str, object]]:
    calls: list[dict[str, object]] = []
    frame: FrameType | None = innermost
    while frame and len(calls) < _DEEPEST:
        if _is_shown(frame):
            calls.append({"function": frame.f_code.co_name, "line": frame.f_lineno})
        frame = frame.f_back
    return calls[::-1]


def _describe(error: BaseException) -> str:
    """The exception as the last line of a traceback gives it."""
    text = type(error).__name__
    try:
        text += f": {message}" if (message := str(error)) else ""
    except Exception:  # The program's own `__str__` may raise anything.
        text += f": {ELLIPSIS}"
    return storable(text if len(text) <= TEXT_LENGTH else text[:TEXT_LENGTH] + ELLIPSIS)
