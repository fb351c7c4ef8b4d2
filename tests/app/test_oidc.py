"""Sign-in through a real OpenID Connect provider."""

import socket
import sys

import pytest
from flask import Flask

from app.account_pages.provider import Provider
from app.settings import Settings
from tests.support import provider as providers
from tests.support.accounts import rung_user, user
from tests.support.server import PASSWORD, Server
from tests.support.single_sign_on import (
    changed,
    come_back,
    connect,
    leave,
    leave_to_connect,
    post,
    query_of,
    sign_in,
    usernames,
)

CALLBACK = "http://localhost/oidc/callback"


@pytest.fixture(scope="session")
def provider():
    with providers.running() as provider:
        yield provider


@pytest.fixture
def site(make_site, provider):
    return make_site(**provider.register(CALLBACK))


@pytest.fixture
def either_site(make_site, provider, database_url):
    return make_site(database_url=database_url, **provider.register(CALLBACK))


def test_a_guest_comes_back_to_their_page_with_an_account_and_their_work(either_site, provider):
    either_site.add("title: T\nsteps:\n- {id: s, kind: code, solution: print(1)}")
    provider.describe("1001", preferred_username="ada")
    guest = either_site.browser()
    guest.check("print(1)")
    assert guest.get(provider.answer(leave(guest, "?next=/learn/c/l/s"), sub="1001")).location == "/learn/c/l/s"
    provider.describe("1001", preferred_username="renamed")
    elsewhere = sign_in(either_site, provider, "1001")
    assert (user(guest), user(elsewhere)) == ("ada", "ada")
    assert elsewhere.progress()["c/l/s"]["best_score"] == 1


@pytest.mark.parametrize("wanted", ["//x.test", "https://x.test", "/" + "x" * 5000])
def test_it_leads_back_only_to_a_page_of_this_site(site, provider, wanted):
    browser = site.browser()
    assert browser.get(provider.answer(leave(browser, f"?next={wanted}"), sub="ada")).location == "/"


def test_the_same_name_or_email_never_opens_an_existing_account(either_site, provider):
    either_site.browser("Ada"), either_site.browser("ada@example.edu")
    for subject in ("first", "second"):
        provider.describe(subject, preferred_username="ada", email="ada@example.edu", email_verified=True)
    assert [user(sign_in(either_site, provider, subject)) for subject in ("first", "second")] == ["ada2", "ada3"]
    assert usernames(either_site) == ["Ada", "ada2", "ada3", "ada@example.edu"]


def test_the_same_subject_at_another_provider_is_somebody_else(make_site, provider):
    assert user(sign_in(make_site(**provider.settings), provider, "ada")) == "ada"
    with providers.running() as other:
        assert user(sign_in(make_site(**other.settings), other, "ada")) == "ada2"


@pytest.mark.parametrize(
    ("claims", "username"),
    [
        ({"email": "grace.h@example.edu"}, "grace.h"),
        ({"name": "Zoe\u0308 <b> O'Neil\x00"}, "Zo\u00eb.b.O.Neil"),
        ({"preferred_username": "x" * 300}, "x" * 58),
        ({"preferred_username": 7, "name": "!!!"}, "learner"),
        ({}, "learner"),
    ],
)
def test_whatever_the_provider_calls_somebody_becomes_a_valid_username(site, provider, claims, username):
    provider.describe("odd", **claims)
    assert user(sign_in(site, provider, "odd")) == username


def test_a_callback_needs_its_state_and_its_browser(site, provider):
    browser, other = site.browser(), site.browser()
    callback = provider.answer(leave(browser), sub="ada")
    leave(other)
    for who, address in ((browser, changed(callback, state="wrong")), (browser, CALLBACK), (other, callback)):
        assert "began in another browser" in come_back(who, address).text
    assert usernames(site) == []


