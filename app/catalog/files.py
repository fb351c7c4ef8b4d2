"""The data files and images that lessons refer to."""

import base64
import functools
import hashlib
from pathlib import Path, PurePosixPath

from app.catalog.document import LARGEST_FILE
from sandbox.protocol import File

LESSON_SUFFIXES = (".yaml", ".yml")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
MOST_FILES = 30

Stamp = tuple[int, int, int, int]


class BadPathError(Exception):
    pass


def stamp(path: Path) -> Stamp | None:
    """Returns a value that changes whenever the file does, or None if the file is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def locate(course_folder: Path, name: str) -> Path:
    """Returns the path of a file that a lesson names. A link must lead to a file inside the course too."""
    relative = PurePosixPath(name)
    if "\\" in name:
        raise BadPathError(f'write "{name}" with / between its folders')
    try:
        root = course_folder.resolve()
        path = (root / relative).resolve()
        if relative.is_absolute() or ".." in relative.parts or not path.is_relative_to(root):
            raise BadPathError(f'"{name}" points outside the course. Copy the file into the course\'s folder')
        if not path.is_file():
            raise BadPathError(f'there is no file "{name}" in the course\'s folder')
        if path.parent == root and path.suffix.lower() in LESSON_SUFFIXES:
            raise BadPathError(f'"{name}" is a lesson file, and would show its solutions')
        if any(part.startswith(".") for part in path.relative_to(root).parts):
            raise BadPathError(f'"{name}" is a hidden file, or in a hidden folder')
        if path.stat().st_size > LARGEST_FILE:
            raise BadPathError(f'"{name}" is larger than 1 MiB')
    except (OSError, RuntimeError, ValueError) as error:
        raise BadPathError(f'"{name[:100]}" cannot be opened: {getattr(error, "strerror", error)}') from None
    return path


def digest(course_folder: Path, name: str) -> str:
    """Returns a hash of the file's content, or an empty text if a run would not get the file."""
    return _digest(course_folder, name, stamp(course_folder / name))


@functools.lru_cache(maxsize=4096)
def _digest(course_folder: Path, name: str, _: Stamp | None) -> str:
    try:
        return hashlib.sha256(locate(course_folder, name).read_bytes()).hexdigest()
    except (BadPathError, OSError):
        return ""


def for_run(course_folder: Path, name: str) -> File:
    return _for_run(course_folder, name, stamp(course_folder / name))


@functools.lru_cache(maxsize=32)
def _for_run(course_folder: Path, name: str, _: Stamp | None) -> File:
    return File(str(PurePosixPath(name)), base64.b64encode(locate(course_folder, name).read_bytes()).decode())
