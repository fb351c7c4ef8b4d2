"""The courses under one folder, as they are on disk now.

Nothing watches the files. Each look-up compares the stamps of only what it is about to show, so a page costs the
same however many lessons there are, and an edit shows on the very next request.
"""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from app.catalog import loader
from app.catalog.absences import Absences, LessonsAwayError
from app.catalog.document import Document
from app.catalog.files import LESSON_SUFFIXES, Stamp, stamp
from app.catalog.models import Course, CourseFile, Lesson
from app.catalog.problems import BadFileError, Problem

T = TypeVar("T")
Report = Callable[[Problem], None]


@dataclass
class _LoadedFile(Generic[T]):
    stamp: Stamp | None = None
    good: T | None = None
    """The last version that loaded."""
    problems: tuple[Problem, ...] = ()

    def update(self, path: Path, load: Callable[[Path], T]) -> bool:
        """Whether anything changed. A broken file is always tried again: the cure may lie in another file."""
        current = stamp(path)
        if current == self.stamp and not self.problems:
            return False
        before = self.good, self.problems
        try:
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(path.parent.resolve()):
                raise BadFileError([Problem(path, 1, "this is a link to a file outside the course.")])
            self.good, self.problems = load(path), ()
        except BadFileError as error:
            self.problems = tuple(error.problems)
        self.stamp = current
        return (self.good, self.problems) != before


class _CourseFolder:
    """One course's folder."""

    def __init__(self, folder: Path, report: Report, absences: Absences) -> None:
        self._folder = folder
        self._absences = absences
        self._report = report
        self._lock = threading.Lock()
        self._stamp: Stamp | None = None
        self._lessons: dict[Path, _LoadedFile[Lesson]] = {}
        self._about: dict[Path, _LoadedFile[tuple[CourseFile, Document]]] = {}
        self.course = Course(_course_id(folder), CourseFile(), {})
        self.problems: list[Problem] = []

    def quick_scan(self, lesson_id: str | None = None) -> Course:
        """Notices files that came or went, and edits to the course file and this one lesson."""
        lesson = self.course.lessons.get(lesson_id or "")
        watched: dict[Path, _LoadedFile[Any] | None] = dict(self._about)
        if lesson:
            watched[lesson.path] = self._lessons.get(lesson.path)
        edited = any(entry is None or entry.stamp != stamp(path) or entry.problems for path, entry in watched.items())
        if edited or stamp(self._folder) != self._stamp or (lesson_id and not lesson) or not self.course.lessons:
            return self.scan()
        return self.course

    def scan(self) -> Course:
        with self._lock:
            folder_stamp = stamp(self._folder)
            paths = _yaml_files(self._folder)
            changed = set(paths) != {*self._lessons, *self._about}
            self._about = {path: self._about.get(path) or _LoadedFile() for path in paths if path.stem == "course"}
            self._lessons = {path: self._lessons.get(path) or _LoadedFile() for path in paths if path.stem != "course"}
            stamps = {path: entry.stamp for entries in (self._about, self._lessons) for path, entry in entries.items()}
            for path, about in self._about.items():
                changed |= about.update(path, loader.load_course_file)
            for path, entry in self._lessons.items():
                changed |= entry.update(path, lambda path: loader.load_lesson(path, self.course.id))
            if changed:
                self._assemble(stamps)
            self._stamp = folder_stamp
            return self.course

    def problems_of(self, path: Path) -> list[Problem]:
        self.scan()
        return [problem for problem in self.problems if problem.file == path]

    def outdated_files(self) -> set[Path]:
        entries: dict[Path, _LoadedFile[Any]] = {**self._about, **self._lessons}
        return {path for path, entry in entries.items() if entry.good and entry.problems}

    def _assemble(self, earlier_stamps: dict[Path, Stamp | None]) -> None:
        problems = [
            problem for entries in (self._about, self._lessons) for e in entries.values() for problem in e.problems
        ]
        loaded = [entry.good for entry in self._lessons.values() if entry.good]
        # Of two files with one id, the one that is being served stays.
        served = {lesson.path for lesson in self.course.lessons.values()}
        lessons: dict[str, Lesson] = {}
        for lesson in sorted(loaded, key=lambda lesson: (lesson.path not in served, lesson.number)):
            if (first := lessons.setdefault(lesson.id, lesson)) is not lesson:
                message = f'the lesson id "{lesson.id}" is already used by {first.path.name}. Rename one file.'
                problems.append(Problem(lesson.path, 1, message))
        ordered = sorted(lessons.values(), key=lambda lesson: (lesson.number, lesson.id))
        about, file = next((entry.good for entry in self._about.values() if entry.good), (CourseFile(), None))
        if gone := [lesson for lesson in self.course.ordered if lesson.id not in lessons]:
            untouched = {path: known for path, known in earlier_stamps.items() if known and stamp(path) == known}
            self._absences.note_gone(gone, untouched)
        self.course = Course(self.course.id, about, {lesson.id: lesson for lesson in ordered}, file)
        self._absences.note_present(ordered)
        for problem in sorted(set(problems) - set(self.problems)):
            self._report(problem)
        self.problems = problems


