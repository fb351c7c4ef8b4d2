"""Reads the cells that structure an otter notebook, and removes what otter leaves out of every version of it."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from app.authoring.importing.delimiters import IGNORED, PLUGIN
from app.authoring.importing.notebook import Cell, tidy

TEST_CONFIG = re.compile(
    r"""\A(?:\w+\s*=\s*)?["']{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG(?P<config>.*?)(?:#\s*END\s*TEST\s*CONFIG[^\n]*|\Z)""",
    re.IGNORECASE | re.DOTALL,
)
_DELIMITER = re.compile(r"#\s*(ASSIGNMENT\s+CONFIG|(?:BEGIN|END)\s+(?:QUESTION|PROMPT|SOLUTION|TESTS))", re.IGNORECASE)
_FENCE = re.compile(r"^[^\S\n]*```otter[^\S\n]*$(.*?)(?:^[^\S\n]*```[^\S\n]*$|\Z)", re.DOTALL | re.MULTILINE)
_IGNORED_CELL = re.compile(r"#\s*IGNORE|#+\s*IGNORE\s*(#|$)", re.IGNORECASE)
_ONLY_IGNORE = re.compile(r"#+\s*IGNORE[\s#]*", re.IGNORECASE)
_IGNORED_LINE = re.compile(r"#\s*IGNORE\s*$")
# The older format has no raw cells: a fenced block opens the question, and a comment marks each test.
_OLD_HEADER = re.compile(r"```\s*BEGIN (QUESTION|ASSIGNMENT)\b(.*?)```", re.DOTALL)
_OLD_TEST = re.compile(r"\A#+ *(?P<hidden>HIDDEN *)?TEST\b.*\n?", re.IGNORECASE)
_LONGEST_CONFIG = 10_000


def is_otter(cells: list[Cell]) -> bool:
    """Whether a notebook has a mark that only otter gives a meaning. `# ignore warnings` is no such mark."""
    return any(
        delimiter(cell)
        or (cell.kind == "markdown" and _OLD_HEADER.search(cell.source))
        or _ONLY_IGNORE.fullmatch(cell.source.partition("\n")[0])
        or without_ignored_lines(cell.source) != cell.source
        for cell in _split_at_fences(cells)
    )


def in_raw_format(cells: list[Cell]) -> Iterator[Cell]:
    """Yields the notebook's cells with a raw cell for each delimiter, however the delimiter was written."""
    awaited = ""
    for cell in _split_at_fences(cells):
        header = _OLD_HEADER.search(cell.source) if cell.kind == "markdown" else None
        test = _OLD_TEST.match(cell.source) or TEST_CONFIG.match(cell.source)
        marks: list[str] = []
        if is_ignored(cell):
            pass
        elif header:
            marks = [f"{'BEGIN QUESTION' if header[1] == 'QUESTION' else 'ASSIGNMENT CONFIG'}\n{header[2]}"]
            cell = replace(cell, source=tidy(_OLD_HEADER.sub("", cell.source)))
            awaited = "answer" if header[1] == "QUESTION" else ""
        elif awaited and test and cell.kind == "code":
            marks = ["BEGIN TESTS"]
            cell = replace(cell, source=_OLD_TEST.sub(lambda old: "# HIDDEN\n" if old["hidden"] else "", cell.source))
        elif awaited == "answer":
            marks, awaited = ["BEGIN SOLUTION"], "tests"
        elif awaited:
            marks, awaited = ["END QUESTION"], ""
        yield from (Cell(cell.number, "raw", f"# {mark}") for mark in marks)
        yield cell


def _split_at_fences(cells: list[Cell]) -> Iterator[Cell]:
    """A block that is fenced as `otter` stands for a raw cell, wherever in a cell it is."""
    for cell in cells:
        pieces = _FENCE.split(cell.source)
        if len(pieces) == 1:
            yield cell
            continue
        for at, piece in enumerate(map(tidy, pieces)):
            if piece:
                yield replace(cell, kind="raw" if at % 2 else "markdown", source=piece)


def delimiter(cell: Cell, *, in_question: bool = False) -> str:
    """Returns the words of a delimiting cell, such as `BEGIN TESTS`, or an empty text for any other cell."""
    found = _DELIMITER.match(cell.source) if cell.kind == "raw" else None
    words = " ".join(found[1].upper().split()) if found else ""
    # nbgrader's raw answer cells hold both marks, with the answer between them.
    return "" if words == "BEGIN SOLUTION" and "END SOLUTION" in cell.source and not in_question else words


def is_ignored(cell: Cell) -> bool:
    """otter drops a cell of any type whose first line starts with `# ignore`, whatever follows the word."""
    return bool(_IGNORED_CELL.match(cell.source.partition("\n")[0]))


def without_ignored_lines(source: str) -> str:
    """Returns the source without `# IGNORE` lines, `BEGIN IGNORE` regions and the settings of otter's plugins."""
    lines = IGNORED.split(PLUGIN.split(source)[0])[0].split("\n")
    return tidy("\n".join(line for line in lines if not _IGNORED_LINE.search(line)))


def with_students_seed(source: str, assignment: dict[str, Any]) -> str:
    """Returns the source with the assignment's seed variable set to the value that otter gives students."""
    seed = assignment.get("seed")
    if not (isinstance(seed, dict) and isinstance(variable := seed.get("variable"), str) and variable):
        return source
    value = seed.get("student_value")
    value = value if isinstance(value, str) and value.isdecimal() else "0"
    assigning = rf"^([^\S\n]*{re.escape(variable)})[^\S\n]*=.*"
    return re.sub(assigning, rf"\1 = {value}", source, flags=re.MULTILINE)


def assignment_config(cells: list[Cell], folder: Path) -> dict[str, Any]:
    """Returns the assignment's settings, including those in a `config_file`, which is looked for in `folder`."""
    configs = (config(cell.source) for cell in in_raw_format(cells) if delimiter(cell) == "ASSIGNMENT CONFIG")
    settings = {key: value for each in configs for key, value in each.items()}
    name = settings.get("config_file")
    if isinstance(name, str) and os.path.isfile(folder / name):
        with (folder / name).open(encoding="utf-8", errors="replace") as file:
            return config(file.read(_LONGEST_CONFIG)) | settings
    return settings


def autograder_files(cells: list[Cell], folder: Path) -> list[str]:
    """Returns the files and folders that otter gives only to the autograder."""
    listed = assignment_config(cells, folder).get("autograder_files")
    return listed if isinstance(listed, list) else []


def config(text: str) -> dict[str, Any]:
    """Reads YAML settings. Nested values are left out, so that aliases cannot expand into something huge."""
    try:
        loaded = yaml.load(text[:_LONGEST_CONFIG], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        loaded = dict(re.findall(r"^(\w+): *(.*)", text, re.MULTILINE))
    return {key: value for key, value in (loaded.items() if isinstance(loaded, dict) else ()) if _is_flat(value)}


def _is_flat(value: Any) -> bool:
    return all(isinstance(item, str) for item in (value.values() if isinstance(value, dict) else value))