def test_a_replayed_callback_signs_nobody_in_even_with_the_old_cookie_or_a_new_state(site, provider):
    browser, again = site.browser(), site.browser()
    callback = provider.answer(leave(browser), sub="ada")
    cookie = browser.client.get_cookie("rung").value
    come_back(browser, callback)
    assert "has been used" not in come_back(browser, callback).text  # it is signed in, and is simply led on
    again.client.set_cookie("rung", cookie)
    assert "has been used" in come_back(again, callback).text
    assert "has been used" in come_back(again, changed(callback, state=query_of(leave(again))["state"])).text
    assert (user(browser), user(again)) == ("ada", None)


@pytest.mark.parametrize(
    "tamper",
    [
        pytest.param(lambda address: changed(address, nonce="another"), id="another nonce"),
        pytest.param(lambda address: changed(address, scope="email"), id="no ID token"),
    ],
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(site, provider, tamper):
    browser = site.browser()
    assert "did not confirm" in come_back(browser, provider.answer(tamper(leave(browser)), sub="ada")).text
    assert usernames(site) == []


def test_a_token_from_another_issuer_is_refused(site, provider, caplog):
    provider.describe("foreign", iss="https://other.example")
    assert user(sign_in(site, provider, "foreign")) is None
    assert "'iss'" in caplog.text


def test_a_wrong_secret_is_named_in_the_log(make_site, provider, caplog):
    site = make_site(**{**provider.register(CALLBACK), "oidc_client_secret": "mistyped"})
    assert user(sign_in(site, provider, "ada")) is None
    assert "invalid_client" in caplog.text


def test_cancelling_leads_back_to_the_form(site, provider):
    browser = site.browser()
    address = leave(browser, "?next=/account")
    callback = provider.answer(address, action="deny")
    # This provider leaves the state out of a refusal, which RFC 6749 has it put in.
    page = come_back(browser, changed(callback, state=query_of(address)["state"]))
    assert ("was cancelled" in page.text, page.request.full_path) == (True, "/signin?next=/account")
    assert "was cancelled" in come_back(browser, callback).text
    assert "was cancelled" not in browser.get("/signin").text


def test_a_provider_that_goes_down_is_named_and_passwords_still_work(make_site):
    with providers.running() as provider:
        site = make_site(**provider.settings)
        browser = site.browser()
        callback = provider.answer(leave(browser), sub="ada")
        provider.stop()
        assert "Rung cannot reach 127.0.0.1" in come_back(browser, callback).text
    assert user(site.browser("bo")) == "bo"


def test_a_provider_that_never_answers_is_given_up(make_site, provider, monkeypatch):
    monkeypatch.setattr("app.account_pages.provider.TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = make_site(**{**provider.settings, "oidc_issuer": f"http://127.0.0.1:{silent.getsockname()[1]}"})
        assert "Rung cannot reach" in come_back(site.browser(), "/oidc/signin").text


def test_a_disabled_account_stays_shut(site, provider):
    sign_in(site, provider, "ada")
    rung_user(site, "disable", "ada")
    browser = site.browser()
    assert "This account is disabled" in come_back(browser, provider.answer(leave(browser), sub="ada")).text
    assert (user(browser), usernames(site)) == (None, ["ada"])


def test_closed_sign_up_leaves_the_provider_open_to_a_named_domain(make_site, provider):
    settings = {**provider.settings, "oidc_issuer": f"{provider.url}/", "oidc_domains": "example.edu"}
    site = make_site(sign_up=False, guests=False, **settings)
    provider.describe("inside", email="ada@example.edu", email_verified=True)
    provider.describe("outside", email="bo@example.com", email_verified=True)
    page = site.browser().get("/signup").text
    assert ("/oidc/signin" in page, 'type="password"' in page) == (True, False)
    assert [user(sign_in(site, provider, subject)) for subject in ("inside", "outside")] == ["ada", None]


def test_an_account_is_connected_and_disconnected_with_its_password(either_site, provider):
    browser = either_site.browser("bo")
    assert browser.client.post("/account/connect", data={"password": PASSWORD}).status_code == 400
    assert post(browser, "/account/connect", password="wrong").status_code == 403
    assert query_of(leave_to_connect(browser))["prompt"] == "login"
    assert "You can now sign in with" in connect(browser, provider, "campus").text
    there = sign_in(either_site, provider, "campus")
    assert user(there) == "bo"
    assert post(browser, "/account/disconnect", password="wrong").status_code == 403
    assert post(browser, "/account/disconnect", password=PASSWORD).location == "/account"
    assert [user(browser), user(there), user(sign_in(either_site, provider, "campus"))] == ["bo", None, "campus"]


def test_signing_in_while_signed_in_connects_nothing(site, provider):
    browser = site.browser("bo")
    come_back(browser, provider.answer(leave(browser), sub="campus"))
    assert user(browser) == "campus"


def test_an_identity_cannot_be_taken_from_another_account(either_site, provider):
    sign_in(either_site, provider, "campus")
    browser = either_site.browser("bo")
    assert "already opens another account" in connect(browser, provider, "campus").text
    assert (user(browser), user(sign_in(either_site, provider, "campus"))) == ("bo", "campus")


def test_a_reset_ends_a_connection_and_one_in_the_making(site, provider):
    browser = site.browser("bo")
    connect(browser, provider, "done")
    callback = provider.answer(leave_to_connect(browser), sub="begun")
    assert "disconnected" in rung_user(site, "reset", "bo").stderr
    page = come_back(browser, callback)
    assert ("Your sign-in has ended" in page.text, page.request.args["next"]) == (True, "/account/connect")
    assert [user(sign_in(site, provider, subject)) for subject in ("done", "begun")] == ["done", "begun"]


def test_an_account_without_a_password_is_never_asked_for_one(site, provider):
    browser = sign_in(site, provider, "ada")
    assert ['type="password"' in browser.get(path).text for path in ("/account", "/account/delete")] == [False, False]
    assert site.browser().sign_in("ada", "").status_code == 401
    assert browser.call("PUT", "/api/account/password", password="", new_password=PASSWORD).status_code == 409
    assert post(browser, "/account/delete", username="bo").status_code == 403
    assert post(browser, "/account/delete", username="Ada").location == "/"
    assert usernames(site) == []


def test_without_settings_there_is_no_provider(make_site):
    browser = make_site().browser("ada")
    paths = ("/oidc/signin", "/oidc/callback", "/account/connect", "/account/disconnect")
    assert {browser.get(path).status_code for path in paths} == {404}
    assert "/oidc/" not in browser.get("/signin").text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"oidc_issuer": "login.example.edu"}, "https address"),
        ({"oidc_issuer": "http://login.example.edu"}, "https address"),
        ({"oidc_issuer": "https://[login"}, "https address"),
        ({"oidc_issuer": "https://login.example.edu/.well-known/openid-configuration"}, "without /.well-known"),
    ],
)
def test_an_issuer_that_cannot_work_is_refused(provider, change, message):
    with pytest.raises(OSError, match=message):
        Provider.configured(Flask(__name__), Settings(**{**provider.settings, **change}))


def test_a_missing_extra_says_what_to_install(provider, monkeypatch):
    monkeypatch.setitem(sys.modules, "authlib.integrations.flask_client", None)
    with pytest.raises(OSError, match=r"pip install -e \".\[oidc\]\""):
        Provider.configured(Flask(__name__), Settings(**provider.settings))


def test_half_the_settings_stop_the_server_from_starting(tmp_path, provider):
    (tmp_path / "lessons").mkdir()
    server = Server(tmp_path / "data", tmp_path / "lessons", oidc_issuer=provider.url, oidc_client_id="rung")
    with pytest.raises(RuntimeError, match="Also set RUNG_OIDC_CLIENT_SECRET"), server:
        pass
