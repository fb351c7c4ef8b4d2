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


@pytest.mark.parametrize(
    ("lines", "order", "passes"),
    [
        (["a = 1", "b = 2", "print(a + b)"], "102", True),
        (["a = 1", "a += 2", "print(a)"], "021", False),
        (["for n in (1, 2):", "    print(n)", "print('end')"], "021", False),
        (["def f():", "    return g()", "def g():", "    return 1", "print(f())"], "23014", True),
        (["t = 0", "t += 0.1", "t += 0.2", "t += 0.3", "print(t - 0.6)"], "03214", True),
        (["a = 1", "b = 2", "c = a + b"], "102", True),
        (["a = 1", "b = 2", "c = a + b"], "021", False),
        (["xs = []", "xs.append(1)", "xs.append(2)"], "021", False),
        (["import math", "r = 2", "area = math.pi * r ** 2"], "102", True),
        (["def f(n):", "    n += 1", "    return n"], "021", False),
        (["x = 1", "def f(n):", "    n += 1", "    return n"], "0132", False),
        (["f = open('a', 'w')", "f.write('a')", "f.write('b')"], "021", False),
        (["import sys", "print(1)", "sys.exit(0)"], "021", False),
    ],
)
def test_lines_that_print_or_only_compute(grade, lines, order, passes):
    assert grade([lines[int(place)] for place in order], kind="order", lines=lines).passed is passes
