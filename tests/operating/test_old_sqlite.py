"""Every test that uses SQLite in this process is held to version 3.34. These show that the guard is in place."""

import pytest
from sqlalchemy import create_engine

from app.settings import paths


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO t (a) VALUES (1) RETURNING a",
        "ALTER TABLE t DROP COLUMN b",
        "CREATE TABLE u (a INT) STRICT",
        "SELECT a ->> 'x', b FROM t",
        "SELECT floor(a) FROM t",
        "SELECT * FROM t FULL OUTER JOIN t AS u",
    ],
)
def test_sql_that_an_old_sqlite_lacks_fails_any_test(statement):
    engine = create_engine("sqlite://")
    with engine.connect() as connection:
        connection.exec_driver_sql("CREATE TABLE t (a, b DEFAULT 'RETURNING')")
        with pytest.raises(AssertionError, match=r"SQLite 3\.34 has no"):
            connection.exec_driver_sql(statement)
    engine.dispose()


def test_no_code_asks_for_returning_even_where_only_a_command_runs_it():
    sources = [*paths.PACKAGE.rglob("*.py"), *paths.MIGRATIONS.rglob("*.py")]
    assert [path for path in sources if ".returning(" in path.read_text()] == []
