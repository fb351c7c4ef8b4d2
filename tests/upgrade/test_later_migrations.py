"""A migration that rebuilds a table on SQLite loses no row, and one that breaks a reference is undone."""

import contextlib
import shutil
import textwrap

import pytest
from sqlalchemy import delete

from app.classes.models import Class
from app.settings import paths
from app.storage.database import Database, MigrationError, revision_of, upgrade
from tests.support import write
from tests.support.installs import Install

REBUILD = """
with op.batch_alter_table("classes", recreate="always", table_kwargs={"sqlite_autoincrement": True}) as table:
    table.alter_column("time_zone", nullable=True)
"""
ORPHAN = 'op.execute("DELETE FROM classes")'


@pytest.fixture
def install(tmp_path):
    install = Install(tmp_path / "data").fill()
    install.ok("backup", tmp_path / "backup.zip")
    return install


@pytest.fixture
def add_migration(install, tmp_path, monkeypatch):
    def add_migration(body):
        with install.write() as connection:
            head = revision_of(connection)
        shutil.copytree(paths.MIGRATIONS, tmp_path / "migrations")
        source = f'from alembic import op\nrevision, down_revision = "later", "{head}"\ndef upgrade():\n'
        write(tmp_path / "migrations/versions/later.py", source + textwrap.indent(body, "    "))
        monkeypatch.setattr(paths, "MIGRATIONS", tmp_path / "migrations")

    return add_migration


def test_rebuilding_a_table_keeps_the_rows_that_refer_to_it_in_place_and_in_a_restore(install, add_migration, tmp_path):
    expected = install.rows() | {"alembic_version": ["[('version_num', 'later')]"]}
    add_migration(REBUILD)
    restored = Install(tmp_path / "restored")
    restored.ok("restore", tmp_path / "backup.zip")
    assert restored.rows() == expected
    with contextlib.closing(Database(install.settings)) as database:
        database.migrate()
        assert install.rows() == expected
        with database.write() as connection:  # with foreign keys on again
            connection.execute(delete(Class))
    assert install.rows()["members"] == []


def test_a_migration_that_breaks_a_reference_is_undone_and_says_which(install, add_migration, tmp_path):
    before = install.rows()
    add_migration(ORPHAN)
    with (
        contextlib.closing(Database(install.settings)) as database,
        pytest.raises(MigrationError, match='of "classes"'),
    ):
        database.migrate()
    assert "does not exist" in install.refusal("restore", tmp_path / "backup.zip", "--replace")
    assert install.rows() == before


def test_no_caller_can_migrate_sqlite_with_foreign_keys_on(install):
    with install.write() as connection, pytest.raises(RuntimeError, match="foreign keys on"):
        upgrade(connection)
