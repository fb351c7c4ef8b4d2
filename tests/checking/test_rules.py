"""`require` and `forbid` go by what a name is bound to."""

import pytest

STEP = {
    "setup": "import numpy as np\nfrom statistics import median_low as middle",
    "given": "data = [int(n) for n in np.array([2, 1])]",
    "expected": "1",
}


@pytest.mark.parametrize(
    ("word", "code", "used"),
    [
        ("sorted", "print(sorted(data)[0])", True),
        ("sorted", "print(min(data))  # sorted\n'sorted'", False),
        ("sorted", "print(\uff53orted(data)[0])", True),
        ("np.min", r"print(getattr(np, '\x6din')(data))", True),
        ("for", "print(min(n for n in data))", True),
        ("for", "print(min(data))  # for", False),
        ("@", "print(np.ones(1, int) @ data[1:])", True),
        ("np", "print(min(data))", False),
        ("np", "import numpy\nprint(numpy.min(data))", True),
        ("numpy", "print(np.min(data))", True),
        ("numpy", "np = data\nprint(min(np))", False),
        ("numpy", "def least(np): return min(np)\nprint(least(data))", False),
        ("numpy", "n = np\nprint(n.min(data))", True),
        ("numpy", "from numpy import *\nprint(amin(data))", True),
        ("np.min", "from numpy import min as least\nprint(least(data))", True),
        ("np.min", "print(min(data))", False),
        ("np.min", "n = np\nprint(getattr(n, 'min')(data))", True),
        ("statistics", "print(middle(data))", True),
        ("median_low", "print(middle(data))", True),
        ("math.floor", "from math import *\nprint(floor(1.5))", True),
        ("math.floor", "from math import *\nfloor = 1\nprint(floor)", False),
        ("math.pow", "from math import *\nprint(int(pow(1, 2)))", True),
        ("math.pow", "from math import floor\nprint(pow(1, 2))", False),
        ("math.floor", "print(__import__('math').floor(1.5))", True),
        ("math.floor", "def f():\n    import math as m\n    return m.floor(1.5)\nprint(f())", True),
        ("floor", "from math import ceil as floor\nprint(floor(0.5))", False),
        ("min", "min = data[1]\nprint(min)", False),
        ("min", "min = min(data)\nprint(min)", True),
        ("min", "least = min\nmin = 0\nprint(least(data))", True),
        ("min", "def f(): return min(data)\nmin = f()\nprint(min)", True),
        ("min", "def f(min): return min\nprint(f(min=1))", False),
        ("min", "def f():\n    min = 1\n    return min\nprint(f() * min(data))", True),
        ("min", "def min(xs): return xs[1]\nprint(min(data))", False),
        ("min", "for n in data:\n    if n == 1: print(min - 1)\n    min = n", False),
        ("min", "print([min for min in data][1])", False),
        ("min", "print([min for min in [min(data)]][0])", True),
        ("min", "class Box:\n    def __init__(self): self.min = 1\nprint(Box().min)", False),
        ("min", "print(np.array(data).min())", True),
        ("axis", "print(np.array(data).min(axis=0))", True),
        ("data", "print(data[1])", True),
    ],
)
def test_a_name_is_used_if_it_is_bound_to_what_the_rule_means(grade, word, code, used):
    assert grade(code, **STEP, require=word).passed is used
    assert grade(code, **STEP, forbid=word).passed is not used


@pytest.mark.parametrize(
    "code", ["import math\nprint(1)", "from math import *\nprint(1)", "import math\nmath.pi\nprint(1)"]
)
def test_an_idle_import_breaks_a_ban_and_meets_no_demand(grade, code):
    assert not grade(code, **STEP, require="math").passed
    assert not grade(code, **STEP, forbid="math").passed


def test_a_function_that_the_solution_defines_can_be_required(grade):
    step = {"solution": "def half(n): return n // 2\nprint(half(2))", "require": "half"}
    assert [grade(code, **step).passed for code in ("half = lambda n: n // 2\nprint(half(3))", "print(1)")] == [
        True,
        False,
    ]


def test_a_variable_of_the_same_name_in_the_solution_does_not_let_the_learners_count(grade):
    step = {"given": "import numpy as np", "solution": "mean = np.mean([1])\nprint(mean)", "require": "mean"}
    assert not grade("mean = 1.0\nprint(mean)", **step).passed


def test_a_very_long_expression_is_read(grade):
    assert grade(f"print({' * '.join(['1'] * 900)})", **STEP, forbid="min").passed
