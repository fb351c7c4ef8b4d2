"""A database that is away costs a 503, never an attempt, and no restart once it is back."""

import contextlib

import pytest
from sqlalchemy import select

from app.accounts.models import Learner
from app.storage import database, postgres
from tests.support import postgres as servers


@pytest.fixture(scope="module")
def server():
    with servers.server() as server:
        yield server


@pytest.fixture
def site(make_site, server, lessons):
    return make_site(database_url=server())


@pytest.fixture
def frozen(server, monkeypatch):
    @contextlib.contextmanager
    def frozen():
        with server.frozen(), monkeypatch.context() as hurried:
            hurried.setattr(postgres, "CONNECT_SECONDS", 2)  # the least that psycopg takes for connecting
            hurried.setattr(postgres, "ANSWER_SECONDS", 0.2)
            yield

    return frozen


def assert_unavailable(response):
    assert (response.status_code, response.headers["Retry-After"]) == (503, "2")
    assert "The database is not available" in response.text


def assert_recovered(learner, attempts):
    assert learner.get("/healthz").status_code == 200
    assert learner.check("print(1)")["passed"]
    assert learner.progress()["c/l/s"]["attempts"] == attempts


def test_a_stopped_database_is_a_503_everywhere(site, server):
    ada, guest = site.browser("ada"), site.browser()
    with server.stopped():
        assert_unavailable(ada.step("check", code="print(1)"))
        assert_unavailable(guest.step("draft", method="PUT", code="x", revision=0))
        assert_unavailable(guest.sign_in("ada"))
        for path in ("/", "/learn/c/l/s", "/api/progress", "/healthz"):
            assert_unavailable(ada.get(path))
    assert_recovered(ada, attempts=1)


def test_a_restart_between_two_requests_goes_unnoticed(site, server):
    ada = site.browser("ada")
    with server.stopped():
        pass
    assert_recovered(ada, attempts=1)


def test_a_database_that_hangs_is_a_503(site, frozen):
    ada = site.browser("ada")
    with frozen():
        assert_unavailable(ada.step("check", code="print(1)"))
    assert_recovered(ada, attempts=1)


def test_a_database_that_hangs_in_mid_transaction_is_given_up_with_its_locks(site, frozen):
    ada = site.browser("ada")

    def write_into_the_silence(stack):
        with site.services.database.write() as connection:
            connection.execute(select(Learner.id).with_for_update())
            stack.enter_context(frozen())
            connection.execute(select(1))

    with contextlib.ExitStack() as stack, pytest.raises(database.UNAVAILABLE, match="did not answer"):
        write_into_the_silence(stack)
    assert_recovered(ada, attempts=1)


def test_a_migration_may_take_its_time_and_the_next_user_of_its_connection_may_not(site, monkeypatch):
    limits = "SELECT current_setting('statement_timeout'), current_setting('idle_in_transaction_session_timeout')"
    with site.services.database.write() as connection:
        database.upgrade(connection)
        monkeypatch.setattr(postgres, "ANSWER_SECONDS", 0.05)
        connection.exec_driver_sql("SELECT pg_sleep(0.2)")
        assert connection.exec_driver_sql(limits).one() == ("0", "0")
    monkeypatch.undo()
    with site.services.database.read() as connection:
        assert connection.exec_driver_sql(limits).one() == ("15s", "1min")
        monkeypatch.setattr(postgres, "ANSWER_SECONDS", 0.05)
        with pytest.raises(database.UNAVAILABLE, match="did not answer"):
            connection.exec_driver_sql("SELECT pg_sleep(10)")


def test_a_database_that_has_become_a_standby_is_a_503(site):
    ada, engine = site.browser("ada"), site.services.database.engine

    def set_read_only(value):
        with engine.begin() as connection:
            connection.exec_driver_sql("SET TRANSACTION READ WRITE")
            connection.exec_driver_sql(
                f"ALTER DATABASE {engine.url.database} SET default_transaction_read_only = {value}"
            )
        engine.dispose()

    set_read_only("on")
    assert_unavailable(ada.step("check", code="print(1)"))
    set_read_only("off")
    assert_recovered(ada, attempts=1)


def test_a_write_to_sqlite_that_never_ends_is_a_503_for_those_behind_it(make_site, lessons, monkeypatch):
    site = make_site()
    ada = site.browser("ada")
    with site.services.database.write(), monkeypatch.context() as hurried:
        hurried.setattr(database, "QUEUE_SECONDS", 0.1)
        assert_unavailable(ada.step("check", code="print(1)"))
        assert ada.get("/learn/c/l/s").status_code == 200
    assert_recovered(ada, attempts=1)
