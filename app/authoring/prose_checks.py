"""Finds broken links and formulas, and images without alt text."""

from collections.abc import Iterator
from urllib.parse import quote, unquote, urljoin, urlsplit

from app.catalog import prose
from app.catalog.catalog import Catalog
from app.catalog.loader import image_fault, markdown_in
from app.catalog.models import Course, Lesson
from app.catalog.problems import Problem
from app.kinds.base import Step

_PAGES = ("/", "/signin", "/signup", "/account")


def problems(lesson: Lesson, catalog: Catalog, only: Step | None = None) -> Iterator[Problem]:
    index = list(lesson.steps).index(only.id) if only else None
    for location, text in markdown_in(lesson.steps):
        if index not in (None, location[1]) or not any(sign in text for sign in "[$<\\"):
            continue
        own_page = f"/learn/{quote(lesson.course_id)}/{quote(lesson.id)}" + "/step" * (lesson.spec.layout == "steps")
        yield from (lesson.problem(location, fault) for fault in _faults(text, own_page, lesson.course_id, catalog))


def summary_problems(course: Course, catalog: Catalog) -> Iterator[Problem]:
    """A fault in its summary does not keep a course's file from loading, so its images are checked here too."""
    summary = course.spec.summary
    faults = [image_fault(course.folder, name) for name in prose.images(summary)]
    faults += _faults(summary, f"/learn/{quote(course.id)}", course.id, catalog)
    if course.file:
        yield from (course.file.problem(("summary",), fault) for fault in faults if fault)


def _faults(text: str, own_page: str, course_id: str, catalog: Catalog) -> Iterator[str]:
    survey = prose.Survey(text)
    for formula, reason in survey.bad_formulas.items():
        yield f"the formula ${' '.join(formula.split())}$ cannot be drawn. {reason}"
    for command in survey.loose_latex[:1]:
        fix = "Put $ or $$ on both sides of a formula, with no space after the first $, and backticks around code"
        yield f"{command} is outside any formula, so it is shown as typed. {fix}"
    for image in survey.images:
        if not (image.get("alt") or "").strip():
            yield f'the image "{image.get("src")}" has no alt text. Write ![what it shows](...)'
    for link in survey.links:
        if not _leads_somewhere(link, own_page, course_id, catalog):
            fix = "Link to /learn/COURSE/LESSON, to a step's id, or to a whole https:// address"
            yield f'the link "{unquote(link)}" leads nowhere. {fix}'


def _leads_somewhere(link: str, own_page: str, course_id: str, catalog: Catalog) -> bool:
    """Other sites are not asked."""
    try:
        target = urlsplit(urljoin(own_page, link))
    except ValueError:
        return False
    if target.scheme or target.netloc:
        return target.scheme == "mailto" or (target.scheme in ("http", "https") and bool(target.netloc))
    if target.path in _PAGES or link.startswith("#"):
        return True
    match unquote(target.path).strip("/").split("/"):
        case ["learn", course, *_] if catalog.is_one_course and course != course_id:
            return True  # its neighbours are out of sight
        case ["learn", course]:
            return catalog.course(course) is not None
        case ["learn", course, name, *step] if len(step) < 2:
            found = catalog.lesson(course, name)
            return found is not None and all(id in found[1].steps for id in step)
    return False
