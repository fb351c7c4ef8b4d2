"""Takes a backup, while the server goes on reading and writing."""

import contextlib
import os
from pathlib import Path

from app.settings import Settings
from app.storage.backup import archive
from app.storage.backup.archive import BackupError
from app.storage.database import Database, revision_of


def take(settings: Settings, file: Path, *, replace: bool) -> list[str]:
    """Saves a backup to `file`, and returns warnings for the operator.

    The database is never migrated, so a backup that is taken before an upgrade suits the old release too.
    """
    _require_usable_path(file, replace)
    secret = settings.secret_key or archive.stored_secret(settings)
    with contextlib.closing(Database(settings)) as live, archive.staging(file.parent, settings) as staged:
        (_snapshot_sqlite if live.is_sqlite else _snapshot_postgres)(live, staged)
        packed = staged.file.with_name("backup")
        archive.pack(staged.file, secret, packed)
        archive.seal(packed)
        _require_usable_path(file, replace)
        archive.put_in_place(packed, file)
    if secret:
        return []
    return [
        f"There is no secret key in {settings.data} or in RUNG_SECRET_KEY, so the backup has none. "
        "Without the server's key, a restore signs everyone out and guests lose their work."
    ]


def _require_usable_path(file: Path, replace: bool) -> None:
    if not file.parent.is_dir():
        raise BackupError(f"There is no folder {file.parent}.")
    if os.path.lexists(file):
        if not archive.is_backup(file):
            raise BackupError(f"{file} exists, and is not a backup. Choose another name.")
        if not replace:
            raise BackupError(f"{file} exists. Choose another name, or add --replace.")


def _snapshot_sqlite(live: Database, staged: Database) -> None:
    if live.file.is_file():  # opening would create it
        with live.read() as connection:
            if revision_of(connection):
                # VACUUM INTO reads in one transaction. Unlike a copy of the pages, it leaves out what remains of
                # deleted accounts.
                connection.exec_driver_sql("VACUUM INTO ?", (str(staged.file.absolute()),))
                return
    raise BackupError(f"Rung has no database at {live.file}. Give the server's --data, or its RUNG_DATABASE_URL.")


def _snapshot_postgres(live: Database, staged: Database) -> None:
    from app.storage import postgres
    from app.storage.backup import copying

    with live.read() as connection:
        if not revision_of(connection):
            raise BackupError("The database in RUNG_DATABASE_URL has none of Rung's tables.")
    with live.read() as source:
        source.execution_options(isolation_level="REPEATABLE READ")
        postgres.lift_time_limits(source)
        # The lock is taken before the snapshot begins, in which a table that a migration rewrote meanwhile would look
        # empty.
        source.exec_driver_sql("LOCK TABLE alembic_version IN SHARE MODE")
        staged.migrate(str(revision_of(source)))
        with staged.write() as target:
            copying.to_sqlite(source, target)
    staged.close()  # closing writes the log into the file
