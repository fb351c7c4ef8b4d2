"""Reaches into the database of the server that the browser talks to."""

import contextlib
import sqlite3

_OF_LEARNER = "learner_id = (SELECT id FROM learners WHERE username = :name)"


def _execute(server, statement, username):
    with contextlib.closing(sqlite3.connect(server.data / "rung.db", timeout=60)) as database, database:
        return database.execute(statement, {"name": username}).fetchall()


def expire_sign_ins(server, username):
    _execute(server, f"UPDATE sign_ins SET expires_at = '2000-01-01 00:00:00.000000' WHERE {_OF_LEARNER}", username)


def stored_code(server, username):
    """The learner's drafts and the texts that they have set aside, as one text."""
    both = " UNION ALL ".join(f"SELECT code FROM {table} WHERE {_OF_LEARNER}" for table in ("drafts", "kept_texts"))
    return "\n".join(code for (code,) in _execute(server, both, username))
