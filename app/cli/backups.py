"""Commands that save an install's data and bring it back."""

import contextlib
import signal
from collections.abc import Iterator
from pathlib import Path

import click

from app.cli.common import data_option, load_settings


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
@click.option("--replace", is_flag=True, help="Replace FILE, if it is an earlier backup.")
def backup(file: Path, data: Path | None, replace: bool) -> None:
    """Save the database and the secret key to FILE.

    The server can go on running. FILE is a zip, and holds everybody's work and password hashes: keep it private.
    """
    from rich import filesize

    from app.storage.backup.taking import take

    with _plain_backup_errors("No backup was made"):
        warnings = take(load_settings(data=data), file, replace=replace)
    _report(f"Saved {file} ({filesize.decimal(file.stat().st_size)}).", warnings)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option("--replace", is_flag=True, help="Replace the database and the secret key that are there.")
def restore(file: Path, data: Path | None, replace: bool) -> None:
    """Bring a backup back, on either database.

    Stop the server first. The data goes to the database in RUNG_DATABASE_URL or, without that, to the data folder.
    """
    from app.storage.backup import restoring

    settings = load_settings(data=data)
    with _plain_backup_errors("The restore failed"):
        warnings = restoring.restore(settings, file, replace=replace)
    where = "the database in RUNG_DATABASE_URL" if settings.database_url else settings.data
    _report(f"Restored {file} into {where}.", warnings)


@contextlib.contextmanager
def _plain_backup_errors(outcome: str) -> Iterator[None]:
    from sqlalchemy.exc import SQLAlchemyError

    from app.storage.backup.archive import BackupError
    from app.storage.database import MigrationError

    # SIGTERM is handled like Ctrl+C, so that unfinished files are removed.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (BackupError, MigrationError) as error:
        raise click.ClickException(str(error)) from None
    except (SQLAlchemyError, OSError) as error:
        raise click.ClickException(f"{outcome}: {getattr(error, 'orig', error)}") from None
    finally:
        signal.signal(signal.SIGTERM, before)


def _report(outcome: str, warnings: list[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(outcome)
