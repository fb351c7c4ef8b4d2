"""The two ways into a class: its join link, and a student's own one-time link."""

from flask import flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.accounts import links
from app.classes import members, roster_accounts, service
from app.classes.models import Member
from app.grading import archiving, joining, roster_places
from app.teaching.addresses import blueprint, class_url, done
from app.teaching.forms import JoinForm, WelcomeForm
from app.text.messages import gettext
from app.web import session
from app.web.services import services


@blueprint.route("/join/<code>", methods=["GET", "POST"])
def join(code: str) -> ResponseReturnValue:
    visitor = session.visitor()
    with services().database.read() as connection:
        class_ = service.to_join(connection, code)
        if visitor.learner_id and members.find(connection, class_.id, visitor.learner_id):
            return redirect(class_url("overview", class_id=class_.id), 303)
        waiting = bool(members.waiting(connection, class_.id, Member.learner_id == visitor.learner_id))

    def enter(form: JoinForm) -> ResponseReturnValue:
        learner_id = session.account_id()
        with archiving.changing(services().database, class_) as connection:
            joining.join(connection, services().catalog, class_.id, learner_id, form.name.data)
            if not members.find(connection, class_.id, learner_id):
                return redirect(class_url("join"), 303)
        return done(gettext("You have joined %(name)s.", name=class_.name), "overview", class_id=class_.id)

    return JoinForm.respond(
        enter, lambda form: render_template("classes/join.html", form=form, class_=class_, waiting=waiting)
    )


@blueprint.route("/welcome/<token>", methods=["GET", "POST"])
def welcome(token: str) -> ResponseReturnValue:
    """Only a POST spends the link, because mail and chat programs fetch the addresses that they show."""
    with services().database.read() as connection:
        account = links.holder(connection, token)
        roster_places.require_link_admits(connection, account.id)
        classes = service.taken_by(connection, account.id)
        student = members.find(connection, classes[0].id, account.id) if classes else None
        is_new = roster_accounts.has_free_seats(connection, account.id)

    def enter(form: WelcomeForm) -> ResponseReturnValue:
        if form.own_account.data:
            return _keep_own_account(token)
        with services().waiting_room.seat():
            session.become(session.accounts().use_link(session.visitor(), token, form.password.data))
        flash(gettext("You are signed in. Your username is %(username)s.", username=account.username))
        return redirect(class_url("overview", class_id=classes[0].id) if classes else url_for("pages.home"), 303)

    def page(form: WelcomeForm) -> str:
        return render_template(
            "classes/welcome.html",
            form=form,
            username=account.username,
            name=student.name if student else None,
            classes=classes if is_new else [],
            is_teacher=any(service.may_teach(session.visitor(), class_) for class_ in classes),
        )

    return WelcomeForm.respond(enter, page)


def _keep_own_account(token: str) -> ResponseReturnValue:
    learner_id = session.account_id()
    with services().database.write() as connection:
        class_id = roster_places.take(connection, services().catalog, token, learner_id)
    return done(gettext("You are in the class, with your own account."), "overview", class_id=class_id)
