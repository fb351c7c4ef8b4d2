"""The one way in which a page's form is read, acted on, and brought back if it is refused."""

from collections.abc import Callable
from typing import Any, Self, cast

import wtforms
from flask import g, request
from flask.typing import ResponseReturnValue

from app.text.messages import gettext
from app.text.refusals import InvalidError, QuestionError, RefusalError
from app.web import statuses
from sandbox.protocol import storable


class Form(wtforms.Form):
    """Its fields only read what was sent. The rules for the values are in the layers below, which commands share.

    A form that is only a button needs no subclass. Every view that takes a POST from a page has to go through
    `respond`, because that is where a form with a wrong CSRF token is stopped.
    """

    refusal: RefusalError | None = None

    @classmethod
    def respond(
        cls, act: Callable[[Self], ResponseReturnValue], page: Callable[[Self], str], **values: Any
    ) -> ResponseReturnValue:
        """Shows the page with `values` in the form, or acts on a POST.

        If that is refused, the page comes back with the reason and with what was typed.
        """
        if request.method != "POST":
            return page(cls(**values))
        form = cls(request.form)
        try:
            form._require_valid()
            return act(form)
        except RefusalError as refusal:
            form.refusal = refusal
            return page(form), statuses.of(refusal), statuses.headers(refusal)

    @classmethod
    def to_show(cls, sent: "Form", **values: Any) -> Self:
        """For a page with several forms: the one that was sent keeps what was typed, and the others get `values`."""
        return sent if isinstance(sent, cls) else cls(**values)

    @property
    def question(self) -> QuestionError | None:
        return self.refusal if isinstance(self.refusal, QuestionError) else None

    def _require_valid(self) -> None:
        if g.form_is_stale:
            raise InvalidError(
                gettext("This browser has signed in or out since the form was opened. Check it, and send it again.")
            )
        if not self.validate():
            field = next(field for field in self if field.errors)
            raise InvalidError(gettext('Give "%(field)s" as a number.', field=label_of(field)))


def label_of(field: wtforms.Field) -> str:
    return cast(str, field.label.text)


class Text(wtforms.StringField):
    data: str

    def process_data(self, value: str | None) -> None:
        self.data = value or ""

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = storable(valuelist[0]) if valuelist else ""


class Password(Text, wtforms.PasswordField):
    """What was typed is never sent back."""


class Flag(wtforms.BooleanField):
    """A checkbox, or a button that has a name. It is true if it was sent at all."""

    false_values = ()


class Ticked(wtforms.SelectMultipleField):
    """The values of the checkboxes that share a name. The page lists them, and the view knows which are allowed."""

    data: list[str]

    def __init__(self, **options: Any) -> None:
        super().__init__(default=(), validate_choice=False, **options)

    @property
    def numbers(self) -> list[int]:
        """Those that can be an id in the database."""
        return [int(value) for value in self.data if value.isdecimal() and len(value) < 10]
