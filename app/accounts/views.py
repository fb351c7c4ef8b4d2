"""The account pages, and their twins in the API."""

from collections.abc import Callable

from flask import Blueprint, jsonify, redirect, url_for
from flask.typing import ResponseReturnValue

from app.accounts import forms, identities, session
from app.accounts.oidc_views import configured_provider
from app.accounts.visitors import Visitor
from app.errors import RefusalError
from app.grading import export as grading
from app.progress import transfer
from app.services import services
from app.web import requests

blueprint = Blueprint("accounts", __name__)


def _sign_up() -> None:
    if not services().settings.sign_up:
        raise RefusalError(403, "This server does not take new accounts. Ask whoever runs it for one.")
    username, password = requests.text("username"), requests.text("password")
    with services().waiting_room.seat():
        session.become(session.accounts().sign_up(session.visitor(), username, password))


def _sign_in() -> None:
    username, password = requests.text("username"), requests.text("password")
    with services().waiting_room.seat():
        session.become(session.accounts().sign_in(session.visitor(), username, password))


def _sign_out() -> None:
    session.accounts().sign_out(session.visitor())
    session.become(Visitor.new_guest())


def _change_password() -> None:
    visitor = session.require_account()
    with services().waiting_room.seat():
        session.accounts().change_password(visitor, requests.text("password"), requests.text("new_password"))


def _delete_account() -> None:
    visitor, accounts = session.require_account(), session.accounts()
    with services().waiting_room.seat():
        accounts.delete(visitor, requests.text("password" if accounts.has_password(visitor) else "username"))
    session.become(Visitor.new_guest())


@blueprint.get("/api/session")
def get_session() -> ResponseReturnValue:
    return session.describe()


for _method, _path, _action in (
    ("POST", "/api/users", _sign_up),
    ("POST", "/api/session", _sign_in),
    ("DELETE", "/api/session", _sign_out),
    ("PUT", "/api/account/password", _change_password),
    ("DELETE", "/api/account", _delete_account),
):

    def _act_and_describe(action: Callable[[], None] = _action) -> ResponseReturnValue:
        action()
        return session.describe()

    blueprint.add_url_rule(_path, f"api{_action.__name__}", _act_and_describe, methods=[_method])


@blueprint.route("/signup", methods=["GET", "POST"])
def sign_up() -> ResponseReturnValue:
    return forms.page("accounts/sign_up.html", _sign_up, forms.next_page())


@blueprint.route("/signin", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    return forms.page("accounts/sign_in.html", _sign_in, forms.next_page())


@blueprint.post("/signout")
def sign_out() -> ResponseReturnValue:
    _sign_out()
    return redirect(url_for("pages.home"), 303)


@blueprint.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    visitor, provider = session.require_account(), configured_provider()
    with services().database.read() as connection:
        connected = provider and identities.connected(connection, visitor.learner_id, provider.issuer)
    return forms.page(
        "accounts/account.html",
        _change_password,
        url_for(".account"),
        "Your password is changed, and your other browsers are signed out.",
        has_password=session.accounts().has_password(visitor),
        connected=connected,
    )


@blueprint.route("/account/delete", methods=["GET", "POST"])
def delete_account() -> ResponseReturnValue:
    return forms.page(
        "accounts/delete.html",
        _delete_account,
        url_for("pages.home"),
        "Your account and its work are deleted.",
        has_password=session.accounts().has_password(session.require_account()),
    )


@blueprint.get("/account/export")
def export() -> ResponseReturnValue:
    visitor = session.visitor()
    with services().database.read() as connection:
        data = transfer.export(connection, visitor.learner_id) | grading.export(connection, visitor.learner_id)
    response = jsonify(username=visitor.username, **data)
    response.headers["Content-Disposition"] = "attachment; filename=rung-data.json"
    return response
