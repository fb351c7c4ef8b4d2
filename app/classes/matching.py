"""Which known student each entry of a roster may be. A match that anything speaks against is left to the teacher."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.classes.members import Student
from app.classes.roster.entries import Entry
from app.classes.texts import name_parts
from app.text.messages import Message, gettext

# A name outweighs any one detail, because numbers are given out anew and families share addresses.
_WEIGHTS = {"name": 4, "number": 3, "email": 3, "username": 3}
_DIFFERS = {
    "name": gettext("The names differ."),
    "number": gettext("The student numbers differ."),
    "email": gettext("The e-mail addresses differ."),
    "username": gettext("The usernames differ."),
}
_MOST_BEARERS = 20
"""A detail that more students share, such as a placeholder for an address, points at none of them."""


@dataclass(frozen=True)
class Match:
    student: Student
    in_class: bool
    """Whether this class has a row for them. If not, they are from another class of the same teacher."""
    doubts: tuple[Message, ...] = ()


@dataclass(frozen=True)
class _Pair:
    entry: Entry
    student: Student
    in_class: bool
    agreement: dict[str, bool]
    """For each field that both have, whether it is the same."""

    @property
    def rank(self) -> tuple[int, int, bool]:
        """Lower is better. A fair match in this class comes before one in another, and a poor one after it."""
        score = sum(_WEIGHTS[field] if agrees else -1 for field, agrees in self.agreement.items())
        tier = 1 if not self.in_class else 0 if score >= min(_WEIGHTS.values()) else 2
        return tier, -score, self.student.state == "removed"


def match(entries: Sequence[Entry], here: Sequence[Student], elsewhere: Sequence[Student]) -> dict[int, Match]:
    """By the entry's line. The best pairs go first, and each student is matched once."""
    matches = _unchanged(entries, here)
    taken = {found.student.id for found in matches.values()}
    rest = [entry for entry in entries if entry.line not in matches]
    pairs = [
        *_pairs(rest, [student for student in here if student.id not in taken], in_class=True),
        *(pair for pair in _pairs(rest, elsewhere, in_class=False) if _holds_across_classes(pair)),
    ]
    ranked = sorted(((pair.rank, pair) for pair in pairs), key=lambda item: item[0])
    distinct = {(rank, pair.entry.line, pair.student.id) for rank, pair in ranked}
    by_line = Counter((rank, line) for rank, line, _ in distinct)
    by_student = Counter((rank, student_id) for rank, _, student_id in distinct)
    for rank, pair in ranked:
        if pair.entry.line not in matches and pair.student.id not in taken:
            is_tied = by_line[rank, pair.entry.line] > 1 or by_student[rank, pair.student.id] > 1
            matches[pair.entry.line] = Match(pair.student, pair.in_class, tuple(_doubts(pair, is_tied=is_tied)))
            taken.add(pair.student.id)
    return matches


def _unchanged(entries: Sequence[Entry], here: Sequence[Student]) -> dict[int, Match]:
    """Those whom an earlier roster enrolled with these very details. Of two such, the later one is meant."""
    enrolled: defaultdict[tuple[str, ...], list[Student]] = defaultdict(list)
    for student in sorted(here, key=lambda student: student.joined_at):
        if student.on_roster and student.state == "in":
            enrolled[student.name, student.number, student.email, student.roster_username].append(student)
    return {
        entry.line: Match(same.pop(), in_class=True)
        for entry in entries
        if (same := enrolled[entry.label, entry.number, entry.email, entry.username])
    }


def _pairs(entries: Sequence[Entry], students: Sequence[Student], *, in_class: bool) -> Iterator[_Pair]:
    """Each entry with each student who shares a name or a detail with it."""
    bearers: defaultdict[tuple[str, str], list[Student]] = defaultdict(list)
    for student in students if entries else ():
        for sign in {*_signs(student), ("username", student.roster_username.casefold())}:
            bearers[sign].append(student)
    for sign, sharing in bearers.items():
        if not sign[1] or len({student.id for student in sharing}) > _MOST_BEARERS:
            sharing.clear()
    for entry in entries:
        for student in dict.fromkeys(student for sign in _signs(entry) for student in bearers[sign]):
            yield _Pair(entry, student, in_class, _agreement(entry, student))


def _signs(person: Entry | Student) -> list[tuple[str, str]]:
    details = [(field, getattr(person, field).casefold()) for field in ("number", "email", "username")]
    return [("name", " ".join(sorted(name_parts(person.name)))), *details]


def _agreement(entry: Entry, student: Student) -> dict[str, bool]:
    agreement = {}
    # A roster without names leaves the username or the address in their place.
    if entry.name and (student.name == entry.name or student.name not in (student.roster_username, student.email)):
        agreement["name"] = _is_same_name(entry.name, student.name)
    for field in ("number", "email"):
        if (ours := getattr(entry, field)) and (theirs := getattr(student, field)):
            agreement[field] = ours.casefold() == theirs.casefold()
    if entry.username:
        is_same = entry.username.casefold() in (student.username.casefold(), student.roster_username.casefold())
        # A username that no roster gave says less than a number or an address that agrees.
        if is_same or student.roster_username or not (agreement.get("number") or agreement.get("email")):
            agreement["username"] = is_same
    return agreement


def _is_same_name(one: str, other: str) -> bool:
    """ "Doe, Jo" is "Jo Doe", but "Li Wei" need not be "Wei Li"."""
    order = sorted if ("," in one) != ("," in other) else list
    return order(name_parts(one)) == order(name_parts(other))


def _holds_across_classes(pair: _Pair) -> bool:
    """There a name alone proves nothing, and neither does a number or a username without it."""
    agreed = {field for field, agrees in pair.agreement.items() if agrees}
    return "email" in agreed or len(agreed) > 1


def _doubts(pair: _Pair, *, is_tied: bool) -> Iterator[Message]:
    yield from (_DIFFERS[field] for field, agrees in pair.agreement.items() if not agrees)
    if is_tied:
        yield gettext("Another student or row fits just as well.")
    if pair.student.state != "in" and pair.student.brought_account:
        yield gettext("This account took the place through its link, and was then removed.")