class Catalog:
    def __init__(self, root: Path, report: Report = lambda problem: None) -> None:
        """`root` holds courses, or is one course. `report` hears of each problem once, when it appears."""
        self.root = root
        self._report = report
        self._course_folders: dict[str, _CourseFolder] = {}
        self._loose_file_problems: list[Problem] = []
        self._known_entries: list[tuple[str, bool]] | None = None
        self._has_had_entries = False
        self._absences = Absences()
        self.is_one_course = False
        self._lock = threading.Lock()

    def courses(self) -> list[Course]:
        self._find_course_folders()
        courses = (course_folder.quick_scan() for course_folder in self._course_folders.values())
        return sorted((course for course in courses if course.lessons), key=lambda c: (c.spec.order, c.id))

    def course(self, course_id: str, *, rescan: bool = True) -> Course | None:
        """Without `rescan`, edits to its lessons may not show yet."""
        course_folder = self._course_folder(course_id)
        course = course_folder and (course_folder.scan() if rescan else course_folder.quick_scan())
        return course if course and course.lessons else None

    def lesson(self, course_id: str, lesson_id: str) -> tuple[Course, Lesson] | None:
        course = course_folder.quick_scan(lesson_id) if (course_folder := self._course_folder(course_id)) else None
        return (course, course.lessons[lesson_id]) if course and lesson_id in course.lessons else None

    def has_lesson(self, name: str) -> bool:
        """By its course/lesson name, as of the last look-up in its course. It reads no file."""
        course_id, _, lesson_id = name.partition("/")
        return (folder := self._course_folders.get(course_id)) is not None and lesson_id in folder.course.lessons

    def require_root(self) -> None:
        """Raises LessonsAwayError if the folder is gone, cannot be read, or has lost all that it held."""
        self._find_course_folders()
        if self._absences.root_is_away:
            raise LessonsAwayError

    def require_settled(self, *ids: str) -> None:
        """Raises LessonsAwayError if this course or lesson, which was just not found, is away or has come back."""
        self.require_root()
        if self._absences.expected(*ids) or (self.lesson(*ids) if len(ids) == 2 else self.course(ids[0])):
            raise LessonsAwayError

    def require_complete(self) -> None:
        """Raises LessonsAwayError if any lesson is expected back, unless another has taken its place with `was`."""
        self.require_root()
        former_names = {
            name
            for course in self.courses()
            for id in course.lessons_with_former_keys
            for name in course.lessons[id].names
        }
        if set(self._absences.expected()) - former_names:
            raise LessonsAwayError

    def problems(self) -> list[Problem]:
        self._find_course_folders()
        for course_folder in self._course_folders.values():
            course_folder.scan()
        return sorted(
            self._loose_file_problems
            + [problem for course_folder in self._course_folders.values() for problem in course_folder.problems]
        )

    def problems_of(self, lesson: Lesson) -> list[Problem]:
        """Why the lesson's file does not load. If there is any, `lesson` is only its last good version."""
        course_folder = self._course_folder(lesson.course_id)
        return course_folder.problems_of(lesson.path) if course_folder else []

    def outdated_files(self) -> set[Path]:
        """The files that no longer load, as of the last look-up, and whose last good version is served instead."""
        return {path for folder in self._course_folders.values() for path in folder.outdated_files()}

    def _course_folder(self, course_id: str) -> _CourseFolder | None:
        if course_id not in self._course_folders:
            self._find_course_folders()
        return self._course_folders.get(course_id)

    def _find_course_folders(self) -> None:
        with self._lock:
            entries = _entries(self.root)
            self._has_had_entries |= bool(entries)
            self._absences.note_root(is_away=not entries and (self._has_had_entries or not os.path.isdir(self.root)))
            if entries == self._known_entries:
                return
            folders = [self.root / name for name, is_folder in entries if is_folder]
            loose = _yaml_files(self.root)
            self._known_entries = None if loose else entries  # loose files make it depend on what the folders hold
            is_course = any(path.stem == "course" for path in loose)
            if is_course or (loose and not any(map(_yaml_files, folders))):
                folders, loose = [self.root], []
            self.is_one_course = folders == [self.root]
            loose_file_problems = [
                Problem(path, 1, "this file is in no course. Move it into a course's folder.") for path in loose
            ]
            for problem in set(loose_file_problems) - set(self._loose_file_problems):
                self._report(problem)
            self._loose_file_problems = loose_file_problems
            named = {_course_id(folder): folder for folder in folders}
            for id in self._course_folders.keys() - named.keys():
                self._absences.note_gone(self._course_folders[id].course.ordered, untouched={})
            self._course_folders = {
                id: self._course_folders.get(id) or _CourseFolder(folder, self._report, self._absences)
                for id, folder in named.items()
            }


def _course_id(folder: Path) -> str:
    return loader.name_of(Path(os.path.abspath(folder)))  # "." has no name, and a link keeps its own


def _entries(folder: Path) -> list[tuple[str, bool]]:
    """Each name, and whether it is a folder, apart from the hidden files that editors and archives leave about."""
    try:
        with os.scandir(folder) as found:
            return sorted((one.name, one.is_dir()) for one in found if not one.name.startswith((".", "~", "__")))
    except OSError:
        return []


def _yaml_files(folder: Path) -> list[Path]:
    return [folder / name for name, _ in _entries(folder) if name.lower().endswith(LESSON_SUFFIXES)]
