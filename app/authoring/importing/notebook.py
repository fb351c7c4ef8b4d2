"""Reads a notebook's cells, or says why the file is not a Python notebook."""

import json
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import reader

from app.authoring.importing.report import CannotImportError
from app.catalog.document import LARGEST_FILE
from app.checking.exercise import unix_lines
from sandbox.protocol import MIB, storable

LARGEST_NOTEBOOK = 50 * MIB
MOST_CELLS = 2000
_EMBEDDED_IMAGE = re.compile(r";base64,[\w+/=]+")


@dataclass(frozen=True)
class Cell:
    number: int
    kind: str
    source: str
    tags: frozenset[str] = frozenset()
    nbgrader: Mapping[str, Any] = field(default_factory=dict)
    attachments: Mapping[str, Any] = field(default_factory=dict)
    printed: str = ""
    """This is what the cell printed when it last ran, as saved in the notebook."""


def read(path: Path) -> list[Cell]:
    text = _text(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # `nbformat.reads` would also log every harmless departure from the schema.
            notebook = nbformat.convert(reader.reads(text), 4)  # type: ignore[no-untyped-call]
        metadata = notebook.metadata
        language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
        cells = [_cell(number, cell) for number, cell in enumerate(notebook.cells, 1)]
    except reader.NotJSONError as error:
        cause = error.__cause__
        where = f" (line {cause.lineno}: {cause.msg})" if isinstance(cause, json.JSONDecodeError) else ""
        raise CannotImportError(f"this is not JSON{where}. Give the .ipynb file that Jupyter saves.") from None
    except nbformat.NBFormatError:
        raise CannotImportError("this version of the notebook format is unknown. Save it as version 4.") from None
    except Exception:  # nbformat has no one exception for a wrong shape
        raise CannotImportError("this is JSON, but not a Jupyter notebook with a list of cells.") from None
    if language and "python" not in str(language).lower():
        raise CannotImportError(f"this notebook is in {str(language)[:40]!r}, and Rung runs only Python.")
    if len(cells) > MOST_CELLS:
        raise CannotImportError(f"it has {len(cells)} cells, and the most is {MOST_CELLS}. Split it into several.")
    if sum(len(_EMBEDDED_IMAGE.sub("", cell.source)) for cell in cells) > LARGEST_FILE:
        raise CannotImportError("its text and code are larger than the 1 MiB that a lesson can be. Split it.")
    return cells


def _text(path: Path) -> str:
    try:
        if not path.is_file():
            raise CannotImportError("this is not a file." if path.exists() else "there is no such file.")
        if path.stat().st_size > LARGEST_NOTEBOOK:
            raise CannotImportError(f"it is larger than {LARGEST_NOTEBOOK // MIB} MiB. Clear its outputs, or split it.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CannotImportError("this is not UTF-8 text, as a notebook is. Save it as UTF-8.") from None
    except OSError as error:
        raise CannotImportError(f"it cannot be read: {error.strerror}.") from None


def _cell(number: int, cell: Any) -> Cell:
    metadata = cell.get("metadata") or {}
    streams = (output.get("text", "") for output in cell.get("outputs") or () if output.get("name") == "stdout")
    source = tidy(storable(unix_lines(cell.get("source") or "")))
    # A no-break space in a marker would hide it, and leave a solution in plain view.
    source = re.sub(r"#.*", lambda comment: comment[0].replace("\xa0", " "), source)
    return Cell(
        number=number,
        kind=str(cell["cell_type"]),
        source=source,
        tags=frozenset(map(str, metadata.get("tags") or ())),
        nbgrader=dict(metadata.get("nbgrader") or {}),
        attachments=dict(cell.get("attachments") or {}),
        printed=storable("".join(streams)),
    )


def tidy(source: str) -> str:
    """Returns the text without empty lines at either end."""
    lines = [line if line.strip() else "" for line in source.split("\n")]
    return "\n".join(lines).lstrip("\n").rstrip()
