"""The forms on the pages of classes."""

import re
from datetime import datetime

from flask import request
from wtforms import FloatField, IntegerField
from wtforms.validators import Optional
from wtforms.widgets import DateTimeLocalInput, NumberInput

from app.classes import clock
from app.classes.enrolment import Decisions
from app.classes.models import Class
from app.classes.roster.layout import FIELDS, Layout
from app.grading.assignments import Choices
from app.grading.timing import Timing
from app.text.messages import gettext
from app.web.forms import Flag, Form, Password, Text, Ticked, label_of


class LocalTime(Text):
    widget = DateTimeLocalInput()

    def in_class(self, class_: Class) -> datetime:
        """The time in UTC, given that it was typed in the class's zone."""
        return clock.read(self.data, class_.time_zone, label_of(self))


class ClassForm(Form):
    name = Text(gettext("Name"))
    time_zone = Text(gettext("Time zone"))
    archived = Flag(gettext("The term is over: archive the class"))


class DeleteClassForm(Form):
    confirmation = Text(gettext("Type the class's name"))


class AssignmentForm(Form):
    lesson = Ticked()
    opens_at = LocalTime(gettext("Opens"))
    due_at = LocalTime(gettext("Due"))
    open_to_all = Flag(gettext("Leave it open to everyone, even if it is graded"))
    fix_anew = Flag(gettext("Take over the lesson as it is now"))
    # The answers to the questions that a first sending may bring back.
    confirmed_due = Text()
    fixed_points = Text()

    def choices(self, class_: Class) -> Choices:
        opens_at = self.opens_at.in_class(class_) if self.opens_at.data else None
        timing = Timing(opens_at, self.due_at.in_class(class_))
        return Choices(timing, not self.open_to_all.data, self.confirmed_due.data)


class ExtensionForm(Form):
    due_at = LocalTime(gettext("New due time"))
    extra_attempts = IntegerField(gettext("Extra attempts"), [Optional()])
    undo = Flag()


class OverrideForm(Form):
    points = FloatField(gettext("Points"), [Optional()], widget=NumberInput(step="any"))
    reason = Text(gettext("Reason"))
    undo = Flag()


class StartRegradeForm(Form):
    step = Ticked()


class FinishRegradeForm(Form):
    regrade = Text()
    how = Text()


class StudentsForm(Form):
    student = Ticked()
    refuse = Flag()


class JoinLinkForm(Form):
    close = Flag()
    code = Text()
    """That of the link that the page showed."""


class LinksForm(Form):
    seen = Text()
    """The hashes of the links that were out when the page was made."""


class PersonForm(Form):
    version = Text()
    """That of the student's details on the page."""


class StudentForm(PersonForm):
    name = Text(gettext("Name"))
    number = Text(gettext("Student number"))
    email = Text(gettext("E-mail"))


class RosterForm(Form):
    """The first sending has only a file or `text`. The preview sends the text back, with the teacher's choices."""

    text = Text()
    heading_line = IntegerField(gettext("Headings"), [Optional()])
    column = Ticked()
    """For each column that is used, its index and its field, as in "2-email"."""
    keep = Ticked()
    leave_out = Ticked()
    version = Text()

    def layout(self) -> Layout | None:
        if self.heading_line.data is None:
            return None
        parts = (re.fullmatch(r"([0-9]{1,4})-(\w+)", value) for value in self.column.data)
        return Layout(self.heading_line.data, {int(part[1]): part[2] for part in parts if part and part[2] in FIELDS})

    def decisions(self) -> Decisions:
        """Each match has a field of its own, named after its key, as radio buttons need."""
        answers = {name.removeprefix("is-"): value for name, value in request.form.items() if name.startswith("is-")}
        return Decisions(set(self.leave_out.numbers), {key: value == "them" for key, value in answers.items()})


class JoinForm(Form):
    name = Text(gettext("Your name"))


class WelcomeForm(Form):
    password = Password(gettext("Password"))
    own_account = Flag()
