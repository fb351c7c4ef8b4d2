"""Sign-in through a provider that enforces PKCE: the protocol, its failures, who gets in, and the ways around it."""

import random
import string
import time

import pytest
import requests

from tests.support import strict_provider
from tests.support.accounts import rung_user, token_in, user
from tests.support.school import School, send
from tests.support.single_sign_on import (
    changed,
    come_back,
    connect,
    leave,
    leave_to_connect,
    query_of,
    sign_in,
    try_signing_in,
    usernames,
)
from tests.support.strict_provider import SECRET

BASIC, POST = "client_secret_basic", "client_secret_post"
ADA = {"email": "ada@example.edu", "email_verified": True}


@pytest.fixture(scope="module")
def running_provider():
    with strict_provider.running() as provider:
        yield provider


@pytest.fixture
def provider(running_provider):
    running_provider.reset()
    running_provider.arrange(userinfo=ADA)
    return running_provider


@pytest.fixture
def site(make_site, provider):
    return make_site(**provider.register())


@pytest.fixture
def closed_site(make_site, provider):
    return lambda **settings: make_site(sign_up=False, **provider.register(), **settings)


def logged(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "app.account_pages.provider"]


# The protocol


@pytest.mark.parametrize(
    ("registered", "offered", "setting"),
    [
        (BASIC, [POST, BASIC], None),
        (BASIC, None, None),
        (POST, [POST], None),
        (POST, [BASIC, POST], POST),
        (BASIC, [POST], BASIC),
    ],
)
def test_the_client_authenticates_as_the_setting_or_else_the_metadata_says(
    make_site, provider, registered, offered, setting
):
    provider.arrange(metadata={"token_endpoint_auth_methods_supported": offered})
    site = make_site(**provider.register(registered), oidc_auth_method=setting)
    assert user(sign_in(site, provider, "1001")) == "ada"


def test_the_wrong_method_is_named_in_the_log_with_its_setting(make_site, provider, caplog):
    assert user(sign_in(make_site(**provider.register(POST)), provider, "1001")) is None
    [line] = logged(caplog)
    assert all(part in line for part in ("invalid_client", f"Rung used {BASIC}", "RUNG_OIDC_AUTH_METHOD"))


@pytest.mark.parametrize("verifier", ["w" * 48, None], ids=["wrong", "none"])
def test_the_provider_refuses_the_code_without_its_verifier(site, provider, caplog, verifier):
    browser = site.browser()
    address = leave(browser)
    with browser.client.session_transaction() as cookie:
        cookie[f"_state_oidc_{query_of(address)['state']}"]["data"]["code_verifier"] = verifier
        cookie.modified = True
    assert "Try again" in come_back(browser, provider.answer(address, sub="1001")).text
    assert ("invalid_grant" in caplog.text, usernames(site)) == (True, [])


def test_the_provider_refuses_a_sign_in_without_a_challenge(site, provider, caplog):
    browser = site.browser()
    come_back(browser, provider.answer(changed(leave(browser), code_challenge="", code_challenge_method="")))
    assert ("requires PKCE" in caplog.text, usernames(site)) == (True, [])


# When the provider refuses or fails


@pytest.mark.parametrize(
    ("error", "told"),
    [("access_denied", "was cancelled"), ("temporarily_unavailable", "in a moment"), ("its_own", "did not confirm")],
)
def test_a_refusal_in_the_callback_is_logged_and_its_words_are_not_shown(site, provider, caplog, error, told):
    browser = site.browser()
    page = come_back(browser, provider.answer(leave(browser), error=error, error_description="not assigned")).text
    assert (told in page, "not assigned" in page) == (True, False)
    assert logged(caplog) == [f"A sign-in through {provider.url} was refused: '{error}: not assigned'"]


@pytest.mark.parametrize("username", [None, "bo"])
def test_anybodys_words_in_a_callback_are_one_short_line_of_the_log(site, caplog, username):
    words = "one\nERROR two\x1b[2J\u2028%s" + "\U0001f600" * 2000
    come_back(site.browser(username), changed("/oidc/callback", error="invalid_scope", error_description=words))
    [line] = logged(caplog)
    assert ("fits no pending sign-in: 'invalid_scope: one" in line, line.isprintable(), len(line) < 700) == (True,) * 3


