"""From the rows of a class list to its students, with a word on each row that is left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from app.classes.roster import cells, non_students
from app.classes.roster.file import MOST_STUDENTS, Row, Table, too_many_students
from app.classes.roster.layout import FIELDS, NAME_FIELDS, Layout, heading_row
from app.classes.texts import LONGEST, name_parts
from app.text.messages import Message, gettext
from app.text.refusals import InvalidError
from app.text.wording import listed


@dataclass(frozen=True)
class Entry:
    name: str
    number: str
    email: str
    username: str
    line: int = field(compare=False)

    @property
    def label(self) -> str:
        """What the student is called, even if the roster has no names."""
        return self.name or self.username or self.email


@dataclass(frozen=True)
class LeftOut:
    row: Row
    reason: Message
    may_be_kept: bool = False
    """Whether it is a guess, which the teacher can overrule."""


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    left_out: list[LeftOut]
    notes: list[Message]


def read(table: Table, layout: Layout, kept: Set[int] = frozenset()) -> Roster:
    """`kept` are the lines that the teacher says are students, whatever they look like."""
    _require_usable(layout)
    top = heading_row(table, layout.heading_line)
    left_out = [LeftOut(row, gettext("Above the headings")) for row in table.rows if row.line < top.line]
    body = [row for row in table.rows if row.line > top.line and row.cells != top.cells]  # printed lists repeat them
    indexes = {name: layout.indexes(name) for name in FIELDS}
    found = [(row, _entry(row, indexes), _text(row, indexes["role"])) for row in body]
    staff = non_students.staff_roles(role for _, _, role in found)
    has_details = any(_has_details(entry) for _, entry, _ in found)
    width = max(len(top.cells), max(layout.fields) + 1)
    firsts: dict[Entry, Entry] = {}
    entries = []
    for row, entry, role in found:
        if not entry.label:
            left_out.append(LeftOut(row, gettext("No name, e-mail or username")))
        elif row.line not in kept and (reason := _why_no_student(entry, role if role in staff else "", has_details)):
            left_out.append(LeftOut(row, reason, may_be_kept=True))
        elif _has_details(entry) and (first := firsts.setdefault(entry, entry)) is not entry:
            left_out.append(LeftOut(row, gettext("The same as line %(line)s", line=first.line)))
        else:
            if top.cells and any(row.cells[width:]):
                raise _slipped(row, table.delimiter)
            entries.append(_checked(entry))
    if len(entries) > MOST_STUDENTS:
        raise too_many_students()
    if not body:
        raise InvalidError(gettext("There are no students below the headings on line %(line)s.", line=top.line))
    _require_distinct(entries)
    return Roster(entries, left_out, list(_notes(entries, layout)))


def _require_usable(layout: Layout) -> None:
    if not set(layout.fields.values()) - {"number", "role"}:
        raise InvalidError(gettext("Say which column holds the names, the e-mail addresses or the usernames."))
    for name, count in Counter(layout.fields.values()).items():
        if count > 1 and name not in NAME_FIELDS:
            raise InvalidError(gettext('Only one column can be "%(field)s".', field=FIELDS[name]))


def _text(row: Row, indexes: Sequence[int]) -> str:
    return " ".join(filter(None, (cells.as_name(row.cell(index)) for index in indexes)))


def _entry(row: Row, indexes: dict[str, list[int]]) -> Entry:
    name = ", ".join(filter(None, (_text(row, indexes[part]) for part in NAME_FIELDS)))
    number, email, username = (cells.as_detail(_text(row, indexes[part])) for part in ("number", "email", "username"))
    return Entry(name, number, email or (username if "@" in username else ""), username, row.line)


def _has_details(entry: Entry) -> bool:
    return bool(entry.email or entry.username or (entry.number and not cells.is_date(entry.number)))


def _why_no_student(entry: Entry, staff_role: str, others_have_details: bool) -> Message | None:
    if staff_role:
        return gettext('Has the role "%(role)s"', role=staff_role[:LONGEST])
    if non_students.is_test_student(entry.name, entry.number, entry.username):
        return gettext("A test student")
    is_remark = any(non_students.is_remark(text) for text in (entry.label, entry.number, entry.email) if text)
    is_bare_label = others_have_details and not _has_details(entry) and non_students.is_label(entry.name)
    return gettext("Not a student") if (is_remark and "@" not in entry.email) or is_bare_label else None


def _slipped(row: Row, delimiter: str) -> InvalidError:
    return InvalidError(
        gettext(
            'Line %(line)s: there are more cells than headings. Put quotes around a name that holds "%(sign)s".',
            line=row.line,
            sign=delimiter,
        )
    )


def _checked(entry: Entry) -> Entry:
    if any(len(text) > LONGEST for text in (entry.name, entry.number, entry.email, entry.username)):
        raise InvalidError(
            gettext(
                "Line %(line)s: a cell is too long: it may have %(most)s characters.", line=entry.line, most=LONGEST
            )
        )
    if entry.email and "@" not in entry.email:
        raise InvalidError(
            gettext(
                'Line %(line)s: "%(text)s" is not an e-mail address. Have the cells slipped, at a comma in a name?',
                line=entry.line,
                text=entry.email,
            ),
        )
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", entry.number, re.IGNORECASE):
        raise InvalidError(
            gettext(
                "Line %(line)s: a spreadsheet has cut the student number to %(number)s. Format that column as text.",
                line=entry.line,
                number=entry.number,
            ),
        )
    return entry


def _require_distinct(entries: Sequence[Entry]) -> None:
    """Two students cannot have one number or username. Under two names they can have one address, as siblings do."""
    owners: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        name = " ".join(name_parts(entry.name))
        for what, value in (("number", entry.number), ("username", entry.username), (f"email of {name}", entry.email)):
            if value and (owner := owners.setdefault((what, value.casefold()), entry)) is not entry:
                raise InvalidError(
                    gettext(
                        'Line %(line)s: "%(value)s" is also on line %(other)s, with other details.',
                        line=entry.line,
                        value=value,
                        other=owner.line,
                    ),
                )


def _notes(entries: Sequence[Entry], layout: Layout) -> Iterator[Message]:
    if not layout.heading_line:
        yield gettext("No row was taken for headings, so the first row counts as a student.")
    bare = Counter(f'"{entry.name}"' for entry in entries if not _has_details(entry))
    if 0 < bare.total() < len(entries):
        yield gettext("Only a name is given for %(names)s. Leave out any that is not a student.", names=listed(bare, 9))
    if twice := [name for name, count in bare.items() if count > 1]:
        yield gettext("More than one row has the name %(names)s. Each counts as a student.", names=listed(twice, 9))
    addresses = Counter(entry.email.casefold() for entry in entries if entry.email)
    if shared := [address for address, count in addresses.items() if count > 1]:
        yield gettext("Several students share %(addresses)s. Each has their own account.", addresses=listed(shared, 9))
