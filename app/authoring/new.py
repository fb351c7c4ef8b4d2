"""Writes the first version of a lesson for `rung new`."""

import json
import re
from pathlib import Path

import yaml

from app.authoring.schema import schema_text
from app.catalog.files import LESSON_SUFFIXES
from app.catalog.loader import ids_and_next_number

_SCHEMA = "lesson.schema.json"
_TEMPLATE = Path(__file__).with_name("new_lesson.yaml")


def start_lesson(course: Path, title: str) -> list[Path]:
    """Writes a new lesson, and its course's files if they are missing. Returns the paths that it wrote."""
    course.mkdir(parents=True, exist_ok=True)
    taken, number = ids_and_next_number(course)
    lesson_id = "-".join(re.findall(r"\w+", title.lower()))[:60] or "lesson"
    if lesson_id in taken or lesson_id == "course":
        raise FileExistsError(
            f'{course} already has a lesson "{lesson_id}". Give another title: rung new COURSE_DIR "Title"'
        )

    name = course.resolve().name.replace("-", " ").replace("_", " ").capitalize()
    texts = {
        "course.yaml": f"title: {_scalar(name)}\nsummary: Say in a sentence or two what learners will be able to do.\n",
        _SCHEMA: schema_text(),
        f"{number:02}-{lesson_id}.yaml": _TEMPLATE.read_text(encoding="utf-8").replace("TITLE", _scalar(title), 1),
    }
    if any(path.suffix.lower() in LESSON_SUFFIXES for path in course.glob("course.*")):
        del texts["course.yaml"]
    written = [course / file for file in texts if not (course / file).exists()]
    for path in written:
        with path.open("x", encoding="utf-8") as file:
            file.write(texts[path.name])
    return written


def _scalar(text: str) -> str:
    text = " ".join(text.split())
    is_plain = yaml.safe_dump(text, allow_unicode=True, width=10_000) == f"{text}\n...\n"
    return text if is_plain else json.dumps(text, ensure_ascii=False)
