"""An `order` step passes in any order that prints and draws the same."""

import pytest

LINES = ["import matplotlib.pyplot as plt", "plt.plot([1, 3], label='a')", "plt.legend()", "plt.grid()", "plt.show()"]


@pytest.mark.parametrize(
    ("order", "passes"), [("01324", True), ("03124", True), ("02134", False), ("01243", False), ("04123", False)]
)
def test_lines_that_draw(grade, order, passes):
    assert grade([LINES[int(place)] for place in order], kind="order", lines=LINES).passed is passes


def test_lines_that_print_the_same_must_draw_the_same_too(grade):
    lines = ["import matplotlib.pyplot as plt", "ys = [3, 1, 2]", "ys.sort()", "plt.plot(ys)", "print(ys)"]
    assert grade([*lines[:3], lines[4], lines[3]], kind="order", lines=lines).passed
    assert not grade([*lines[:2], lines[3], lines[2], lines[4]], kind="order", lines=lines).passed
