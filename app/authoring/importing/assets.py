"""The data files, modules and images that come along with a notebook."""

import ast
import base64
import gzip
import itertools
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from app.authoring.importing.report import Report, Topic
from app.authoring.importing.source import nodes
from app.catalog.document import LARGEST_FILE
from app.catalog.files import LESSON_SUFFIXES, MOST_FILES
from sandbox.protocol import File

_MAY_HOLD_SOLUTIONS = re.compile(r"(?<![a-z])(solutions?|solns?|answers?)(?![a-z]).*\.py$|\.ipynb$", re.IGNORECASE)
_LIKE_A_FILE = re.compile(r"[^\n:*?<>|]*\w\.[a-zA-Z]\w{0,7}")
_LONGEST_PATH = 200
_LARGEST_TABLE = 16 * LARGEST_FILE


class RefusedFileError(Exception):
    """The message completes a sentence that starts with the file's name."""


class Assets:
    """Collects a lesson's files, and holds them in memory until the lesson is known to load."""

    def __init__(
        self, source: Path, course: Path, lesson_id: str, report: Report, withheld: Iterable[str] = ()
    ) -> None:
        """`withheld` names the files and folders in `source` that learners must not get."""
        self._source, self._course = source.resolve(), course.resolve()
        self._lesson_id = lesson_id
        self._report = report
        self._withheld = [os.path.realpath(source / name) for name in withheld if name.isprintable()]
        self.contents: dict[str, bytes] = {}
        self.data: dict[str, str] = {}
        """This maps each file name in the notebook's code to the file's path in the course."""

    def for_runs(self) -> tuple[File, ...]:
        return tuple(File(path, base64.b64encode(self.contents[path]).decode()) for path in self.data.values())

    def read(self, name: str) -> bytes:
        """Reads a file beside the notebook. A link must not lead out of the notebook's folder or to a hidden file."""
        relative = PurePosixPath(posixpath.normpath(name))
        if relative.is_absolute() or ".." in relative.parts:
            raise RefusedFileError("is outside the notebook's folder")
        if not name.isprintable():
            raise RefusedFileError("has an unprintable character in its name")
        try:
            path = (self._source / relative).resolve()
            if not path.is_relative_to(self._source):
                raise RefusedFileError("is outside the notebook's folder")
            if any(part.startswith(".") for part in (*relative.parts, *path.relative_to(self._source).parts)):
                raise RefusedFileError("is hidden")
            if not path.is_file():
                raise RefusedFileError("is not in the notebook's folder")
            if _MAY_HOLD_SOLUTIONS.search(str(relative)) or _MAY_HOLD_SOLUTIONS.search(path.name):
                raise RefusedFileError("may hold solutions")
            if any(map(path.is_relative_to, self._withheld)):
                raise RefusedFileError("is among otter's `autograder_files`")
            with path.open("rb") as file:
                return file.read(_LARGEST_TABLE + 1)
        except (OSError, RuntimeError, ValueError):
            raise RefusedFileError("cannot be read") from None

    def add_image(self, name: str, content: bytes) -> str:
        stem, suffix = posixpath.splitext(posixpath.basename(name))
        stem = re.sub(r"[^\w-]+", "-", stem).strip("-")[:60] or "image"
        numbers = itertools.chain([""], (f"-{number}" for number in range(2, 1000)))
        return self._place((f"images/{stem}{number}{suffix.lower()}" for number in numbers), content)

    def collect(self, source: str, cell: int) -> None:
        """Collects the files that a program names, and the files that its local modules name."""
        for name in self._named_in(source):
            name = posixpath.normpath(name)
            if name in self.data:
                continue
            try:
                content = self.read(name)
                wanted = name
                # pandas unpacks by the suffix, which lets a table of several megabytes come along.
                for_pandas = re.search(rf"""read_(csv|table)\(\s*["'](\./)?{re.escape(name)}["']""", source)
                if for_pandas and LARGEST_FILE < len(content) <= _LARGEST_TABLE:
                    wanted, content = f"{name}.gz", gzip.compress(content, mtime=0)
                self.data[name] = self._place(iter([wanted, f"files/{self._lesson_id}/{wanted}"]), content)
            except RefusedFileError as error:
                self._report.note(cell, Topic.LEFT_OUT, f'the file "{name}" {error}, so it is not copied.')
                continue
            if self.data[name] != name:
                why = "is taken in the course" if wanted == name else "is larger than 1 MiB"
                self._report.note(cell, Topic.REVIEW, f'"{name}" {why}, so it becomes "{self.data[name]}".')
            if name.endswith(".py"):
                self._report.note(cell, Topic.REVIEW, f'learners\' programs can read "{name}". Keep answers out of it.')
                self.collect(content.decode(errors="replace"), cell)

    def with_new_paths(self, source: str) -> str:
        for name, path in self.data.items():
            if name != path:
                source = re.sub(rf"""(["'])(\./)?{re.escape(name)}\1""", lambda _, path=path: repr(path), source)  # type: ignore[misc]
        return source

    def _place(self, choices: Iterator[str], content: bytes) -> str:
        if len(content) > LARGEST_FILE:
            raise RefusedFileError("is larger than 1 MiB")
        for path in choices:
            if self.contents.get(path) == content:
                return path
            if path not in self.contents and self._is_free(path, content):
                if len(self.contents) >= MOST_FILES:
                    raise RefusedFileError(f"would be one more than the {MOST_FILES} files that a lesson can have")
                self.contents[path] = content
                return path
        raise RefusedFileError("has no free place in the course")

    def _is_free(self, name: str, content: bytes) -> bool:
        path = self._course / name
        # Near the top of a course, a YAML file would be taken for a lesson.
        if "\\" in name or (name.lower().endswith(LESSON_SUFFIXES) and name.count("/") < 2):
            return False
        way = [self._course / part for part in (PurePosixPath(name), *PurePosixPath(name).parents[:-1])]
        if any(map(os.path.islink, way)) or any(os.path.exists(part) and not part.is_dir() for part in way[1:]):
            return False
        if not os.path.exists(path):
            return True
        return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content

    def _named_in(self, source: str) -> Iterator[str]:
        texts: list[str] = []
        for node in nodes(source):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts.append(node.value)
            elif isinstance(node, ast.JoinedStr):
                texts.append(
                    "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)
                )
            elif isinstance(node, ast.Import | ast.ImportFrom):
                package = getattr(node, "module", None)
                for alias in node.names:
                    yield from self._module_files(f"{package}.{alias.name}" if package else alias.name)
        texts = [text for text in dict.fromkeys(texts) if 0 < len(text) <= _LONGEST_PATH and text.isprintable()]
        inside = [text for text in texts if not text.startswith("/") and ".." not in text]
        folders = ["", *(text for text in inside if os.path.isdir(self._source / text))]
        for text in texts:
            if text in inside and "*" in text and "**" not in text and _LIKE_A_FILE.fullmatch(text.replace("*", "x")):
                matches = sorted(itertools.islice(self._source.glob(text), 2 * MOST_FILES))
                yield from (match.relative_to(self._source).as_posix() for match in matches)
            elif text in inside:
                paths = (posixpath.join(folder, text) for folder in folders)
                yield from (path for path in paths if os.path.isfile(self._source / path))
            elif _LIKE_A_FILE.fullmatch(text) and "/" in text:
                yield text

    def _module_files(self, dotted: str) -> Iterator[str]:
        for path in itertools.accumulate(dotted.split("."), posixpath.join):
            yield from (name for name in (f"{path}.py", f"{path}/__init__.py") if os.path.isfile(self._source / name))
