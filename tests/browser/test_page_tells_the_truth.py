"""What the page says of checks, scores and sign-ins, off the main path too."""

import pytest
from playwright.sync_api import expect

from tests.browser.accounts import expire_sign_ins
from tests.browser.pages import CODE_STEP

LAB_ADDRESS = "/learn/own/lesson"
LAB = """
title: Lab
layout: page
graded: true
public: true
steps:
  - {id: one, kind: code, task: Print 1., starter: "# one", expected: "1", attempts: 3}
  - {id: two, kind: code, task: Print 2., starter: "# two", expected: "2", attempts: 3}
  - {id: gap, kind: blank, template: x.____(), answers: [sum], attempts: 3}
"""
LONG_TEXT = "A paragraph.\\n\\n" * 30


@pytest.fixture
def tab(new_tab, username):
    tab = new_tab().sign_up(username)
    tab.requests_may_fail = True
    return tab


@pytest.fixture
def lab(tab, write_lesson):
    write_lesson(LAB)
    return tab.open(LAB_ADDRESS)


def check_all(tab, summary):
    tab("[data-check-all]").click()
    expect(tab("[data-this-time]")).to_have_text(f"· {summary}")


def test_check_all_spends_a_limited_attempt_only_on_a_new_answer_even_after_a_reload(lab):
    lab.write("print(1)", 0)
    lab.check("Passed.")
    expect(lab("[data-this-time]")).to_have_text("· this time 1")
    lab.write("print(0)", 1)
    expect(lab("#step-two [data-saved]")).to_have_text("Saved")
    for _ in range(2):
        check_all(lab.open(LAB_ADDRESS), "this time 1")
        expect(lab("[data-best]")).to_have_text(["✓ Passed", "2 attempts left", "3 attempts left"])


def test_check_all_counts_the_steps_that_it_could_not_check(lab):
    lab.write("print(1)", 0)
    lab.write("print(2)", 1)
    lab.page.route("**/two/check", lambda route: route.fulfill(status=500, json={}))
    check_all(lab, "this time 1 · 1 step could not be checked")


def test_after_the_sign_in_has_ended_each_action_asks_for_a_new_one_where_the_learner_is_looking(lab, server, username):
    lab.write("print(1)")
    expect(lab("#step-one [data-saved]")).to_have_text("Saved")
    expire_sign_ins(server, username)
    check_all(lab, "Your sign-in has ended. Sign in again")
    expect(lab("#step-one .verdict a")).to_have_text("Sign in again")
    lab("#step-one [data-history]").click()
    expect(lab("dialog a")).to_have_text("Sign in again")
    lab("dialog header button").click()
    lab(".take-home").click()
    expect(lab.arrive("**/signin?**")(".notice")).to_contain_text("Your sign-in has ended.")
    with lab.submit_credentials(username).page.expect_download() as download:
        lab(".take-home").click()
    assert "print(1)" in download.value.path().read_text()


def test_a_check_that_waits_goes_ahead_with_its_receipt_after_a_run_and_a_second_press(tab):
    checks, is_busy = [], True

    def answer(route):
        checks.append(route.request)
        if is_busy:
            route.fulfill(status=503, json={}, headers={"Rung-Receipt": "first"})
        else:
            route.continue_()

    tab.open(CODE_STEP).page.route("**/check", answer)
    tab.write("print(2 * sizes.sum())")
    tab.check("Waiting for the server")
    tab.keys.press("Control+Enter")
    tab.keys.press("Shift+Enter")
    expect(tab(".result .text")).to_have_text("6")
    is_busy = False
    expect(tab(".verdict")).to_contain_text("Passed.")
    assert (len({check.post_data for check in checks}), checks[-1].headers["rung-receipt"]) == (1, "first")


def test_a_learner_who_waits_sees_their_place_in_the_queue(tab):
    held = []
    tab.open(CODE_STEP).page.route("**/check", lambda route: held.append(route), times=1)
    tab.page.route("**/api/queue", lambda route: route.fulfill(json={"place": 12}))
    tab.write("print(2 * sizes.sum())")
    tab.check("Checking… You are number 12 in the queue.")
    held[0].continue_()
    expect(tab(".verdict")).to_contain_text("Passed.")


def test_a_slow_check_still_counts_but_only_the_newest_gives_the_verdict(tab):
    held = []
    tab.open(CODE_STEP).page.route("**/check", lambda route: held.append(route), times=1)
    tab.write("print(2 * sizes.sum())")
    tab.check("Checking")
    tab.write("print(0)")
    tab.check("Not yet.")
    held[0].continue_()
    expect(tab("[data-best]")).to_have_text("✓ Passed")
    expect(tab(".verdict")).to_contain_text("Not yet.")


def test_a_pass_does_not_speak_for_an_edited_answer_which_outlives_a_reload(tab):
    gap = tab.open("/learn/tour/kinds/fill")(".template input")
    gap.fill("sum")
    tab.check("Passed.")
    gap.fill("mean")
    expect(tab(".verdict")).to_contain_text("This one has not been checked.")
    tab.open("/learn/tour/kinds/fill")
    expect(gap).to_have_value("mean")


