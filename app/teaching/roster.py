"""Uploading a roster: first a preview, in which the teacher can correct how it is read, then the enrolment."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from app.classes import enrolment
from app.classes.models import Class
from app.classes.roster import entries, file, layout
from app.grading import archiving, joining
from app.teaching import lookup, sign_in_links
from app.teaching.addresses import CLASS, blueprint, done
from app.teaching.forms import RosterForm
from app.teaching.people import people_page
from app.text.messages import Message, gettext
from app.text.refusals import ConflictError, InvalidError, RefusalError
from app.web.services import services


class _Upload:
    """One request's roster. The server keeps nothing between the preview and the enrolment, so each reads it anew."""

    def __init__(self, class_: Class) -> None:
        self.class_ = class_
        self.text = ""
        self.note: Message | None = None
        self.table: file.Table | None = None

    def read(self, form: RosterForm) -> entries.Roster:
        archiving.require_live(self.class_)
        if self.table is None:
            self.table = file.split(self._text(form))
        self.layout = form.layout() or layout.guess(self.table)
        return entries.read(self.table, self.layout, set(form.keep.numbers))

    def preview(self, form: RosterForm) -> str:
        return self._page(form, self.read(form))

    def refused(self, form: RosterForm) -> str:
        """If the file has rows at all, the preview comes back, because another choice of columns may be the cure."""
        try:
            return self.preview(form)
        except RefusalError:
            return self._page(form, None) if self.table else people_page(self.class_, form)

    def _text(self, form: RosterForm) -> str:
        if sent := request.files.get("file"):
            sent.seek(0)
            self.text, self.note = file.decode(sent.read(file.MOST_BYTES + 1))
        elif form.text.data.strip():
            self.text = form.text.data
        else:
            raise InvalidError(gettext("Choose a CSV file, or paste the rows."))
        return self.text

    def _page(self, form: RosterForm, roster: entries.Roster | None) -> str:
        assert self.table
        with services().database.read() as connection:
            placements = enrolment.place(connection, self.class_, roster.entries if roster else [])
            usernames = enrolment.new_usernames(connection, placements)
        return render_template(
            "classes/roster.html",
            class_=self.class_,
            form=form,
            text=self.text,
            first_rows=self.table.rows[: file.HEADINGS_WITHIN_ROWS],
            layout=self.layout,
            columns=layout.columns(self.table, self.layout.heading_line),
            fields=layout.FIELDS,
            roster=roster,
            notes=[*filter(None, [self.note]), *(roster.notes if roster else [])],
            placements=placements,
            usernames=usernames,
            decisions=form.decisions(),
            version=enrolment.version(placements),
        )


@blueprint.post(f"{CLASS}/roster")
def preview_roster(class_id: int) -> ResponseReturnValue:
    upload = _Upload(lookup.taught_class(class_id))
    return RosterForm.respond(upload.preview, upload.refused)


@blueprint.post(f"{CLASS}/enrol")
def enrol(class_id: int) -> ResponseReturnValue:
    class_ = lookup.taught_class(class_id)
    upload = _Upload(class_)

    def save(form: RosterForm) -> ResponseReturnValue:
        roster = upload.read(form)
        with archiving.changing(services().database, class_) as connection:
            # All are placed, as in the preview, so that leaving one out does not change whom another is taken for.
            placements = enrolment.place(connection, class_, roster.entries)
            if enrolment.version(placements) != form.version.data:
                raise ConflictError(
                    gettext(
                        "Nothing was done, because the class or your choices have changed since the preview was made. "
                        "It is up to date now: check it, and send it again."
                    )
                )
            chosen = enrolment.decide(placements, form.decisions())
            if made := joining.enrol(connection, services().catalog, class_, chosen):
                return sign_in_links.make_and_show(connection, class_, made)
        return done(gettext("The class is up to date. Nobody needed a new account."), "people")

    return RosterForm.respond(save, upload.refused)
