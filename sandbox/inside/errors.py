"""Reports exceptions and warnings in the program's own terms, with its line numbers and without the host's paths."""

import linecache
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from types import FrameType
from typing import Any

from sandbox.inside import spelling
from sandbox.protocol import storable

MAIN = "main.py"
_MESSAGE_LENGTH = 2000

_OUR_FOLDER = os.path.dirname(__file__) + os.sep
_format_frame = traceback.StackSummary.format_frame_summary

library_folders: list[str] = []


def report(error: BaseException) -> dict[str, Any]:
    """Print what `python` would print as it ends with `error`, and describe it for the runner."""
    exit_code = 1
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            exit_code = (error.code or 0) & 0xFF
        else:
            _write(f"{error.code}\n")
        if exit_code == 0:
            return {"exit_code": 0}
    summary = _summarise(error)
    if sys.excepthook is not sys.__excepthook__ and not isinstance(error, SystemExit):
        try:
            sys.excepthook(type(error), error, error.__traceback__)
        except BaseException:
            _write("".join(summary.format()))
    elif not isinstance(error, SystemExit):
        _write("".join(summary.format()))

    message, line = str(summary), summary.stack[-1].lineno if summary.stack else None
    if isinstance(error, SyntaxError) and error.filename == MAIN:
        message, line = str(error.msg), error.lineno
    out_of_memory = isinstance(error, MemoryError)
    raised = {
        "type": "MemoryError" if out_of_memory else type(error).__name__[:100],
        "message": storable(_without_paths(message[:_MESSAGE_LENGTH])),
        "similar": spelling.similar(error),
        "line": line if isinstance(line, int) else None,
        "bases": class_names(error),
    }
    return {"exit_code": exit_code, "error": raised}


def class_names(error: BaseException) -> list[str]:
    return [storable(base.__name__[:100]) for base in type(error).__mro__[:20]]


def thread_excepthook(args: threading.ExceptHookArgs) -> None:
    if args.exc_value is not None and not isinstance(args.exc_value, SystemExit):
        name = args.thread.name if args.thread else threading.get_ident()
        _write(f"Exception in thread {name}:\n" + "".join(_summarise(args.exc_value).format()))


def unraisablehook(args: "sys.UnraisableHookArgs") -> None:
    """Reports errors in `__del__` and `atexit` functions. Python's own hook looks for the source lines on disk."""
    heading = args.err_msg or "Exception ignored in"
    culprit = "" if args.object is None else f" {args.object!r}"
    details = _summarise(args.exc_value).format() if args.exc_value is not None else ()
    _write(f"{heading}:{culprit}\n" + "".join(details))


def walk_stack(f: FrameType | None) -> Iterator[tuple[FrameType, int]]:
    """Replaces `traceback.walk_stack`, and stops at the frame where the program begins."""
    frame: FrameType | None = f or sys._getframe(1)
    while frame and frame.f_code.co_filename != f"{_OUR_FOLDER}program.py":
        yield frame, frame.f_lineno
        frame = frame.f_back


def format_frame(stack: traceback.StackSummary, frame: traceback.FrameSummary, **options: Any) -> str | None:
    """Formats a frame of a traceback that the program prints itself. Returning None leaves the frame out."""
    if frame.filename.startswith(_OUR_FOLDER):
        return None
    return _without_paths(_format_frame(stack, frame, **options))


def format_warning(
    message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
) -> str:
    """Blame the program's line that led to the warning, not the library's line that issued it."""
    if filename != MAIN:
        lines = (number for frame, number in walk_stack(sys._getframe()) if frame.f_code.co_filename == MAIN)
        lineno = next(lines, 0)
    if not lineno:
        return _without_paths(f"{category.__name__}: {message}\n")
    source = linecache.getline(MAIN, lineno).strip()
    return _without_paths(f"{MAIN}:{lineno}: {category.__name__}: {message}\n  {source}\n")


def _summarise(error: BaseException) -> traceback.TracebackException:
    summary = traceback.TracebackException.from_exception(error, lookup_lines=False)
    pending = [summary]
    while pending:
        link = pending.pop()
        link.stack[:] = [frame for frame in link.stack if frame.filename == MAIN]
        pending += filter(None, [link.__cause__, link.__context__, *(link.exceptions or ())])
    return summary


def _without_paths(text: str) -> str:
    for folder in library_folders:
        text = text.replace(f"{folder}/", "")
    return text


def _write(text: str) -> None:
    try:
        sys.stderr.write(_without_paths(text))
    except Exception:  # the program closed or replaced it
        return
