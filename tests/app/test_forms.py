"""A form that is sent twice is acted on once, and a stale one comes back with what was typed."""

import contextlib
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from app.accounts import access, admin, sent_forms
from app.accounts.models import Learner
from app.classes.models import Class
from app.storage.database import now
from app.text.refusals import UnavailableError
from tests.support.forms import fields_of
from tests.support.school import School, links_on, words
from tests.support.server import PASSWORD

LESSON = "title: T\nsteps: [{id: s, kind: code, expected: '1'}]"


@pytest.fixture
def either_site(make_site, database_url):
    site = make_site(database_url=database_url)
    site.add(LESSON)
    return site


def count(site, column):
    with site.services.database.read() as connection:
        return connection.scalar(select(func.count(column)))


def with_same_cookie(site, browser):
    """Sends what a browser sends for a click whose reply it then drops."""
    client = site.app.test_client()
    client.set_cookie("rung", browser.client.get_cookie("rung").value)
    return client


def user(browser):
    return browser.get("/api/session").json["user"]


def guest_with_work(site):
    guest = site.browser()
    guest.check("print(1)")
    return guest


def sign_up_form(guest):
    return {**fields_of(guest.get("/signup")), "username": "ada", "password": PASSWORD}


@pytest.mark.parametrize("first_reply_arrives", [False, True])
def test_a_double_click_on_create_account_signs_in_once(either_site, first_reply_arrives):
    guest = guest_with_work(either_site)
    form = sign_up_form(guest)
    first = guest.client if first_reply_arrives else with_same_cookie(either_site, guest)
    replies = [client.post("/signup?next=/learn/c", data=form) for client in (first, guest.client)]
    assert [(reply.status_code, reply.location) for reply in replies] == [(303, "/learn/c")] * 2
    assert (user(guest), count(either_site, Learner.id)) == ("ada", 1)
    assert guest.progress()["c/l/s"]["best_score"] == 1


def test_clicks_that_arrive_together_all_get_the_one_account(either_site):
    guest = guest_with_work(either_site)
    form, clients = sign_up_form(guest), [with_same_cookie(either_site, guest) for _ in range(6)]
    with ThreadPoolExecutor(len(clients)) as pool:
        statuses = set(pool.map(lambda client: client.post("/signup", data=form).status_code, clients))
    assert (statuses, count(either_site, Learner.id)) == ({303}, 1)
    assert {client.get("/api/session").json["user"] for client in clients} == {"ada"}


def test_a_double_click_on_a_one_time_link_signs_in_and_spends_it(site):
    (link,) = School(site).enrol("Name\nAda\n")
    ada = site.browser()
    form = {**fields_of(ada.get(link)), "password": PASSWORD}
    for client in (with_same_cookie(site, ada), ada.client):
        assert client.post(link, data=form).status_code == 303
    assert user(ada) == "ada"
    assert site.browser().get(link).status_code == 410


@pytest.mark.parametrize("since", ["signed out", "reset", "two minutes", "another password"])
def test_an_old_form_is_no_way_into_an_account(site, monkeypatch, since):
    ada = site.browser()
    form, replayer = sign_up_form(ada), with_same_cookie(site, ada)
    ada.client.post("/signup", data=form)
    if since == "signed out":
        user(ada)
        ada.call("DELETE", "/api/session")
    elif since == "reset":
        with site.services.database.write() as connection:
            admin.reset(connection, admin.find(connection, "ada"), None)
    elif since == "two minutes":
        monkeypatch.setattr("app.accounts.service.now", lambda: now() + timedelta(minutes=2))
    else:
        form["password"] += "?"
    replayer.post("/signup", data=form)
    assert replayer.get("/api/session").json["user"] is None


def test_a_teachers_form_is_acted_on_once_and_a_new_one_with_the_same_fields_again(either_site):
    teacher = School(either_site).teacher

    def filled():
        return {**fields_of(teacher.get("/classes")), "name": "Twice", "time_zone": "UTC"}

    form = filled()
    first, repeat = (teacher.client.post("/classes", data=form) for _ in range(2))
    assert (repeat.location, count(either_site, Class.id)) == (first.location, 2)
    teacher.client.post("/classes", data=filled())
    assert count(either_site, Class.id) == 3


def test_a_repeated_deletion_leads_on_as_the_first_did(site):
    school = School(site)
    form = {**fields_of(school.page("/settings"), "/delete"), "confirmation": school.name}
    assert [school.teacher.client.post(f"{school.url}/delete", data=form).location for _ in range(2)] == [
        "/classes"
    ] * 2


