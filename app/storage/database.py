"""The database: connections, transactions and migrations, on SQLite or PostgreSQL."""

import contextlib
import fcntl
import functools
import importlib.util
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Executable, Insert, MetaData, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase

from app.settings import Settings, paths

if TYPE_CHECKING:
    from alembic.config import Config

QUEUE_SECONDS = 15
"""How long to wait for a free connection, or for the turn to write."""

UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)
"""These errors may pass by themselves. PostgreSQL's "internal" errors include a write to a standby after a failover."""


class Model(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
        }
    )


class MigrationError(Exception):
    """The database cannot be brought to this release's format, and is unchanged. The message is for the operator."""


class NewerDatabaseError(MigrationError):
    def __init__(self, revision: str) -> None:
        super().__init__(f'The database has format "{revision}", from a newer Rung. Upgrade Rung to open it.')
        self.revision = revision


def now() -> datetime:
    """Returns the current time as times are stored: in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def is_disk_full(error: Exception) -> bool:
    cause = getattr(error, "orig", None)
    return getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL" or getattr(cause, "sqlstate", None) == "53100"


def insert_one(connection: Connection, new: Insert) -> int:
    """Inserts a row and returns its id. It needs no RETURNING, which SQLite lacks before 3.35."""
    key = connection.execute(new).inserted_primary_key
    assert key
    return int(key[0])


def upsert(dialect: str, table: type[Model]) -> sqlite.Insert | postgresql.Insert:
    """Returns an insert that has `on_conflict_do_update`, which the two databases spell alike."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@functools.cache
def insert_unless_there(dialect: str, table: type[Model]) -> Executable:
    return upsert(dialect, table).on_conflict_do_nothing()


class Database:
    def __init__(self, settings: Settings) -> None:
        url = make_url(settings.database_url or "sqlite://")
        if not settings.database_url:
            url = url.set(database=str(settings.data / "rung.db"))
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if not self.is_sqlite and not importlib.util.find_spec("psycopg"):
            raise OSError('PostgreSQL needs an extra. In Rung\'s clone, run: .venv/bin/pip install -e ".[postgres]"')
        self.engine = create_engine(
            url,
            pool_size=8,
            max_overflow=8,
            pool_timeout=QUEUE_SECONDS,
            pool_pre_ping=not self.is_sqlite,
            hide_parameters=True,  # they hold learners' code and password hashes, which have no place in a log
        )
        self.file = Path(url.database or "")
        """The path of SQLite's file. It has no meaning for PostgreSQL."""
        self._writing = threading.Lock()
        self._claim: weakref.finalize[[int], Database] | None = None
        if self.is_sqlite:
            event.listen(self.engine, "connect", self._prepare_sqlite)
        else:
            from app.storage import postgres

            postgres.prepare(self.engine)

    def read(self) -> Connection:
        """Returns a connection for reading. Use it in a `with`, and leave that block before waiting for a run."""
        return self.engine.connect()

    @contextlib.contextmanager
    def write(self) -> Iterator[Connection]:
        """Opens one transaction, which is committed to disk when the `with` ends."""
        if not self.is_sqlite:
            with self.engine.begin() as connection:
                yield connection
            return
        with self._write_lock(), self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def migrate(self, revision: str = "head") -> None:
        """Migrates in one transaction, so an upgrade that fails or is killed leaves the database as it was."""
        if not self.is_sqlite:
            with self.write() as connection:
                upgrade(connection, revision)
            return
        # SQLite alters a table by dropping and rebuilding it. With foreign keys on, the drop would delete every row
        # that refers to the table. They can be turned off only outside a transaction.
        with self._write_lock(), self.engine.connect() as connection:
            try:
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                before = revision_of(connection)
                upgrade(connection, revision)
                if revision_of(connection) != before:
                    _check_foreign_keys(connection)
                connection.commit()
            finally:
                connection.invalidate()  # so that no later write gets a connection whose foreign keys are off

    @contextlib.contextmanager
    def _write_lock(self) -> Iterator[None]:
        # Before 3.51.3, SQLite's log can be damaged if a write and a checkpoint coincide. SQLite's own lock ends
        # before the checkpoint, so ours goes around both, for threads and for processes.
        if not self._writing.acquire(timeout=QUEUE_SECONDS):
            raise exc.TimeoutError(f"another write has not ended within {QUEUE_SECONDS} seconds")
        try:
            with open(f"{self.file}.lock", "a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                yield
        finally:
            self._writing.release()

    def claim_file(self, *, alone: bool = False) -> bool:
        """Marks SQLite's file as in use until `close`. Returns False if another process's lock prevents that.

        The lock is on the folder, so that it still tells of a running server when the file is damaged or gone.
        """
        if not self._claim:
            folder = os.open(self.file.parent, os.O_RDONLY | os.O_DIRECTORY)
            try:
                fcntl.flock(folder, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            except BlockingIOError:
                os.close(folder)
                return False
            self._claim = weakref.finalize(self, os.close, folder)
        return True

    def close(self) -> None:
        self.engine.dispose()
        if self._claim:
            self._claim()
            self._claim = None

    def _prepare_sqlite(self, connection: sqlite3.Connection, _: object) -> None:
        if not self.claim_file():
            raise sqlite3.OperationalError("a backup is being restored into it")
        # `write` and `migrate` send BEGIN themselves
        connection.isolation_level = None
        for pragma in ("busy_timeout = 10000", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")


def revision_of(connection: Connection) -> str | None:
    """Returns the database's last migration, if any. Raises NewerDatabaseError if this release does not know it."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    known = {script.revision for script in ScriptDirectory.from_config(_alembic()).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current and current not in known:
        raise NewerDatabaseError(current)
    return current


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Migrates inside the caller's transaction. For SQLite, only `Database.migrate` sets up one that is safe."""
    from alembic import command

    if connection.dialect.name == "postgresql":
        from app.storage import postgres

        postgres.lock_for_migration(connection)
    elif connection.exec_driver_sql("PRAGMA foreign_keys").scalar():
        raise RuntimeError("Migrating SQLite with foreign keys on would delete rows. Use Database.migrate.")
    revision_of(connection)
    config = _alembic()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def _check_foreign_keys(connection: Connection) -> None:
    if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise MigrationError(
            f'The database is not upgraded, and is as it was: a row of "{broken.table}" would refer to a row of '
            f'"{broken.parent}" that does not exist.'
        )


def _alembic() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config
