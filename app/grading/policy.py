"""What assignments mean for one visitor at one lesson: whether it opens, what counts, and when solutions show."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, and_, bindparam, func, select

from app.accounts.visitors import Visitor
from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.checking.verdict import passes
from app.classes import clock
from app.classes.models import Class, Member
from app.grading import following
from app.grading.models import Assignment, Entry, Sitting, SittingReveal
from app.grading.timing import Timing
from app.kinds.base import Step
from app.progress import reveals, standings, submissions
from app.progress.models import Submission
from app.progress.standings import Standing, Standings
from app.storage.database import Database
from app.text.messages import Message, gettext
from app.text.refusals import NotAllowedError, SignInNeededError

_OF_LESSONS = Assignment.lesson.in_(bindparam("names", expanding=True))
_LIVE = (
    select(Assignment.id, Assignment.lesson, Assignment.exclusive, Assignment.opens_at, Assignment.due_at)
    .join(Class)
    .where(_OF_LESSONS, ~Class.archived)
)
_SEATS = (
    select(Assignment.lesson, Assignment.class_id, Class.name, Class.time_zone, Class.archived, Member.state)
    .add_columns(Assignment.id, Assignment.graded, Assignment.opens_at, Assignment.due_at)
    .add_columns(
        Sitting.id.label("sitting_id"), Sitting.started_at, Sitting.due_at.label("own_due_at"), Sitting.extra_attempts
    )
    .join_from(Member, Class)
    .join(Assignment)
    .outerjoin(Sitting, and_(Sitting.assignment_id == Assignment.id, Sitting.learner_id == Member.learner_id))
    .where(Member.learner_id == bindparam("learner"), Member.state != "removed", _OF_LESSONS)
)
_STANDINGS = (
    select(Entry.sitting_id, Entry.step, Submission.kind)
    .add_columns(func.max(Entry.score), func.count(), func.max(Entry.arrived_at))
    .join_from(Entry, Submission)
    .where(Entry.sitting_id.in_(bindparam("sittings", expanding=True)))
    .group_by(Entry.sitting_id, Entry.step, Submission.kind)
)


@dataclass(frozen=True)
class Seat:
    """The visitor in one class that has assigned the lesson."""

    lesson_name: str
    """The name under which the lesson was assigned."""
    opens_lesson: str | None
    """The lesson's name now. A lesson that a step has only moved to earns that step's points, but is not opened."""
    graded: bool | None
    """Whether the assignment is graded. If that is not known, the lesson says."""
    class_id: int
    class_name: str
    time_zone: str
    archived: bool
    timing: Timing
    """The assignment's times, with the visitor's extension."""
    sitting_id: int | None
    """None while they wait to be admitted."""
    extra_attempts: int
    began_at: datetime


def seats_at(
    connection: Connection, catalog: Catalog, learner_id: int | None, lesson_names: Sequence[str]
) -> list[Seat]:
    """The learner's seats in the assignments of these lessons, in the order of their due times."""
    rows = connection.execute(_SEATS, {"learner": learner_id, "names": lesson_names}).all()
    seats = (_seat(row, _lesson_opened_by(connection, catalog, row)) for row in rows)
    return sorted(seats, key=lambda seat: seat.timing.due_at)


def standings_in(connection: Connection, sitting_ids: Sequence[int]) -> dict[int, Standings]:
    """The standings that count in each of these sittings, by its id."""
    rows: dict[int, list[Sequence[Any]]] = {id: [] for id in sitting_ids}
    for sitting_id, *row in connection.execute(_STANDINGS, {"sittings": sitting_ids}) if rows else ():
        rows[sitting_id].append(row)
    return {id: standings.collect(its_rows) for id, its_rows in rows.items()}


