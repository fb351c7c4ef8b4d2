"""`rung restore`: everything comes back, on either database and in any later release."""

import contextlib
import shutil
import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import delete, insert

from app.accounts.models import Learner, Try
from app.settings import paths
from app.storage.backup import ids
from app.storage.database import Database, Model, insert_one, now, revision_of
from tests.support import write
from tests.support.installs import IDS, Install


def add_learner(install):
    with install.write() as connection:
        return insert_one(connection, insert(Learner).values(created_at=now()))


def test_every_row_of_every_table_moves_to_postgresql_and_back(new_install, file):
    install = new_install().fill()
    rows = install.rows()
    assert [table for table, found in rows.items() if not found] == []
    for engine in ("sqlite", "postgresql", "postgresql", "sqlite"):
        install.ok("backup", file, "--replace")
        install = new_install(engine)
        install.ok("restore", file)
        assert install.rows() == rows
        assert (install.data / "secret-key").read_text() == "k" * 64
        with install.write() as connection:  # indexes and references are put off during a copy
            assert compare_metadata(MigrationContext.configure(connection), Model.metadata) == []


def test_what_is_restored_is_private(new_install, file):
    new_install().fill().ok("backup", file)
    install = new_install()
    install.ok("restore", file)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (install.data, *install.data.iterdir())}
    assert modes == {install.data.name: 0o700, "rung.db": 0o600, "secret-key": 0o600}


def test_a_deleted_learners_id_is_never_given_out_again(new_install, file):
    install = new_install().fill()
    for engine in ("postgresql", "sqlite", "sqlite"):
        used = add_learner(install)
        with install.write() as connection:
            connection.execute(delete(Learner).where(Learner.id == used))
        install.ok("backup", file, "--replace")
        install = new_install(engine)
        install.ok("restore", file)
        assert add_learner(install) > used


def test_every_sequence_goes_on_past_the_restored_rows(new_install, file):
    new_install().fill().ok("backup", file)
    install = new_install("postgresql")
    install.ok("restore", file)
    counted = [table.name for table in Model.metadata.sorted_tables if table.autoincrement_column is not None]
    with install.write() as connection:
        assert ids.highest(connection) == dict.fromkeys(counted, IDS[-1])
        added = insert(Try).values(username_key="", address="", at=now())
        assert insert_one(connection, added) == IDS[-1] + 1


def test_going_back_in_time_needs_leave_and_reuses_no_id(new_install, engine, file):
    new_install().fill().ok("backup", file)
    install = new_install(engine)
    install.ok("restore", file)
    then = install.rows()
    later = add_learner(install)
    assert "--replace" in install.refusal("restore", file)
    assert install.rows() != then
    install.ok("restore", file, "--replace")
    assert install.rows() == then
    assert add_learner(install) > later


def test_a_damaged_database_and_its_log_are_replaced(new_install, file):
    install = new_install().fill()
    install.ok("backup", file)
    then = install.rows()
    with contextlib.closing(Database(install.settings)) as database:
        with database.write() as connection:
            connection.execute(delete(Try))
        log = (install.data / "rung.db-wal").read_bytes()
    for damage in (lambda path: path.write_bytes(b"garbage" * 1000), lambda path: path.unlink()):
        damage(install.data / "rung.db")
        (install.data / "rung.db-wal").write_bytes(log)
        install.ok("restore", file, "--replace")
        assert install.rows() == then


def test_a_key_in_the_environment_is_saved_and_one_that_differs_is_pointed_out(new_install, file):
    new_install().fill().ok("backup", file, RUNG_SECRET_KEY="e" * 32)
    assert "Warning" not in new_install().ok("restore", file, RUNG_SECRET_KEY="e" * 32)
    install = new_install()
    assert "RUNG_SECRET_KEY is not the backup's" in install.ok("restore", file, RUNG_SECRET_KEY="o" * 32)
    assert (install.data / "secret-key").read_text() == "e" * 32


@pytest.mark.parametrize("other", ["sqlite", "postgresql"])
def test_a_later_release_saves_an_old_database_as_it_is_and_restores_it_migrated(
    new_install, engine, other, file, tmp_path, monkeypatch
):
    install = new_install(engine).fill()
    rows = install.rows()
    with install.write() as connection:
        revision = revision_of(connection)
    shutil.copytree(paths.MIGRATIONS, tmp_path / "migrations")
    write(
        tmp_path / "migrations/versions/later.py",
        f"""
        import sqlalchemy as sa
        from alembic import op
        revision, down_revision = "later", "{revision}"
        def upgrade():
            op.create_table("badges", sa.Column("id", sa.Integer, primary_key=True), sa.Column("order", sa.Text))
            op.execute("INSERT INTO badges SELECT id, role FROM learners")
        """,
    )
    with monkeypatch.context() as later:
        later.setattr(paths, "MIGRATIONS", tmp_path / "migrations")
        install.ok("backup", file)
        assert install.rows() == rows
        upgraded = new_install(other)
        upgraded.ok("restore", file)
        found = upgraded.rows()
        assert (len(found["badges"]), found["submissions"]) == (len(IDS), rows["submissions"])

        upgraded.ok("backup", file.with_name("later.zip"))
        again = new_install(engine)
        again.ok("restore", file.with_name("later.zip"))
        assert again.rows() == found
    assert '"later", from a newer Rung' in new_install().refusal("restore", file.with_name("later.zip"))


def test_after_a_move_a_backup_job_that_was_not_told_fails(new_install, new_postgres_database, file):
    old = new_install().fill()
    old.ok("backup", file)
    assert "rung.db is now rung-until-" in Install(old.data, new_postgres_database()).ok("restore", file)
    assert "has no database" in old.refusal("backup", file, "--replace")
    assert len(list(old.data.glob("rung-until-*.db"))) == 1
