"""Writes "Export my data" piece by piece, so that its memory does not grow with the account."""

import json
from collections.abc import Iterator

from app.accounts.visitors import Visitor
from app.grading import export as grading
from app.progress import export as progress
from app.storage.database import Database

_CHUNK_BYTES = 64_000
_encode = json.JSONEncoder(separators=(",", ":")).encode


def as_json(database: Database, visitor: Visitor) -> Iterator[bytes]:
    """What classes hold is read at once, so a database that is down is reported before the reply begins."""
    with database.read() as connection:
        in_classes = grading.export(connection, visitor.learner_id)
    return _in_chunks(_pieces(visitor.username, progress.tables(database, visitor.learner_id) | in_classes))


def _pieces(username: str | None, tables: progress.Tables) -> Iterator[str]:
    yield f'{{"username":{_encode(username)}'
    for name, records in tables.items():
        yield f",{_encode(name)}:["
        for index, record in enumerate(records):
            yield ("," if index else "") + _encode(record)
        yield "]"
    yield "}\n"


def _in_chunks(pieces: Iterator[str]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece.encode()
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
