"""Reads a class list as a registrar's system or a spreadsheet saves it."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field
from typing import Annotated

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from app.classes.texts import LONGEST, one_line, plain
from app.text.messages import Message, gettext
from app.text.refusals import InvalidError, TooLargeError
from app.text.wording import listed

MOST_BYTES = 2**20
MOST_STUDENTS = 2000
_HEADER_WITHIN_ROWS = 50
_DELIMITERS = "\t;|,"

# As `_word` leaves them. Where a file has two for one field, the earlier here wins.
_SPELLINGS = {
    "first": "firstname givenname givennames forename forenames first given fname vorname prenom nombre voornaam nome",
    "last": "lastname familyname surname last lname nachname familienname nomdefamille apellidos apellido achternaam "
    "cognome sobrenome",
    "name": "fullname name displayname student learner pupil participant names nom nomcomplet nombrecompleto naam",
    "email": "email emailaddress mail emailid emailadresse mailadresse adresseemail adressemail courriel "
    "correoelectronico correo",
    "number": "studentnumber studentid studentno studentnr studentnum idnumber sisuserid sisid matriculationnumber "
    "matrikelnummer matrikelnr matricule matricula numeroetudiant studentnummer registrationnumber rollnumber rollno "
    "orgdefinedid bannerid emplid uin sid id",
    "username": "username login loginid sisloginid netid userid user benutzername identifiant usuario",
}
_FIELDS = {word: (name, rank) for name, words in _SPELLINGS.items() for rank, word in enumerate(words.split())}
_QUALIFIER = re.compile(r"^(students?|learners?|legal|primary|university|campus|school)")
_REMARK = re.compile(
    r"(points( possible)?|date|student, test|\W*)$|(grand |sub)?totals?([\s:]|$)|# "
    r"|(count|page|source|generated|printed|exported)(:|\s.*[\d:])"
)
_NOTHING = {"", "-", "--", "n/a", "#n/a", "null", "nan"}
_Text = Annotated[str, Field(max_length=LONGEST), AfterValidator(one_line)]
_ROWS: TypeAdapter[list[tuple[str, str, str, str, int]]] = TypeAdapter(
    Annotated[list[tuple[_Text, _Text, _Text, _Text, int]], Field(max_length=MOST_STUDENTS)]
)


@dataclass(frozen=True)
class Entry:
    name: str
    number: str
    email: str
    username: str
    line: int = field(compare=False)


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    columns: dict[str, str]
    """The heading that was taken for each field."""
    notes: list[Message]
    """What was left out or assumed."""

    def as_json(self) -> str:
        """For the preview to send back."""
        return _ROWS.dump_json([astuple(entry) for entry in self.entries]).decode()


def from_json(text: str) -> list[Entry]:
    try:
        rows = _ROWS.validate_json(text)
    except ValidationError:
        raise InvalidError(gettext("The preview did not come back whole. Upload the roster again.")) from None
    return [Entry(*row[:4], line) for line, row in {row[4]: row for row in rows}.items()]


def read(content: bytes) -> Roster:
    if len(content) > MOST_BYTES:
        raise TooLargeError(gettext("A roster may have 1 MiB. Save only the columns that say who the students are."))
    if not content.strip():
        raise InvalidError(gettext("This file is empty."))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise InvalidError(gettext('This is a workbook or a PDF. Save it as "CSV UTF-8", or paste its cells.'))
    try:
        return read_text(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError:  # Excel's plain "CSV" is Windows-1252 in much of the world
        text = content.decode("cp1252", "replace")
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise InvalidError(gettext('This file is not in an encoding that Rung reads. Save it as "CSV UTF-8".'))
    roster = read_text(text)
    roster.notes.append(
        gettext('The file was read as Western European. If accents look wrong, save it as "CSV UTF-8".')
    )
    return roster


def read_text(text: str) -> Roster:
    _, delimiter, header_line, header = max(_headers(text), key=lambda found: found[0], default=(0, "", 0, []))
    if not header:
        raise InvalidError(gettext("No row names the columns. Add one above the students, such as: Name, Email"))
    columns = _columns(header)
    entries: list[Entry] = []
    notes: list[Message] = []
    owners: dict[tuple[str, str], Entry] = {}
    for line, cells in _rows(text, delimiter, strict=True):
        if line <= header_line or cells == header:  # printed lists repeat it on each page
            continue
        if any(cells[len(header) :]):
            raise InvalidError(
                gettext(
                    "Line %(line)s: there are more cells than headings. "
                    'Put quotes around a name that holds "%(sign)s".',
                    line=line,
                    sign=delimiter,
                ),
            )
        entry = _entry(line, {name: cells[index] for name, index in columns.items() if index < len(cells)})
        if entry is None:
            row = " ".join(filter(None, cells))[:60]
            notes.append(gettext('Line %(line)s is not a student, and is left out: "%(row)s".', line=line, row=row))
        elif twin := _twin(entry, owners):
            notes.append(gettext("Line %(line)s repeats line %(other)s, and is left out.", line=line, other=twin.line))
        else:
            entries.append(entry)
        if len(entries) + len(notes) > MOST_STUDENTS:
            raise TooLargeError(
                gettext("A roster may have %(most)s students. Upload this one in parts.", most=MOST_STUDENTS)
            )
    if not entries:
        raise InvalidError(gettext("There are no students below the headings on line %(line)s.", line=header_line))
    bare = [f'"{entry.name}"' for entry in entries if not (entry.number or entry.email or entry.username)]
    if 0 < len(bare) < len(entries):
        notes.append(
            gettext("Only a name is given for %(names)s. Leave out any that is not a student.", names=listed(bare, 9))
        )
    return Roster(entries, {name: header[index] for name, index in columns.items()}, notes)


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            # A quote that is never closed would swallow the students below it.
            if strict and reader.line_num > line and any(_swallows(cell, delimiter) for cell in row):
                raise InvalidError(
                    gettext('Line %(line)s: a quote (") opens here and is not closed on this line.', line=line)
                )
            if any(cells := [one_line(cell) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise InvalidError(
                gettext('Line %(line)s: a cell is far too long. Is a quote (") left open?', line=line)
            ) from None


def _swallows(cell: str, delimiter: str) -> bool:
    later = cell.splitlines()[1:]
    return cell.endswith(("\n", "\r")) or (bool(later) and all(delimiter in line for line in later))


def _headers(text: str) -> Iterator[tuple[tuple[int, int, int], str, int, list[str]]]:
    """Each row that may be the header, under each delimiter, after a rank: the more that is recognised, the better."""
    for delimiter in _DELIMITERS:
        for line, cells in itertools.islice(_rows(text, delimiter), _HEADER_WITHIN_ROWS):
            if (columns := _columns(cells)).keys() - {"number"}:
                yield (len(columns), len(cells), -line), delimiter, line, cells


def _columns(headings: Sequence[str]) -> dict[str, int]:
    found = sorted((*known, index) for index, heading in enumerate(headings) if (known := _field(heading)))
    best = {name: index for name, _, index in reversed(found)}
    return dict(sorted(best.items(), key=lambda column: column[1]))


def _field(heading: str) -> tuple[str, int] | None:
    word = _word(heading)
    return _FIELDS.get(word) or _FIELDS.get(_QUALIFIER.sub("", word))


def _word(heading: str) -> str:
    return re.sub(r"\([^()]*\)|[\W_]", "", plain(heading[:100]).replace("#", "number"))


def _entry(line: int, cells: dict[str, str]) -> Entry | None:
    def cell(name: str) -> str:
        # Spreadsheets mark a cell as text with an apostrophe, and some exports do so as ="0123".
        text = cells.get(name, "")
        text = re.sub(r"""^'(?=[\d=+@-])|^="(.*)"$""", r"\1", text)
        text = _short(line, one_line(text))
        return (
            "" if text.lower() in _NOTHING and (name in ("number", "email", "username") or not text.isalpha()) else text
        )

    first, last, name, email, number, username = map(cell, _SPELLINGS)
    if first and not last and plain(first) not in plain(name).replace(",", " ").split():
        last, name = name, ""  # beside "Vorname" or "Prénom", "Name" and "Nom" are the family name
    name = name or ", ".join(filter(None, [last, first]))
    number, username = number.removeprefix("#"), username.removeprefix("#")  # Brightspace's mark for text
    email = email or (username if "@" in username else "")
    leading = next((text for text in cells.values() if text), "")
    if not (name or email or username) or ("@" not in email and _REMARK.match(plain(leading))):
        return None
    if email and "@" not in email:
        raise InvalidError(
            gettext(
                'Line %(line)s: "%(text)s" is not an e-mail address. Have the cells slipped, at a comma in a name?',
                line=line,
                text=email,
            ),
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number, re.IGNORECASE):
        raise InvalidError(
            gettext(
                "Line %(line)s: a spreadsheet has cut the student number to %(number)s. Format that column as text.",
                line=line,
                number=number,
            ),
        )
    number = re.sub(r"^(\d+)\.0$", r"\1", number)  # from a program that took the column for quantities
    name = _short(line, name or username or email)
    return Entry(name, number, email, username, line)


def _twin(entry: Entry, owners: dict[tuple[str, str], Entry]) -> Entry | None:
    """An earlier entry for the same student. Two students with one number, address or username are refused."""
    for what, value in (("number", entry.number), ("email", entry.email), ("username", entry.username)):
        owner = owners.setdefault((what, value.casefold()), entry) if value else entry
        if owner is not entry:
            if owner != entry:
                raise InvalidError(
                    gettext(
                        'Line %(line)s: "%(value)s" is also on line %(other)s, with other details.',
                        line=entry.line,
                        value=value,
                        other=owner.line,
                    ),
                )
            return owner
    return None


def _short(line: int, text: str) -> str:
    if len(text) > LONGEST:
        raise InvalidError(
            gettext("Line %(line)s: a cell is too long: it may have %(most)s characters.", line=line, most=LONGEST)
        )
    return text
