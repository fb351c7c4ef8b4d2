"""Warns of what an author may not expect of a graded lesson."""

from collections.abc import Iterator

from app.catalog.models import Lesson
from app.catalog.problems import Problem


def problems(lesson: Lesson) -> Iterator[Problem]:
    if not lesson.spec.graded:
        return
    # An author who writes `public: false` knows that the lesson is closed, and gets no warning.
    if "public" not in lesson.spec.model_fields_set:
        yield lesson.problem(
            ("graded",),
            'this graded lesson is closed until a teacher assigns it. Add "public: true" to let any signed-in learner '
            'take it, or "public: false" to keep it closed without this warning',
            warning=True,
        )
    for index, step in enumerate(lesson.steps.values()):
        limit = lesson.attempt_limit(step)
        if step.points and limit and step.guesses_needed is not None and step.guesses_needed <= limit:
            yield lesson.problem(
                ("steps", index, "attempts"),
                "guessing is sure of full marks at this step. Give it fewer attempts, or more to choose from",
                warning=True,
            )
