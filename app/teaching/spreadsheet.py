"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from app.classes import clock
from app.classes.members import Student
from app.grading.former_students import Record
from app.grading.grades import Grades
from app.text.messages import gettext

Cell = str | float | None

_WHO = (gettext("Name"), gettext("Student number"), gettext("Email"), gettext("Username"))
_DETAILS = (
    gettext("Assignment"),
    gettext("Due"),
    gettext("Points"),
    gettext("Out of"),
    gettext("Earned in time"),
    gettext("With late work"),
    gettext("Override reason"),
    gettext("Attempts"),
    gettext("Hints"),
    gettext("Solutions seen"),
)
# A spreadsheet runs what starts with one of these. One that expects the other delimiter starts a cell there too.
_FORMULA = r"(^|OTHER)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])"
# It would read these as numbers or dates, and lose their zeros or digits.
_MANGLED = re.compile(r"0\d+|\d{12,}|\d+[Ee]\d+|\d+[-/]\d+([-/]\d+)?")


def as_csv(rows: Iterable[Sequence[Cell]], *, decimal_comma: bool = False) -> bytes:
    """With `decimal_comma`, for the regions where a spreadsheet expects that, and semicolons between cells."""

    formula = re.compile(_FORMULA.replace("OTHER", "," if decimal_comma else ";"))

    def written(cell: Cell) -> str:
        if isinstance(cell, str):
            return f"'{cell}" if _MANGLED.fullmatch(cell) else formula.sub(r"\1'", cell)
        return "" if cell is None else f"{cell:.10g}".replace(".", "," if decimal_comma else ".")

    text = io.StringIO()
    csv.writer(text, delimiter=";" if decimal_comma else ",").writerows(map(written, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def gradebook(students: Sequence[Student], former: Sequence[Record], grades: Grades) -> Iterator[list[Cell]]:
    """A row for each student. Work that was never begun is left empty."""
    titles = [
        gettext("%(title)s (of %(points)s)", title=plan.title, points=f"{plan.points:g}") for plan in grades.plans
    ]
    yield [*_WHO, *titles, gettext("Total (of %(points)s)", points=f"{sum(plan.points for plan in grades.plans):g}")]
    for student in students:
        points = [None if grade.is_blank else grade.points for grade in grades.row(student.id)]
        yield [*_who(student), *points, round(sum(filter(None, points)), 2)]
    for record in former:
        points = [record.points.get(plan.id) for plan in grades.plans]
        yield [record.name, None, None, None, *points, round(sum(record.points.values()), 2)]


def details(students: Sequence[Student], former: Sequence[Record], grades: Grades, zone: str) -> Iterator[list[Cell]]:
    """A row for each student and assignment."""
    yield [*_WHO, *_DETAILS]
    for student in students:
        for grade in grades.row(student.id):
            due = clock.as_typed(grade.timing.due_at, zone).replace("T", " ")
            reason = None if grade.override is None else grade.reason
            points = grade.points, grade.plan.points, grade.earned, grade.with_late_work
            effort = grade.attempts, grade.hints, grade.solutions
            yield [*_who(student), grade.plan.title, due, *points, reason, *effort]
    for record in former:
        for plan in grades.plans:
            points_of = record.points.get(plan.id, 0), plan.points
            yield [record.name, None, None, None, plan.title, None, *points_of, *[None] * 6]


def links(students: Iterable[tuple[Student, str]]) -> Iterator[list[Cell]]:
    yield [*_WHO, gettext("Link")]
    for student, link in students:
        yield [*_who(student), link]


def _who(student: Student) -> tuple[str, ...]:
    return student.name, student.number, student.email, student.username