@pytest.mark.parametrize("status", [200, 400, 503])
def test_a_refusal_at_the_token_endpoint_is_logged_without_the_secrets_it_repeats(site, provider, caplog, status):
    browser = site.browser()
    callback = provider.answer(leave(browser), sub="1001")
    code = query_of(callback)["code"]
    provider.reply("/token", status, {"error": "its_own", "error_description": f"no {code} for {SECRET}\nnext"})
    assert come_back(browser, callback).request.path == "/signin"
    [line] = logged(caplog)
    assert "its_own: no [hidden] for [hidden]\\nnext" in line


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/token", "<html>"),
        ("/token", {"access_token": "a", "token_type": "Bearer", "userinfo": {"sub": "unsigned"}}),
        ("/token", {"access_token": "a", "token_type": "Bearer", "id_token": None}),
        ("/jwks", {}),
        ("/jwks", {"keys": []}),
    ],
)
def test_a_reply_that_proves_nothing_is_logged_and_signs_nobody_in(site, provider, caplog, path, body):
    provider.reply(path, 200, body)
    username, page = try_signing_in(site, provider)
    assert (username, "did not confirm" in page, len(logged(caplog))) == (None, True, 1)


@pytest.mark.parametrize(
    ("status", "body"),
    [(500, ""), (401, {"error": "invalid_token"}), (200, "<html>"), (200, [1]), (200, ADA), (200, {**ADA, "sub": "2"})],
)
def test_userinfo_that_fails_or_is_about_somebody_else_is_left_out(site, provider, caplog, status, body):
    provider.reply("/me", status, body)
    assert user(sign_in(site, provider, "1001")) == "learner"
    [line] = logged(caplog)
    assert f"The userinfo of {provider.url} is left out" in line


def test_userinfo_is_not_asked_for_somebody_who_has_an_account(site, provider, caplog):
    sign_in(site, provider, "1001")
    provider.reply("/me", 500, "")
    assert (user(sign_in(site, provider, "1001")), logged(caplog)) == ("ada", [])


@pytest.mark.parametrize("path", ["/.well-known/openid-configuration", "/jwks", "/token"])
@pytest.mark.parametrize(("status", "body"), [(503, "<html>"), (200, {"error": "maintenance"}), (200, [1])])
def test_sign_in_works_again_once_the_provider_is_back(site, provider, caplog, path, status, body):
    browser = site.browser()
    provider.reply(path, status, body)
    address = leave(browser, "?next=/one")
    page = come_back(browser, provider.answer(address, sub="1001") if address.startswith(provider.url) else address)
    assert ("Try again" in page.text, page.request.full_path, len(logged(caplog))) == (True, "/signin?next=/one", 1)
    provider.arrange(replies={})
    come_back(browser, provider.answer(leave(browser), sub="1001"))
    assert user(browser) == "ada"


def test_a_new_key_works_at_once_whether_its_name_is_new_or_not(site, provider):
    assert user(sign_in(site, provider, "1001")) == "ada"
    for key_id in ("second", "second", "third"):
        browser = site.browser()
        callback = provider.answer(leave(browser), sub="1001")
        provider.replace_key(key_id)
        come_back(browser, callback)
        assert user(browser) == "ada"


def test_a_key_that_the_provider_has_withdrawn_is_trusted_no_longer(site, provider):
    others = requests.get(f"{provider.url}/jwks", timeout=60).json()
    provider.replace_key("withdrawn")
    assert user(sign_in(site, provider, "1001")) == "ada"
    provider.reply("/jwks", 200, others)
    assert user(sign_in(site, provider, "1001")) is None


# Who gets an account


def test_closed_sign_up_is_closed_and_a_guest_who_is_turned_away_keeps_their_work(closed_site, provider, caplog):
    site = closed_site()
    site.add("title: T\nsteps:\n- {id: s, kind: code, solution: print(1)}")
    guest = site.browser()
    guest.check("print(1)")
    assert "does not take new ones" in come_back(guest, provider.answer(leave(guest), sub="1001")).text
    assert (usernames(site), guest.progress()["c/l/s"]["best_score"]) == ([], 1)
    assert "RUNG_OIDC_DOMAINS" in caplog.text
    assert "does not take new accounts" in guest.get("/signup").text


def test_a_group_gets_in_once_its_scope_is_asked_for(closed_site, provider, caplog):
    provider.arrange(userinfo={**ADA, "groups": ["staff", "Data 101"]})
    rule = {"oidc_claim": "groups", "oidc_claim_values": "Data 101"}
    username, page = try_signing_in(closed_site(**rule), provider)
    assert (username, "does not list you" in page) == (None, True)
    assert f"somebody at {provider.url} no new account: the claim 'groups' is missing" in caplog.text
    assert user(sign_in(closed_site(**rule, oidc_scopes="groups"), provider, "1001")) == "ada"


@pytest.mark.parametrize(
    ("id_token", "userinfo", "username"),
    [
        (ADA, {}, "ada"),
        ({}, ADA, "ada"),
        ({"email": ADA["email"]}, ADA, "ada"),
        ({"email": ADA["email"]}, {"email": "ada@example.com", "email_verified": True}, None),
        ({"email_verified": True}, {"email": ADA["email"]}, None),
        ({**ADA, "email_verified": False}, ADA, None),
    ],
)
def test_an_address_counts_only_with_its_own_verification(closed_site, provider, id_token, userinfo, username):
    provider.arrange(id_token=id_token, userinfo=userinfo)
    assert user(sign_in(closed_site(oidc_domains="example.edu"), provider, "1001")) == username


