"""The log of every process of a server: on stderr, as one JSON object a line, or as text on a terminal.

An exception's or a warning's message can quote anything that the code had in hand, such as a password or a learner's
program. The log therefore has its type and its place, and never its message.
"""

import json
import logging
import sys
import threading
import traceback
import warnings
from datetime import UTC, datetime

log = logging.getLogger(__name__)


def configure(level: str | None = None) -> None:
    """Sets up this process's log. A caller adds fields to a line with `extra={"fields": {...}}`."""
    terminal = sys.stderr.isatty()
    handler = logging.StreamHandler()
    handler.setFormatter(_Text() if terminal else _Json())
    # Libraries stay at WARNING, below which some of them log addresses and tokens.
    logging.basicConfig(handlers=[handler], force=True)
    for package in ("app", "sandbox"):
        logging.getLogger(package).setLevel((level or ("warning" if terminal else "info")).upper())
    logging.getLogger("asyncio").addFilter(_keep_first_line)
    sys.excepthook = lambda kind, error, trace: log.critical("The process has crashed.", exc_info=error)
    threading.excepthook = lambda crash: log.error("A thread has crashed.", exc_info=crash.exc_value)
    warnings.showwarning = lambda message, category, filename, lineno, file=None, line=None: log.warning(
        "%s at %s:%s", category.__name__, filename, lineno
    )


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if trace := _trace(record):
            line["exception"] = trace
        return json.dumps(line, default=str)


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {name}={value}" for name, value in getattr(record, "fields", {}).items())
        text = "\n  ".join([record.getMessage() + fields, *_trace(record)])
        # A terminal would obey control characters.
        return "".join(each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text)


def _trace(record: logging.LogRecord) -> list[str]:
    """Lists the exceptions of the chain, last first. Each has its type, then its frames from the innermost out."""
    lines = []
    seen: list[BaseException] = []
    error = record.exc_info[1] if record.exc_info else None
    while error is not None and error not in seen:
        seen.append(error)
        name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
        lines.append(f"{name} (errno {error.errno})" if isinstance(error, OSError) and error.errno else name)
        frames = reversed(list(traceback.walk_tb(error.__traceback__)))
        lines += (f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}" for frame, line in frames)
        error = error.__cause__ or error.__context__
    return lines


def _keep_first_line(record: logging.LogRecord) -> bool:
    """Cuts asyncio's messages to one line, as the rest quotes tasks with their arguments and error messages."""
    record.msg, record.args = record.getMessage().partition("\n")[0], ()
    return True
