"""Who is in a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, case, exists, insert, select, update

from app.accounts.models import Identity, Learner
from app.classes.models import IS_IN, Member
from app.classes.texts import checked_text, fingerprint, is_found, plain
from app.progress.models import Draft, Submission
from app.storage.database import now
from app.text.messages import gettext
from app.text.refusals import ConflictError

# An account that a roster made, and that nobody has entered yet.
UNUSED = and_(
    Learner.created_by.is_not(None),
    Learner.password_hash.is_(None),
    *(~exists().where(table.learner_id == Learner.id) for table in (Identity, Submission, Draft)),
)
_STUDENTS: Select[*tuple[Any, ...]] = (
    select(Learner.id, Learner.username, Member.name, Member.number, Member.email, Member.joined_at)
    .add_columns(
        Member.on_roster, Member.state, Member.roster_username, Member.takeover.is_not(None), Learner.created_by
    )
    .add_columns((Learner.role == "learner") & Learner.disabled_at.is_(None), UNUSED)
    .join_from(Member, Learner)
)


@dataclass(frozen=True)
class Student:
    id: int
    username: str
    name: str
    number: str
    email: str
    joined_at: datetime
    on_roster: bool
    state: str
    roster_username: str
    brought_account: bool
    """Whether they used the roster's link with an account that they had already."""
    created_by: int | None
    is_plain: bool
    """An account that is enabled and has no role but learner."""
    unused: bool

    @property
    def version(self) -> str:
        """A form sends it back, to show which details its page had."""
        return fingerprint([self.name, self.number, self.email])

    def may_be_reset_by(self, teacher_id: int | None) -> bool:
        """Joining a class never hands its teacher the account."""
        return self.is_plain and self.created_by is not None and self.created_by == teacher_id

    def matches(self, search: str) -> bool:
        return is_found(search, f"{self.name} {self.username} {self.number} {self.email}")


def students(connection: Connection, *which: ColumnElement[bool]) -> list[Student]:
    """By name, whatever their state."""
    found = (Student(*row) for row in connection.execute(_STUDENTS.where(*which)))
    return sorted(found, key=lambda student: (plain(student.name), student.id))


def of_class(connection: Connection, class_id: int) -> list[Student]:
    return students(connection, Member.class_id == class_id, IS_IN)


def ids_in(class_id: int) -> Select[int]:
    return select(Member.learner_id).where(Member.class_id == class_id, IS_IN)


def find(connection: Connection, class_id: int, learner_id: int) -> Student | None:
    return next(iter(students(connection, *seat(class_id, learner_id), IS_IN)), None)


def require_as_shown(connection: Connection, class_id: int, learner_id: int, version: str) -> Student:
    """Keeps a page that has been left open from acting on what has changed since."""
    student = find(connection, class_id, learner_id)
    if student is None:
        raise ConflictError(gettext("This student has just left the class."))
    if version not in ("", student.version):
        details = ", ".join(filter(None, [student.name, student.number, student.email]))
        raise ConflictError(
            gettext(
                "Nothing was done, because the details have changed since this page was opened. "
                "They are now: %(details)s. Check the form, and send it again.",
                details=details,
            )
        )
    return student


def waiting(connection: Connection, class_id: int, *which: ColumnElement[bool]) -> list[Student]:
    return students(connection, Member.class_id == class_id, Member.state == "waiting", *which)


def join(connection: Connection, class_id: int, learner_id: int, name: str, *, guarded_lesson_has_opened: bool) -> None:
    """Once a second account would be a gain, or a roster says who belongs, the teacher has to admit them."""
    name = checked_text(name, gettext("Your name"))
    if students(connection, *seat(class_id, learner_id)):
        asks_again = update(Member).where(*seat(class_id, learner_id), ~IS_IN)
        connection.execute(asks_again.values(state="waiting", name=case((Member.on_roster, Member.name), else_=name)))
        return
    has_roster = connection.scalar(select(exists().where(Member.class_id == class_id, Member.on_roster)))
    values = {"name": name, "state": "waiting" if guarded_lesson_has_opened or has_roster else "in"}
    connection.execute(insert(Member).values(class_id=class_id, learner_id=learner_id, joined_at=now(), **values))


def decide(connection: Connection, class_id: int, learner_ids: Sequence[int], *, admit: bool) -> int:
    """Gives the number for whom it holds. It does not overturn a decision that has been made meanwhile."""
    state = "in" if admit else "removed"
    which = Member.class_id == class_id, Member.learner_id.in_(learner_ids), Member.state.in_(["waiting", state])
    return connection.execute(update(Member).where(*which).values(state=state)).rowcount


def describe(connection: Connection, class_id: int, learner_id: int, name: str, number: str, email: str) -> None:
    values = {
        "name": checked_text(name, gettext("Name")),
        "number": checked_text(number, gettext("Student number"), required=False),
        "email": checked_text(email, gettext("E-mail"), required=False),
    }
    connection.execute(update(Member).where(*seat(class_id, learner_id)).values(values))


def remove(connection: Connection, class_id: int, learner_id: int) -> None:
    """Their work, extensions and overrides stay, and count again if they come back."""
    connection.execute(update(Member).where(*seat(class_id, learner_id)).values(state="removed"))


def seat(class_id: int, learner_id: int) -> tuple[ColumnElement[bool], ...]:
    return Member.class_id == class_id, Member.learner_id == learner_id
