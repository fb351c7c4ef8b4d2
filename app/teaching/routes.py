"""What the pages of classes share: who may open them, what an address names, and forms that come back on an error."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, current_app, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from app.accounts import session
from app.classes import clock, members, service
from app.classes.members import Student
from app.classes.models import Class
from app.errors import RefusalError
from app.grading import archiving, sittings
from app.grading.errors import GradingError, QuestionError
from app.grading.former_students import Record
from app.grading.models import Assignment
from app.grading.plans import Plan
from app.kinds.base import answer_text
from app.services import services
from app.text.wording import counted
from app.web import statuses

blueprint = Blueprint("classes", __name__)
blueprint.add_app_template_filter(clock.shown, "local")
blueprint.add_app_template_filter(clock.as_typed)
blueprint.add_app_template_filter(counted)
blueprint.add_app_template_filter(answer_text)

View = Callable[..., ResponseReturnValue]

_ID = "int(max=2147483647)"
CLASS = f"/classes/<{_ID}:class_id>"
ASSIGNMENT = f"{CLASS}/assignments/<{_ID}:assignment_id>"
STUDENT = f"/people/<{_ID}:learner_id>"
_STUDENTS_ON_A_PAGE = 150


@blueprint.app_template_filter()
def points(value: float) -> str:
    return f"{round(value, 2):.10g}"


@blueprint.app_template_filter()
def as_points(value: float) -> str:
    return f"{points(value)} point{'' if value == 1 else 's'}"


@blueprint.app_template_global()
def waiting_in(class_: Class) -> list[Student]:
    with services().database.read() as connection:
        return members.waiting(connection, class_.id)


def not_found() -> RefusalError:
    return RefusalError(404, "There is nothing of yours at this address.")


def for_teachers(method: str, rule: str, *, again: View | None = None) -> Callable[[View], View]:
    """A route for the teacher of the class that it names. The view gets `class_`, and `plan` and `student` if named.

    If the view refuses, `again` shows the page that the form was on, with the reason and what was typed.
    """

    def register(view: View) -> View:
        @functools.wraps(view)
        def handle(**ids: int) -> ResponseReturnValue:
            named = _look_up(**ids)
            if again is None:
                return view(**named)
            return or_again(lambda: view(**named), lambda: again(**named))

        blueprint.add_url_rule(rule, view_func=handle, methods=[method])
        return view

    return register


def or_again(act: Callable[[], ResponseReturnValue], again: Callable[[], Any]) -> ResponseReturnValue:
    try:
        return act()
    except RefusalError as refusal:
        g.error = str(refusal)
        return again(), refusal.status
    except QuestionError as question:
        g.question = question
        return again(), statuses.as_refusal(question).status
    except GradingError as error:
        g.error = str(error)
        return again(), statuses.as_refusal(error).status


@contextlib.contextmanager
def changing(class_: Class, *, even_if_archived: bool = False) -> Iterator[Connection]:
    try:
        with services().database.write() as connection:
            (service.lock if even_if_archived else archiving.lock_for_change)(connection, class_.id)
            yield connection
    except IntegrityError:
        raise RefusalError(409, "Somebody has just changed what this refers to. Nothing is saved; try again.") from None


def done(message: str, endpoint: str, **ids: Any) -> ResponseReturnValue:
    """Leads on to a page whose address takes its ids from this one's."""
    flash(message)
    return redirect(link(endpoint, **ids), 303)


@blueprint.app_template_global("class_url")
def link(endpoint: str, **values: Any) -> str:
    needed = next(current_app.url_map.iter_rules(f"classes.{endpoint}")).arguments
    here = {name: value for name, value in (request.view_args or {}).items() if name in needed}
    return url_for(f"classes.{endpoint}", **here | values)


def plans_of(class_id: int) -> list[Plan]:
    return sittings.current_plans(services().database, services().catalog, Assignment.class_id == class_id)


def me() -> int:
    learner_id = session.require_account().learner_id
    assert learner_id is not None
    return learner_id


def typed(name: str) -> str:
    return request.form.get(name, "")


def page_number(name: str = "page") -> int:
    return min(max(1, request.args.get(name, 1, type=int)), 10**6)


@dataclass(frozen=True)
class Listing:
    """One page of a class's students, as the address asks for it."""

    shown: Sequence[Student | Record]
    total: int
    search: str
    page: int
    pages: int

    @classmethod
    def of(cls, students: Sequence[Student | Record]) -> "Listing":
        search = request.args.get("search", "")[:200]
        found = [student for student in students if student.matches(search)] if search else students
        pages = max(1, math.ceil(len(found) / _STUDENTS_ON_A_PAGE))
        page = min(page_number(), pages)
        return cls(found[(page - 1) * _STUDENTS_ON_A_PAGE :][:_STUDENTS_ON_A_PAGE], len(students), search, page, pages)


def _look_up(class_id: int, assignment_id: int | None = None, learner_id: int | None = None) -> dict[str, object]:
    visitor = session.require_account()
    with services().database.read() as connection:
        class_ = service.find(connection, class_id)
        if class_ is None or not service.may_teach(visitor, class_):
            raise not_found()
        named: dict[str, object] = {"class_": class_}
        if learner_id is not None:
            named["student"] = members.find(connection, class_id, learner_id)
    if assignment_id is not None:
        which = Assignment.id == assignment_id, Assignment.class_id == class_id
        named["plan"] = next(iter(sittings.current_plans(services().database, services().catalog, *which)), None)
    if None in named.values():
        raise not_found()
    return named
