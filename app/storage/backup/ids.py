"""The highest id that each table has ever given out. Pages and browsers remember ids, so none is used twice."""

from sqlalchemy import Connection, text

_SEQUENCES = text(
    "SELECT owner.relname, CAST(CAST(sequence.oid AS regclass) AS text) FROM pg_class sequence "
    "JOIN pg_depend ON objid = sequence.oid AND classid = CAST('pg_class' AS regclass) AND deptype IN ('a', 'i') "
    "JOIN pg_class owner ON owner.oid = refobjid "
    "WHERE sequence.relkind = 'S' AND pg_table_is_visible(owner.oid)"
)


def highest(connection: Connection) -> dict[str, int]:
    """Returns the highest id of each table. SQLite counts only for tables that have `sqlite_autoincrement`."""
    if connection.dialect.name == "sqlite":
        return {row.name: row.seq for row in connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")}
    return {
        table: connection.exec_driver_sql(f"SELECT last_value - (NOT is_called)::int FROM {sequence}").scalar_one()
        for table, sequence in connection.execute(_SEQUENCES).all()
    }


def advance_past(connection: Connection, used: dict[str, int]) -> None:
    """Makes each table's next id higher than the one in `used`. It never lowers a counter."""
    counted = highest(connection)
    higher = {table: id for table, id in used.items() if id > counted.get(table, 0)}
    if connection.dialect.name == "sqlite":
        for table, id in higher.items():
            connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
            connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, id))
        return
    for table, sequence in connection.execute(_SEQUENCES).all():
        if table in higher:  # unlike setval, this is undone with its transaction
            connection.exec_driver_sql(f"ALTER SEQUENCE {sequence} RESTART WITH {higher[table] + 1:d}")