class LessonPolicy:
    def __init__(
        self, database: Database, catalog: Catalog, visitor: Visitor, lesson: Lesson, seats: list[Seat] | None = None
    ) -> None:
        """Without `seats`, they are read when they are first needed."""
        self.database = database
        self.catalog = catalog
        self.visitor = visitor
        self.lesson = lesson
        self._seats = [] if visitor.username is None else seats
        self._shown_standings: dict[int, Standings] = {}

    def load(self, connection: Connection, *, again: bool = False) -> None:
        """Reads the seats on a connection that the caller holds already, so that it never waits for a second."""
        if self.visitor.username is not None and (again or self._seats is None):
            self._seats = seats_at(connection, self.catalog, self.visitor.learner_id, self.lesson.names)
            self._shown_standings = {}

    @property
    def seats(self) -> list[Seat]:
        return [seat for seat in self._all_seats if seat.opens_lesson == self.lesson.name]

    @property
    def _all_seats(self) -> list[Seat]:
        # Not a cached_property: on Python 3.11, all instances would wait for each other's query.
        if self._seats is None:
            with self.database.read() as connection:
                self.load(connection)
        return self._seats or []

    @property
    def sittings(self) -> dict[int, Seat]:
        """The seats that have a sitting in a class that is not archived, by the sitting's id."""
        return _live(self.seats)

    @property
    def as_teacher(self) -> bool:
        """A teacher who takes the lesson in somebody's class is a student in it."""
        return self.visitor.teaches and all(seat.archived for seat in self.seats)

    @property
    def shown_seat(self) -> Seat | None:
        """The seat that is due next. Failing that it is the last that was due, or one of an archived class."""
        live = list(self.sittings.values())
        coming = (seat for seat in live if not seat.timing.has_passed)
        return next(coming, None) or next(reversed(live or [seat for seat in self.seats if seat.sitting_id]), None)

    # Whether the lesson is open

    def refusal(self) -> NotAllowedError | None:
        """Why the visitor may not enter, if they may not."""
        if not self.lesson.spec.graded:
            return None
        if self.visitor.username is None:
            return SignInNeededError(gettext("This lesson is graded. Sign in to take it."))
        if any(seat.timing.has_opened for seat in self.sittings.values()) or self.as_teacher:
            return None
        with self.database.read() as connection:
            assigned = connection.execute(_LIVE, {"names": self.lesson.names}).all()
            ours = [row for row in assigned if _lesson_opened_by(connection, self.catalog, row) == self.lesson.name]
        left_open = any(Timing(row.opens_at, row.due_at).has_opened for row in ours)
        if (self.lesson.spec.public or left_open) and not any(row.exclusive for row in assigned):
            return None
        return NotAllowedError(self._why_closed(is_assigned=bool(assigned)))

    def _why_closed(self, *, is_assigned: bool) -> Message:
        if openings := [(at, seat.time_zone) for seat in self.sittings.values() if (at := seat.timing.opens_at)]:
            return gettext("This lesson opens on %(time)s.", time=clock.shown(*min(openings)))
        if any(not seat.archived for seat in self.seats):
            return gettext("This lesson opens once your teacher has admitted you to the class.")
        if name := next((seat.class_name for seat in self.seats if seat.sitting_id), None):
            return gettext("%(name)s is archived, so this lesson is closed. Your grade in it is final.", name=name)
        if is_assigned:
            return gettext(
                "This lesson is an assignment, and opens only to its classes. If you are in one, use its link to join."
            )
        return gettext(
            "This lesson is graded, and is closed until a teacher assigns it to your class. "
            "Its author can open it to everybody with `public: true`."
        )

    # What counts

    def counting(self, time: datetime) -> dict[int, Seat]:
        """The sittings that work done at this time goes into. A graded one has to have opened."""

        def takes_work(seat: Seat) -> bool:
            graded = self.lesson.spec.graded if seat.graded is None else seat.graded
            return not graded or seat.timing.was_open_at(time)

        return {id: seat for id, seat in _live(self._all_seats).items() if takes_work(seat)}

    @property
    def sitting_id(self) -> int | None:
        """The sitting that the visitor works in: one that is running or, failing that, the last to end.

        Of several that are running, it is the one with most extra attempts, and then the one that began last.
        """
        if running := self._running:
            return max(running, key=lambda id: (running[id].extra_attempts, running[id].began_at, id))
        return next((id for id, seat in reversed(self.sittings.items()) if seat.timing.has_opened), None)

    @property
    def _running(self) -> dict[int, Seat]:
        return {id: seat for id, seat in self.sittings.items() if seat.timing.is_running}

    @property
    def fresh_start(self) -> int | None:
        """The sitting whose submissions alone count for the visitor. None where all that they have done counts."""
        return self.sitting_id if self.lesson.spec.graded else None

    def standing(self, connection: Connection, learner_id: int | None, step: Step) -> Standing:
        if sitting_id := self._fresh_start_on(connection):
            return standings.at_step(standings_in(connection, [sitting_id])[sitting_id], self.lesson, step)
        return standings.at_step(
            standings.of_learner(connection, learner_id, self.lesson.keys(step)), self.lesson, step
        )

    def passing_code(self, connection: Connection, step: Step) -> str | None:
        passed = None
        if sitting_id := self._fresh_start_on(connection):
            passed = Submission.id.in_(
                select(Entry.submission_id).where(Entry.sitting_id == sitting_id, passes(Entry.score))
            )
        return submissions.passing_code(
            connection, self.visitor.learner_id, self.lesson.keys(step), step.answer_kinds, passed
        )

    def revealed(self, connection: Connection, keys: Sequence[str]) -> dict[str, set[str]]:
        """The hints and solutions that have been opened, by key."""
        rows: Sequence[Any]
        if sitting_id := self._fresh_start_on(connection):
            here = SittingReveal.sitting_id == sitting_id, SittingReveal.step.in_(keys)
            rows = connection.execute(select(SittingReveal.step, SittingReveal.what).where(*here)).all()
        else:
            rows = reveals.seen(connection, self.visitor.learner_id, keys)
        found: dict[str, set[str]] = {}
        for key, what in rows:
            found.setdefault(key, set()).add(what)
        return found

    def attempts_left(self, step: Step, standing: Standing, connection: Connection | None = None) -> int | None:
        """None if there is no limit. In several classes at once, it is the most that any of them leaves."""
        if self.lesson.attempt_limit(step) is None:
            return None
        if self.fresh_start is None:
            return self._left(step, standing, max((seat.extra_attempts for seat in self.sittings.values()), default=0))
        if len(self._running) < 2:
            return self._left(step, standing, self.sittings[self.fresh_start].extra_attempts)
        running = self._running
        if connection:
            return max(self.attempts_left_in(connection, step, running).values())
        if not running.keys() <= self._shown_standings.keys():  # a page asks this about each of its steps
            with self.database.read() as reader:
                self._shown_standings = standings_in(reader, list(running))
        return max(self._left_in(self._shown_standings, step, running).values())

    def attempts_left_in(self, connection: Connection, step: Step, sittings: dict[int, Seat]) -> dict[int, int]:
        """The attempts that each sitting has left at a step that has a limit."""
        return self._left_in(standings_in(connection, list(sittings)), step, sittings)

    def _left_in(self, so_far: dict[int, Standings], step: Step, sittings: dict[int, Seat]) -> dict[int, int]:
        return {
            id: self._left(step, standings.at_step(so_far[id], self.lesson, step), seat.extra_attempts)
            for id, seat in sittings.items()
        }

    def _left(self, step: Step, standing: Standing, extra_attempts: int) -> int:
        return max(0, (self.lesson.attempt_limit(step) or 0) + extra_attempts - standing.attempts)

    def _fresh_start_on(self, connection: Connection) -> int | None:
        if self.lesson.spec.graded:
            self.load(connection)
        return self.fresh_start

    # Whether solutions show

    def why_no_solution(self, step: Step, standing: Standing) -> Message | None:
        """None if the visitor may see the solution. The same goes for explanations, and for the marks on gaps."""
        shown = self.lesson.solutions(step)
        if shown == "never":
            return gettext("This answer is not shown.") if step.is_quiz else gettext("This solution is not shown.")
        if self.as_teacher:
            return None
        # Archiving a class early does not bring its due time forward.
        waits = self.lesson.spec.graded and any(
            seat.sitting_id and not seat.timing.has_passed for seat in self._all_seats
        )
        needs_pass = shown == "after_pass" and not standing.passed
        return _SOLUTION_OPENS.get((step.is_quiz, waits, needs_pass))


