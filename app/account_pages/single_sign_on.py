"""Signing in through the OpenID Connect provider, and connecting it to an account."""

from typing import cast

from flask import Blueprint, Flask, abort, current_app, flash, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from app.account_pages import pending_sign_ins
from app.account_pages.forms import ConfirmationForm, back_to, earlier_refusal, next_page
from app.account_pages.pending_sign_ins import PendingSignIn
from app.account_pages.provider import Proof, Provider
from app.accounts import links
from app.accounts.identities import NoAccountError, Person
from app.accounts.visitors import Visitor
from app.classes import service
from app.grading import roster_places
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
    pending = pending_sign_ins.current() or PendingSignIn(url_for("pages.home"))
    refused = provider.refusal()
    if visitor.username and not pending.connecting and not provider.expects_callback():
        # This is a second tab, or the Back button. They may have just given the provider somebody else's name.
        flash(gettext("You are already signed in as %(username)s.", username=visitor.username))
        return redirect(pending.then, 303)
    if refused:
        return _start_again(pending, refused)
    try:
        then = _complete(provider, pending, visitor)
    except RefusalError as refusal:
        return _start_again(pending, refusal)
    # If this callback comes again, it leads to the same page, and asks for nothing more.
    pending_sign_ins.remember(request.args["state"], PendingSignIn(then))
    return redirect(then, 303)


def _complete(provider: Provider, pending: PendingSignIn, visitor: Visitor) -> str:
    """Connects the account or signs the browser in, and gives the page to go on to."""
    with services().waiting_room.seat():
        proof = provider.receive()
    if pending.connecting:
        session.accounts().connect(visitor, proof.person)
        flash(gettext("You can now sign in with %(name)s.", name=provider.name))
        return pending.then
    try:
        pending_sign_ins.finish(session.accounts().sign_in_as(visitor, proof.person, create=False))
    except NoAccountError:
        return _let_newcomer_in(provider, proof, pending, visitor)
    return pending.then


def _let_newcomer_in(provider: Provider, proof: Proof, pending: PendingSignIn, visitor: Visitor) -> str:
    """Somebody to whom the settings give no account still gets the one that their one-time link opens."""
    try:
        with services().waiting_room.seat():
            person = provider.admit(proof)
    except RefusalError:
        if not pending.link_token:
            raise
        return _use_link(visitor, pending.link_token, proof.person)
    pending_sign_ins.finish(session.accounts().sign_in_as(visitor, person))
    return pending.then


def _use_link(visitor: Visitor, token: str, person: Person) -> str:
    with services().database.read() as connection:
        account = links.holder(connection, token)
        roster_places.require_link_admits(connection, account.id)
        classes = service.taken_by(connection, account.id)
    pending_sign_ins.finish(session.accounts().use_link_as(visitor, token, person))
    flash(gettext("You are signed in. Your username is %(username)s.", username=account.username))
    return url_for("classes.overview", class_id=classes[0].id) if classes else url_for("pages.home")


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
