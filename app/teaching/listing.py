"""Long lists, searched and cut into pages as the address asks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from flask import request

from app.classes.members import Student
from app.grading.former_students import Record

_STUDENTS_ON_A_PAGE = 150


def page_number(name: str = "page") -> int:
    return min(max(1, request.args.get(name, 1, type=int)), 10**6)


@dataclass(frozen=True)
class Listing:
    """One page of a class's students."""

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
