"""Uploading a roster: first a preview, then the enrolment."""

from functools import partial

from flask import render_template, request
from flask.typing import ResponseReturnValue

from app.classes import enrolment, roster_file
from app.grading import archiving, joining
from app.teaching import lookup, sign_in_links
from app.teaching.addresses import CLASS, blueprint, done
from app.teaching.forms import EnrolForm, RosterForm
from app.teaching.people import people_page
from app.text.messages import gettext
from app.text.refusals import InvalidError
from app.web.services import services


@blueprint.post(f"{CLASS}/roster")
def preview_roster(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def preview(form: RosterForm) -> ResponseReturnValue:
        archiving.require_live(class_)
        if file := request.files.get("file"):
            roster = roster_file.read(file.read(roster_file.MOST_BYTES + 1))
        elif form.text.data.strip():
            roster = roster_file.read_text(form.text.data)
        else:
            raise InvalidError(gettext("Choose a CSV file, or paste the rows."))
        with services().database.read() as connection:
            placements = enrolment.place(connection, class_, roster.entries)
        return render_template("classes/roster.html", class_=class_, roster=roster, placements=placements)

    return RosterForm.respond(preview, partial(people_page, class_))


@blueprint.post(f"{CLASS}/enrol")
def enrol(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)

    def save(form: EnrolForm) -> ResponseReturnValue:
        entries, left_out = roster_file.from_json(form.entries.data), set(form.leave_out.numbers)
        with archiving.changing(services().database, class_) as connection:
            # They are placed as in the preview, so that leaving one out does not change whom another is taken for.
            placements = enrolment.place(connection, class_, entries, set(form.not_them.numbers))
            chosen = [one for one in placements if one.entry.line not in left_out]
            if made := joining.enrol(connection, services().catalog, class_, chosen):
                return sign_in_links.make_and_show(connection, class_, made)
        return done(gettext("The class is up to date. Nobody needed a new account."), "people")

    return EnrolForm.respond(save, partial(people_page, class_))
