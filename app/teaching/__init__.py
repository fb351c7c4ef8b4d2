"""The pages of classes. Each module adds its routes to the one blueprint."""

from app.classes.views import assignments, classes, gradebook, joining, people, regrading, roster
from app.classes.views.routes import blueprint

__all__ = ["assignments", "blueprint", "classes", "gradebook", "joining", "people", "regrading", "roster"]
