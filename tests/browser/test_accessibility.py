"""Every kind of page, in the states that a learner brings it into."""

import pytest
from playwright.sync_api import expect

from app.catalog.catalog import Catalog
from app.settings import paths
from tests.browser.pages import CODE_STEP

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


def states(tab, username):
    tab.requests_may_fail = True  # the page that is not found
    for path in ("/", "/learn/clustering", "/signin", "/signup", "/nowhere", "/learn/clustering/customer-segments-lab"):
        yield tab.open(path)
    tab.sign_up(username)
    for path in ("/account", "/account/delete", "/learn/prediction/lab-diagnosis", "/learn/tour/kinds/look"):
        yield tab.open(path)
    tab.open("/account")(".menu summary").click()
    yield
    tab.open("/learn/tour/kinds/try")("[data-run]").click()
    tab("text=Look at").click()
    yield expect(tab(".result table").first).to_be_visible()

    tab.open(CODE_STEP)("[data-hint]").click()
    tab("[data-solution] summary").click()
    for code, verdict in (
        ("print( 'a  b')", "Not yet"),
        ("x = \u201c1\u201d", "SyntaxError"),
        ("print(2 * sum(sizes))", "Passed"),
    ):
        tab.write(code)
        yield tab.check(verdict)
    tab.write("sizes[0] = 5\nprint(sizes)")
    tab("[data-trace]").click()
    tab("text=Forward").click()
    yield
    tab("[data-history]").click()
    yield expect(tab("dialog")).to_be_visible()

    for step in ("pick", "fill", "match", "sort", "guess"):
        tab.open(f"/learn/tour/kinds/{step}")
        for field in tab(".quiz :is(input:not([type]), textarea)").all():
            field.fill("x")
        for field in tab("select").all():
            field.select_option(index=1)
        for field in tab("text=Three").all():
            field.click()
        tab("[data-solution] summary").click()
        yield tab.check(".")
    yield tab.open("/")
    yield tab.open("/learn/tour")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["wide", "phone"])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_violation_and_nothing_scrolls_sideways(new_tab, username, theme, screen):
    tab = new_tab(color_scheme=theme, reduced_motion="reduce", **screen)
    found = [fault for _ in states(tab, username) for fault in tab.faults()]
    assert not found, "\n".join(map(str, found))


@pytest.mark.parametrize(("selector", "font"), [("h1", "DejaVu Sans"), (".cm-line:not(.locked)", "DejaVu Sans Mono")])
def test_layouts_are_tried_in_a_wide_font_whatever_the_machine_has(tab, selector, font):
    tools = tab.page.context.new_cdp_session(tab.open(CODE_STEP).page)
    page = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    element = tools.send("DOM.querySelector", {"nodeId": page, "selector": selector})
    assert {used["familyName"] for used in tools.send("CSS.getPlatformFontsForNode", element)["fonts"]} == {font}


def test_every_shipped_step_opens_on_a_phone_without_an_error_or_sideways_scroll(new_tab, username):
    tab, too_wide = new_tab(**PHONE).sign_up(username), []
    for course in Catalog(paths.LESSONS).courses():
        for lesson in course.ordered:
            for step in lesson.steps if lesson.spec.layout == "steps" else [""]:
                if tab.open(f"/learn/{course.id}/{lesson.id}/{step}".rstrip("/")).sideways():
                    too_wide.append(tab.page.url)
    assert too_wide == []


def test_the_first_lesson_page_is_light_and_later_ones_lighter(tab):
    def transferred():
        entries = "[...performance.getEntriesByType('navigation'), ...performance.getEntriesByType('resource')]"
        tab.page.wait_for_load_state("networkidle")
        return tab.page.evaluate(
            f"{entries}.filter(e => !e.name.endsWith('.png')).reduce((sum, e) => sum + e.transferSize, 0)"
        )

    tab.open("/learn/clustering/k-means-by-hand/assign")
    assert 100_000 < transferred() < 250_000
    tab.open("/learn/clustering/k-means-by-hand/refit-sizes")
    assert transferred() < 30_000
