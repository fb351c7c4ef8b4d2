"""`rung user`: accounts, from the command line.

Links and lists go to stdout and sentences to stderr, so that a script can read the former.
"""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from app.cli.common import data_option, load_settings
from app.cli.databases import opened, with_served_lessons

if TYPE_CHECKING:
    from datetime import timedelta

    from app.accounts.admin import Reset
    from app.accounts.models import Role
    from app.settings import Settings

_ROLE = click.Choice(["learner", "teacher", "admin"])
_HEADINGS = ("USERNAME", "ROLE", "STATE", "WAYS IN", "CREATED", "ROSTER OF")


def _checked_site(context: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return f"{parts.scheme}://{parts.netloc}"
    raise click.BadParameter("write it in full, such as https://rung.example.edu.")


_url_option = click.option(
    "--url", metavar="URL", callback=_checked_site, help="The site's address as people see it, for the link."
)
_password_option = click.option(
    "--ask-password", is_flag=True, help="Make no link: ask for a password, or read one line from a pipe."
)


@click.group()
def user() -> None:
    """Add, list, disable and reset accounts, and grant roles.

    These work beside a running server, and before the first one. Give them the same --data or RUNG_* settings.
    """


@user.command()
@click.argument("username")
@click.option("--role", type=_ROLE, default="learner", show_default=True, help="See `rung user role --help`.")
@_url_option
@_password_option
@data_option
def add(username: str, role: "Role", url: str | None, ask_password: bool, data: Path | None) -> None:
    """Add an account, and print a one-time link to it.

    Whoever opens the link chooses the password.
    """
    from app.accounts import admin, links, passwords

    settings = load_settings(data=data)
    with opened(settings, create=True) as database:
        username = passwords.checked_username(username)
        password_hash = _read_password() if ask_password else None
        with database.write() as connection:
            token = admin.add(connection, username, role, password_hash)
    _say(f"Added the {role} {username}.")
    if token:
        _print_link(token, links.FIRST_LIFETIME, url, settings)


@user.command("list")
@click.option("--role", type=_ROLE, help="Only those with this role.")
@data_option
def list_(role: str | None, data: Path | None) -> None:
    """List the accounts.

    Into a pipe or a file, the columns are separated by tabs and have no headings.
    """
    from app.accounts import admin

    with opened(load_settings(data=data)) as database, database.read() as connection:
        entries = admin.listing(connection, role)
    rows = [
        (
            entry.username,
            entry.role,
            "disabled" if entry.disabled else "active",
            ",".join(entry.ways_in) or "none",
            entry.created_at.date().isoformat(),
            entry.created_by or "-",
        )
        for entry in entries
    ]
    if not rows:
        _say(f"There are no {role or 'account'}s yet.")
    elif sys.stdout.isatty():
        click.echo(_aligned([_HEADINGS, *rows]))
    else:
        click.echo("\n".join(map("\t".join, rows)))


@user.command()
@click.argument("usernames", nargs=-1, required=True)
@data_option
def disable(usernames: tuple[str, ...], data: Path | None) -> None:
    """Sign accounts out, and keep them out.

    Their links stop working. Their work and grades stay.
    """
    from app.accounts import admin

    with opened(load_settings(data=data)) as database, database.write() as connection:
        accounts = [admin.find(connection, username) for username in usernames]
        for account in accounts:
            admin.disable(connection, account)
    for account in accounts:
        _say(f"{account.username} is disabled, and signed out everywhere.")


@user.command()
@click.argument("usernames", nargs=-1, required=True)
@data_option
def enable(usernames: tuple[str, ...], data: Path | None) -> None:
    """Let disabled accounts sign in again."""
    from app.accounts import admin

    with opened(load_settings(data=data)) as database, database.write() as connection:
        accounts = [admin.find(connection, username) for username in usernames]
        for account in accounts:
            admin.enable(connection, account)
    for account in accounts:
        _say(f"{account.username} is enabled.")


@user.command()
@click.argument("username")
@_url_option
@_password_option
@data_option
def reset(username: str, url: str | None, ask_password: bool, data: Path | None) -> None:
    """Close every way into an account, and print a link.

    Its password, sign-ins, earlier links and connection to a provider all end at once. Its work stays.
    """
    from app.accounts import admin

    settings = load_settings(data=data)
    with opened(settings) as database:
        password_hash = _read_password() if ask_password else None
        with database.write() as connection:
            account = admin.find(connection, username)
            outcome = admin.reset(connection, account, password_hash)
    _report_reset(str(account.username), outcome, url, settings)
    if account.disabled_at:
        _say("The account is disabled, so nothing opens it until `rung user enable`.")


@user.command("role")
@click.argument("username")
@click.argument("role", type=_ROLE)
@_url_option
@data_option
def set_role(username: str, role: "Role", url: str | None, data: Path | None) -> None:
    """Give an account a role.

    A teacher runs their own classes, and an admin can also open everybody else's. An account that a roster made, or
    that has a link out, is reset as it gains a role, because a teacher may be able to open it.
    """
    from app.accounts import admin

    settings = load_settings(data=data)
    with opened(settings) as database, database.write() as connection:
        account = admin.find(connection, username)
        outcome = admin.set_role(connection, account, role)
    _say(f"{account.username} now has the role {role}.")
    if outcome:
        _say("It came from a roster or had a link out, so it is reset in case somebody else could open it.")
        _report_reset(str(account.username), outcome, url, settings)


@user.command()
@click.argument("username")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def delete(username: str, yes: bool, data: Path | None) -> None:
    """Delete an account with its work. Its classes keep its name and grades."""
    from app.accounts import access, admin
    from app.accounts.models import Learner
    from app.catalog.catalog import Catalog
    from app.grading import former_students

    settings = with_served_lessons(load_settings(data=data))
    with opened(settings) as database:
        with database.write() as connection:
            account = admin.find(connection, username)
        # The question is asked between two transactions, or the server's writes would wait for the answer.
        if not yes:
            click.confirm(f"Delete {account.username}, with all their work, for good?", abort=True, err=True)
        with database.write() as connection:
            access.lock(connection, Learner.id == account.id)
            former_students.keep_grades(connection, Catalog(settings.lessons), account.id)
            access.remove(connection, account.id)
    _say(f"{account.username} is deleted.")


def _read_password() -> str:
    """Reads a password and returns its hash.

    A password is never an argument, because other users and the shell's history would see it.
    """
    from app.accounts import passwords

    try:
        if sys.stdin.isatty():
            password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        else:
            password = sys.stdin.readline().rstrip("\r\n")
        passwords.check_strength(password)
        return passwords.hashed(password)
    except UnicodeError:
        raise click.ClickException("The password is not valid text. Send it as UTF-8.") from None


def _report_reset(username: str, outcome: "Reset", url: str | None, settings: "Settings") -> None:
    from app.accounts import links

    _say(f"{username} is signed out everywhere, and any earlier password or link no longer works.")
    if outcome.disconnected:
        _say('The account is disconnected from the provider. They can connect it again under "Your account".')
    if outcome.token:
        _print_link(outcome.token, links.RESET_LIFETIME, url, settings)


def _print_link(token: str, lifetime: "timedelta", url: str | None, settings: "Settings") -> None:
    everywhere = settings.bind.rpartition(":")[0] in ("", "0.0.0.0", "[::]", "::")
    site = url or ("" if everywhere else f"http://{settings.bind}")
    _say(f"With this link they choose a password. It works once, within {lifetime.days} days:")
    click.echo(f"{site}/welcome/{token}")
    if not site:
        _say("Put the site's address in front of it. --url does that for you.")
    elif not url:
        _say(f"If people reach the site at another address than {site}, put that in its place, or pass --url.")


def _aligned(rows: list[tuple[str, ...]]) -> str:
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows)


def _say(sentence: str) -> None:
    click.echo(sentence, err=True)
