"""What release 0.1.0 stored opens whole with today's code, on both databases, in place and from a backup."""

import json
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import make_url

from app.storage.database import Model
from tests.support.first_release import FirstRelease
from tests.support.installs import Install
from tests.support.school import LAB, RIGHT, send, words
from tests.support.server import PASSWORD
from tests.upgrade.observing import observe

UNTOUCHED = ("learners", "sign_ins", "identities", "links", "tries", "drafts", "kept_texts", "reveals", "classes")
UNTOUCHED += ("members", "overrides", "stored_results")

# A tiny cache makes SQLite write the half-done upgrade to its log, as it does in a large database.
DIE_AT = """
import os, signal, sys
from sqlalchemy import event
from app.storage.database import Database
from app.settings import Settings

database = Database(Settings(data=sys.argv[1], database_url=sys.argv[2] or None))
if database.is_sqlite:
    event.listen(database.engine, "connect", lambda connection, _: connection.execute("PRAGMA cache_size = 1").close())

@event.listens_for(database.engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if sys.argv[3] in statement:
        os.kill(os.getpid(), signal.SIGKILL)

database.migrate()
"""


@dataclass
class Term:
    folder: Path
    url: str | None
    cookies: dict
    link: str
    seen: dict
    rows: dict


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return FirstRelease.unpacked_in(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def term(request, release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    url = request.getfixturevalue("new_postgres_database")() if request.param == "postgresql" else None
    release.python(Path(__file__).with_name("first_term.py"), folder, url or "", cwd=folder)
    return Term(folder, url, **json.loads((folder / "term.json").read_text()))


@pytest.fixture
def old(term, tmp_path):
    """A copy of the term's install, as 0.1.0 left it, in the place where `make_site` looks."""
    shutil.copytree(term.folder / "data", tmp_path / "data")
    shutil.copytree(term.folder / "lessons", tmp_path / "lessons")
    if term.url is None:
        return Install(tmp_path / "data")
    source = make_url(term.url).database
    copy = f"{source}_{abs(hash(tmp_path))}"
    with psycopg.connect(term.url, dbname="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {copy} TEMPLATE {source}")
    return Install(tmp_path / "data", term.url.replace(f"/{source}?", f"/{copy}?"))


def signed_in(site, term, name):
    browser = site.browser()
    browser.client.set_cookie("rung", term.cookies[name])
    browser.get("/api/session")
    return browser


def points(teacher, lesson):
    """In the first class. `lesson` counts the assignments by due time, from 0."""
    rows = teacher.get("/classes/1/gradebook.csv").text.splitlines()[1:]
    return {row.split(",")[3]: row.split(",")[4 + lesson] for row in rows}


def test_the_term_fills_every_table_of_the_first_release_and_earns_grades(term):
    assert len(term.rows) == 18
    assert [table for table, count in term.rows.items() if not count] == []
    assert term.seen["teacher"]["/classes/1"].splitlines()[1:] == [
        "'=1+1,,,bob,1,0,0,1",
        "Ada Lovelace,,,ada,0,4,5,9",
        "Unused,8,,unused,,,,0",
        "Zoë,'007,,zoe,3,0,4,7",
    ]


def test_everybody_finds_all_as_it_was_after_an_upgrade_in_place(term, old, make_site):
    before = old.rows()
    site = make_site(database_url=old.settings.database_url)
    after = old.rows()
    for new_column in (", ('roster_username', '')", ", ('takeover', None)"):
        after["members"] = [row.replace(new_column, "") for row in after["members"]]
    assert {table: after[table] for table in UNTOUCHED} == {table: before[table] for table in UNTOUCHED}
    assert len(after["submissions"]) == len(before["attempts"])
    assert len(after["marks"]) == len(before["attempts"]) + len(before["former_verdicts"])
    with site.services.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Model.metadata) == []
    assert observe(site.app, term.cookies) == term.seen
    assert site.browser().sign_in("ada").status_code == 200
    send(site.browser(), term.link, password=PASSWORD)


def test_everybody_finds_all_as_it_was_after_a_restore_into_either_database(term, database_url, make_site, tmp_path):
    shutil.copytree(term.folder / "lessons", tmp_path / "lessons")
    Install(tmp_path / "data", database_url).ok("restore", term.folder / "backup.zip")
    site = make_site(database_url=database_url)
    assert observe(site.app, term.cookies) == term.seen
    assert signed_in(site, term, "zoe").check(RIGHT, "c/practice/s")["best_score"] == 1


def test_the_term_goes_on_with_its_limits_and_its_old_marks_are_due_for_a_regrade(term, old, make_site):
    site = make_site(database_url=old.settings.database_url)
    teacher, ada, bob = (signed_in(site, term, name) for name in ("teacher", "ada", "bob"))
    assert bob.check(answer=["x", "x"], step="c/renamed/gaps")["attempts_left"] == 0  # before any teacher has looked
    assert ada.step("check", "c/exam/free", code="print(1)").status_code == 403
    assert bob.check(answer=["a", "b"], step="c/exam/gaps")["attempts_left"] == 1
    assert points(teacher, 0)["bob"] == "2"

    practice = "/classes/1/assignments/3"
    adas_id = ada.get("/api/session").json["identity"].removeprefix("user-")
    work = words(teacher.get(f"{practice}/people/{adas_id}"))
    assert (work.count("Regraded"), work.count("it scored 0%")) == (1, 1)
    assert "after 3 attempts had been checked" in words(teacher.get(practice))
    assert "Check again" in words(teacher.get("/classes/1/assignments/4/regrade"))  # the unapplied one is gone
    assert "5 attempts checked: 0 with a higher score, 0 with a lower one" in old.ok(
        "regrade", "c/practice/s", "--yes", "--lessons", site.lessons
    )
    assert "had been checked" not in words(teacher.get(practice))

    other = signed_in(site, term, "other")
    site.add("title: Exam\nsteps:\n- {id: both, was: [s, gaps], kind: code, expected: '1'}", "c/2-exam.yaml")
    assert other.get("/classes/2/gradebook.csv").text == term.seen["other"]["/classes/2"]  # it is archived
    shutil.copy(term.folder / "lessons/c/2-exam.yaml", site.lessons / "c")

    assert ada.call("DELETE", "/api/account", password=PASSWORD).status_code == 200
    assert "Ada Lovelace,,,,0,4,5,9" in teacher.get("/classes/1/gradebook.csv").text


def test_old_answers_are_not_used_by_a_step_that_takes_another_shape_and_keep_their_grades(term, old, make_site):
    site = make_site(database_url=old.settings.database_url)
    teacher, ada, zoe = (signed_in(site, term, name) for name in ("teacher", "ada", "zoe"))
    assert {"c/exam/s", "c/exam/gaps", "c/practice/s"} <= ada.progress().keys()
    steps = "steps:\n- {id: s, kind: choice, options: [{text: A, correct: true}, B]}"
    steps += "\n- {id: gaps, kind: code, expected: '1'}"
    site.add(f"title: Exam\ngraded: true\n{steps}", "c/2-exam.yaml")
    site.add(f"title: Practice\n{steps}", "c/1-practice.yaml")
    assert not {"c/exam/s", "c/exam/gaps", "c/practice/s"} & ada.progress().keys()
    assert zoe.step("history", "c/exam/gaps", "GET").json["history"] == []
    assert '"answer"' not in ada.get("/learn/c/practice/s").text
    assert teacher.get("/classes/1/gradebook.csv").text == term.seen["teacher"]["/classes/1"]


def test_an_exam_from_before_the_upgrade_takes_in_no_practice_when_it_ceases_to_be_graded(term, old, make_site):
    site = make_site(database_url=old.settings.database_url)
    site.add(LAB.replace("graded: true", ""), "c/2-exam.yaml")
    assert "The lesson is no longer graded" in words(signed_in(site, term, "teacher").get("/classes/1/assignments/4"))


def test_an_upgrade_that_is_killed_leaves_the_old_database_whole(term, old, make_site):
    before = old.rows()
    for statement in ("INSERT INTO entries", "DROP TABLE attempts", "UPDATE alembic_version"):
        command = [sys.executable, "-c", DIE_AT, old.data, old.settings.database_url or "", statement]
        assert subprocess.run(command).returncode == -signal.SIGKILL
        assert old.rows() == before
    assert observe(make_site(database_url=old.settings.database_url).app, term.cookies) == term.seen
