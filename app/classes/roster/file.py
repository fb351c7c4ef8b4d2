"""From a file, as a registrar's system or a spreadsheet saves it, to rows of cells."""

import codecs
import contextlib
import csv
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from app.classes.roster import cells, headings
from app.classes.texts import one_line
from app.text.messages import Message, gettext
from app.text.refusals import InvalidError, TooLargeError

MOST_BYTES = 2**20
MOST_STUDENTS = 2000
HEADINGS_WITHIN_ROWS = 50
_MOST_ROWS = 5 * MOST_STUDENTS  # a student may have a row for each of their sections
_MOST_COLUMNS = 1000
_DELIMITERS = "\t;|,"
_WESTERN = "windows-1252"  # Excel's plain "CSV" in much of the world


@dataclass(frozen=True)
class Row:
    line: int
    """The line of the file on which it starts."""
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def excerpt(self) -> str:
        text = ", ".join(filter(None, self.cells))
        return text if len(text) <= 60 else f"{text[:59]}…"


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """Those that are not empty."""
    delimiter: str


def decode(content: bytes) -> tuple[str, Message | None]:
    """Gives the text, and a note if its encoding had to be assumed."""
    if len(content) > MOST_BYTES:
        raise _too_large()
    if content in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):
        raise _empty()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise InvalidError(gettext('This is a workbook or a PDF. Save it as "CSV UTF-8", or paste its cells.'))
    try:
        text, note = content.decode(json.detect_encoding(content)), None
    except UnicodeDecodeError:
        text = content.decode(_WESTERN, "replace")
        if "\N{REPLACEMENT CHARACTER}" in text:
            raise InvalidError(
                gettext('This file is not in an encoding that Rung reads. Save it as "CSV UTF-8".')
            ) from None
        note = gettext('The file was read as Western European. If letters look wrong, save it as "CSV UTF-8".')
    if "\0" in text:
        raise InvalidError(gettext('This file holds NUL characters, so it is not plain text. Save it as "CSV UTF-8".'))
    return text, note


def split(text: str) -> Table:
    # A browser that sends the text back makes each line end in two characters.
    if len(text) - text.count("\r\n") > MOST_BYTES:
        raise _too_large()
    if re.match(r"\s*<(!doctype|html|table|\?xml)", text, re.IGNORECASE):
        raise InvalidError(gettext('This is a web page or a workbook. Save it as "CSV UTF-8", or paste its cells.'))
    text = re.sub(r"\Asep=.(?=[\r\n])", "", text)  # a hint for Excel
    delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(text, delimiter))
    rows = list(itertools.islice(_rows(text, delimiter), _MOST_ROWS + 1))
    if not rows:
        raise _empty()
    if len(rows) > _MOST_ROWS:
        raise too_many_students()
    if any(len(row.cells) > _MOST_COLUMNS for row in rows):
        raise TooLargeError(
            gettext(
                "A roster may have %(most)s columns. Save only those that say who the students are.", most=_MOST_COLUMNS
            )
        )
    return Table(rows, delimiter)


def too_many_students() -> TooLargeError:
    return TooLargeError(gettext("A roster may have %(most)s students. Upload this one in parts.", most=MOST_STUDENTS))


def _empty() -> InvalidError:
    return InvalidError(gettext("This file is empty."))


def _too_large() -> TooLargeError:
    return TooLargeError(gettext("A roster may have 1 MiB. Save only the columns that say who the students are."))


def _fit(text: str, delimiter: str) -> tuple[int, int, int, int]:
    """The right delimiter brings out the most known headings, or else rows of one width, numbers and addresses."""
    rows: list[Row] = []
    with contextlib.suppress(InvalidError):  # under the right delimiter, it is raised again when all rows are read
        for row in itertools.islice(_rows(text, delimiter), HEADINGS_WITHIN_ROWS):
            rows.append(Row(row.line, row.cells[:_MOST_COLUMNS]))
    known = max(((headings.count_known(row.cells), len(row.cells)) for row in rows), default=(0, 0))
    if known[0]:
        return *known, 0, 0
    even = max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0)
    details = sum(cells.is_number_or_address(cell) for row in rows for cell in row.cells)
    return (0, 0, even, details) if 3 * even > len(rows) else (0, 0, 0, 0)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and any(_swallows(cell, delimiter) for cell in row):
                raise InvalidError(
                    gettext('Line %(line)s: a quote (") opens here and is not closed on this line.', line=line)
                )
            if any(tidied := [one_line(cell) for cell in row]):
                yield Row(line, tidied)
            line = reader.line_num + 1
    except csv.Error:
        raise InvalidError(
            gettext('Line %(line)s: a cell is far too long. Is a quote (") left open?', line=line)
        ) from None


def _swallows(cell: str, delimiter: str) -> bool:
    """A quote that is never closed would take in the students below it."""
    later = cell.splitlines()[1:]
    return cell.endswith(("\n", "\r")) or (bool(later) and all(delimiter in line for line in later))
