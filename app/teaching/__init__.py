"""The pages of classes, for teachers and students. Each module adds its routes to the one blueprint."""

from app.teaching import (  # noqa: F401
    assignments,
    classes,
    filters,
    gradebook,
    joining,
    people,
    person,
    regrading,
    roster,
    student_work,
)
from app.teaching.addresses import blueprint

__all__ = ["blueprint"]