def test_without_userinfo_the_id_token_alone_decides(closed_site, provider):
    site = closed_site(oidc_domains="example.edu")
    provider.reply("/me", 200, {**ADA, "sub": "somebody else"})
    for claims, told in (({}, "Try again"), ({**ADA, "email": "ada@example.com"}, "signed in as ada@example.com")):
        provider.arrange(id_token=claims)
        username, page = try_signing_in(site, provider)
        assert (username, told in page) == (None, True)
    provider.arrange(id_token=ADA)
    assert user(sign_in(site, provider, "1001")) == "ada"


def test_those_who_have_an_account_sign_in_and_connect_whatever_the_settings(site, closed_site, provider):
    sign_in(site, provider, "1001"), site.browser("bo")
    closed = closed_site(oidc_domains="other.edu")
    bo = closed.browser()
    bo.sign_in("bo")
    connect(bo, provider, "1002")
    assert [user(sign_in(closed, provider, subject)) for subject in ("1001", "1002", "1003")] == ["ada", "bo", None]
    rung_user(closed, "delete", "ada", "--yes")
    assert user(sign_in(closed, provider, "1001")) is None


def test_somebody_who_is_turned_away_is_asked_for_their_account_anew(closed_site, provider):
    browser = closed_site(oidc_domains="other.edu").browser()
    first = leave(browser)
    come_back(browser, provider.answer(first, sub="1001"))
    assert [query_of(address).get("prompt") for address in (first, leave(browser))] == [None, "login"]


# One-time links


def test_a_one_time_link_lets_one_person_in_whom_the_settings_do_not(make_site, provider, database_url):
    site = make_site(sign_up=False, database_url=database_url, **provider.register())
    link = f"/welcome/{token_in(rung_user(site, 'add', 'bo'))}"
    first, second = site.browser(), site.browser()
    callbacks = provider.answer(leave(first, f"?next={link}"), sub="1001"), leave(second, f"?next={link}")
    assert "Your username is bo." in come_back(first, callbacks[0]).text
    assert first.get(callbacks[0]).location == "/"
    assert "This link has been used" in come_back(second, provider.answer(callbacks[1], sub="1002")).text
    assert [user(sign_in(site, provider, subject)) for subject in ("1001", "1002")] == ["bo", None]
    assert (user(first), user(second), usernames(site)) == ("bo", None, ["bo"])


def test_a_rosters_link_gives_its_place_unless_the_class_is_archived(site, closed_site, provider):
    school = School(site)
    [link] = school.enrol("Name,Username\nBo Berg,bo")
    browser = closed_site().browser()
    school.archive()
    come_back(browser, provider.answer(leave(browser, f"?next={link}"), sub="1001"))
    assert user(browser) is None
    school.archive(False)
    assert school.name in come_back(browser, provider.answer(leave(browser, f"?next={link}"), sub="1001")).text
    assert user(browser) == "bo"


def test_somebody_whom_the_settings_let_in_chooses_what_their_link_is_for(site, provider):
    school = School(site)
    [link] = school.enrol("Name,Username\nBo Berg,bo")
    browser = site.browser()
    assert come_back(browser, provider.answer(leave(browser, f"?next={link}"), sub="1001")).request.path == link
    assert user(browser) == "ada"
    assert school.name in browser.get(send(browser, link, own_account="").location).text


def test_the_join_link_of_a_class_gives_nobody_an_account(site, closed_site, provider):
    link, browser = School(site).join_link, closed_site().browser()
    page = come_back(browser, provider.answer(leave(browser, f"?next={link}"), sub="1001"))
    assert ("does not take new ones" in page.text, usernames(site)) == (True, ["teacher"])


# After a sign-in has ended


def end_sign_ins(site, username):
    rung_user(site, "disable", username), rung_user(site, "enable", username)


@pytest.mark.parametrize("ends", ["before leaving", "while away"])
@pytest.mark.parametrize(("subject", "username", "steps"), [("1001", "ada", ["c/l/s"]), ("1002", "ada2", [])])
def test_an_ended_sign_in_gives_way_to_whoever_signs_in(site, provider, ends, subject, username, steps):
    site.add("title: T\nsteps:\n- {id: s, kind: code, solution: print(1)}")
    browser = sign_in(site, provider, "1001")
    browser.check("print(1)")
    if ends == "before leaving":
        end_sign_ins(site, "ada")
    address = leave(browser, "?next=/learn/c/l/s")
    end_sign_ins(site, "ada")
    assert come_back(browser, provider.answer(address, sub=subject)).request.path == "/learn/c/l/s"
    assert (user(browser), list(browser.progress())) == (username, steps)


