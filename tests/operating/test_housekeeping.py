"""What housekeeping clears, and above all what it keeps."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, insert, select, update

from app.accounts.models import Learner, Link, SignIn
from app.checking.store import StoredResult
from app.grading.models import Proposal, Regrade
from app.progress.models import Draft, KeptText, Reveal, Submission
from app.server import housekeeping
from app.storage.database import Database, Model, now
from tests.support import eventually
from tests.support.server import Server

LESSON = "title: T\nsteps:\n- {id: s, kind: code, solution: print(1), hints: [Print it.]}"
DOINGS = {
    "check": lambda browser: browser.check("print(1)"),
    "draft": lambda browser: browser.step("draft", method="PUT", code="x", revision=0),
    "reveal": lambda browser: browser.step("hint", number=1),
}


@pytest.fixture
def site(make_site, database_url):
    site = make_site(database_url=database_url, guest_days=10, sign_in_days=30)
    site.add(LESSON)
    return site


def sweep(site):
    housekeeping.sweep(site.services.database, site.settings)


def count(site, model):
    with site.services.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(model))


def let_days_pass(site, days):
    """Moves every time in the database back."""
    with site.services.database.write() as connection:
        for table in Model.metadata.sorted_tables:
            for column in (column for column in table.columns if str(column.type) == "DATETIME"):
                for time in sorted(set(connection.scalars(select(column))) - {None}):
                    connection.execute(update(table).where(column == time).values({column: time - timedelta(days)}))


def add_old_guests(connection, number):
    connection.execute(insert(Learner), [{"created_at": now() - timedelta(days=100)}] * number)


def test_an_abandoned_guest_goes_with_all_their_work_and_comes_back_as_a_new_one(site):
    guest = site.browser()
    for do in (*DOINGS.values(), lambda browser: browser.step("draft", method="PUT", code="stale", revision=0)):
        do(guest)
    tables = (Learner, SignIn, Submission, Draft, KeptText, Reveal)
    let_days_pass(site, 9)
    sweep(site)
    assert [count(site, table) for table in tables] == [1] * len(tables)
    let_days_pass(site, 2)
    sweep(site)
    assert [count(site, table) for table in tables] == [0] * len(tables)

    assert guest.check("print(0)")["best_score"] == 0  # from a page that has stayed open
    assert guest.progress() == {"c/l/s": {"best_score": 0, "attempts": 1}}


def test_any_recent_work_keeps_a_guest_and_nothing_clears_an_account(site):
    site.browser("ada").check("print(1)")
    guests = {name: site.browser() for name in (*DOINGS, "idle")}
    for guest in guests.values():
        guest.check("print(0)")
    let_days_pass(site, 100)
    for name, do in DOINGS.items():
        do(guests[name])
    sweep(site)
    assert [name for name, guest in guests.items() if guest.progress()] == list(DOINGS)
    ada = site.browser()
    ada.sign_in("ada")
    assert ada.progress() == {"c/l/s": {"best_score": 1, "attempts": 1}}


def test_a_guest_who_comes_back_in_the_middle_of_a_sweep_is_kept(site, monkeypatch):
    guest = site.browser()
    guest.check("print(1)")
    let_days_pass(site, 11)
    write = site.services.database.write

    def come_back_first():
        monkeypatch.undo()
        DOINGS["draft"](guest)
        return write()

    monkeypatch.setattr(site.services.database, "write", come_back_first)
    sweep(site)
    assert (count(site, Draft), count(site, Submission)) == (1, 1)


def test_each_other_kind_of_row_is_kept_for_its_time(site):
    ada = site.browser("ada")
    ada.check("print(1)")
    with site.services.database.write() as connection:
        learner, attempt = connection.execute(select(Submission.learner_id, Submission.id)).one()
        connection.execute(insert(Link).values(learner_id=learner, token_hash="", expires_at=now() + timedelta(2)))
        connection.execute(insert(Regrade).values(id=1, lesson="c/l", versions={}, started_at=now()))
        proposal = {"regrade_id": 1, "submission_id": attempt, "state": "graded", "content_hash": "", "score": 0}
        connection.execute(insert(Proposal).values(proposal))

    last_days = {Link: 1, Regrade: 27, Proposal: 27, StoredResult: 29, SignIn: 36, Submission: 999, Learner: 999}
    today = 0
    for day in (1, 2, 27, 28, 29, 30, 36, 37):
        let_days_pass(site, day - today)
        today = day
        sweep(site)
        assert {model for model in last_days if count(site, model)} == {
            m for m, last in last_days.items() if day <= last
        }
    assert ada.step("check", code="print(1)").status_code == 401  # and not a guest's attempt


def test_several_nodes_can_sweep_at_once(site, make_site, caplog):
    with site.services.database.write() as connection:
        add_old_guests(connection, 95)
    with ThreadPoolExecutor() as pool:
        list(pool.map(sweep, [site, *(make_site(database_url=site.settings.database_url) for _ in range(2))]))
    assert (count(site, Learner), "could not" in caplog.text) == (0, False)


def test_a_chore_that_fails_is_logged_and_stops_no_other(site, caplog):
    site.browser("ada").check("print(1)")
    let_days_pass(site, 31)
    with site.services.database.write() as connection:
        connection.exec_driver_sql("DROP TABLE links")
    sweep(site)
    assert ("could not clear links" in caplog.text, count(site, StoredResult)) == (True, 0)


def test_a_server_sweeps_by_itself(new_install, lessons):
    install = new_install()
    install.data.mkdir()
    with contextlib.closing(Database(install.settings)) as database:
        database.migrate()
    with install.write() as connection:
        add_old_guests(connection, 1)

    def guests():
        with install.write() as connection:
            return connection.scalar(select(func.count(Learner.id)))

    assert guests() == 1
    with Server(install.data, lessons):
        eventually(lambda: guests() == 0)
