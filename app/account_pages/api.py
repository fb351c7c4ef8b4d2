"""Accounts in the API. Each call answers with who the visitor is afterwards."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from app.account_pages import actions
from app.web import requests, session

blueprint = Blueprint("accounts_api", __name__, url_prefix="/api")


@blueprint.get("/session")
def get_session() -> ResponseReturnValue:
    return session.describe()


@blueprint.post("/users")
def sign_up() -> ResponseReturnValue:
    actions.sign_up(requests.text("username"), requests.text("password"))
    return session.describe()


@blueprint.post("/session")
def sign_in() -> ResponseReturnValue:
    actions.sign_in(requests.text("username"), requests.text("password"))
    return session.describe()


@blueprint.delete("/session")
def sign_out() -> ResponseReturnValue:
    actions.sign_out()
    return session.describe()


@blueprint.put("/account/password")
def change_password() -> ResponseReturnValue:
    actions.change_password(session.require_account(), requests.text("password"), requests.text("new_password"))
    return session.describe()


@blueprint.delete("/account")
def delete_account() -> ResponseReturnValue:
    visitor = session.require_account()
    confirmation = requests.text("password" if session.accounts().has_password(visitor) else "username")
    actions.delete_account(visitor, confirmation)
    return session.describe()
