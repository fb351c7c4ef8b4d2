"""Opens the database for a command."""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from app.cli.common import plain_errors

if TYPE_CHECKING:
    from app.settings import Settings
    from app.storage.database import Database


@contextlib.contextmanager
def opened(settings: "Settings", *, create: bool = False) -> Iterator["Database"]:
    """Opens and migrates the database. Refusals and database errors become messages for the user."""
    from sqlalchemy.exc import SQLAlchemyError

    from app.storage.database import Database, MigrationError
    from app.text.refusals import RefusalError

    with plain_errors(), contextlib.ExitStack() as stack:
        stack.callback(os.umask, os.umask(0o077))
        try:
            database = stack.enter_context(contextlib.closing(Database(settings)))
            if database.is_sqlite and not database.file.exists():
                elsewhere = f"in {database.file.parent}. If your server's is elsewhere, pass --data."
                if not create:
                    raise click.ClickException(f"There is no database {elsewhere}")
                click.echo(f"Starting a new database {elsewhere}", err=True)
            settings.data.mkdir(parents=True, exist_ok=True)
            database.migrate()
            yield database
        except RefusalError as refusal:
            raise click.ClickException(str(refusal)) from None
        except (SQLAlchemyError, MigrationError) as error:
            raise click.ClickException(f"The database cannot be used: {getattr(error, 'orig', error)}") from None


def with_served_lessons(settings: "Settings") -> "Settings":
    """Fills in the folder of lessons that was last served with this data, unless the operator has named one."""
    from app.server import server_file

    server = server_file.read(settings.data)
    if server is None or "lessons" in settings.model_fields_set:
        return settings
    return settings.model_copy(update={"lessons": server.lessons})
