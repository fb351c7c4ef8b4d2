"""What the account pages and their twins in the API both do. Whatever hashes a password holds a seat."""

from app.accounts.visitors import Visitor
from app.text.messages import gettext
from app.text.refusals import NotAllowedError
from app.web import session
from app.web.services import services


def sign_up(username: str, password: str) -> None:
    if not services().settings.sign_up:
        raise NotAllowedError(gettext("This server does not take new accounts. Ask whoever runs it for one."))
    with services().waiting_room.seat():
        session.become(session.accounts().sign_up(session.visitor(), username, password))


def sign_in(username: str, password: str) -> None:
    with services().waiting_room.seat():
        session.become(session.accounts().sign_in(session.visitor(), username, password))


def sign_out() -> None:
    session.accounts().sign_out(session.visitor())
    session.become(Visitor.new_guest())


def change_password(visitor: Visitor, current: str, new: str) -> None:
    with services().waiting_room.seat():
        session.accounts().change_password(visitor, current, new)


def delete_account(visitor: Visitor, confirmation: str) -> None:
    with services().waiting_room.seat():
        session.accounts().delete(visitor, confirmation)
    session.become(Visitor.new_guest())
    session.note_deletion(visitor)
