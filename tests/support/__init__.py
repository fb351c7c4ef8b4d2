import glob
import os
import textwrap
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar

import psutil
import pytest

T = TypeVar("T")


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def found(folder: Path, pattern: str) -> list[Path]:
    """For folders that change meanwhile: `Path.glob` raises if one vanishes under it."""
    return [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]


def has_ended(process: psutil.Process) -> bool:
    """The first thread of a killed process is a zombie before the others have let go of its sockets."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


def unavailable(reason: str) -> NoReturn:
    """A developer's machine may lack something. CI may not."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def eventually(condition: Callable[[], T], seconds: float = 30) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
