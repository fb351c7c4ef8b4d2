"""Files that leave the server: a lesson's images, and a lesson as a notebook."""

import io

from flask import Blueprint, abort, send_file
from flask.typing import ResponseReturnValue

from app.catalog import files
from app.learning import lookup
from app.web import session
from app.web.services import services

blueprint = Blueprint("downloads", __name__)


@blueprint.get("/media/<course>/<path:name>")
def image(course: str, name: str) -> ResponseReturnValue:
    session.require_entry()
    if not (found := services().catalog.course(course, rescan=False)):
        services().catalog.require_settled(course)
        abort(404)
    in_open_lesson = any(name in lesson.images and not lookup.refusal_at(lesson) for lesson in found.ordered)
    if not in_open_lesson and name not in found.images:
        abort(404)
    try:
        response = send_file(files.locate(found.folder, name))
    except files.BadPathError:
        abort(404)
    # Opened by itself, an SVG file is a page and could run script.
    response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@blueprint.get("/notebooks/<course>/<lesson>.ipynb")
def notebook(course: str, lesson: str) -> ResponseReturnValue:
    from app.learning.notebook import as_notebook  # nbformat is slow to import, and seldom needed

    its_course, its_lesson = lookup.open_lesson(course, lesson)
    visits = lookup.visits_to(its_course, its_lesson, list(its_lesson.steps.values()))
    with visits[0].running_code():
        text = as_notebook(its_lesson, visits)
    name = f"{its_lesson.id}.ipynb"
    return send_file(io.BytesIO(text.encode()), "application/x-ipynb+json", as_attachment=True, download_name=name)