def test_an_unchecked_answer_gives_way_to_a_later_check_from_another_device(tab, new_tab, username):
    tab.open("/learn/tour/kinds/guess")("textarea").fill("41")
    other = new_tab().sign_in(username).open("/learn/tour/kinds/guess")
    other("textarea").fill("42")
    other.check("Passed.")
    expect(tab.open("/learn/tour/kinds/guess")("textarea")).to_have_value("42")


def test_runs_input_outlives_a_reload_but_not_a_sign_out(tab):
    tab.open(CODE_STEP).write("print(input())")
    tab("[data-stdin] textarea").fill("typed")
    expect(tab.open(CODE_STEP)("[data-stdin] textarea")).to_have_value("typed")
    tab.sign_out()
    assert tab.page.evaluate("localStorage.length") == 0


def test_a_quiz_below_a_long_text_shows_its_verdict(tab, write_lesson):
    write_lesson(f'title: T\nsteps: [{{id: s, kind: blank, text: "{LONG_TEXT}", template: ____, answers: [a]}}]')
    tab.open("/learn/own/lesson/s")(".template input").fill("a")
    tab(".template input").evaluate("gap => gap.scrollIntoView({block: 'end'})")
    tab.check("Passed.")
    verdict, bar = tab(".verdict").bounding_box(), tab(".onward").bounding_box()
    assert 0 < verdict["y"] + verdict["height"] <= bar["y"] + 1


@pytest.mark.parametrize("width", [360, 1280])
def test_a_page_opens_at_its_top_or_at_the_linked_step_and_its_editor_at_the_learners_lines(
    new_tab, write_lesson, width
):
    given = "pass\\n" * 60
    step = f'kind: code, text: "{LONG_TEXT}", given: "{given}", starter: "# mine", expected: "1"'
    write_lesson(f"title: T\nlayout: page\nsteps: [{{id: a, {step}}}, {{id: b, {step}}}, {{id: c, {step}}}]")
    tab = new_tab(viewport={"width": width, "height": 800}).open(LAB_ADDRESS)
    tab.page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
    assert tab.page.evaluate("scrollY") == 0
    tab.open("/").open(f"{LAB_ADDRESS}#step-b")
    expect(tab("#step-b .eyebrow")).to_be_in_viewport()
    tab("#step-c .editor").evaluate("editor => editor.scrollIntoView({block: 'end'})")
    expect(tab("#step-c .cm-line:not(.locked)")).to_be_in_viewport()


def test_a_double_click_on_create_account_signs_in_once_with_the_guests_work(new_tab, username):
    tab = new_tab().open(CODE_STEP)
    tab.write("mine = 1")
    tab.saved()
    tab.open(f"/signup?next={CODE_STEP}")("[name=username]").fill(f"{username}-twice")
    tab("[name=password]").fill("correct horse")
    # The second click comes while the server is still hashing the password.
    tab("main .primary").evaluate("button => { button.click(); setTimeout(() => button.click(), 20); }")
    expect(tab(".menu .name")).to_have_text(f"{username}-twice")
    assert tab.arrive().code() == "mine = 1"


def test_a_changed_answer_never_gets_the_marks_of_the_limited_attempt_that_is_still_waiting(lab):
    held = []
    lab.page.route("**/check", lambda route: held.append(route), times=1)
    lab(".template input").fill("sum")
    lab.check("Checking")
    lab(".template input").fill("mean")
    lab.check("Your earlier answer is still being checked.")
    held[0].continue_()
    expect(lab(".verdict")).to_contain_text("This one has not been checked.")
    expect(lab(".template .mark")).to_be_empty()


def test_a_second_press_of_check_calls_off_a_run_and_goes_on_waiting(tab):
    held = []
    tab.open(CODE_STEP).page.route("**/api/steps/**/{run,check}", lambda route: held.append(route))
    tab.write("print(2 * sizes.sum())")
    tab.check("Checking")
    tab.keys.press("Shift+Enter")
    expect(tab(".verdict")).to_contain_text("Running")
    tab.check("Checking")
    held[0].continue_()
    expect(tab(".verdict")).to_contain_text("Passed.")


def test_help_that_is_asked_for_offline_says_that_it_waits_and_a_solution_can_be_called_off(tab, write_lesson):
    write_lesson("title: T\nsteps: [{id: s, kind: code, solution: print(1), hints: [Print it.]}]")
    tab.open(LAB_ADDRESS).write("print(1)")
    tab.check("Passed.")
    tab.page.context.set_offline(True)
    tab("[data-solution] summary").click()
    expect(tab("[data-solution]")).to_contain_text("Waiting for the server")
    tab("[data-solution] summary").click()
    tab("[data-hint]").click()
    expect(tab("[data-hint]")).to_contain_text("Waiting for the server")
    tab.page.context.set_offline(False)
    expect(tab("[data-hints]")).to_have_text("Print it.")
    expect(tab("[data-solution] > :last-child")).to_be_empty()


def test_a_form_reached_with_the_back_button_can_be_sent_again(tab):
    tab.open("/account")
    for _ in range(2):
        tab("[name=password]").fill("correct horse")
        tab("[name=new_password]").fill("correct horse")
        with tab.page.expect_navigation():
            tab.keys.press("Enter")
        expect(tab(".notice")).to_contain_text("Your password is changed")
        tab.page.go_back()
