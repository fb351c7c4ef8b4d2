"""What counts as a use, for `require` and `forbid`."""

import pytest

STEP = {"setup": "import numpy as np\nfrom math import *", "given": "xs = [3, 1]\na = np.array(xs)", "expected": "1"}


@pytest.mark.parametrize(
    ("word", "code", "used"),
    [
        ("list", "def f(xs: list) -> list: return xs\nf(xs)", False),
        ("set", "seen: set[int] = {1}", False),
        ("max", "r = dict(min=1, max=3)", False),
        ("max", "r = a.clip(max=2)", False),
        ("max", "import collections\nr = collections.namedtuple('R', 'min max')(1, 3)\nn = r.max", False),
        ("max", "import builtins\nn = builtins.max(xs)", True),
        ("max", "n = list(map(max, [xs]))", True),
        ("max", "min, max = min(xs), max(xs)", True),
        ("max", "def f(pick=max): return pick(xs)\nf()", True),
        ("max", "n = f'{max(xs)}'", True),
        ("max", "def f():\n    global max\n    max = 3\nf()\nn = max", False),
        ("sum", "sum = 0\nfor x in xs: sum += x\nn = sum", False),
        ("sum", "sum = 0\nn = [(sum := sum + x) for x in xs]", False),
        ("sum", "with open('f', 'w') as sum: sum.write('')", False),
        ("if", "if __name__ == '__main__':\n    n = 1", False),
        ("if", "if __name__ == '__main__':\n    n = 1 if xs else 2", True),
        ("import", "from __future__ import annotations", False),
        ("@", "m = np.eye(2)\nm @= m", True),
        ("math.factorial", "def factorial(n): return n * factorial(n - 1) if n else 1\nfactorial(3)", False),
        ("math", "def main(): return sqrt(4)\ndef sqrt(n): return n ** 0.5\nmain()", False),
        ("math", "def main(): return sqrt(4)\nmain()\ndef sqrt(n): return n ** 0.5", True),
        ("math", "e = 5\ndef f(): return e\nf()", False),
        ("math", "def f(): return e\nf()", True),
        ("math", "for e in xs: n = e", False),
        ("math", "def f():\n    for e in xs: n = e\nf()", False),
        ("math.sqrt", "root, n = sqrt, 4\nroot(n)", True),
        ("numpy.mean", "m, n = np, 4\nm.mean(xs)", True),
        ("numpy", "try:\n    import numpy as n\nexcept ImportError:\n    n = None\nn.mean(xs)", True),
        ("numpy.linalg.norm", "import numpy.linalg as la\nla.norm(a)", True),
        ("np.linalg.norm", "from numpy import linalg\nlinalg.norm(a)", True),
        ("mean", "class S:\n    def fit(self, X): self.mean = X.mean()\nS().fit(a)", True),
        ("mean", "class S:\n    def mean(self): return a.mean()\nS().mean()", True),
        (
            "sort",
            "class B:\n    def __init__(self): self.xs = [2, 1]\n    def sort(self): self.xs.sort()\nB().sort()",
            True,
        ),
        ("sort", "class B:\n    def sort(self): pass\nys = [2, 1]\nys.sort()", True),
        ("sort", "class B:\n    def sort(self): pass\n    def go(self): self.sort()\nb = B()\nb.sort()", False),
        ("sort", "def sort(xs): return xs\nsort(xs)", False),
        ("sort", "xs.copy().sort()", True),
        ("functools.cache", "from functools import cache\n@cache\ndef f(): pass", True),
        ("reverse", "ys = sorted(xs, reverse=True)", True),
        ("T", "b = a.T", True),
    ],
)
def test_a_word_is_used_where_it_does_its_own_work(grade, word, code, used):
    assert [grade(f"{code}\nprint(1)", **STEP, **{rule: word}).passed for rule in ("require", "forbid")] == [
        used,
        not used,
    ]


@pytest.mark.parametrize(
    ("word", "solution", "without"),
    [
        ("Optional", "from typing import Optional\ndef f() -> Optional[int]: pass", "def f(): pass"),
        ("list", "def f(xs: list): pass", "def f(xs): pass"),
        ("max", "a.clip(max=2)", "a.clip(0, 2)"),
        ("if", "if __name__ == '__main__': pass", "pass"),
        ("half", "def half(n): return n / 2", "def halve(n): return n / 2"),
    ],
)
def test_a_demand_can_be_met_in_the_way_that_the_solution_meets_it(grade, word, solution, without):
    step = {**STEP, "solution": f"{solution}\nprint(1)", "require": word}
    assert [grade(f"{code}\nprint(1)", **step).passed for code in (solution, without)] == [True, False]
