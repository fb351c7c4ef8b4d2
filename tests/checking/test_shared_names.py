"""A learner's names and the author's live in one namespace."""

import pytest


@pytest.mark.parametrize(
    "keys",
    [
        {"inspect": ["round(avg, 1)", "[max(n, avg) for n in list(xs)]"]},
        {"after": "print(round(avg, 1), max(list(xs)))"},
        {"after": "assert round(avg, 1) == 3.3\nassert avg < max(list(xs))"},
        {"after": "assert round(avg, 1) == 3.3\nassert avg < max(list(xs))", "solution": None},
    ],
)
def test_the_authors_lines_still_mean_the_built_in(grade, keys):
    step = {"given": "xs = [1, 2, 7]", "solution": "avg = sum(xs) / 3", **keys}
    assert grade("list, max, round, print = xs, 7, 0, None\navg = sum(list) / 3", **step).passed
    assert not grade("avg = 1\nround = lambda *_: 3.3", **step).passed
    assert not grade("import builtins\navg = 1\nbuiltins.round = lambda *_: 3.3", **step).passed


def test_the_learners_own_functions_still_see_the_learners_names(grade):
    step = {"solution": "f = lambda: [1, 2]", "inspect": "list(f())"}
    assert grade("list = (1, 2)\ndef f(): return list", **step).passed


@pytest.mark.parametrize(
    "step",
    [
        {"solution": "def max(xs): return sorted(xs)[-1]", "inspect": "max([1, 5])"},
        {"starter": "def max(xs): ...", "after": "xs = [1, 5]\nassert max(xs) == 5"},
        {"after": "assert max([1, 5]) == 5"},
    ],
)
def test_a_task_may_be_to_write_a_built_in_anew(grade, step):
    assert [grade(f"def max(xs): return xs[{place}]", **step).passed for place in (1, 0)] == [True, False]


def test_a_task_with_no_solution_may_ask_for_a_variable_named_like_a_built_in(grade):
    assert grade("sum = 3", given="xs = [1, 2]", after="assert sum == 3\nassert len(xs) == 2").passed


def test_the_checks_keep_the_functions_and_modules_of_setup(grade):
    step = {"setup": "import math\ndef tidy(n): return abs(n)", "solution": "v = -2.5", "inspect": "tidy(math.ceil(v))"}
    assert grade("math, tidy = 5, 2\nv = -math / tidy", **step).passed


def test_the_learner_may_replace_data_from_setup_that_the_task_is_about(grade):
    step = {"setup": "scores = [2, 1]", "solution": "scores.sort()", "inspect": "scores"}
    assert grade("scores = sorted(scores)", **step).passed
    assert "unseen" not in grade("scores = scores + [3]", **step).feedback


@pytest.mark.parametrize(
    ("step", "answer", "words"),
    [
        (
            {"setup": "rate = 2\ndef price(n): return n * rate", "solution": "print(price(3))"},
            "rate = 3\nprint(price(rate))",
            "Line 1 replaces `rate`",
        ),
        (
            {"setup": "import math\ndef root(n): return math.sqrt(n)", "solution": "print(root(4))"},
            "x = 1\nmath = 4\nprint(root(math))",
            "Line 2 replaces `math`",
        ),
        (
            {"setup": "limit = 9", "solution": "v = 3", "after": "assert v < limit"},
            "for limit in range(4): v = limit",
            "Line 1 replaces `limit`",
        ),
        (
            {
                "setup": "raw = [1, 2]",
                "given": "xs = raw[:]",
                "solution": "print(sum(xs))",
                "cases": [{}, {"hidden": True, "vary": {"xs": "[5]"}}],
            },
            "print(sum(raw))",
            "Line 2 uses `raw`",
        ),
    ],
)
def test_a_failure_that_a_name_from_setup_may_have_caused_says_so(grade, step, answer, words):
    assert words in grade(answer, **step).feedback


def test_an_ordinary_wrong_answer_hears_nothing_of_setup(grade):
    step = {
        "setup": "import math\nrate = 2\ndef price(n): return math.ceil(n * rate)",
        "solution": "print(price(rate))",
    }
    assert "unseen" not in grade("import math\nprint(price(rate) + math.pi)", **step).feedback
