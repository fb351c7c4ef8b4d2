"""The first lines of a lesson's data files, for showing beside the editor."""

import csv
import functools
import io
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from app.catalog import files

_ROWS = 5
_COLUMNS = 12
_CELL_LENGTH = 80
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True)
class Preview:
    name: str
    rows: list[list[str]]
    """For a table, starting with its header."""
    text: str
    """For other text. Both are empty for a file that is not text."""
    lines: int


def of(course_folder: Path, names: Iterable[str]) -> list[Preview]:
    found = (_preview(course_folder, name, files.stamp(course_folder / name)) for name in dict.fromkeys(names))
    return [preview for preview in found if preview]


@functools.lru_cache(maxsize=256)
def _preview(course_folder: Path, name: str, _: files.Stamp | None) -> Preview | None:
    try:
        text = files.locate(course_folder, name).read_text(encoding="utf-8-sig")
    except files.BadPathError:
        return None
    except UnicodeDecodeError:
        return Preview(name, [], "", 0)
    lines = text.splitlines()
    if delimiter := _DELIMITERS.get(Path(name).suffix.lower()):
        # Split as pandas does by default, so that the preview shows what `read_csv` will find.
        table = filter(None, csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter))
        rows = [[cell[:_CELL_LENGTH] for cell in row[:_COLUMNS]] for row in islice(table, _ROWS + 1)]
        return Preview(name, rows, "", len(lines))
    return Preview(name, [], "\n".join(line[:_CELL_LENGTH] for line in lines[: 2 * _ROWS]), len(lines))
