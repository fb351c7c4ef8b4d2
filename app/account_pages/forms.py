"""The forms of the account pages, and where they lead."""

import json
import re

from flask import redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from app.text.messages import Message, gettext
from app.text.refusals import RefusalError
from app.web.forms import Form, Password, Text


class SignInForm(Form):
    username = Text(gettext("Username"))
    password = Password(gettext("Password"))


class NewPasswordForm(Form):
    password = Password(gettext("Current password"))
    new_password = Password(gettext("New password"))


class ConfirmationForm(Form):
    """An account without a password confirms with its username."""

    password = Password(gettext("Your Rung password"))
    username = Text(gettext("Your username"))


def next_page() -> str:
    """Only ever a path on this site, and short enough to wait in the cookie."""
    wanted = request.args.get("next", "")
    fits = len(json.dumps(wanted)) <= 400 and re.fullmatch(r"/(?!/)[^\\\x00-\x1f\x7f]*", wanted)
    return wanted if fits else url_for("pages.home")


def back_to(address: str, refusal: RefusalError) -> ResponseReturnValue:
    """Leads back to the form where a sign-in at the provider began. That page shows the refusal once."""
    session["refusal"] = refusal.message.as_json()
    return redirect(address, 303)


def earlier_refusal() -> Message | None:
    """The reason that `back_to` has left in the cookie, if any."""
    return Message.from_json(session.pop("refusal")) if "refusal" in session else None
