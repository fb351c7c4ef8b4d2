"""The folders that runs write in."""

import contextlib
import errno
import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sandbox.protocol import MIB, Limits, RunnerError, UnsafeHostError
from sandbox.runner import procfs

_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
_FULL = "The server's disk is full."


@contextlib.contextmanager
def root_in(parent: Path) -> Iterator[Path]:
    """Makes one runner's scratch root, and removes those of dead runners. A root is locked while its runner lives."""
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        with _locked(parent, fcntl.LOCK_EX):
            for other in parent.iterdir():
                with contextlib.suppress(OSError), _locked(other, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    remove(other)
            root = create(parent)
            stack.enter_context(_locked(root, fcntl.LOCK_EX))
        stack.callback(remove, root)
        _require_disk(root)
        yield root


def create(root: Path) -> Path:
    folder = root / secrets.token_hex(8)
    folder.mkdir(mode=0o700)
    return folder


def as_runner_error(error: OSError) -> RunnerError:
    """Describes an error of the disk in words for a learner, without the host's paths."""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    return RunnerError(_FULL if full else f"The server has trouble running programs: {error.strerror}.")


def require_free_space(folder: Path, limits: Limits, *, try_writing: bool) -> None:
    """Raises RunnerError unless all that the limits allow would fit.

    A program can catch a failed write and tidy up, or make the error up, so only the disk can say whether it is
    full. A quota, or a disk that has turned read-only, shows only to a write.
    """
    try:
        disk = os.statvfs(folder)
        if try_writing:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b".")
    except OSError as error:
        raise as_runner_error(error) from error
    out_of_files = disk.f_files and disk.f_favail < limits.files  # some file systems have no such count
    if disk.f_bavail * disk.f_frsize < limits.disk_mb * MIB or out_of_files:
        raise RunnerError(_FULL)


def count_entries(folder: Path) -> int:
    """Counts the files and folders in a tree. Raises OSError if part of the tree cannot be listed."""

    def fail(error: OSError) -> None:
        raise error

    try:
        return sum(len(folders) + len(files) for _, folders, files in os.walk(folder, onerror=fail))
    except RecursionError:
        raise OSError("nested too deeply") from None


def remove(folder: Path) -> None:
    """Remove a tree of any depth, whatever its modes, without following a link. Nothing may be writing in it.

    shutil.rmtree recurses, and stops at a folder made with mode 0. Here subfolders move up to the top instead.
    """
    top = os.open(folder, _FOLDER)
    try:
        pending = _flatten(top, top)
        while pending:
            name = pending.pop()
            inner = os.open(name, _FOLDER, dir_fd=top)
            try:
                pending += _flatten(inner, top)
            finally:
                os.close(inner)
            os.rmdir(name, dir_fd=top)
    finally:
        os.close(top)
    folder.rmdir()


def _flatten(folder: int, top: int) -> list[str]:
    """Unlink the files in `folder`, move its subfolders to `top`, and return their new names."""
    moved = []
    with os.scandir(folder) as scan:
        entries = list(scan)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            moved.append(secrets.token_hex(16))
            os.chmod(entry.name, 0o700, dir_fd=folder)
            os.rename(entry.name, moved[-1], src_dir_fd=folder, dst_dir_fd=top)
        else:
            os.unlink(entry.name, dir_fd=folder)
    return moved


@contextlib.contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, _FOLDER)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _require_disk(root: Path) -> None:
    """Checks that the kernel counts writes here. The disk limit relies on that, and it fails for tmpfs."""
    try:
        before = procfs.bytes_on_disk(os.getpid())
    except FileNotFoundError:
        raise UnsafeHostError("This kernel has no /proc/PID/io, so disk use cannot be limited.") from None
    with tempfile.TemporaryFile(dir=root, buffering=0) as file:
        file.write(bytes(65536))
        counted = procfs.bytes_on_disk(os.getpid()) > before
    if not counted:
        raise UnsafeHostError(
            f"The kernel does not count writes to {root.parent} (is it on tmpfs?), so a program could fill it. "
            "Choose a folder on a disk."
        )
