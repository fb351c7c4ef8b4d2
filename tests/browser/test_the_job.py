"""Whole lessons, by keyboard alone and by touch."""

import pytest
import yaml
from playwright.sync_api import expect

from app.settings import paths


def solutions(lesson):
    steps = yaml.safe_load(next(paths.LESSONS.glob(f"clustering/*-{lesson}.yaml")).read_text())["steps"]
    return {step["id"]: step["solution"] for step in steps if "solution" in step}


def test_a_visitor_takes_a_lesson_signs_up_and_goes_on_elsewhere_after_a_restart(new_tab, server, username):
    tab = new_tab().open("/")
    tab.activate(".card a[href$='/clustering']")
    tab.arrive("**/clustering").activate("a[href$='/k-means-by-hand']")
    tab.arrive("**/watch")
    expect(tab("body")).to_contain_text("Lesson 4 of 14")
    expect(tab(".reading")).to_contain_text("Step 1 of 5")
    tab.keys.press("Control+Enter")
    tab.arrive("**/one-round").activate("[data-step=step-assign]")
    tab.arrive("**/assign")

    tab.keys.type("counts = np.bincount(table.argmin(axis=1))\nprint(counts)")
    tab.check("Not yet.")
    assert tab(".diff .first td").all_text_contents() == ["First difference: [10 22 58]", "[10, 22, 58]"]
    tab.keys.press("ArrowLeft")
    tab.keys.type(".tolist()")
    tab.check("Passed.")

    tab.activate(".account a[href^='/signup']")
    tab.arrive("**/signup?**").submit_credentials(username)
    expect(tab("[data-best]")).to_have_text("✓ Passed")
    assert "print(counts.tolist())" in tab.code()
    tab.activate("[rel=next]")
    tab.arrive("**/refit-sizes")
    tab.keys.type("half_done = 1")
    tab.saved()
    tab.page.close()

    server.stop()
    server.start()
    elsewhere = new_tab().sign_in(username)
    elsewhere.activate(".hero .button")
    elsewhere.arrive("**/refit-sizes")
    assert elsewhere.code().endswith("half_done = 1")
    expect(elsewhere("[data-step=step-assign]")).to_contain_class("done")
    elsewhere.keys.press("Control+a")
    elsewhere.keys.insert_text(solutions("k-means-by-hand")["refit-sizes"])
    elsewhere.check("Passed.")


def test_a_lesson_with_every_kind_of_step_is_completed_by_keyboard(tab):
    def pass_and_go_on(to):
        tab.check("Passed.")
        tab.keys.press("Control+Enter")
        tab.arrive(to)

    tab.open("/learn/tour/kinds").tab_to(".frames [data-play]")
    tab.keys.press("ArrowRight")
    expect(tab("figcaption")).to_have_text("Steeper.")
    tab.keys.press("Enter")
    expect(tab("figcaption")).to_have_text("Steepest.")
    tab.keys.press("Control+Enter")

    tab.arrive("**/try").keys.press("Shift+Enter")
    expect(tab(".result table").first).to_contain_text("Leeds")
    tab.keys.press("Control+Enter")

    tab.arrive("**/double").keys.type("\nprint(sizes.sum() * 2)")
    pass_and_go_on("**/pick")

    tab.tab_to("[type=radio]")
    tab.keys.press("Space")
    if "Two" not in tab(".option:has(:checked)").text_content():
        tab.keys.press("ArrowDown")
    pass_and_go_on("**/fill")

    tab.tab_to(".template input")
    tab.keys.type("sum")
    pass_and_go_on("**/match")

    for left, right in (("1", "odd"), ("2", "even")):
        tab.tab_to(f"select[data-left='\"{left}\"']")
        tab.keys.type(right)
    pass_and_go_on("**/sort")

    for line in ("b = a", "a = 1"):
        tab.tab_to(f"[aria-label='Move up: {line}']")
        tab.keys.press("ArrowUp")
        tab.keys.press("Enter")
    pass_and_go_on("**/guess")

    tab.tab_to("textarea")
    tab.keys.type("42")
    tab.check("Passed.")
    expect(tab(".step-bar .done")).to_have_count(8)


@pytest.mark.skipif("config.getoption('--firefox')", reason="Firefox for the desktop makes no click of a tap")
def test_the_quizzes_work_by_touch_and_show_their_answers(new_tab):
    tab = new_tab(has_touch=True, is_mobile=True, viewport={"width": 360, "height": 700})
    tab.open("/learn/tour/kinds/pick")("text=Three").tap()
    tab("[data-check]").tap()
    expect(tab(".why:visible")).to_have_text("It leaves one over.")
    tab.open("/learn/tour/kinds/sort")
    for line in ("b = a", "b = a", "a = 1", "a = 1"):
        tab(f"[aria-label='Move up: {line}']").tap()
    tab("[data-check]").tap()
    expect(tab(".verdict")).to_contain_text("Passed.")
    for step, answer in (
        ("pick", "Two"),
        ("fill", "sizes.sum()"),
        ("match", "2 → even"),
        ("sort", "a = 1\nb = a"),
        ("guess", "42"),
    ):
        tab.open(f"/learn/tour/kinds/{step}")("[data-solution] summary").tap()
        expect(tab("[data-solution] .prose").first).to_contain_text(answer)


def test_the_lab_checks_all_and_keeps_the_highest_score(tab, username):
    tab.sign_up(username).open("/learn/clustering/customer-segments-lab")
    for editor, code in enumerate(solutions("customer-segments-lab").values()):
        tab.write(code, editor)
    tab("[data-check-all]").click()
    expect(tab(".total p")).to_have_text("Highest score 5 / 5 · this time 5")
    tab.write("print()", 2)
    tab("[data-check-all]").click()
    expect(tab(".total p")).to_have_text("Highest score 5 / 5 · this time 4")
