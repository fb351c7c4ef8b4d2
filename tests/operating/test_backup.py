"""`rung backup`: what it saves, and what it leaves alone."""

import stat

import pytest
from sqlalchemy import func, insert, select

from app.accounts.models import Learner
from app.progress.models import Draft
from app.storage.backup import archive, copying
from app.storage.database import now
from tests.support.installs import Install


def test_a_backup_is_private_and_leaves_nothing_else_behind(new_install, engine, file):
    new_install(engine).fill().ok("backup", file)
    assert (list(file.parent.iterdir()), stat.S_IMODE(file.stat().st_mode)) == ([file], 0o600)


def test_sign_ins_guests_and_their_work_survive_a_backup_of_a_live_site(
    make_site, database_url, lessons, file, tmp_path
):
    site = make_site(database_url=database_url)
    ada, guest = site.browser("ada"), site.browser()
    ada.check("print(1)")
    guest.step("draft", method="PUT", code="half done", revision=0)
    Install(site.settings.data, database_url).ok("backup", file)

    site.close()
    site.settings.data.rename(tmp_path / "lost")
    Install(site.settings.data).ok("restore", file)
    restored = make_site()
    for browser in (ada, guest):
        browser.client.application = restored.app
    assert ada.check("print(2)")["best_score"] == 1
    assert (ada.get("/api/session").json["user"], ada.progress()["c/l/s"]["attempts"]) == ("ada", 2)
    assert guest.step("draft", method="GET").json == {"code": "half done", "revision": 1}


def add_learner_with_draft(connection):
    number = connection.scalar(select(func.max(Learner.id))) + 1
    connection.execute(insert(Learner).values(id=number, created_at=now()))
    connection.execute(insert(Draft).values(learner_id=number, step="s", code="", revision=1, saved_at=now()))


def restored_rows(install, file):
    install.ok("restore", file)
    return install.rows()


def test_a_backup_takes_no_turn_among_the_writers(new_install, engine, file):
    install = new_install(engine).fill()
    before = install.rows()
    with install.write() as connection:
        add_learner_with_draft(connection)
        install.ok("backup", file)
    assert restored_rows(new_install(), file) == before


def test_writes_between_two_tables_neither_wait_nor_get_in(new_install, file, monkeypatch):
    install = new_install("postgresql").fill()
    before, naming = install.rows(), copying._errors_naming_table

    def write_first(table):
        with install.write() as connection:
            add_learner_with_draft(connection)
        return naming(table)

    monkeypatch.setattr(copying, "_errors_naming_table", write_first)
    install.ok("backup", file)
    assert restored_rows(new_install(), file) == before != install.rows()


def test_only_an_earlier_backup_is_replaced_and_only_on_request(new_install, file):
    install = new_install().fill()
    install.ok("backup", file)
    first = file.read_bytes()
    (install.data / "secret-key").write_text("n" * 64)
    assert "--replace" in install.refusal("backup", file)
    assert file.read_bytes() == first
    install.ok("backup", file, "--replace")
    assert file.read_bytes() != first

    before = install.rows()
    assert "is not a backup" in install.refusal("backup", install.data / "rung.db", "--replace")
    assert install.rows() == before


def test_an_interrupted_backup_leaves_the_earlier_one(new_install, file, monkeypatch):
    install = new_install().fill()
    install.ok("backup", file)
    first = file.read_bytes()

    def interrupt(staged):
        raise KeyboardInterrupt

    monkeypatch.setattr(archive, "seal", interrupt)
    install.refusal("backup", file, "--replace")
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], first)


@pytest.mark.parametrize(("engine", "reason"), [("sqlite", "has no database at"), ("postgresql", "none of Rung's")])
def test_the_wrong_place_gives_no_empty_backup(new_install, engine, reason, file):
    install = new_install(engine)
    assert reason in install.refusal("backup", file)
    assert (list(file.parent.iterdir()), install.data.exists()) == ([], False)


def test_a_missing_folder_and_a_missing_key_are_named(new_install, file):
    install = new_install().fill()
    assert "There is no folder" in install.refusal("backup", file / "inside")
    (install.data / "secret-key").unlink()
    assert "no secret key" in install.ok("backup", file)
    assert "no secret key" in new_install().ok("restore", file)


def test_a_database_from_a_newer_release_is_refused_by_name(new_install, engine, file):
    install = new_install(engine).fill()
    with install.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    assert '"9999", from a newer Rung' in install.refusal("backup", file)
