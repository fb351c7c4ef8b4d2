"""From a roster's entries to members of a class.

A roster never claims an account that its teacher did not make, whatever the names: where a username is somebody
else's, the student gets another.
"""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from sqlalchemy import Connection, bindparam, insert, select, update

from app.accounts import usernames
from app.accounts.models import Learner
from app.classes import matching, members, roster_accounts
from app.classes.matching import Match
from app.classes.models import Class, Member
from app.classes.roster.entries import Entry
from app.classes.texts import fingerprint
from app.storage.database import now
from app.text.messages import ngettext
from app.text.refusals import ConflictError


@dataclass(frozen=True)
class Placement:
    entry: Entry
    match: Match | None
    """None where an account has to be made."""

    @property
    def key(self) -> str:
        """Names the match, so that an answer about one account is never taken for an answer about another."""
        return f"{self.entry.line}-{self.match.student.id}" if self.match else ""


@dataclass(frozen=True)
class Decisions:
    """What the teacher has said in the preview."""

    left_out: Set[int]
    """By line."""
    is_them: Mapping[str, bool]
    """By the key of the placement."""


def place(connection: Connection, class_: Class, entries: Sequence[Entry]) -> list[Placement]:
    seats = Member.class_id == class_.id
    here = members.students(connection, seats, Member.on_roster | (Member.state != "removed"))
    others = Learner.created_by == class_.owner_id, Learner.id.not_in(select(Member.learner_id).where(seats))
    matches = matching.match(entries, here, members.students(connection, *others, Member.on_roster.is_(True)))
    return [Placement(entry, matches.get(entry.line)) for entry in entries]


def version(placements: Sequence[Placement]) -> str:
    """It changes whenever the preview would show other students, or take them for others."""
    return fingerprint(
        [
            (
                vars(one.entry),
                one.match and (one.key, one.match.student.version, one.match.student.state, one.match.doubts),
            )
            for one in placements
        ]
    )


def decide(placements: Sequence[Placement], decisions: Decisions) -> list[Placement]:
    """Those to enrol. It refuses while a doubtful match has no answer."""
    chosen = [
        replace(one, match=None) if decisions.is_them.get(one.key) is False else one
        for one in placements
        if one.entry.line not in decisions.left_out
    ]
    if unanswered := sum(bool(one.match and one.match.doubts and one.key not in decisions.is_them) for one in chosen):
        raise ConflictError(
            ngettext(
                "Nobody is enrolled yet. Say first whether %(count)s student is the one that Rung knows.",
                "Nobody is enrolled yet. Say first whether %(count)s students are the ones that Rung knows.",
                unanswered,
            )
        )
    return chosen


def new_usernames(connection: Connection, placements: Sequence[Placement]) -> dict[int, str]:
    """By line, for those who need an account. A family's address makes nobody's username."""
    addresses = Counter(one.entry.email.casefold() for one in placements)
    wishes = {
        entry.line: roster_accounts.wished_username(
            entry.label, entry.email if addresses[entry.email.casefold()] == 1 else "", entry.username
        )
        for entry in (one.entry for one in placements if not one.match)
    }
    return dict(zip(wishes, usernames.free(connection, list(wishes.values())), strict=True))


def enrol(connection: Connection, class_: Class, placements: Sequence[Placement]) -> list[int]:
    """Gives the accounts that it made. For those who are in the class already, it brings the details up to date."""
    names = new_usernames(connection, placements)
    made = roster_accounts.create(connection, class_.owner_id, list(names.values()))
    seats, changes = [], []
    for placement in placements:
        entry, match = placement.entry, placement.match
        details = {"name": entry.name, "number": entry.number, "email": entry.email, "roster_username": entry.username}
        if match and match.in_class:
            kept = {key: value or getattr(match.student, key) for key, value in details.items()}
            changes.append({"student": match.student.id, **kept})
        else:
            name = entry.name or (match.student.name if match else entry.label)
            seats.append(
                {**details, "name": name, "learner_id": match.student.id if match else made[names[entry.line]]}
            )
    if changes:
        seat = Member.class_id == class_.id, Member.learner_id == bindparam("student")
        connection.execute(update(Member).where(*seat).values(on_roster=True, state="in"), changes)
    if seats:
        connection.execute(insert(Member).values(class_id=class_.id, on_roster=True, joined_at=now()), seats)
    return list(made.values())
