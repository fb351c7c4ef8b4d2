"""The blueprint that the pages of classes share, and links from one of them to another."""

from typing import Any

from flask import Blueprint, current_app, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from app.text.messages import Message

blueprint = Blueprint("classes", __name__)

_ID = "int(max=2147483647)"
CLASS = f"/classes/<{_ID}:class_id>"
ASSIGNMENT = f"{CLASS}/assignments/<{_ID}:assignment_id>"
STUDENT = f"/people/<{_ID}:learner_id>"


@blueprint.app_template_global()
def class_url(endpoint: str, **values: Any) -> str:
    """The address of another page. Any id that it needs and `values` lacks is taken from this page's address."""
    needed = next(current_app.url_map.iter_rules(f"classes.{endpoint}")).arguments
    here = {name: value for name, value in (request.view_args or {}).items() if name in needed}
    return url_for(f"classes.{endpoint}", **here | values)


def done(message: Message, endpoint: str, **ids: Any) -> ResponseReturnValue:
    """Leads on to another page, which says what has been done."""
    flash(message)
    return redirect(class_url(endpoint, **ids), 303)
