"""Restores a backup. It is unpacked, checked and migrated on the side, and takes effect in one last step."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from sqlalchemy.exc import DatabaseError

from app.settings import Settings
from app.storage.backup import archive, ids
from app.storage.backup.archive import BackupError
from app.storage.database import UNAVAILABLE, Database, MigrationError, NewerDatabaseError, now, revision_of, upgrade

_IN_USE = "The database is in use. Stop every `rung serve` and other command that uses it, then restore."


def restore(settings: Settings, file: Path, *, replace: bool) -> list[str]:
    """Restores the backup in `file`, and returns warnings for the operator."""
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.closing(Database(settings)) as live, contextlib.ExitStack() as stack:
        staged = stack.enter_context(archive.staging(live.file.parent if live.is_sqlite else settings.data, settings))
        secret = archive.unpack(file, staged.file)
        _check(staged, file)

        stored = archive.stored_secret(settings)
        new_key = None
        if secret and secret not in (stored, settings.secret_key):
            new_key = stack.enter_context(archive.staging(settings.data, settings)).file.with_name(archive.SECRET)
            new_key.write_text(secret)
            _seal_for(new_key, settings.data)

        def require_replace_option(has_database: bool) -> None:
            if not replace and (has_database or (new_key and stored)):
                what = live.file if live.is_sqlite else "the database in RUNG_DATABASE_URL"
                raise BackupError(
                    f"This would replace {what if has_database else settings.data / archive.SECRET}. "
                    "Add --replace if you mean to, after a backup of anything there that you want to keep."
                )

        (_into_sqlite if live.is_sqlite else _into_postgres)(staged, live, require_replace_option)
        if new_key:
            archive.put_in_place(new_key, settings.data / archive.SECRET)
    warnings = [] if live.is_sqlite else _set_sqlite_aside(settings)
    if not secret:
        warnings.append("The backup has no secret key. Unless the server gets the old one, everyone is signed out.")
    elif settings.secret_key not in (None, secret):
        warnings.append(
            f"RUNG_SECRET_KEY is not the backup's key. Set it to the one in {settings.data / archive.SECRET}, "
            "or everyone is signed out and guests lose their work."
        )
    return warnings


def _set_sqlite_aside(settings: Settings) -> list[str]:
    """Renames the SQLite file after a move to PostgreSQL.

    Otherwise a backup job that has not been told of the move would go on saving the old data, and seem to work.
    """
    with contextlib.closing(Database(settings.model_copy(update={"database_url": None}))) as old:
        if not old.file.exists():
            return []
        if not old.claim_file(alone=True):
            return [f"A server is still using {old.file}. What it saves from now on is not in PostgreSQL."]
        kept = old.file.with_name(f"rung-until-{now():%Y%m%d-%H%M%S}.db")
        for suffix in ("-wal", "-shm", ""):
            with contextlib.suppress(FileNotFoundError):
                os.rename(f"{old.file}{suffix}", f"{kept}{suffix}")
    return [f"{old.file} is now {kept.name}. Give RUNG_DATABASE_URL to the server and to your backup job."]


def _check(staged: Database, file: Path) -> None:
    """Checks that the unpacked database is sound, and migrates it to this release's revision."""
    try:
        with staged.write() as connection:
            if not revision_of(connection):
                raise BackupError(f"{file} holds no database of Rung's.")
            if (finding := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()) != "ok":
                raise BackupError(f"The database in {file} is damaged: {finding}. Use another backup.")
        staged.migrate()
    except NewerDatabaseError as error:
        raise BackupError(
            f'{file} has format "{error.revision}", from a newer Rung. Upgrade Rung to restore it.'
        ) from None
    except MigrationError as error:
        raise BackupError(f"{file} cannot be restored. {error}") from None
    except UNAVAILABLE:
        raise
    except DatabaseError as error:
        raise BackupError(f"The database in {file} is damaged: {error.orig}. Use another backup.") from None


def _into_sqlite(staged: Database, live: Database, require_replace_option: Callable[[bool], None]) -> None:
    if not live.claim_file(alone=True):
        raise BackupError(_IN_USE)
    require_replace_option(live.file.exists())
    used = {}
    if live.file.exists():
        with contextlib.suppress(DatabaseError), live.read() as old:  # it may be damage that calls for the restore
            used = ids.highest(old)
    with staged.write() as connection:
        ids.advance_past(connection, used)
    # Closing a database writes its log into its file. A log that remained would be replayed into the new file.
    staged.close()
    live.engine.dispose()
    _seal_for(staged.file, live.file.parent)
    for suffix in ("-wal", "-shm"):
        Path(f"{live.file}{suffix}").unlink(missing_ok=True)
    archive.put_in_place(staged.file, live.file)


def _into_postgres(staged: Database, live: Database, require_replace_option: Callable[[bool], None]) -> None:
    from app.storage import postgres
    from app.storage.backup import copying

    with staged.read() as source, live.write() as target:
        if not postgres.lock_exclusively(target):
            raise BackupError(_IN_USE)
        try:
            require_replace_option(revision_of(target) is not None)
        except NewerDatabaseError as error:
            raise BackupError(f"{error} Or restore into an empty database.") from None
        upgrade(target)
        copying.to_postgres(source, target)


def _seal_for(staged: Path, folder: Path) -> None:
    """Finishes a file and gives it to the folder's owner, as root may restore for a server that runs as that user."""
    if os.geteuid() == 0:
        owner = folder.stat()
        os.chown(staged, owner.st_uid, owner.st_gid)
    archive.seal(staged)
