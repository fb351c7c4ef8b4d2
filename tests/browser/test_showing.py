"""Values, traces and formulas, as the browser draws them."""

from playwright.sync_api import expect

from app.catalog import prose
from tests.browser.pages import CODE_STEP


def step_through(tab, code):
    tab.open(CODE_STEP).write(code)
    tab("[data-trace]").click()
    expect(tab(".trace-bar input")).to_be_focused()


def test_a_small_array_of_three_axes_is_shown_whole(tab):
    tab.open(CODE_STEP).write("import numpy as np\ncube = np.arange(8).reshape(2, 2, 2)")
    tab.keys.press("Shift+Enter")
    cube = tab(".variable").filter(has_text="cube")
    expect(cube.locator("th")).to_have_text(["[0, 0]", "[0, 1]", "[1, 0]", "[1, 1]"])
    expect(cube.locator("td")).to_have_text(list("01234567"))


def test_a_change_far_into_an_array_is_in_view_under_its_number(new_tab):
    tab = new_tab(viewport={"width": 360, "height": 800})
    step_through(tab, "import numpy as np\nlabels = np.zeros(300)\nlabels[250] = 2\npass")
    for _ in range(3):
        tab.keys.press("ArrowRight")
    changed = tab("td.changed")
    expect(changed).to_have_text("2.0")
    assert changed.evaluate("cell => cell.closest('table').rows[0].cells[cell.cellIndex].textContent") == "250"
    assert 0 < changed.bounding_box()["x"] < 360 - changed.bounding_box()["width"]
    assert list(tab.faults()) == []
    tab.keys.press("ArrowRight")
    expect(changed).to_have_count(0)


def test_a_function_that_raises_is_shown_to_raise(tab):
    step_through(tab, "def share(n):\n    return 1 / n\nshare(0)")
    for _ in range(3):
        tab.keys.press("ArrowRight")
    expect(tab(".trace-bar")).to_contain_text("share() raises an exception")
    expect(tab(".trace")).to_contain_text("ZeroDivisionError: division by zero")
    expect(tab(".trace")).not_to_contain_text("return value")


def test_a_figure_appears_at_the_step_that_shows_it(tab):
    step_through(tab, "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nplt.plot([2, 1])")
    for count in (0, 0, 1, 2):
        tab.keys.press("ArrowRight")
        expect(tab(".trace img")).to_have_count(count)


def test_aligned_equations_stand_one_below_the_other_with_their_signs_in_line(tab):
    html = prose.render(r"$$\begin{aligned} a + b + c &= d \\ e &= f + g + h \end{aligned}$$", "tour")
    tab.open(CODE_STEP)(".prose").first.evaluate("(box, html) => { box.innerHTML = html; }", html)
    first, second, c, e = (
        element.bounding_box()
        for element in (*tab("mo:text-is('=')").all(), tab("mi:text-is('c')"), tab("mi:text-is('e')"))
    )
    assert second["y"] > first["y"] + first["height"]
    assert abs(first["x"] - second["x"]) < 1
    assert abs(c["x"] + c["width"] - e["x"] - e["width"]) < 1
