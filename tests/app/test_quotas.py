"""The limits on what guests, accounts and addresses store."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from app.accounts.models import Learner
from app.progress import quotas
from app.progress.models import QuotaWindow, Submission
from app.storage.database import now
from tests.support.school import School

LESSON = """
title: T
steps:
  - {id: read, kind: read, text: Hello, hints: [Go on]}
  - {id: play, kind: example, code: print(1)}
  - {id: guess, kind: predict, code: print(1)}
  - {id: pick, kind: choice, options: [{text: a, correct: true}, b]}
  - {id: match, kind: pairs, pairs: {a: x, b: y}}
"""
LARGE = 99_000


@pytest.fixture
def limited(make_site):
    def limited(**settings):
        site = make_site(**settings)
        site.add(LESSON)
        return site

    return limited


def text(number, size=LARGE):
    return f"{number:<{size}}."


def check(browser, number, size=LARGE):
    return browser.step("check", "guess", answer=text(number, size))


def set_aside(browser, number, size=LARGE):
    return browser.step("history", "play", code=text(number, size))


def draft(browser, number, size=LARGE, revision=0):
    """On revision 0, every draft but the first is stale, and so is set aside."""
    return browser.step("draft", "play", "PUT", code=text(number, size), revision=revision)


def until_refused(send):
    """How many were stored, and the refusal."""
    for number in range(100):
        if "quota" in (response := send(number)).json:
            return number, response
    raise AssertionError("nothing was refused")


def at(address, browser):
    browser.client.environ_base["REMOTE_ADDR"] = address
    return browser


def count(site, table):
    with site.services.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def let_a_minute_pass(site):
    with site.services.database.write() as connection:
        ends = update(QuotaWindow).where(QuotaWindow.ends_at < now() + timedelta(minutes=1))
        connection.execute(ends.values(ends_at=now()))


def test_a_step_stores_only_what_it_can_use(limited):
    browser = limited().browser()
    assert browser.check(step="read", answer=text(1))["passed"]
    assert browser.check(step="play", answer=[text(1)])["passed"]
    assert browser.check(step="pick", answer=["a"] * 1000)["passed"]
    assert browser.check(step="match", answer={"a": "x", "b": text(1)})["score"] == 0.5
    assert browser.step("history", "read", code="x").status_code == 400
    data = browser.get("/account/export").json
    assert [attempt["answer"] for attempt in data["attempts"]] == [None, None, ["a"], {"a": "x", "b": ""}]
    assert data["kept_texts"] == []


@pytest.mark.parametrize("store", [check, set_aside, draft])
def test_by_default_a_guest_stores_two_megabytes_a_minute_and_small_work_goes_on(limited, store):
    site = limited()
    browser = site.browser()
    stored, refusal = until_refused(lambda number: store(browser, number))
    assert (stored, refusal.status_code, refusal.json["quota"]) == (19, 429, "rate")
    assert "2 MB in a minute" in refusal.json["error"]
    assert 0 < int(refusal.headers["Retry-After"]) <= 60
    assert len(browser.get("/account/export").data) < 20 * LARGE
    assert {check(browser, number, 1000).status_code for number in range(15)} == {200}
    let_a_minute_pass(site)
    assert "quota" not in store(browser, 100).json


def test_a_full_guest_can_sign_up_and_their_work_counts_in_the_account(limited, database_url):
    site = limited(guest_mb=0.25, account_mb=0.55, database_url=database_url)
    browser = site.browser()
    stored, refusal = until_refused(lambda number: check(browser, number))
    assert (stored, refusal.status_code) == (2, 413)
    assert "A guest can store 0.25 MB" in refusal.json["error"]
    browser.call("POST", "/api/users", username="ann", password="a long password")
    stored, refusal = until_refused(lambda number: check(browser, number))
    assert (stored, refusal.status_code) == (3, 413)
    assert "An account can store 0.55 MB" in refusal.json["error"]
    assert count(site, Submission) == browser.progress()["c/l/guess"]["attempts"] == 5


def test_only_growth_counts(limited):
    site = limited(guest_mb=0.1)
    browser = site.browser()
    assert {draft(browser, number, 20_000, revision=number).status_code for number in range(10)} == {200}
    assert {set_aside(browser, 0, 10_000).status_code for _ in range(10)} == {200}
    repeats = (browser.step("check", "guess", answer=text(0, 10_000), request_id="same") for _ in range(10))
    assert {response.status_code for response in repeats} == {200}
    assert check(browser, 1, 70_000).status_code == 413
    assert draft(browser, 0, 10, revision=10).status_code == 200
    assert check(browser, 1, 70_000).status_code == 200
    other = site.browser()  # a step keeps only its last 50 texts
    assert {set_aside(other, number, 1500).status_code for number in range(60)} == {200}


def test_a_flood_from_new_guests_leaves_room_for_others_at_the_address(limited, database_url):
    site = limited(address_mb_a_minute=1, database_url=database_url)
    stored, refusal = until_refused(lambda number: check(at(f"2001:db8::{number + 1}", site.browser()), number))
    assert (stored, refusal.status_code, refusal.json["quota"]) == (4, 429, "address")
    assert count(site, Learner) == 4
    assert check(at("2001:db8::1", site.browser()), 0, 1000).status_code == 200
    assert check(at("2001:db8::1", site.browser("ann")), 0).status_code == 200
    assert check(at("2001:db8:1::1", site.browser()), 0).status_code == 200


def test_new_guests_count_towards_the_day_of_their_address(limited):
    site = limited(address_mb_a_day=0.01)
    stored, _ = until_refused(lambda _: site.browser().step("hint", "read", number=1))
    let_a_minute_pass(site)
    assert "in a day" in site.browser().step("check", "read").json["error"]
    assert stored == count(site, Learner) == 4


def test_nobody_at_the_address_can_block_work_for_credit(limited):
    site = limited(address_mb_a_day=0.02)
    school = School(site)
    student, other = school.student("ann"), site.browser("bob")
    until_refused(lambda number: check(other, number, 1000))
    assert check(student, 0).json["quota"] == "address"
    school.assign()
    assert [store(student, 0).status_code for store in (check, draft, set_aside)] == [200] * 3


def test_a_class_of_a_thousand_at_one_address_fits_the_default_limits(site, monkeypatch):
    """Everybody does the same, so a five-hundredth of the class has to fit a five-hundredth of each limit."""
    names = ("address_mb_a_minute", "address_mb_a_day")
    settings = site.settings.model_copy(update={name: getattr(site.settings, name) / 500 for name in names})
    site.add(LESSON)
    learners = [site.browser() for _ in range(2)]
    for browser in learners:
        browser.check(step="read")
    clock = now()
    monkeypatch.setattr(quotas, "now", lambda: clock)
    with site.services.database.write() as connection:
        for _ in range(8 * 120):  # eight hours
            clock += timedelta(seconds=30)
            for learner_id in (1, 2):
                quota = quotas.Quota(connection, settings, learner_id, "192.0.2.1", lambda: False)
                quota.charge(100)  # what five drafts add
                quota.charge(quotas.row_size("x" * 1000) + quotas.row_size("x" * 100))
        in_a_day = connection.scalar(select(func.max(QuotaWindow.used)))
    assert 1_500e6 < 500 * in_a_day < 2_000e6
