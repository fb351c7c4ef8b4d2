"""Somebody who was signed in is never shown a guest's empty data."""

import re

import pytest

from app.accounts import access, admin, passwords
from tests.support.forms import fields_of
from tests.support.server import PASSWORD


@pytest.fixture
def ada(site):
    site.add("title: T\nsteps: [{id: s, kind: code, expected: '1'}]")
    ada = site.browser("ada")
    ada.check("print(1)")
    with site.services.database.write() as connection:
        access.sign_out_everywhere(connection, admin.find(connection, "ada").id)
    return ada


def test_they_are_asked_every_time_until_they_sign_in(ada):
    for _ in range(2):
        assert ada.step("history", method="GET").status_code == 401
        assert ada.get("/learn/c").location == "/signin?next=/learn/c"
        assert "Your sign-in has ended." in ada.get("/signin").text
    assert ada.sign_in("ada").status_code == 200
    assert len(ada.step("history", method="GET").json["history"]) == 1


@pytest.mark.parametrize("download", ["/notebooks/c/l.ipynb", "/account/export"])
def test_a_download_asks_for_a_sign_in_that_leads_back_to_the_page(ada, download):
    assert ada.client.get(download, headers={"Referer": "http://localhost/learn/c"}).location == "/signin?next=/learn/c"
    assert ada.client.get(download, headers={"Referer": "http://localhost.test/x"}).location == "/signin"


def test_a_download_link_gives_nothing_once_the_browser_has_lost_its_cookie(site):
    site.add("title: T\nsteps: [{id: s, kind: code, expected: '1'}]")
    ada = site.browser("ada")
    pages = ada.get("/learn/c/l/s").text + ada.get("/account").text
    links = re.findall(r'href="(/notebooks/[^"]+|/account/export[^"]*)"', pages)
    assert [ada.get(link).status_code for link in links] == [200, 200]
    ada.client.delete_cookie("rung")
    assert [ada.get(link).location for link in links] == ["/signin", "/signin"]


def test_they_can_choose_to_go_on_as_a_guest(ada):
    form = fields_of(ada.get("/signin?next=/learn/c"), "/signout?next=/learn/c")
    assert ada.client.post("/signout?next=/learn/c", data=form).location == "/learn/c"
    assert ada.progress() == {}


def test_a_page_that_was_made_for_them_gets_nothing_of_the_next_person(site):
    site.add("title: T\nsteps: [{id: s, kind: code, expected: '1'}]")
    browser = site.browser("ada")
    as_ada = {"Rung-Identity": browser.get("/api/session").json["identity"]}
    assert browser.client.get("/api/steps/c/l/s/history", headers=as_ada).status_code == 200
    browser.call("DELETE", "/api/session")
    assert browser.client.get("/api/steps/c/l/s/history", headers=as_ada).status_code == 401


def test_a_request_from_before_a_guests_sign_up_does_not_replace_the_new_cookie(site):
    site.add("title: T\nsteps: [{id: s, kind: code, expected: '1'}]")
    guest, late = site.browser(), site.app.test_client()
    late.set_cookie("rung", guest.client.get_cookie("rung").value)
    guest.call("POST", "/api/users", username="ada", password=PASSWORD)
    reply = late.get("/api/steps/c/l/s/draft")
    assert (reply.status_code, "Set-Cookie" in reply.headers) == (401, False)


def test_wrong_guesses_do_not_count_against_a_password_that_was_just_reset(site):
    site.browser("ada")
    browser = site.browser()
    assert [browser.sign_in("ada", "forgotten").status_code for _ in range(9)][-1] == 429
    with site.services.database.write() as connection:
        admin.reset(connection, admin.find(connection, "ada"), passwords.hashed("a new password"))
    assert browser.sign_in("ada", "a new password").status_code == 200
