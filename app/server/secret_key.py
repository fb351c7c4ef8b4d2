"""Keeps the key that signs cookies and shuffles quiz options. All servers on one database must have the same key."""

import contextlib
import hmac
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, event, text

from app.storage.database import Database
from sandbox.child import StartError

_LOCK_CLASS = 0x4B657973  # an arbitrary number that tells Rung's advisory locks from others
_OTHER_KEYS = text(
    "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = pg_locks.database "
    "WHERE datname = current_database() AND locktype = 'advisory' AND objsubid = 2 "
    "AND classid::bigint = :class AND objid::bigint <> :mark"
)


def stored(path: Path) -> str:
    """Returns the key in the file, which is created if it does not exist."""
    if not path.exists():
        # The file appears whole or not at all, and only its owner can read it.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as file:
            file.write(secrets.token_hex(32))
            file.flush()
            os.fsync(file.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(file.name, path)
    secret = path.read_text().strip()
    if len(secret) < 32:
        raise OSError(f"{path} is too short to be a secret key. Delete it, and Rung makes a new one.")
    return secret


def claim(database: Database, secret: bytes) -> Connection:
    """Raises StartError if a running server uses this PostgreSQL database with another key.

    Each connection holds a shared lock that is named after the key. Nothing is stored, so the key can be changed
    once all servers have stopped. Keep the returned connection open: it holds the claim while the pool is empty.
    """
    mark = int.from_bytes(hmac.digest(secret, b"claim", "sha256")[:4]) >> 1

    def take_lock(connection: Any, _: object) -> None:
        connection.execute("SELECT pg_advisory_lock_shared(%s::int, %s::int)", [_LOCK_CLASS, mark])
        connection.commit()

    database.engine.dispose()
    event.listen(database.engine, "connect", take_lock)
    connection = database.read()
    connection.detach()
    if connection.scalar(_OTHER_KEYS, {"class": _LOCK_CLASS, "mark": mark}):
        connection.close()
        raise StartError(
            "Another server is using this database with a different secret key, so each would sign out the other's "
            "learners. Give all of them the same RUNG_SECRET_KEY. To change the key, stop them all first."
        )
    connection.commit()
    return connection
