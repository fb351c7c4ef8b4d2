"""Signing in through the OpenID Connect provider, and connecting it to an account."""

from typing import cast

from flask import Blueprint, Flask, abort, current_app, flash, redirect, render_template, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from app.account_pages.forms import ConfirmationForm, back_to, earlier_refusal, next_page
from app.account_pages.provider import PendingSignIn, Provider
from app.text.messages import gettext
from app.text.refusals import RefusalError
from app.web import session
from app.web.services import services

blueprint = Blueprint("oidc", __name__)


@blueprint.record_once
def _configure(state: BlueprintSetupState) -> None:
    app = cast(Flask, state.app)
    provider = Provider.configured(app, app.extensions["rung"].settings)
    app.extensions["rung.provider"] = app.jinja_env.globals["provider"] = provider


def configured_provider() -> Provider | None:
    provider: Provider | None = current_app.extensions["rung.provider"]
    return provider


def _provider() -> Provider:
    return configured_provider() or abort(404)


def _send(pending: PendingSignIn) -> str:
    with services().waiting_room.seat():
        return _provider().send(pending, url_for(".callback", _external=True))


def _start_again(pending: PendingSignIn, refusal: RefusalError) -> ResponseReturnValue:
    form = url_for(".connect") if pending.connecting else url_for("accounts.sign_in", next=pending.then)
    return back_to(form, refusal)


@blueprint.get("/oidc/signin")
def sign_in() -> ResponseReturnValue:
    session.visitor()  # a new visitor's cookie starts empty, so this comes before the pending sign-in is put there
    pending = PendingSignIn(next_page())
    try:
        return redirect(_send(pending), 303)
    except RefusalError as refusal:
        return _start_again(pending, refusal)


@blueprint.get("/oidc/callback")
def callback() -> ResponseReturnValue:
    provider, visitor = _provider(), session.visitor()
    if visitor.username and not provider.pending():  # another tab has signed in meanwhile
        return redirect(url_for("pages.home"), 303)
    pending = provider.pending() or PendingSignIn(url_for("pages.home"))
    try:
        with services().waiting_room.seat():
            person = provider.receive()
        if pending.connecting:
            session.accounts().connect(visitor, person)
            flash(gettext("You can now sign in with %(name)s.", name=provider.name))
        else:
            session.become(session.accounts().sign_in_as(visitor, person))
    except RefusalError as refusal:
        return _start_again(pending, refusal)
    return redirect(pending.then, 303)


@blueprint.route("/account/connect", methods=["GET", "POST"])
def connect() -> ResponseReturnValue:
    _provider()
    visitor, then = session.require_account(), url_for("accounts.account")

    def leave(form: ConfirmationForm) -> ResponseReturnValue:
        with services().waiting_room.seat():
            session.accounts().confirm(visitor, form.password.data)
        address = _send(PendingSignIn(then, connecting=True))
        # The policy `form-action 'self'` also forbids a redirect to another site after a form, so a page leads on.
        return render_template("accounts/leaving.html", address=address)

    def page(form: ConfirmationForm) -> str:
        return render_template("accounts/connect.html", form=form, next=then, earlier=earlier_refusal())

    return ConfirmationForm.respond(leave, page)


@blueprint.route("/account/disconnect", methods=["GET", "POST"])
def disconnect() -> ResponseReturnValue:
    name, visitor, then = _provider().name, session.require_account(), url_for("accounts.account")

    def act(form: ConfirmationForm) -> ResponseReturnValue:
        with services().waiting_room.seat():
            session.accounts().disconnect(visitor, form.password.data)
        flash(gettext("Your account is disconnected from %(name)s, and your other browsers are signed out.", name=name))
        return redirect(then, 303)

    return ConfirmationForm.respond(act, lambda form: render_template("accounts/disconnect.html", form=form, next=then))
