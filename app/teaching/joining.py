"""The two ways into a class: its join link, and a student's own one-time link."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.accounts import links, session
from app.classes import members, roster_accounts, service
from app.classes.models import Member
from app.grading import joining
from app.services import services
from app.teaching.routes import blueprint, changing, done, link, me, or_again, typed


@blueprint.route("/join/<code>", methods=["GET", "POST"])
def join(code: str) -> ResponseReturnValue:
    visitor = session.visitor()
    with services().database.read() as connection:
        class_ = service.to_join(connection, code)
        if visitor.learner_id and members.find(connection, class_.id, visitor.learner_id):
            return redirect(link("overview", class_id=class_.id), 303)
        waiting = bool(members.waiting(connection, class_.id, Member.learner_id == visitor.learner_id))

    def page() -> str:
        return render_template("classes/join.html", class_=class_, waiting=waiting)

    if request.method != "POST":
        return page()
    learner_id = me()

    def act() -> ResponseReturnValue:
        with changing(class_) as connection:
            joining.join(connection, services().catalog, class_.id, learner_id, typed("name"))
            if not members.find(connection, class_.id, learner_id):
                return redirect(link("join"), 303)
        return done(f"You have joined {class_.name}.", "overview", class_id=class_.id)

    return or_again(act, page)


@blueprint.route("/welcome/<token>", methods=["GET", "POST"])
def welcome(token: str) -> ResponseReturnValue:
    """Only a POST spends the link: mail and chat programs fetch what they show."""
    with services().database.read() as connection:
        account = links.holder(connection, token)
        joining.require_link_admits(connection, account.id)
        classes = service.taken_by(connection, account.id)
        is_new = roster_accounts.has_free_seats(connection, account.id)

    def page() -> str:
        return render_template("classes/welcome.html", username=account.username, classes=classes if is_new else [])

    def set_password() -> ResponseReturnValue:
        with services().waiting_room.seat():
            session.become(session.accounts().use_link(session.visitor(), token, typed("password")))
        flash(f"You are signed in. Your username is {account.username}.")
        return redirect(link("overview", class_id=classes[0].id) if classes else url_for("pages.home"), 303)

    def keep_own_account() -> ResponseReturnValue:
        with services().database.write() as connection:
            class_id = joining.take_seats(connection, services().catalog, token, me())
        return done("You are in the class, with your own account.", "overview", class_id=class_id)

    if request.method != "POST":
        return page()
    if "own_account" in request.form:
        session.require_account()
        return or_again(keep_own_account, page)
    return or_again(set_password, page)
