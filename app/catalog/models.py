"""Courses and lessons, as written and as served."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from app.catalog import files, prose, versions
from app.catalog.document import Document
from app.catalog.problems import Problem
from app.checking.spec import Location, Many, Markdown, Prose, Spec, Verbatim
from app.kinds.base import Solutions, Step

_GRADED_QUIZ_ATTEMPTS = 2


class CourseFile(Spec):
    title: Prose = ""
    """By default, the folder's name."""
    summary: Markdown = ""
    """A few sentences for the course's card."""
    order: float = 1000
    """Courses are listed from the lowest number up."""


class LessonFile(Spec):
    title: Annotated[Prose, Field(min_length=1)]
    """The lesson's name."""
    section: Prose = ""
    """Neighbouring lessons with the same section are grouped under it."""
    summary: Prose = ""
    """One sentence for the course map."""
    difficulty: Prose = ""
    """A word for the badge, such as `easy`, `medium` or `hard`."""
    setup: Verbatim = ""
    """Runs before every program of the lesson, unseen and with its output dropped. It is not secret."""
    files: Many[str] = ()
    """Paths relative to the course. A run finds each file at the same relative path."""
    graded: bool = False
    """Requires sign-in, opens only through an assignment, makes `after_pass` the default and gives quiz steps two
    attempts, or one where two would be enough to guess."""
    public: bool = False
    """Lets any signed-in learner take a graded lesson, except while a class has it assigned for itself."""
    solutions: Solutions | None = None
    """When solutions and explanations may reach the browser. The default is `on_request`, which is recorded."""
    layout: Literal["steps", "page"] = "steps"
    """`page` makes a lab: every step on one page, with one total."""
    steps: Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]
    """The steps, in order."""


@dataclass(frozen=True, eq=False)
class Lesson:
    course_id: str
    id: str
    number: float
    path: Path
    stamp: files.Stamp | None
    """The stamp of its file when it loaded."""
    spec: LessonFile
    steps: Mapping[str, Step]
    images: frozenset[str]
    """Paths, relative to the course, that its Markdown shows."""
    lines: Mapping[Location, int] = field(repr=False)

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def folder(self) -> Path:
        return self.path.parent

    @cached_property
    def points(self) -> float:
        return sum(step.points for step in self.steps.values())

    @property
    def name(self) -> str:
        return f"{self.course_id}/{self.id}"

    @cached_property
    def names(self) -> list[str]:
        """The lesson's own name, and the names of the lessons that its steps have moved from."""
        return list({key.rpartition("/")[0] for key in self.all_keys})

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each step's position in the lesson, by id and counted from 1."""
        return {id: position for position, id in enumerate(self.steps, 1)}

    def key(self, step: Step) -> str:
        return f"{self.name}/{step.id}"

    def keys(self, step: Step) -> list[str]:
        """The step's key, then its former ones."""
        if not step.was:
            return [self.key(step)]
        own = [self.course_id, self.id]
        former_keys = ("/".join([*own[: 2 - former.count("/")], former]) for former in step.was)
        return list(dict.fromkeys([self.key(step), *former_keys]))

    @cached_property
    def all_keys(self) -> list[str]:
        return [key for step in self.steps.values() for key in self.keys(step)]

    def problem(self, location: Location, message: str, *, warning: bool = False) -> Problem:
        return Problem.at(self.path, self.lines, location, message, warning=warning)

    def solutions(self, step: Step) -> Solutions:
        return step.solutions or self.spec.solutions or ("after_pass" if self.spec.graded else "on_request")

    def attempt_limit(self, step: Step) -> int | None:
        if step.attempts or not (self.spec.graded and step.is_quiz):
            return step.attempts
        can_be_guessed = step.guesses_needed is not None and step.guesses_needed <= _GRADED_QUIZ_ATTEMPTS
        return 1 if can_be_guessed else _GRADED_QUIZ_ATTEMPTS

    def content_hash(self, step: Step) -> str:
        """Returns a hash that changes with whatever can change a verdict of the step, and with nothing else."""
        written, file_names = self._versions[step.id]
        return versions.with_files(written, self.folder, file_names)

    @cached_property
    def _versions(self) -> dict[str, versions.Written]:
        return versions.of_steps(self.steps, self.spec.setup, self.spec.files)


@dataclass(frozen=True, eq=False)
class Course:
    id: str
    spec: CourseFile
    lessons: Mapping[str, Lesson]
    file: Document | None = field(default=None, repr=False)
    """Where `spec` was read from, if the course has a file of its own."""

    @property
    def title(self) -> str:
        return self.spec.title or self.id.replace("-", " ").replace("_", " ").capitalize()

    @property
    def folder(self) -> Path:
        return self.ordered[0].folder

    @cached_property
    def images(self) -> frozenset[str]:
        """Paths, relative to the course, of the images that its summary shows."""
        return frozenset(
            name for name in prose.images(self.spec.summary) if name.lower().endswith(files.IMAGE_SUFFIXES)
        )

    @cached_property
    def ordered(self) -> list[Lesson]:
        return list(self.lessons.values())

    @cached_property
    def sections(self) -> list[tuple[str, list[Lesson]]]:
        return [(name, list(lessons)) for name, lessons in groupby(self.ordered, lambda lesson: lesson.spec.section)]

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each lesson's position in the course, by id and counted from 1."""
        return {id: position for position, id in enumerate(self.lessons, 1)}

    @cached_property
    def lessons_with_former_keys(self) -> set[str]:
        return {lesson.id for lesson in self.ordered if any(step.was for step in lesson.steps.values())}

    @cached_property
    def graded_lessons(self) -> list[Lesson]:
        return [lesson for lesson in self.ordered if lesson.spec.graded]

    def lesson_after(self, lesson: Lesson, by: int = 1) -> Lesson | None:
        index = self.positions[lesson.id] - 1 + by
        return self.ordered[index] if 0 <= index < len(self.ordered) else None
