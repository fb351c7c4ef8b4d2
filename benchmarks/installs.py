"""Installs of any size, filled with made-up learners, classes and attempts."""

import contextlib
import itertools
import random
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, insert

from app.accounts import passwords
from app.accounts.models import Learner
from app.accounts.visitors import Visitor
from app.catalog import loader
from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.classes import clock, service
from app.classes.models import Member
from app.grading import assignments, plans, sittings
from app.grading.timing import Timing
from app.kinds.code import CodeStep
from app.progress import standings
from app.progress.models import Draft, Mark, Reveal, Submission
from app.settings import Settings, paths
from app.storage.database import Database, Model, now
from app.text.messages import gettext
from tests.support.server import PASSWORD

MODEL_LESSON = next(paths.LESSONS.glob("clustering/*-k-means-by-hand.yaml"))
SOLUTION = loader.load_lesson(MODEL_LESSON, "c").steps["assign"].model_dump()["solution"]
"""Of its step `assign`."""
TEACHER = "learner0"
"""Teaches class 1, whose students are learner1 and onwards."""
_PER_COURSE = 20
_ASSIGNED = 30
_OTHER_CLASSES = 120
_ATTEMPTS_EACH = 500
_TEACHER = Visitor("", learner_id=1, role="teacher")
_FEEDBACK = gettext("Line %(line)s is not what is expected.", line=1)
_TERM = timedelta(days=90)


@dataclass(frozen=True)
class Size:
    lessons: int
    students: int
    """In the first class. Each has made 500 attempts at its 30 assignments."""
    others: int = 0
    """In further classes of 120."""
    other_attempts: int = 0


SMALL = Size(lessons=40, students=30)
LARGE = Size(lessons=2000, students=1000, others=9000, other_attempts=500_000)


def shipped_solutions() -> dict[str, str]:
    """By key, for each code step that can be checked by itself, again and again."""
    return {
        lesson.key(step): step.solution
        for course in Catalog(paths.LESSONS).courses()
        for lesson in course.ordered
        for step in lesson.steps.values()
        if isinstance(step, CodeStep) and step.solution and not (step.uses or lesson.attempt_limit(step))
    }


def copy_lessons(folder: Path, count: int) -> None:
    for number in range(count):
        (course := folder / f"c{number // _PER_COURSE}").mkdir(parents=True, exist_ok=True)
        shutil.copy(MODEL_LESSON, course / f"{number}-l{number}.yaml")


@contextlib.contextmanager
def with_accounts(data: Path, count: int) -> Iterator[Connection]:
    """A new database in which learner0, learner1 and so on have the ids 1, 2 and so on."""
    data.mkdir(mode=0o700, parents=True)
    password_hash = passwords.hashed(PASSWORD)
    with contextlib.closing(Database(Settings(data=data))) as database:
        database.migrate()
        with database.write() as connection:
            names = (f"learner{number}" for number in range(count))
            accounts = [{"username": name, "username_key": name, "role": "learner"} for name in names]
            accounts[0]["role"] = "teacher"
            connection.execute(insert(Learner).values(password_hash=password_hash, created_at=now()), accounts)
            yield connection


def build(folder: Path, size: Size) -> None:
    """Into the folders `lessons` and `data`."""
    copy_lessons(folder / "lessons", size.lessons)
    catalog = Catalog(folder / "lessons")
    found = (catalog.lesson(f"c{number // _PER_COURSE}", f"l{number}") for number in range(_ASSIGNED))
    lessons = [pair[1] for pair in found if pair]
    students = range(2, 2 + size.students)
    others = range(students.stop, students.stop + size.others)
    with with_accounts(folder / "data", others.stop - 1) as connection:
        for group in (students, *(others[start:][:_OTHER_CLASSES] for start in range(0, size.others, _OTHER_CLASSES))):
            class_id = service.create(connection, _TEACHER, f"Class of {group[0]}", "Europe/Berlin")
            class_ = service.lock(connection, class_id)
            seats = [{"learner_id": id, "name": f"Student {id}", "number": str(10**7 + id)} for id in group]
            connection.execute(insert(Member).values(class_id=class_id, joined_at=now()), seats)
            for number, lesson in enumerate(lessons):
                due_at = now() - _TERM + _TERM * (number + 3) / _ASSIGNED
                choices = assignments.Choices(Timing(None, due_at), True, clock.as_typed(due_at, class_.time_zone))
                assignments.assign(connection, catalog, class_, [lesson], choices)
        chance, ids = random.Random(0), itertools.count(1)
        for number, lesson in enumerate(lessons):
            tries = [
                *_share(students, size.students * _ATTEMPTS_EACH, number),
                *_share(others, size.other_attempts, number),
            ]
            chance.shuffle(tries)
            work = _work(lesson, tries, number, chance, ids)
            for table, rows in work.items():
                connection.execute(insert(table), rows)
            standings.refresh(connection, {(row["learner_id"], row["step"]) for row in work[Submission]})
        sittings.bring_up_to_date(connection, plans.where(connection, catalog))


def _share(learners: range, attempts: int, number: int) -> Iterator[int]:
    """Who makes each of the attempts at the lesson with this number."""
    start, stop = (attempts * edge // _ASSIGNED for edge in (number, number + 1))
    return itertools.islice(itertools.cycle(learners), start, stop)


def _work(
    lesson: Lesson, tries: list[int], number: int, chance: random.Random, ids: Iterator[int]
) -> dict[type[Model], list[Any]]:
    submissions, marks, drafts, reveals = [], [], {}, {}
    steps = list(lesson.steps.values())
    for index, learner_id in enumerate(tries):
        step = chance.choices(steps, [4 if isinstance(step, CodeStep) else 1 for step in steps])[0]
        at = now() - _TERM + _TERM * (number + index / len(tries)) / _ASSIGNED
        where = {"learner_id": learner_id, "step": lesson.key(step)}
        answer, wrong = getattr(step, "lines", None), None
        if isinstance(step, CodeStep):
            wrong = f"print({chance.randrange(40)})" if chance.random() < 0.7 else None
            answer = f"{wrong or step.solution}\n# {index}"
            drafts[learner_id, step.id] = {**where, "code": answer, "revision": 1, "saved_at": at}
            if chance.random() < 0.1:
                reveals[learner_id, step.id] = {**where, "what": "hint 1", "at": at}
        verdict = {"score": float(not wrong), "symptom": wrong, "feedback": wrong and _FEEDBACK}
        id, kind = next(ids), step.answer_kinds[0]
        submissions.append({**where, "id": id, "kind": kind, "answer": answer, "arrived_at": at})
        given = {"submission_id": id, "source": "check", "given_at": at, "content_hash": lesson.content_hash(step)}
        marks.append({**verdict, **given})
    return {Submission: submissions, Mark: marks, Draft: list(drafts.values()), Reveal: list(reveals.values())}
