"""From a roster's entries to members of a class.

A roster never claims an account that its teacher did not make, whatever the names: where a username is somebody
else's, the student gets another.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, update

from app.accounts import passwords, usernames
from app.accounts.models import Learner
from app.classes import members
from app.classes.members import Student
from app.classes.models import Class, Member
from app.classes.roster_file import Entry
from app.classes.texts import plain
from app.storage.database import now


@dataclass(frozen=True)
class Placement:
    entry: Entry
    username: str
    known: Student | None
    """None where an account has to be made."""
    in_class: bool


def place(
    connection: Connection, class_: Class, entries: Sequence[Entry], strangers: Set[int] = frozenset()
) -> list[Placement]:
    """`strangers` are the lines of those whom the teacher knows to be nobody in the class."""
    seats = Member.class_id == class_.id
    not_turned_away = Member.on_roster | (Member.state != "removed")
    here = _match(entries, members.students(connection, seats, not_turned_away), same_class=True)
    here = {line: student for line, student in here.items() if line not in strangers}
    rest = [entry for entry in entries if entry.line not in here]
    others = Learner.created_by == class_.owner_id, Learner.id.not_in(select(Member.learner_id).where(seats))
    known = here | _match(rest, members.students(connection, *others, Member.on_roster.is_(True)), same_class=False)
    fresh = iter(usernames.free(connection, [_wish(entry) for entry in entries if entry.line not in known]))
    return [
        Placement(entry, student.username if student else next(fresh), student, entry.line in here)
        for entry in entries
        for student in [known.get(entry.line)]
    ]


def enrol(connection: Connection, class_: Class, placements: Sequence[Placement]) -> list[int]:
    """Gives the accounts that it made. For those who are in the class already, it brings the details up to date."""
    accounts = [
        {"username": placement.username, "username_key": passwords.username_key(placement.username)}
        for placement in placements
        if not placement.known
    ]
    made: dict[str | None, int] = {}
    if accounts:
        new = (
            insert(Learner).values(created_at=now(), created_by=class_.owner_id).returning(Learner.username, Learner.id)
        )
        made.update(connection.execute(new, accounts).all())
    seats = []
    for placement in placements:
        entry, known = placement.entry, placement.known
        details = {"name": entry.name, "number": entry.number, "email": entry.email}
        if known and placement.in_class:
            details = {key: value or getattr(known, key) for key, value in details.items()}
            seat = Member.class_id == class_.id, Member.learner_id == known.id
            connection.execute(update(Member).where(*seat).values(on_roster=True, state="in", **details))
        else:
            seats.append({"learner_id": known.id if known else made[placement.username], **details})
    if seats:
        connection.execute(insert(Member).values(class_id=class_.id, on_roster=True, joined_at=now()), seats)
    return list(made.values())


def _match(entries: Sequence[Entry], students: Sequence[Student], *, same_class: bool) -> dict[int, Student]:
    """By the entry's line. Surer signs go first, and each student is matched once."""
    bearers: defaultdict[tuple[int, str], list[Student]] = defaultdict(list)
    for student in students:
        for sign in _signs(student, same_class=same_class):
            bearers[sign].append(student)
    matched: dict[int, Student] = {}
    taken: set[int] = set()
    signs = [(sign, entry) for entry in entries for sign in _signs(entry, same_class=same_class)]
    for sign, entry in sorted(signs, key=lambda pair: pair[0][0]):
        free = (student for student in bearers[sign] if student.id not in taken and not _differ(entry, student))
        if entry.line not in matched and (found := next(free, None)):
            matched[entry.line] = found
            taken.add(found.id)
    return matched


def _signs(person: Entry | Student, *, same_class: bool) -> Iterator[tuple[int, str]]:
    """Across classes a name alone proves nothing, and neither does a number or a username without it."""
    name = " ".join(sorted(_name_parts(person)))
    also = "" if same_class else f" {name}"
    signs = (person.email, ""), (person.number, also), (person.username, also), (name if same_class else "", "")
    return ((rank, sign.casefold() + rest) for rank, (sign, rest) in enumerate(signs) if sign)


def _differ(entry: Entry, student: Student) -> bool:
    """A detail may have been corrected, or a number given to somebody else. What agrees has to outweigh the rest."""
    ours, theirs = _name_parts(entry), _name_parts(student)
    weight = (ours == theirs) - ours.isdisjoint(theirs) + 2 * (entry.username.casefold() == student.username.casefold())
    for one, other, if_equal in ((entry.number, student.number, 1), (entry.email, student.email, 2)):
        if one and other:
            weight += if_equal if one.casefold() == other.casefold() else -1
    return weight <= 0


def _name_parts(person: Entry | Student) -> set[str]:
    """Without their order: "Doe, Jo" is "Jo Doe"."""
    return set(re.findall(r"\w+", plain(person.name))) or {person.name}


def _wish(entry: Entry) -> str:
    return entry.username or entry.email.partition("@")[0] or ".".join(re.findall(r"\w+", plain(entry.name)))
