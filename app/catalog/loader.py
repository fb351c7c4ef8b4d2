"""Loads one lesson file or course file, or says all that is wrong with it."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from app.catalog import document, files, prose
from app.catalog.document import Document
from app.catalog.models import CourseFile, Lesson, LessonFile
from app.catalog.problems import BadFileError, Problem
from app.catalog.validation import nearest, texts, validate
from app.checking.spec import Content, Faults, Location
from app.kinds import KINDS
from app.kinds.base import Step

_NAME = re.compile(r"(?:(?P<number>\d{1,9})(?:[-_. ]+|$))?(?P<id>.*)", re.DOTALL)


def name_of(path: Path) -> str:
    """Returns a file's or folder's name as it appears in ids, however the file system spells its accents."""
    return unicodedata.normalize("NFC", path.name.encode(errors="replace").decode())


def number_and_id(path: Path) -> tuple[float, str]:
    """Splits a lesson's file name into its number and its id. A lesson without a number comes last."""
    name = _NAME.fullmatch(name_of(path.with_suffix("")))
    assert name
    return int(name["number"]) if name["number"] else math.inf, name["id"] or name["number"]


def ids_and_next_number(course: Path) -> tuple[set[str], int]:
    """Returns the ids that are taken, and the number that puts a new lesson last. The folder need not exist yet."""
    named = [number_and_id(path) for path in course.glob("*") if path.suffix.lower() in files.LESSON_SUFFIXES]
    return {id for _, id in named}, int(max((number for number, _ in named if number != math.inf), default=0)) + 1


def load_course_file(path: Path) -> tuple[CourseFile, Document]:
    source = document.read(path)
    return validate(CourseFile, source.data or {}, source), source


def load_lesson(path: Path, course_id: str) -> Lesson:
    stamp = files.stamp(path)
    source = document.read(path)
    if not isinstance(source.data, dict):
        raise BadFileError([source.problem((), 'a lesson needs the keys "title" and "steps"')])
    problems: list[Problem] = []
    spec = None
    try:
        spec = validate(LessonFile, source.data, source)
    except BadFileError as error:
        problems += error.problems
    steps = _load_steps(source, problems)
    images: set[str] = set()
    if spec and not problems:
        problems += (source.problem(*fault) for fault in _file_faults(path.parent, spec, steps, images))
    if problems or not spec:
        raise BadFileError(sorted(set(problems)))

    number, lesson_id = number_and_id(path)
    return Lesson(
        course_id=course_id,
        id=lesson_id,
        number=number,
        path=path,
        stamp=stamp,
        spec=spec.model_copy(update={"steps": ()}),
        steps=steps,
        images=frozenset(images),
        lines={location: line for location, line in source.lines.items() if len(location) <= 5},
    )


def markdown_in(steps: Mapping[str, Step]) -> Iterator[tuple[Location, str]]:
    for index, step in enumerate(steps.values()):
        found = texts(type(step), step.model_dump(exclude_defaults=True), ("steps", index))
        yield from ((location, text) for location, content, text in found if content is Content.MARKDOWN)


def _load_steps(source: Document, problems: list[Problem]) -> dict[str, Step]:
    steps: dict[str, Step] = {}
    first_use: dict[str, int] = {}
    listed = source.data.get("steps")
    all_loaded = True
    for index, data in enumerate(listed if isinstance(listed, list) else ()):
        base: Location = ("steps", index)
        if not isinstance(data, dict):
            continue
        try:
            step = validate(_kind(data, source, base), data, source, base).inherit(steps)
        except BadFileError as error:
            problems += error.problems
            all_loaded = False
            continue
        for key, name in (("id", step.id), *(("was", former) for former in step.was)):
            if name in first_use:
                problems.append(
                    source.problem((*base, key), f'the id "{name}" is already used on line {first_use[name]}')
                )
            first_use.setdefault(name, source.problem((*base, key), name).line)
        # A step that failed to load would seem to be missing to those that name it.
        faults = (
            fault for fault in step.faults(steps) if all_loaded or fault[0][:1] not in (("uses",), ("continues",))
        )
        problems += (source.problem((*base, *location), message) for location, message in faults)
        steps[step.id] = step
    return steps


def _kind(data: dict[str, object], source: Document, base: Location) -> type[Step]:
    kind = data.get("kind")
    if isinstance(kind, str) and kind in KINDS:
        return KINDS[kind]
    said = 'the key "kind" is missing' if kind is None else f'unknown kind "{kind}"'
    raise BadFileError([source.problem((*base, "kind"), f"{said}. {nearest(str(kind or ''), KINDS)}")])


def _file_faults(folder: Path, spec: LessonFile, steps: dict[str, Step], images: set[str]) -> Faults:
    """Finds problems with the data files and images that a lesson names, and adds the images to `images`."""
    wanted: list[tuple[Location, str]] = [(("files", index), name) for index, name in enumerate(spec.files)]
    for index, step in enumerate(steps.values()):
        wanted += ((("steps", index, "files"), name) for name in getattr(step, "files", ()))
    if len({name for _, name in wanted}) > files.MOST_FILES:
        yield ("files",), f"a lesson can have at most {files.MOST_FILES} files"
    for location, text in markdown_in(steps):
        for name in prose.images(text):
            images.add(name)
            if fault := image_fault(folder, name):
                yield location, fault
    for location, name in wanted:
        if fault := _file_fault(folder, name):
            yield location, fault


def image_fault(folder: Path, name: str) -> str | None:
    """Why a text of the course in `folder` cannot show this image."""
    if "://" in name or not name.lower().endswith(files.IMAGE_SUFFIXES):
        return f'the image "{name[:100]}" must be a file in the course\'s folder ({", ".join(files.IMAGE_SUFFIXES)})'
    return _file_fault(folder, name)


def _file_fault(folder: Path, name: str) -> str | None:
    try:
        files.locate(folder, name)
    except files.BadPathError as error:
        return str(error)
    return None
