"""A restore that cannot be finished says why, and changes nothing."""

import contextlib
import io
import zipfile

import psycopg
import pytest

from app.storage import postgres
from app.storage.backup import archive, ids
from app.storage.database import UNAVAILABLE, Database
from tests.support import eventually
from tests.support import postgres as postgres_servers
from tests.support.installs import Install
from tests.support.server import Server


@pytest.fixture
def source(new_install):
    return new_install().fill(secret="s" * 64)


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        file.writestr(name, content)
    return buffer.getvalue()


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 0x10]) + content[at + 1 :]


def state(install):
    return install.rows(), (install.data / "secret-key").read_text(), sorted(install.data.iterdir())


def test_a_file_that_is_no_sound_backup_is_named_for_what_it_is(source, new_install, file):
    source.ok("backup", file)
    good, database = file.read_bytes(), (source.data / "rung.db").read_bytes()
    install = new_install().fill()
    before = state(install)
    for content, reason in [
        (b"", "is empty"),
        (b"name,score\n", "is not a backup"),
        (database, "is not a backup"),
        (zipped("notes.txt", "hello"), "is not a backup"),
        (zipped("rung.db", ""), "holds no database"),
        (zipped("rung.db", "hello" * 1000), "is damaged"),
        (zipped("rung.db", database[:-4096] + bytes(4096)), "is damaged"),
        (good[: len(good) // 2], "its end is missing"),
        (good[:-1], "its end is missing"),
        # One flipped bit is not enough, as it may only change where a run of zeros is copied from.
        (good[: len(good) // 2] + bytes(200) + good[len(good) // 2 + 200 :], "is damaged"),
    ]:
        file.write_bytes(content)
        assert reason in install.refusal("restore", file, "--replace")
    assert state(install) == before


def test_no_damaged_byte_gets_past_the_checks(file, tmp_path):
    original, unpacked = tmp_path / "original", tmp_path / "unpacked"
    original.write_bytes(b"rows " * 20)
    archive.pack(original, "key", file)
    good = file.read_bytes()
    for at in range(len(good)):
        file.write_bytes(flipped(good, at))
        with contextlib.suppress(archive.BackupError):  # some bytes, such as a file's date, do not matter
            assert (archive.unpack(file, unpacked), unpacked.read_bytes()) == ("key", original.read_bytes()), at


def test_a_database_that_is_in_use_is_left_alone(source, new_install, engine, file, monkeypatch):
    source.ok("backup", file)
    install = new_install(engine).fill()
    before = state(install)
    with contextlib.closing(Database(install.settings)) as server:
        server.migrate()
        monkeypatch.setattr(postgres, "LINGER_SECONDS", 0)
        assert "is in use" in install.refusal("restore", file, "--replace")
    assert state(install) == before


def test_no_server_starts_in_the_middle_of_a_restore(source, new_install, engine, file, monkeypatch):
    source.ok("backup", file)
    install = new_install(engine).fill()
    advance_past, refusals = ids.advance_past, []

    def meanwhile(*arguments):
        with pytest.raises(UNAVAILABLE, match="a backup is being restored") as refusal, install.write():
            pass
        refusals.append(refusal.type)
        advance_past(*arguments)

    monkeypatch.setattr(ids, "advance_past", meanwhile)
    install.ok("restore", file, "--replace")
    assert refusals


def test_another_secret_key_is_not_replaced_silently(source, new_install, engine, file):
    source.ok("backup", file)
    install = new_install(engine)
    install.data.mkdir()
    (install.data / "secret-key").write_text("o" * 64)
    assert "secret-key. Add --replace" in install.refusal("restore", file)
    assert [path.read_text() for path in install.data.iterdir()] == ["o" * 64]


def test_a_row_that_postgresql_refuses_undoes_the_whole_restore(source, new_install, file):
    with source.write() as connection:
        connection.exec_driver_sql("UPDATE proposals SET score = 'high'")
    source.ok("backup", file)
    install = new_install("postgresql").fill()
    with install.write() as connection:
        connection.exec_driver_sql("DELETE FROM tries")
    before = state(install)
    assert 'The table "proposals" could not be copied' in install.refusal("restore", file, "--replace")
    assert state(install) == before


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_cannot_hold_every_text_is_refused(source, new_postgres_database, file, tmp_path, encoding):
    source.ok("backup", file)
    target = Install(tmp_path / "target", new_postgres_database(encoding))
    assert f"its encoding is {encoding}" in target.refusal("restore", file)


def test_an_idle_server_shows_that_it_is_running_after_postgresql_restarts(tmp_path):
    with postgres_servers.server() as engine, Server(tmp_path / "data", database_url=(url := engine())):
        engine.stop()
        engine.start()
        with psycopg.connect(url, autocommit=True) as connection:
            locks = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
            eventually(lambda: connection.execute(locks).fetchone()[0] >= 2, 60)  # against a restore, and for its key
