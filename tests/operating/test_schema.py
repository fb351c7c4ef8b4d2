"""What Alembic's comparison of the models with the migrations leaves out, and a newer database at start-up."""

import subprocess

from sqlalchemy import inspect

from app.storage.database import Model
from tests.support.server import RUNG


def test_the_migrations_make_the_models_primary_keys_and_fresh_ids(new_install):
    with new_install().fill().write() as connection:
        inspector, tables = inspect(connection), Model.metadata.tables.values()
        keys = {table.name: inspector.get_pk_constraint(table.name)["constrained_columns"] for table in tables}
        counted = connection.exec_driver_sql("SELECT name FROM sqlite_sequence").scalars().all()
    assert keys == {table.name: table.primary_key.columns.keys() for table in tables}
    assert set(counted) == {table.name for table in tables if table.dialect_options["sqlite"]["autoincrement"]}


def test_a_server_refuses_a_newer_database_by_name_and_leaves_it_as_it_is(new_install, lessons):
    install = new_install().fill()
    with install.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = install.rows()
    command = [RUNG, "serve", "--data", install.data, "--lessons", lessons, "--bind", "127.0.0.1:0"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, '"9999", from a newer Rung' in result.stderr) == (1, True)
    assert install.rows() == before
