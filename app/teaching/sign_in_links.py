"""The page of one-time links for the accounts that a roster has made."""

import base64
from collections.abc import Sequence

from flask import render_template, url_for
from sqlalchemy import Connection

from app.accounts import links
from app.classes import members, roster_accounts
from app.classes.models import Class
from app.teaching import spreadsheet
from app.text.messages import gettext
from app.text.refusals import ConflictError, NotAllowedError


def already_out(connection: Connection, learner_ids: Sequence[int]) -> str:
    """Names the links that these learners have now. A form sends it back as `seen`."""
    return " ".join(roster_accounts.link_hashes(connection, learner_ids))


def make_and_show(connection: Connection, class_: Class, learner_ids: Sequence[int], seen: str = "") -> str:
    """The links are shown this once, because only their hashes are kept."""
    # Reloading this page sends its form again, which must not void the links that have just been handed out.
    if roster_accounts.link_hashes(connection, learner_ids) - set(seen.split()):
        raise ConflictError(
            gettext("New links have been made already, and still work. To replace those too, ask again.")
        )
    tokens = roster_accounts.issue_links(connection, class_.owner_id, learner_ids)
    if not tokens:
        raise NotAllowedError(gettext("You can make a link only for a learner's account that your own roster created."))
    students = (student for student in members.of_class(connection, class_.id) if student.id in tokens)
    slips = [(student, url_for("classes.welcome", token=tokens[student.id], _external=True)) for student in students]
    lifetime = links.FIRST_LIFETIME if slips[0][0].unused else links.RESET_LIFETIME
    sheet = base64.b64encode(spreadsheet.as_csv(spreadsheet.links(slips))).decode()
    return render_template("classes/links.html", class_=class_, slips=slips, days=lifetime.days, sheet=sheet)
