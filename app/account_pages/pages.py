"""The pages for signing up, in and out, and for one's own account."""

from flask import Blueprint, Response, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.account_pages import actions, data_export
from app.account_pages.forms import ConfirmationForm, NewPasswordForm, SignInForm, earlier_refusal, next_page
from app.account_pages.single_sign_on import configured_provider
from app.accounts import identities
from app.text.messages import gettext
from app.web import session
from app.web.forms import Form
from app.web.services import services

blueprint = Blueprint("accounts", __name__)


@blueprint.route("/signup", methods=["GET", "POST"])
def sign_up() -> ResponseReturnValue:
    def create(form: SignInForm) -> ResponseReturnValue:
        actions.sign_up(form.username.data, form.password.data)
        return redirect(next_page(), 303)

    return SignInForm.respond(
        create, lambda form: render_template("accounts/sign_up.html", form=form, next=next_page())
    )


@blueprint.route("/signin", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    def enter(form: SignInForm) -> ResponseReturnValue:
        actions.sign_in(form.username.data, form.password.data)
        return redirect(next_page(), 303)

    def page(form: SignInForm) -> str:
        context = {"next": next_page(), "earlier": earlier_refusal(), "has_ended": session.has_ended()}
        return render_template("accounts/sign_in.html", form=form, **context)

    return SignInForm.respond(enter, page)


@blueprint.post("/signout")
def sign_out() -> ResponseReturnValue:
    def leave(_: Form) -> ResponseReturnValue:
        actions.sign_out()
        return redirect(next_page(), 303)

    return Form.respond(leave, lambda form: render_template("accounts/sign_out.html", form=form))


@blueprint.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    visitor, provider = session.require_account(), configured_provider()

    def change_password(form: NewPasswordForm) -> ResponseReturnValue:
        actions.change_password(visitor, form.password.data, form.new_password.data)
        flash(gettext("Your password is changed, and your other browsers are signed out."))
        return redirect(url_for(".account"), 303)

    def page(form: NewPasswordForm) -> str:
        with services().database.read() as connection:
            connected = provider and identities.connected(connection, visitor.learner_id, provider.issuer)
        has_password = session.accounts().has_password(visitor)
        return render_template("accounts/account.html", form=form, has_password=has_password, connected=connected)

    return NewPasswordForm.respond(change_password, page)


@blueprint.route("/account/delete", methods=["GET", "POST"])
def delete_account() -> ResponseReturnValue:
    visitor = session.require_account()
    has_password = session.accounts().has_password(visitor)

    def delete(form: ConfirmationForm) -> ResponseReturnValue:
        actions.delete_account(visitor, form.password.data if has_password else form.username.data)
        flash(gettext("Your account and its work are deleted."))
        return redirect(url_for("pages.home"), 303)

    def page(form: ConfirmationForm) -> str:
        return render_template("accounts/delete.html", form=form, has_password=has_password)

    return ConfirmationForm.respond(delete, page)


@blueprint.get("/account/export")
def export() -> ResponseReturnValue:
    chunks = data_export.as_json(services().database, session.visitor())
    headers = {"Content-Disposition": "attachment; filename=rung-data.json"}
    return Response(chunks, mimetype="application/json", headers=headers)
