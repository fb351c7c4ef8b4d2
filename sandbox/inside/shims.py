"""Adjusts a loaded template so that honest programs work under confinement, or learn plainly why they cannot.

None of this is a wall: a program can undo it all, and then meets seccomp and Landlock.
"""

import builtins
import functools
import itertools
import multiprocessing.context
import multiprocessing.heap
import multiprocessing.synchronize
import os
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Callable
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from sandbox import frames
from sandbox.inside import channel, errors, renaming
from sandbox.inside.streams import Streams
from sandbox.inside.template_config import TemplateConfig

_NO_PROCESSES = "A program here cannot start other programs or processes. Threads work."
_NO_NETWORK = "A program here cannot use the network."


def install(template_config: TemplateConfig, streams: Streams) -> None:
    _patch(builtins, input=_like_builtin(streams.input, input))
    sys.dont_write_bytecode = True
    # The template settles on /tmp as it confines itself. A spare must look again, to find its own folder.
    os.register_at_fork(after_in_child=lambda: _patch(tempfile, tempdir=None))
    os.environ["USER"] = "learner"  # getpass.getuser would otherwise need /etc/passwd
    _patch(threading, _counter=itertools.count(1).__next__)  # loading the libraries may use up "Thread-1"
    _patch(os, truncate=_truncate)
    if template_config.landlock_abi == 1:
        _patch(os, rename=renaming.across_folders(os.rename), replace=renaming.across_folders(os.replace))
    errors.library_folders[:] = sorted(template_config.sys_path, key=len, reverse=True)
    threading.excepthook = errors.thread_excepthook
    sys.unraisablehook = errors.unraisablehook
    warnings.formatwarning = errors.format_warning
    _patch(traceback, walk_stack=errors.walk_stack)
    _patch(traceback.StackSummary, format_frame_summary=errors.format_frame)
    if figures := sys.modules.get("sandbox.inside.figures"):
        vars(figures)["position"] = streams.position
    if template_config.heavier:
        sys.meta_path.insert(0, _HeavyImportHook(template_config.heavier))
    sys.meta_path.append(_IPythonStandIn(streams))

    for name in ("fork", "forkpty", "system", "execv", "execve", "posix_spawn", "posix_spawnp"):
        setattr(os, name, _refusal(_NO_PROCESSES))
    _patch(subprocess.Popen, _execute_child=_refusal(_NO_PROCESSES))
    _patch(multiprocessing.process.BaseProcess, start=_refusal(_NO_PROCESSES))
    # Queues, events and shared values come before the first process, and would fail obscurely on /dev/shm.
    for shared in (multiprocessing.synchronize.SemLock, multiprocessing.heap.Arena):
        _patch(shared, __init__=_refusal(_NO_PROCESSES))
    _patch(socket, getaddrinfo=_refusal(_NO_NETWORK), gethostbyname=_refusal(_NO_NETWORK))
    _patch(socket.socket, __init__=_explaining_no_network(socket.socket.__init__))
    # POSIX semaphores live in /dev/shm. With one process, a thread lock does the same for ThreadPool.
    _patch(
        multiprocessing.context.BaseContext,
        Lock=lambda _: threading.Lock(),
        RLock=lambda _: threading.RLock(),
    )


class _HeavyImportHook:
    """An import hook. Loading a big library here would eat the program's time and memory, so the runner starts
    the job again on the template that has it. A run has no effects outside itself, so that is safe."""

    def __init__(self, packages: list[str]) -> None:
        self._packages = frozenset(packages)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self._packages:
            channel.send(frames.HEAVIER)
            channel.receive()  # never answered


class _IPythonStandIn(Loader):
    """The last import hook. Code from notebooks imports `display`, which should work where IPython is not installed."""

    def __init__(self, streams: Streams) -> None:
        self._streams = streams

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in ("IPython", "IPython.display") else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == "IPython":  # libraries that find it loaded ask it these two things
            _patch(module, get_ipython=lambda: None, version_info=(0,))
        else:
            _patch(module, display=self._streams.display)


def _patch(owner: object, **replacements: object) -> None:
    for name, replacement in replacements.items():
        setattr(owner, name, replacement)


def _like_builtin(replacement: Callable[..., object], builtin: Callable[..., object]) -> object:
    """Makes a replacement look like the built-in, so that a slip such as `int(input)` gives Python's own message."""
    members = {
        "__call__": staticmethod(replacement),
        "__get__": lambda self, *_: self,  # so that `help` takes it for a function
        "__repr__": lambda _: repr(builtin),
        "__module__": "builtins",
    }
    return functools.update_wrapper(type(type(builtin).__name__, (), members)(), builtin)


def _truncate(path: int | str | os.PathLike[str], length: int) -> None:
    """Replaces `os.truncate`, which seccomp refuses. It opens the file for writing, so that Landlock can judge it."""
    if isinstance(path, int):
        os.ftruncate(path, length)
    else:
        with open(path, "r+b") as file:
            file.truncate(length)


def _refusal(message: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise PermissionError(message)

    return refuse


def _explaining_no_network(initialise: Callable[..., None]) -> Callable[..., None]:
    def guarded(self: socket.socket, *args: Any, **kwargs: Any) -> None:
        try:
            initialise(self, *args, **kwargs)
        except PermissionError:
            raise PermissionError(_NO_NETWORK) from None

    return guarded
