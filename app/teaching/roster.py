"""Uploading a roster: first a preview, then the enrolment."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from app.classes import enrolment, roster_file
from app.classes.models import Class
from app.errors import RefusalError
from app.grading import archiving, joining
from app.services import services
from app.teaching.people import links_page, people
from app.teaching.routes import CLASS, changing, done, for_teachers, typed


@for_teachers("POST", f"{CLASS}/roster", again=people)
def preview_roster(class_: Class) -> ResponseReturnValue:
    archiving.require_live(class_)
    if file := request.files.get("file"):
        roster = roster_file.read(file.read(roster_file.MOST_BYTES + 1))
    elif typed("text").strip():
        roster = roster_file.read_text(typed("text"))
    else:
        raise RefusalError(400, "Choose a CSV file, or paste the rows.")
    with services().database.read() as connection:
        placements = enrolment.place(connection, class_, roster.entries)
    return render_template("classes/roster.html", class_=class_, roster=roster, placements=placements)


@for_teachers("POST", f"{CLASS}/enrol", again=people)
def enrol(class_: Class) -> ResponseReturnValue:
    entries = roster_file.from_json(typed("entries"))
    left_out, strangers = (set(request.form.getlist(name, type=int)) for name in ("leave_out", "not_them"))
    with changing(class_) as connection:
        # Placed as in the preview, so that leaving one out does not change whom another is taken for.
        placements = enrolment.place(connection, class_, entries, strangers)
        chosen = [one for one in placements if one.entry.line not in left_out]
        made = joining.enrol(connection, services().catalog, class_, chosen)
        if made:
            return links_page(connection, class_, made)
    return done("The class is up to date. Nobody needed a new account.", "people")
