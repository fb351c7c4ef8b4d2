"""Which row holds the headings, and what each column is. Rung guesses both, and the teacher can correct them."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.classes.roster import cells, headings, non_students
from app.classes.roster.file import HEADINGS_WITHIN_ROWS, Row, Table
from app.classes.texts import name_parts
from app.text.messages import gettext

FIELDS = {
    "name": gettext("Name"),
    "first": gettext("First name"),
    "last": gettext("Last name"),
    "number": gettext("Student number"),
    "email": gettext("E-mail"),
    "username": gettext("Username"),
    "role": gettext("Role"),
}
NAME_FIELDS = ("last", "name", "first")
_SAMPLE_ROWS = 100
_LEADING_COLUMNS = 30
"""Beyond these, a gradebook has only points."""


@dataclass(frozen=True)
class Layout:
    heading_line: int
    """0 if no row holds headings."""
    fields: dict[int, str]
    """By the column's index, for the columns that are used."""

    def indexes(self, field: str) -> list[int]:
        return sorted(index for index, chosen in self.fields.items() if chosen == field)


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    sample: list[str]
    """The cell of each of the first rows, which may be empty."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.sample if cell]

    def mostly(self, holds: Callable[[str], bool]) -> bool:
        return 2 * sum(map(holds, self.filled)) > len(self.filled)

    @property
    def varies(self) -> bool:
        """As what belongs to one student does, and a section or a department does not."""
        distinct = len(set(self.filled))
        return 2 * distinct >= len(self.sample) and distinct >= min(2, len(self.filled))

    def includes(self, other: "Column") -> bool:
        """Whether it holds whole names, of which the other column has a part."""
        pairs = [pair for pair in zip(self.sample, other.sample, strict=True) if all(pair)]
        return 2 * sum(set(name_parts(part)) <= set(name_parts(whole)) for whole, part in pairs) > len(pairs)


def heading_row(table: Table, heading_line: int) -> Row:
    return next((row for row in table.rows if row.line == heading_line), Row(0, []))


def columns(table: Table, heading_line: int) -> list[Column]:
    """All that have a heading or a cell."""
    top = heading_row(table, heading_line)
    body = [row for row in table.rows if row.line > heading_line and row.cells != top.cells]
    used = {index for row in (top, *body) for index, cell in enumerate(row.cells) if cell}
    sample = [row for row in body[:_SAMPLE_ROWS] if not non_students.is_remark(next(filter(None, row.cells)))]
    return [
        Column(index, top.cell(index), [cells.as_detail(row.cell(index)) for row in sample]) for index in sorted(used)
    ]


def guess(table: Table) -> Layout:
    heading_line = _known_headings(table) or _unknown_headings(table)
    found = columns(table, heading_line)
    taken = _by_heading(found)
    _settle_names(taken)
    fields = {column.index: field for field, column in taken.items()}
    free = [one for one in found if not (headings.field_of(one.heading) or headings.names_something_else(one.heading))]
    for field, fits in (("email", _holds_addresses), ("number", _holds_numbers)):
        # Between two that fit, only the teacher can choose.
        if field not in taken and len(fitting := list(filter(fits, free))) == 1:
            fields[fitting[0].index] = field
    fields |= _names_by_cells([one for one in free if one.index not in fields], taken)
    if "role" not in taken:
        roles = (one for one in free if one.index not in fields and one.mostly(non_students.is_known_role))
        fields |= {one.index: "role" for one in list(roles)[:1]}
    if list(fields.values()).count("first") + list(fields.values()).count("last") == 1:
        fields = {index: "name" if field in NAME_FIELDS else field for index, field in fields.items()}
    return Layout(heading_line, fields)


def _known_headings(table: Table) -> int:
    """A title such as "Name, Spring term" may stand above the headings, but it names fewer fields or is narrower."""
    rows = table.rows[:HEADINGS_WITHIN_ROWS]
    best = max(rows, key=lambda row: (headings.count_known(row.cells), _width(row), -row.line))
    count = headings.count_known(best.cells)
    if count == 1 and _width(heading_row(table, other := _unknown_headings(table))) > _width(best):
        return other
    return best.line if count else 0


def _unknown_headings(table: Table) -> int:
    """In any language, headings are the words that stand above a column of numbers or addresses."""
    rows = table.rows[: 2 * HEADINGS_WITHIN_ROWS]
    counts = [sum(cells.is_number_or_address(row.cell(index)) for row in rows) for index in range(_LEADING_COLUMNS)]
    if not any(counts):
        return 0
    index = counts.index(max(counts))
    with_data = [row for row in rows if cells.is_number_or_address(row.cell(index))]
    usual = statistics.median_low(map(_width, with_data))
    first = next(row for row in with_data if _width(row) >= usual)
    above = [row for row in rows if row.line < first.line and cells.as_detail(row.cell(index)) and row not in with_data]
    fitting = [row for row in above if _width(row) >= usual and not any(map(cells.is_address, row.cells))]
    return max(fitting, key=lambda row: (_width(row), row.line)).line if fitting else 0


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))


def _by_heading(found: Sequence[Column]) -> dict[str, Column]:
    """A heading such as "Student" or "ID" stands over all sorts of things, so its cells have a say."""
    claims = []
    for column in found:
        if known := headings.field_of(column.heading):
            field, rank = known
            if field in ("name", "number") and column.mostly(cells.is_address):
                field, rank = "email", rank + 100
            elif field == "name" and column.mostly(str.isdecimal):
                field, rank = "number", rank + 100
            if field != "role" or any(map(non_students.is_known_role, column.filled)):
                claims.append((not column.filled, rank, column.index, field, column))
    return {field: column for *_, field, column in sorted(claims, reverse=True)}


def _settle_names(taken: dict[str, Column]) -> None:
    """Beside a surname, "Name" may be the whole name or the first. Beside "Vorname" it is mostly the last."""
    parts = [field for field in ("first", "last") if field in taken]
    if "name" not in taken or not parts:
        return
    name = taken["name"]
    if any(name.includes(taken[part]) and len(name.filled) >= len(taken[part].filled) for part in parts):
        for part in parts:
            del taken[part]
    elif len(parts) == 1:
        taken["first" if parts == ["last"] else "last"] = taken.pop("name")
    else:
        del taken["name"]


def _names_by_cells(free: Sequence[Column], taken: dict[str, Column]) -> dict[int, str]:
    """The parts of a name stand side by side. Without a heading, nothing tells which of them is the surname."""
    namelike = {column.index: column for column in free if column.mostly(cells.is_name)}
    if {"first", "last"} <= taken.keys() or ("name" in taken and not taken["name"].mostly(_is_part_of_a_name)):
        return {}
    for part, other in (("name", "name"), ("first", "last"), ("last", "first")):
        if part in taken:
            beside = [index for index in (taken[part].index + 1, taken[part].index - 1) if index in namelike]
            return {index: other for index in beside[:1] if namelike[index].varies}
    for index, column in namelike.items():
        following = namelike.get(index + 1)
        if following and following.varies and column.mostly(_is_part_of_a_name):
            return {index: "name", index + 1: "name"}
        if column.varies:
            return {index: "name"}
    return {}


def _is_part_of_a_name(text: str) -> bool:
    return " " not in text


def _holds_addresses(column: Column) -> bool:
    return column.mostly(cells.is_address) and column.varies


def _holds_numbers(column: Column) -> bool:
    """Short ones are more likely to be points, or to count the rows."""
    is_long = column.mostly(lambda cell: cells.is_number(cell) and sum(map(str.isdigit, cell)) >= 4)
    return is_long and column.varies and len(set(column.filled)) == len(column.filled)
