import contextvars
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from app.accounts import throttle
from app.accounts.models import Learner, SignIn
from app.storage.database import now
from tests.support.accounts import user
from tests.support.server import PASSWORD

LESSON = "title: T\nsteps:\n- {id: s, kind: code, solution: print(1), hints: [Look.]}"


@pytest.fixture
def site(make_site, database_url):
    site = make_site(database_url=database_url)
    site.add(LESSON)
    return site


def test_an_account_works_from_another_browser_under_any_spelling(site):
    site.browser("Zo\u00eb").check("print(1)")
    other = site.browser()
    assert other.sign_in(" ZOE\u0308 ").json["user"] == "Zo\u00eb"
    assert other.progress() == {"c/l/s": {"best_score": 1, "attempts": 1}}


def test_passwords_are_stored_as_argon2_and_tokens_as_hashes(site):
    browser = site.browser("ada")
    with site.services.database.read() as connection, browser.client.session_transaction() as session:
        assert connection.scalar(select(Learner.password_hash)).startswith("$argon2id$")
        assert session["token"] not in connection.scalars(select(SignIn.token_hash)).all()


@pytest.mark.parametrize(
    ("username", "password", "status"),
    [
        ("ADA", PASSWORD, 409),
        ("", PASSWORD, 400),
        ("a b", PASSWORD, 400),
        ("a\0\ud800", PASSWORD, 400),
        ("bo", "short", 400),
    ],
)
def test_a_bad_sign_up_is_refused_with_a_reason(site, username, password, status):
    site.browser("ada")
    response = site.browser().call("POST", "/api/users", username=username, password=password)
    assert (response.status_code, bool(response.json["error"])) == (status, True)


def test_a_guests_work_and_reveals_follow_them_into_an_account_and_no_draft_is_lost(site):
    account = site.browser("ada")
    account.check("print(2)")
    account.step("draft", method="PUT", code="older", revision=0)
    account.step("hint", number=1)
    guest = site.browser()
    guest.check("print(1)")
    guest.step("hint", number=1)
    guest.step("solution")
    guest.step("draft", method="PUT", code="newer", revision=0)
    guest.sign_in("ada")
    assert account.progress() == {"c/l/s": {"best_score": 1, "attempts": 2}}
    assert account.step("draft", method="GET").json["code"] == "newer"
    assert "older" in [past["answer"] for past in account.step("history", method="GET").json["history"]]
    assert {reveal["what"] for reveal in account.get("/account/export").json["reveals"]} == {"hint 1", "solution"}


def test_a_guests_check_that_is_still_running_at_sign_up_counts_for_the_account(site, monkeypatch):
    guest, run = site.browser(), site.services.runner.run
    other_tab = site.browser()
    other_tab.client.set_cookie("rung", guest.client.get_cookie("rung").value)
    other_tab.token = guest.token

    def sign_up_meanwhile(job, caller):
        monkeypatch.undo()
        contextvars.Context().run(other_tab.call, "POST", "/api/users", username="ada", password=PASSWORD)
        return run(job, caller)

    monkeypatch.setattr(site.services.runner, "run", sign_up_meanwhile)
    guest.check("print(1)")
    assert other_tab.progress()["c/l/s"]["best_score"] == 1


def test_signing_out_ends_the_sign_in_on_the_server(site):
    browser = site.browser("ada")
    stolen = browser.client.get_cookie("rung").value
    browser.call("DELETE", "/api/session")
    browser.client.set_cookie("rung", stolen)
    assert user(browser) is None


def test_an_expired_sign_in_never_writes_as_a_guest(site):
    browser = site.browser("ada")
    with site.services.database.write() as connection:
        connection.execute(update(SignIn).values(expires_at=now() - timedelta(seconds=1)))
    assert [browser.step("check", code="print(1)").status_code for _ in range(2)] == [401, 401]


def test_an_old_tabs_token_never_writes_as_the_next_person(site):
    browser = site.browser("ada")
    old_token = browser.token
    browser.call("DELETE", "/api/session")
    browser.call("POST", "/api/users", username="bo", password=PASSWORD)
    for browser.token in (old_token, ""):
        assert browser.step("check", code="print(1)").status_code == 400
    assert browser.progress() == {}


def test_changing_the_password_ends_the_other_sign_ins(site):
    here, there = site.browser("ada"), site.browser()
    there.sign_in("ada")
    assert here.call("PUT", "/api/account/password", password="wrong", new_password="new password").status_code == 403
    assert here.call("PUT", "/api/account/password", password=PASSWORD, new_password="new password").status_code == 200
    assert (user(here), user(there)) == ("ada", None)
    assert [there.sign_in("ada", password).status_code for password in (PASSWORD, "new password")] == [401, 200]


def test_guessing_is_throttled_without_locking_out_the_class_or_the_owner_elsewhere(site, monkeypatch):
    monkeypatch.setattr(throttle, "_NOISY", 8)
    monkeypatch.setattr(throttle, "_GUESSES_FROM_ALL_ADDRESSES", 8)
    site.browser("ada"), site.browser("bo")
    guesser = site.browser()
    assert [guesser.sign_in("ada", "guess").status_code for _ in range(9)] == [401] * 8 + [429]
    assert guesser.sign_in("ada").headers["Retry-After"]
    assert [site.browser().sign_in("bo", password).status_code for password in ("typo", PASSWORD)] == [401, 200]
    at_home = site.browser()
    at_home.client.environ_base["REMOTE_ADDR"] = "127.0.0.2"
    assert at_home.sign_in("ada").status_code == 200


def test_deleting_an_account_removes_all_its_rows(site):
    browser = site.browser("ada")
    browser.check("print(1)")
    browser.step("draft", method="PUT", code="x", revision=0)
    (attempt,) = browser.get("/account/export").json["attempts"]
    assert attempt["answer"] == "print(1)"
    assert set(attempt) == {"step", "answer", "score", "feedback", "symptom", "arrived_at"}
    assert browser.call("DELETE", "/api/account", password="wrong").status_code == 403
    assert browser.call("DELETE", "/api/account", password=PASSWORD).json["user"] is None
    with site.services.database.read() as connection:
        for table in ("learners", "sign_ins", "submissions", "marks", "best_scores", "drafts"):
            assert connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() == 0


def test_the_operator_can_turn_off_guests_and_sign_up(make_site):
    site = make_site(guests=False, sign_up=False)
    site.add(LESSON)
    browser = site.browser()
    assert browser.get("/learn/c/l/s").location == "/signin?next=/learn/c/l/s"
    assert browser.step("run", code="1").status_code == 401
    assert browser.call("POST", "/api/users", username="ada", password=PASSWORD).status_code == 403


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/learn/c", "/learn/c"), ("//x.test", "/"), ("/%5Cx.test", "/"), ("/%09/x.test", "/")]
)
def test_signing_up_leads_back_only_to_this_site(make_site, wanted, reached):
    browser = make_site().browser()
    form = {"username": "ada", "password": PASSWORD, "csrf_token": browser.token}
    assert browser.client.post(f"/signup?next={wanted}", data=form).location == reached


def test_a_guest_who_keeps_coming_keeps_their_cookie_and_their_work(site, monkeypatch):
    guest = site.browser()
    guest.check("print(1)")
    assert "Set-Cookie" not in guest.get("/").headers
    later = now() + timedelta(days=399)
    for module in ("web.session", "accounts.visitors"):
        monkeypatch.setattr(f"app.{module}.now", lambda: later)
    assert "Set-Cookie" in guest.get("/").headers
    assert guest.progress()["c/l/s"]["best_score"] == 1
