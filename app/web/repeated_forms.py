"""The one rule for a form that is sent twice: it is acted on once, and the repeat leads where the first did.

A browser drops the reply to the first of two clicks, cookie and all. So the repeat also has to sign it in or out.
"""

import contextlib
import hmac
import json

from flask import Response, g, redirect, request
from flask.typing import ResponseReturnValue

from app.accounts import sent_forms
from app.accounts.sent_forms import Outcome
from app.accounts.visitors import Visitor
from app.storage.database import UNAVAILABLE
from app.text.messages import gettext
from app.text.refusals import ConflictError
from app.web import session
from app.web.services import services


def reply_to_repeat(*, may_act: bool) -> ResponseReturnValue | None:
    """None if the form is new. With `may_act` it is then claimed for this request, and `settle` has to follow."""
    database, key = services().database, _key()
    while not (may_act and sent_forms.claim(database, key)):
        with services().waiting_room.seat():
            outcome = sent_forms.outcome_of(database, key)
        if outcome:
            return _repeat(outcome)
        if not may_act:
            return None
    g.claimed_form = key, session.visitor().token
    return None


def settle(response: Response) -> Response:
    if claimed := g.pop("claimed_form", None):
        key, token_before = claimed
        visitor = session.visitor()
        has_changed = visitor.token != token_before
        # Without a `form_id`, the same fields may be meant a second time. That cannot be so once the visitor has
        # changed, because the CSRF token among those fields has changed too.
        is_done = response.status_code < 400 and (has_changed or "form_id" in request.form) and "refused" not in g
        sign_in_hash = visitor.token_hash if visitor.username else sent_forms.SIGNED_OUT
        outcome = Outcome(response.location, sign_in_hash if has_changed else None)
        # What the form did is stored already. If this fails, the claim runs out by itself.
        with contextlib.suppress(*UNAVAILABLE):
            if is_done:
                sent_forms.finish(services().database, key, outcome)
            else:
                sent_forms.release(services().database, key)
    return response


def _key() -> str:
    """The fields may hold a password, so the hash is keyed."""
    content = json.dumps(["sent form", request.path, request.headers.get("X-CSRFToken"), sorted(request.form.lists())])
    return hmac.digest(services().secret, content.encode(), "sha256").hex()


def _repeat(outcome: Outcome) -> ResponseReturnValue:
    if outcome.location is None:
        raise ConflictError(gettext("This form has been sent already, so nothing more was done."))
    session.forget_visitor()  # the first request may have ended their sign-in while this one waited
    if outcome.sign_in_hash == sent_forms.SIGNED_OUT:
        if session.has_ended():
            session.become(Visitor.new_guest())
    elif outcome.sign_in_hash and session.visitor().username is None:
        visitor = session.accounts().repeat_sign_in(outcome.sign_in_hash)
        if visitor:
            session.become(visitor)
    return redirect(outcome.location, 303)
