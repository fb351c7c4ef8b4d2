"""The pages of classes, for teachers and students. Each module adds its routes to the one blueprint."""

from app.teaching import assignments, classes, gradebook, joining, people, regrading, roster
from app.teaching.routes import blueprint

__all__ = ["assignments", "blueprint", "classes", "gradebook", "joining", "people", "regrading", "roster"]