def test_reloading_the_page_of_links_makes_nothing_new(site):
    school = School(site)
    school.student("ada", "Ada King")
    preview, not_them = school.preview("Name\nAda King\n"), school.answer(2, "ada", "not")
    first = school.press(preview, "Enrol them", 200, **not_them)
    school.press(preview, "Enrol them", 409, **not_them)
    assert len(school.export()) == 2
    assert site.browser().get(links_on(first)[0]).status_code == 200


def test_a_refused_form_can_be_corrected_and_sent_again(site):
    ada = site.browser()
    form = sign_up_form(ada)
    assert ada.client.post("/signup", data={**form, "password": "short"}).status_code == 400
    assert ada.client.post("/signup", data=form).status_code == 303


def test_a_form_from_before_a_new_sign_in_comes_back_with_what_was_typed(site):
    school = School(site)
    typed = {**fields_of(school.page("/settings"), "/settings"), "name": '<New> "name"', "time_zone": "UTC"}
    school.teacher.sign_in("teacher")
    again = school.teacher.client.post(f"{school.url}/settings", data=typed)
    assert "Check it, and send it again." in words(again)
    assert "CSRF" not in words(again)
    assert "New" not in school.page().text
    kept = fields_of(again, "/settings")
    assert kept["name"] == typed["name"]
    assert school.teacher.client.post(f"{school.url}/settings", data={**kept, "time_zone": "UTC"}).status_code == 303


def test_a_form_sent_after_the_sign_in_ended_is_held_until_the_next(site):
    school = School(site)
    typed = {**fields_of(school.teacher.get("/classes")), "name": "Held", "time_zone": "UTC", "password": "SECRET"}
    with school.database.write() as connection:
        access.sign_out_everywhere(connection, school.id_of("teacher"))
    held = school.teacher.client.post("/classes", data=typed)
    assert (held.status_code, "SECRET" in held.text) == (401, False)
    assert fields_of(school.teacher.client.post("/classes", data=fields_of(held)))["name"] == "Held"
    school.teacher.sign_in("teacher")
    again = school.teacher.client.post("/classes", data=fields_of(held))
    assert (fields_of(again)["name"], "csrf_token" in fields_of(again)) == ("Held", True)
    assert count(site, Class.id) == 1


def test_a_form_from_another_site_is_not_filled_in_and_leaves_the_cookie_alone(site):
    reply = site.app.test_client().post(
        "/signin", data={"username": "PLANTED"}, headers={"Sec-Fetch-Site": "cross-site"}
    )
    assert (reply.status_code, "PLANTED" in reply.text, "Set-Cookie" in reply.headers) == (403, False, False)


def test_an_old_form_sent_again_after_the_sign_in_ended_does_not_make_a_guest(site):
    school = School(site)
    form = {**fields_of(school.teacher.get("/classes")), "name": "Twice", "time_zone": "UTC"}
    school.teacher.client.post("/classes", data=form)
    with school.database.write() as connection:
        access.sign_out_everywhere(connection, school.id_of("teacher"))
    school.teacher.client.post("/classes", data=form)
    assert school.teacher.get("/api/progress").status_code == 401


@pytest.mark.parametrize(("address", "ends_as"), [("/signin", "bob"), ("/account/delete", None)])
def test_a_click_that_arrives_while_the_first_ends_the_sign_in_ends_as_the_first(site, monkeypatch, address, ends_as):
    site.browser("bob")
    ada = site.browser("ada")
    form = {**fields_of(ada.get(address)), "username": "bob", "password": PASSWORD}
    first, claim = with_same_cookie(site, ada), sent_forms.claim

    def claim_after_the_first(database, key):
        monkeypatch.setattr(sent_forms, "claim", claim)
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(first.post, address, data=form).result().status_code == 303
        return claim(database, key)

    monkeypatch.setattr(sent_forms, "claim", claim_after_the_first)
    assert ada.client.post(address, data=form).status_code == 303
    assert (user(ada), ada.get("/").status_code) == (ends_as, 200)


def test_a_double_click_signs_in_while_guests_hold_all_their_seats(site):
    guest = site.browser()
    form = sign_up_form(guest)
    with contextlib.ExitStack() as seats:
        with contextlib.suppress(UnavailableError):
            while True:
                seats.enter_context(site.services.waiting_room.seat(guest=True))
        for client in (with_same_cookie(site, guest), guest.client):
            assert client.post("/signup", data=form).status_code == 303
    assert user(guest) == "ada"


def test_signing_in_from_a_held_form_never_leads_to_an_address_that_only_takes_forms(site):
    school = School(site)
    with school.database.write() as connection:
        access.sign_out_everywhere(connection, school.id_of("teacher"))
    held = school.send("/joining", 401)
    assert set(re.findall(r'href="(/sign[^"]*)"', held.text)) == {"/signin", "/signup"}