@pytest.mark.parametrize(
    ("answer", "told"), [({"error": "access_denied"}, "was cancelled"), ({"sub": "1002"}, "does not take new ones")]
)
def test_a_failed_sign_in_leaves_an_ended_one_ended(site, closed_site, provider, answer, told):
    cookie = sign_in(site, provider, "1001").client.get_cookie("rung").value
    browser = closed_site().browser()
    browser.client.set_cookie("rung", cookie)
    end_sign_ins(site, "ada")
    assert told in come_back(browser, provider.answer(leave(browser), **answer)).text
    assert browser.get("/api/progress").status_code == 401


# Twice, late, and from a second tab


def test_two_tabs_that_sign_in_at_once_each_return_to_their_own_page(site, provider):
    browser = site.browser()
    callbacks = [provider.answer(leave(browser, f"?next={page}"), sub="1001") for page in ("/one", "/two")]
    assert [browser.get(callback).location for callback in callbacks * 2] == ["/one", "/two"] * 2
    assert (user(browser), usernames(site)) == ("ada", ["ada"])


def test_a_second_tab_that_signs_in_as_somebody_else_is_told_who_is_signed_in(site, provider):
    browser = site.browser()
    first, second = (provider.answer(leave(browser), sub=subject) for subject in ("1001", "1002"))
    come_back(browser, first)
    assert "You are already signed in as ada." in come_back(browser, second).text
    assert usernames(site) == ["ada"]


def test_after_a_double_click_that_loses_the_first_reply_one_more_try_finds_the_work(site, provider):
    site.add("title: T\nsteps:\n- {id: s, kind: code, solution: print(1)}")
    browser = site.browser()
    browser.check("print(1)")
    callback = provider.answer(leave(browser, "?next=/learn/c/l/s"), sub="1001")
    cookie = browser.client.get_cookie("rung").value
    browser.get(callback)
    browser.client.set_cookie("rung", cookie)
    page = come_back(browser, callback)
    assert ("Try again" in page.text, page.request.args["next"]) == (True, "/learn/c/l/s")
    come_back(browser, provider.answer(leave(browser), sub="1001"))
    assert (usernames(site), browser.progress()["c/l/s"]["best_score"]) == (["ada"], 1)


def test_a_late_callback_leads_back_to_its_own_form_and_says_why(site, provider, monkeypatch):
    guest, bo = site.browser(), site.browser("bo")
    signing_in = provider.answer(leave(guest, "?next=/one"), sub="1001")
    connecting = provider.answer(leave_to_connect(bo), sub="1002")
    later = time.time() + 2 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    pages = [come_back(guest, signing_in), come_back(bo, connecting)]
    assert [page.request.full_path for page in pages] == ["/signin?next=/one", "/account/connect?"]
    assert (["has expired" in page.text for page in pages], usernames(site)) == ([True, True], ["bo"])


def test_connecting_twice_ends_on_the_account_page(site, provider):
    browser = site.browser("bo")
    callback = provider.answer(leave_to_connect(browser), sub="1001")
    assert [browser.get(callback).location for _ in range(2)] == ["/account", "/account"]
    assert user(sign_in(site, provider, "1001")) == "bo"


def test_a_connection_that_somebody_else_finishes_connects_nobody(site, provider):
    browser = site.browser("bo")
    left_open = leave_to_connect(browser)
    come_back(browser, provider.answer(leave(browser), sub="1001"))
    assert "has been used" in come_back(browser, provider.answer(left_open, sub="1002")).text
    assert [user(sign_in(site, provider, subject)) for subject in ("1001", "1002")] == ["ada", "ada2"]


def test_going_back_after_signing_out_signs_nobody_in(site, provider):
    browser = site.browser()
    callbacks = [provider.answer(leave(browser), sub="1001") for _ in range(2)]
    come_back(browser, callbacks[0])
    assert user(browser) == "ada"
    browser.call("POST", "/signout")
    assert ["has been used" in come_back(browser, callback).text for callback in callbacks] == [True, True]
    assert user(browser) is None


def test_many_sign_ins_that_are_never_finished_fit_in_the_cookie(site, provider):
    browser, chance = site.browser(), random.Random(1)
    pages = ["/" + "".join(chance.choices(string.ascii_letters + string.digits, k=397)) for _ in range(12)]
    addresses = [leave(browser, f"?next={page}") for page in pages]
    assert len(browser.client.get_cookie("rung").value) < 3800
    assert browser.get(provider.answer(addresses[-5], sub="1001")).location == pages[-5]
