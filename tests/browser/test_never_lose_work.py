import threading
import time

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.browser.accounts import expire_sign_ins
from tests.browser.pages import CODE_STEP
from tests.support import eventually
from tests.support.server import PASSWORD

RIGHT = "print(2 * sizes.sum())"


@pytest.fixture
def tab(new_tab, username):
    tab = new_tab().sign_up(username).open(CODE_STEP)
    tab.requests_may_fail = True
    return tab


@pytest.fixture
def on_another_device(new_tab, username):
    return lambda: new_tab().sign_in(username).open(CODE_STEP)


def held_back(tab):
    expect(tab("[data-saved]")).to_contain_text("Kept in this browser")


def test_text_typed_after_the_sign_in_expired_is_saved_after_the_next(tab, server, username, on_another_device):
    expire_sign_ins(server, username)
    tab.write("late = 1")
    tab("text=Sign in again").click()
    tab.arrive("**/signin?**").submit_credentials(username).saved()
    assert on_another_device().code() == "late = 1"


def test_an_expired_tab_goes_on_by_itself_after_a_sign_in_beside_it(tab, new_tab, server, username):
    expire_sign_ins(server, username)
    tab.write(RIGHT)
    held_back(tab)
    new_tab(beside=tab).sign_in(username)
    tab.saved()
    tab.check("Passed.")


def test_text_typed_offline_is_saved_when_the_network_is_back(tab, on_another_device):
    tab.page.context.set_offline(True)
    tab.write("offline = 1")
    held_back(tab)
    tab.page.context.set_offline(False)
    tab.saved()
    assert on_another_device().code() == "offline = 1"


def test_text_typed_offline_outlives_its_tab(tab, new_tab):
    tab.page.context.set_offline(True)
    tab.write("closed = 1")
    held_back(tab)
    tab.page.close()
    tab.page.context.set_offline(False)
    again = new_tab(beside=tab).open(CODE_STEP)
    again.saved()
    assert again.code() == "closed = 1"


def test_typing_and_checking_while_the_server_restarts_both_go_through(tab, server, on_another_device):
    server.stop()
    try:
        tab.write(RIGHT)
        tab.check("Waiting for the server")
        held_back(tab)
    finally:
        server.start()
    expect(tab(".verdict")).to_contain_text("Passed.")
    tab.saved()
    assert on_another_device().code() == RIGHT


def test_a_503_is_retried_quietly(tab):
    tab.page.route("**/check", lambda route: route.fulfill(status=503, json={"error": "Busy."}), times=2)
    tab.write(RIGHT)
    tab.check("Passed.")


@pytest.mark.parametrize(
    ("button", "kept", "dropped"), [("Keep this one", "here", "there"), ("Use the other", "there", "here")]
)
def test_two_devices_editing_one_step_lose_neither_version(tab, on_another_device, button, kept, dropped):
    other = on_another_device()
    other.write("there")
    other.saved()
    tab.write("here")
    tab("text=Compare both").click()
    expect(tab("dialog pre")).to_have_text(["here", "there"])
    tab(f"text={button}").click()
    tab("[data-history]").click()
    expect(tab("dialog ul")).to_contain_text(dropped)
    assert (tab.code(), other.open(CODE_STEP).code()) == (kept, kept)


def test_after_a_sign_out_the_next_person_sees_no_draft(tab, new_tab, on_another_device):
    forgotten = new_tab(beside=tab).open(CODE_STEP)
    tab.write("private = 1")
    tab.sign_out()
    forgotten.page.wait_for_url("**/")
    assert tab.page.evaluate("localStorage.length") == 0
    tab.page.go_back()
    assert "private" not in tab.page.content()
    assert tab.open(CODE_STEP).code() == "# here"
    assert on_another_device().code() == "private = 1"


def test_an_old_tab_never_writes_as_the_next_person(tab, new_tab, server, username):
    expire_sign_ins(server, username)
    next_person = new_tab(beside=tab).sign_up(f"{username}-next")
    tab.write(RIGHT)
    tab.check("Your sign-in has ended.")
    held_back(tab)
    assert next_person.open(CODE_STEP).code() == "# here"


def test_reset_offline_happens_at_once_and_history_has_the_old_text_meanwhile(tab, on_another_device):
    tab.page.context.set_offline(True)
    tab.write("before = 1")
    tab("[data-reset]").click()
    assert tab.code() == "# here"
    tab.write("after = 1")
    tab("[data-history]").click()
    expect(tab("dialog pre")).to_have_text("before = 1")
    tab.page.context.set_offline(False)
    tab.saved()
    other = on_another_device()
    other("[data-history]").click()
    expect(other("dialog pre")).to_have_text("before = 1")
    assert (tab.code(), other.code()) == ("after = 1", "after = 1")


