"""Streams rows between PostgreSQL and an SQLite file of the same revision.

The tables are those that the file has, not the models: the database may be older than this release. Values travel in
the form in which SQLite stores them, so a JSON answer is never parsed on the way.
"""

import contextlib
import sqlite3
from collections.abc import Generator, Iterator
from typing import Any, cast

import psycopg
from sqlalchemy import (
    JSON,
    ClauseElement,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    MetaData,
    Result,
    Table,
    Text,
    func,
    select,
)

from app.storage import postgres
from app.storage.backup import ids
from app.storage.backup.archive import BackupError

_ROWS_AT_ONCE = 200
_SQLITE_INDEXES = """
    SELECT printf('DROP INDEX "%w"', name), sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL
"""
_POSTGRES_REFERENCES_AND_INDEXES = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%(tables)s::regclass[])
    UNION ALL SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE NOT indisunique AND indrelid = ANY(%(tables)s::regclass[])
"""


def to_sqlite(source: Connection, target: Connection) -> None:
    """Copies all rows from PostgreSQL into an SQLite database whose tables are empty."""
    tables = _tables(target)
    target.exec_driver_sql("PRAGMA defer_foreign_keys = ON")  # a row may refer to a later one of its own table
    with _without_indexes(target, target.exec_driver_sql(_SQLITE_INDEXES)):
        for table in tables:
            query = _sql(select(*map(_as_sqlite_stores_it, table.columns)), source)
            with _errors_naming_table(table), postgres.driver(source).cursor() as reader:
                rows = cast(Generator[Any, None, None], reader.stream(query, binary=True, size=_ROWS_AT_ONCE))
                writer = cast(sqlite3.Cursor, target.connection.cursor())
                with contextlib.closing(rows):  # or a stream that is left half read keeps its connection locked
                    writer.executemany(str(table.insert().compile(target)), rows)
    counts = ids.highest(source)
    ids.advance_past(target, {table.name: counts.get(table.name, 0) for table in tables})


def to_postgres(source: Connection, target: Connection) -> None:
    """Replaces all rows in PostgreSQL with those of an SQLite database."""
    tables = _tables(source)
    quote = target.dialect.identifier_preparer.quote
    names = [quote(table.name) for table in tables]
    target.exec_driver_sql(f"TRUNCATE {', '.join(names)}")
    with _without_indexes(target, target.exec_driver_sql(_POSTGRES_REFERENCES_AND_INDEXES, {"tables": names})):
        for name, table in zip(names, tables, strict=True):
            columns = ", ".join(quote(column.name) for column in table.columns)
            with (
                _errors_naming_table(table),
                postgres.driver(target).cursor() as writer,
                writer.copy(f"COPY {name} ({columns}) FROM STDIN") as copy,
            ):
                for row in source.connection.cursor().execute(_sql(select(table), source)):
                    copy.write_row(row)
            if (id := table.autoincrement_column) is not None:
                ids.advance_past(target, {table.name: source.scalar(select(func.max(id))) or 0})
            target.exec_driver_sql(f"ANALYZE {name}")  # or the first queries are planned for an empty table
    ids.advance_past(target, ids.highest(source))


@contextlib.contextmanager
def _without_indexes(connection: Connection, drops_and_creations: Result[str, str]) -> Iterator[None]:
    """Drops indexes and foreign keys while rows are copied, since rebuilding them afterwards is much quicker."""
    pairs = drops_and_creations.all()
    for drop, _ in pairs:
        connection.exec_driver_sql(drop)
    yield
    for _, create in pairs:
        connection.exec_driver_sql(create)


@contextlib.contextmanager
def _errors_naming_table(table: Table) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, psycopg.Error) as error:
        reason = str(error).partition("\n")[0]  # the other lines quote the row
        raise BackupError(f'The table "{table.name}" could not be copied, so nothing has changed: {reason}') from None


def _tables(sqlite: Connection) -> list[Table]:
    """Returns the tables in an order in which each comes after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(sqlite, only=lambda name, _: name != "alembic_version")
    return metadata.sorted_tables


def _as_sqlite_stores_it(column: Column[Any]) -> ColumnElement[Any]:
    if isinstance(column.type, DateTime):
        return func.to_char(column, "YYYY-MM-DD HH24:MI:SS.US")
    return column.cast(Text) if isinstance(column.type, JSON) else column


def _sql(query: ClauseElement, connection: Connection) -> str:
    return str(query.compile(connection, compile_kwargs={"literal_binds": True}))
