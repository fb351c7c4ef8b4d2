"""Renames between folders under Landlock 1, which refuses that with EXDEV even inside the run's own folder."""

import errno
import functools
import os
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

_rename = os.rename


def across_folders(rename: Callable[..., None]) -> Callable[..., None]:
    """Wraps `os.rename` or `os.replace`, so that it copies and deletes where the kernel will not move."""

    @functools.wraps(rename)
    def moving(src: Any, dst: Any, **folder_descriptors: int | None) -> None:
        try:
            return rename(src, dst, **folder_descriptors)
        except OSError as error:
            if error.errno != errno.EXDEV or any(each is not None for each in folder_descriptors.values()):
                raise
        try:
            _move(os.fsdecode(src), os.fsdecode(dst))
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(src), None, os.fspath(dst)) from None

    return moving


def _move(source: str, target: str) -> None:
    """The last step is a rename within the target's folder, so the kernel decides what may be replaced."""
    _rename(source, source)  # fails unless the source may be removed
    copy = tempfile.mktemp(dir=os.path.dirname(os.path.abspath(target)))
    try:
        if os.path.isdir(source):
            shutil.copytree(source, copy)
        else:
            shutil.copyfile(source, copy)
        _rename(copy, target)
    except OSError:
        _remove(copy)
        raise
    _remove(source)


def _remove(path: str) -> None:
    if os.path.isdir(path):
        shutil.rmtree(path)
    elif os.path.exists(path):
        os.unlink(path)