def test_reset_in_a_lab_brings_the_code_that_the_continued_step_has_now(tab, write_lesson):
    steps = "[{id: a, kind: code, expected: '1'}, {id: b, kind: code, expected: '2', continues: a}]"
    write_lesson(f"title: T\nlayout: page\nsteps: {steps}")
    tab.open("/learn/own/lesson").write("first = 1")
    tab("#step-b [data-reset]").click()
    assert tab.code() == "first = 1\nfirst = 1"


def test_without_the_browsers_storage_the_page_says_so_and_asks_before_it_closes(tab):
    tab.page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('Full'); }; }")
    tab.page.context.set_offline(True)
    tab(".cm-content").click()
    tab.write("fragile = 1")
    expect(tab("[data-saved]")).to_contain_text("Keep this tab open")
    with tab.page.expect_event("dialog") as asked:
        tab.page.close(run_before_unload=True)
    asked.value.dismiss()
    tab.page.context.set_offline(False)
    tab.saved()


def test_saved_is_not_said_while_newer_text_is_on_its_way(tab):
    saves = []
    tab.page.route("**/draft", lambda route: saves.append(route))

    def save_number(number):
        # Playwright hears of a request only during a call.
        return eventually(lambda: tab.code() and saves[number - 1 :])[0]

    tab.write("older = 1")
    older = save_number(1)
    tab.write("newer = 1")
    older.continue_()
    newer = save_number(2)
    assert tab("[data-saved]").text_content() == ""
    newer.continue_()
    tab.saved()


def test_a_lesson_left_open_overnight_still_checks(new_tab, make_site, monkeypatch):
    site = make_site()
    site.add("title: T\nsteps:\n- {id: s, kind: code, expected: '1'}")
    web = make_server("127.0.0.1", 0, site.app, threaded=True)  # in this process, so that its clock can be moved
    threading.Thread(target=web.serve_forever).start()
    try:
        tab = new_tab(base_url=f"http://127.0.0.1:{web.port}").sign_up("owl").open("/learn/c/l/s")
        tomorrow = int(time.time()) + 16 * 3600
        monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: tomorrow)
        tab.write("print(1)")
        tab.check("Passed.")
        tab.saved()
        tab.page.context.close()
    finally:
        web.shutdown()


def test_reset_in_a_lab_brings_the_steps_own_starter_while_the_continued_step_is_untouched(tab, write_lesson):
    first = "{id: a, kind: code, expected: '1', starter: '# a'}"
    second = "{id: b, kind: code, expected: '2', starter: '# b', continues: a}"
    write_lesson(f"title: T\nlayout: page\nsteps: [{first}, {second}]")
    tab.open("/learn/own/lesson").write("second = 1", 1)
    tab("#step-b [data-reset]").click()
    assert tab.code() == "# a\n# b"


@pytest.fixture
def guests_old_tab(new_tab, username):
    """A guest has typed in it after signing up in the tab beside it. Gives both."""
    old = new_tab().open(CODE_STEP)
    old.requests_may_fail = True
    beside = new_tab(beside=old).sign_up(username)
    old.write("private = 1")
    held_back(old)
    return old, beside


def test_a_sign_out_also_empties_the_tab_from_before_the_sign_up(guests_old_tab, username):
    old, beside = guests_old_tab
    beside.sign_out()
    old.page.wait_for_url("**/")
    assert beside.open(CODE_STEP).code() == "# here"
    assert beside.sign_in(username).open(CODE_STEP).code() == "private = 1"


def test_the_tab_from_before_the_sign_up_does_not_bring_its_text_back(guests_old_tab):
    old, beside = guests_old_tab
    beside.open(CODE_STEP).saved()
    beside.write("newer = 1")
    beside.saved()
    old.page.wait_for_event("request", lambda request: request.method == "PUT")
    assert beside.open(CODE_STEP).code() == "newer = 1"


def test_the_back_button_shows_the_next_person_no_quiz_answer(tab):
    tab.open("/learn/tour/kinds/guess")("textarea").fill("private")
    tab.open("/learn/tour").sign_out()
    tab.page.go_back()
    expect(tab.arrive("**/guess")("textarea")).to_have_value("")


def test_deleting_the_account_leaves_nothing_of_it_in_the_browser(tab, new_tab):
    tab.open("/learn/tour/kinds/guess")("textarea").fill("private")
    beside = new_tab(beside=tab).open("/account/delete")
    beside("[name=password]").fill(PASSWORD)
    beside("main .danger").click()
    expect(beside(".notice")).to_contain_text("are deleted")
    tab.page.wait_for_url("**/")
    assert beside.page.evaluate("localStorage.length") == 0