_SOLUTION_OPENS = {
    (False, True, False): gettext("The solution opens after the due time."),
    (False, False, True): gettext("The solution opens once you have passed."),
    (False, True, True): gettext("The solution opens after the due time, once you have passed."),
    (True, True, False): gettext("The answer opens after the due time."),
    (True, False, True): gettext("The answer opens once you have passed."),
    (True, True, True): gettext("The answer opens after the due time, once you have passed."),
}


def _live(seats: list[Seat]) -> dict[int, Seat]:
    return {seat.sitting_id: seat for seat in seats if seat.sitting_id and not seat.archived}


def _lesson_opened_by(connection: Connection, catalog: Catalog, assignment: Any) -> str | None:
    """The assignment's steps are read only if its lesson has gone from under its name."""
    if catalog.has_lesson(assignment.lesson):
        return str(assignment.lesson)
    row = connection.execute(select(Assignment).where(Assignment.id == assignment.id)).first()
    lesson = following.lesson_of(catalog, row) if row else None
    return lesson.name if lesson else None


def _seat(row: Any, opens_lesson: str | None) -> Seat:
    return Seat(
        lesson_name=row.lesson,
        opens_lesson=opens_lesson,
        graded=row.graded,
        class_id=row.class_id,
        class_name=row.name,
        time_zone=row.time_zone,
        archived=row.archived,
        timing=Timing(row.opens_at, row.due_at).extended_to(row.own_due_at),
        sitting_id=row.sitting_id if row.state == "in" else None,
        extra_attempts=row.extra_attempts or 0,
        began_at=max(row.started_at or datetime.min, row.opens_at or datetime.min),
    )
