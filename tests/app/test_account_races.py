"""A request that is in flight when its account is shut gains nothing."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from app.accounts import admin, identities, passwords
from app.accounts.identities import Person
from app.accounts.visitors import Visitor, recognise
from app.text.refusals import NotAllowedError, RefusalError
from tests.support import eventually
from tests.support.accounts import accounts_of, rung_user, token_in, use_link, user
from tests.support.server import PASSWORD

PERSON = Person("https://login.example.edu", "1001", "ada")


@pytest.fixture
def site(make_site, database_url):
    return make_site(database_url=database_url)


@pytest.fixture
def postgres_site(make_site, new_postgres_database):
    """Only there do two writes overlap."""
    return make_site(database_url=new_postgres_database())


@pytest.fixture
def after(site, monkeypatch):
    """Runs `rung user` just after the next call of a slow function of `passwords`."""

    def after(name, *arguments):
        slow = getattr(passwords, name)

        def then_interfere(*given):
            monkeypatch.setattr(passwords, name, slow)
            result = slow(*given)
            rung_user(site, *arguments)
            return result

        monkeypatch.setattr(passwords, name, then_interfere)

    return after


def wait_until_blocked(site):
    def blocked():
        with site.services.database.read() as connection:
            waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
            return connection.scalar(text(waiting))

    eventually(blocked)


@pytest.mark.parametrize(("command", "status"), [(["disable"], 403), (["reset"], 401), (["delete", "--yes"], 401)])
def test_a_password_that_has_just_been_verified(site, after, command, status):
    site.browser("ada")
    browser = site.browser()
    after("verify", *command, "ada")
    assert (browser.sign_in("ada").status_code, user(browser)) == (status, None)


@pytest.mark.parametrize(("command", "message"), [("disable", "is disabled"), ("reset", "has been used")])
def test_a_link_that_has_just_been_found(site, after, command, message):
    token = token_in(rung_user(site, "add", "ada"))
    after("hashed", command, "ada")
    with pytest.raises(RefusalError, match=message):
        use_link(site, token)
    assert site.browser().sign_in("ada").status_code == 401


def test_a_change_of_password_does_not_undo_a_reset(site, after):
    browser = site.browser("ada")
    after("hashed", "reset", "ada")
    changed = browser.call("PUT", "/api/account/password", password=PASSWORD, new_password="new password")
    assert (changed.status_code, site.browser().sign_in("ada", "new password").status_code) == (401, 401)


@pytest.mark.parametrize("shut", [admin.disable, lambda *given: admin.reset(*given, None)], ids=["disable", "reset"])
def test_a_provider_sign_in_waits_for_the_operators_transaction_and_is_refused(postgres_site, shut):
    accounts = accounts_of(postgres_site)
    accounts.sign_in_as(Visitor.new_guest(), PERSON)
    with ThreadPoolExecutor() as pool, postgres_site.services.database.write() as connection:
        shut(connection, admin.find(connection, "ada"))
        sign_in = pool.submit(accounts.sign_in_as, Visitor.new_guest(), PERSON)
        wait_until_blocked(postgres_site)
    assert type(sign_in.exception()) is NotAllowedError


def test_disabling_waits_for_a_sign_in_that_is_being_written_and_ends_it(postgres_site, monkeypatch):
    postgres_site.browser("ada")
    database, disabling = postgres_site.services.database, []

    def disable():
        with database.write() as connection:
            admin.disable(connection, admin.find(connection, "ada"))

    def disable_meanwhile(*_):
        disabling.append(pool.submit(disable))
        wait_until_blocked(postgres_site)

    monkeypatch.setattr("app.accounts.throttle.forgive", disable_meanwhile)
    with ThreadPoolExecutor() as pool:
        visitor = accounts_of(postgres_site).sign_in(Visitor.new_guest(), "ada", PASSWORD)
    disabling[0].result()
    with database.read() as connection:
        assert recognise(connection, visitor.token, signed_in=True) is None


def test_two_first_visits_at_once_make_one_account(postgres_site):
    with ThreadPoolExecutor() as pool, postgres_site.services.database.write() as connection:
        admin.add(connection, "first", "learner", None)
        identities.add(connection, admin.find(connection, "first").id, PERSON)
        second = pool.submit(accounts_of(postgres_site).sign_in_as, Visitor.new_guest(), PERSON)
        wait_until_blocked(postgres_site)
    assert second.result().username == "first"
    assert len(rung_user(postgres_site, "list").stdout.splitlines()) == 1
