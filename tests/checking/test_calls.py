"""Functions under `inspect`, prompts, `raises`, and programs that end in their own way."""

import pytest

GREET = {
    "solution": "def greet(name):\n    if name: print('Hello,', name)\n    return len(name)",
    "cases": [{"inspect": "greet('Ann')"}, {"hidden": True, "inspect": ["greet('')", "greet('Bo')"]}],
}
SQUARE = "def f(n):\n    return n * n\n"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("name and print(f'Hello, {name}')", "right in all"),
        ("pass", "`greet('Ann')` does not print what it should. Your program printed nothing"),
        ("print('hello,', name)", "capital letters"),
        ("print('Hello,', name)", "On a hidden case your program does not print the expected text"),
    ],
)
def test_what_a_call_prints_is_compared_where_the_solutions_function_prints(grade, body, words):
    answer = f"def greet(name):\n    {body}\n    return len(name)\ngreet('a try of my own')"
    assert words in grade(answer, **GREET).feedback


def test_a_function_may_print_where_the_solutions_does_not(grade):
    assert grade("def f(n):\n    print(n)\n    return n * n", solution=SQUARE, inspect="f(3)").passed
    assert grade("greet = len", **GREET, match={"ignore_output": True}).passed


def test_the_page_shows_which_call_printed_what(one_step):
    case = one_step(**GREET).check("print('top')\ndef greet(name):\n    print('Hi')\n    return 3")["cases"][0]
    assert [(piece["kind"], piece["text"]) for piece in case["console"]] == [
        ("text", "top\n"),
        ("call", ">>> greet('Ann')\n"),
        ("text", "Hi\n"),
    ]
    assert case["diff"]["rows"][0]["expected"]["text"] == "Hello, Ann"


@pytest.mark.parametrize("own_try", ["", "print(ask())", "ask(); ask()", "exit()", "import sys; sys.stdin.read()"])
def test_calls_read_the_cases_input_whatever_the_learner_has_tried_at_the_top(grade, own_try):
    step = {"solution": "ask = lambda: int(input())", "cases": [{"stdin": "4\n5\n", "inspect": ["ask()", "ask()"]}]}
    assert grade(f"def ask():\n    return int(input('n? '))\n{own_try}", **step).passed


def test_calls_read_on_from_where_the_solutions_program_stopped(grade):
    step = {
        "solution": "k = int(input())\nf = lambda: k * int(input())",
        "cases": [{"stdin": "3\n5\n", "inspect": "f()"}],
    }
    assert grade("k = int(input())\ndef f(): return int(input()) * k", **step).passed
    assert not grade("def f(): return int(input()) ** 2", **step).passed


@pytest.mark.parametrize("keys", [{"after": "assert f(3) == 9"}, {"after": "assert f(3) > 8"}, {"inspect": "f(3)"}])
@pytest.mark.parametrize(
    "ending",
    [
        "import sys; sys.exit(0)",
        "quit()",
        "import unittest\nclass T(unittest.TestCase):\n    def test(self): pass\nunittest.main()",
    ],
)
def test_a_clean_exit_still_leads_to_the_checks(grade, keys, ending):
    assert grade(SQUARE + ending, solution=SQUARE, **keys).passed
    assert not grade(f"f = abs\n{ending}", solution=SQUARE, **keys).passed
    assert not grade(f"def f(n):\n    raise SystemExit(0)\n{ending}", solution=SQUARE, **keys).passed


def test_a_future_import_works_below_locked_lines_and_keeps_line_numbers(grade):
    answer = "from __future__ import annotations\ndef f(n: Unknown): return n\nprint(f(x))"
    assert grade(answer, given="x = 1", expected="1").passed
    assert "line 5" in grade(f"{answer}\n1 / 0", given="x = 1", expected="1").feedback


def test_display_can_be_imported_where_ipython_is_not_installed(grade):
    answer = "import sys; sys.path.clear()\nfrom IPython.display import display\ndisplay(1)"
    assert grade(answer, expected="1").passed


ASKS = ["n = input('Name? ')", "print('Name? ', end='')\nn = input()", "print('Na', end='')\nn = input('me? ')"]


@pytest.mark.parametrize("solution", ASKS)
@pytest.mark.parametrize("prompts", [False, True])
def test_a_prompt_is_judged_the_same_however_it_is_written(grade, solution, prompts):
    step = {"solution": f"{solution}\nprint('Hi', n)", "cases": [{"stdin": "Ann\n"}], "match": {"prompts": prompts}}
    assert all(grade(f"{answer}\nprint('Hi', n)", **step).passed for answer in ASKS)
    for other in ("n = input()", "n = input('Who? ')", "print('Who? ', end='')\nn = input()"):
        assert grade(f"{other}\nprint('Hi', n)", **step).passed is not prompts
    assert not grade("print('Name?')\nprint('Hi', input())", **step).passed


def test_results_printed_between_reads_are_not_taken_for_prompts(grade):
    between = "for _ in range(3): print(int(input()) * 2, end=' ')"
    at_the_end = "print(*[int(input()) * 2 for _ in range(3)])"
    only_the_last = "for _ in range(3): print(int(input()) // 3 * 6, end=' ')"
    for solution in (between, at_the_end):
        step = {"solution": solution, "cases": [{"stdin": "1\n2\n3\n"}]}
        assert [grade(answer, **step).passed for answer in (between, at_the_end, only_the_last)] == [True, True, False]


ROOT = "def root(n):\n    if n < 0: {}\n    return n ** 0.5\n"
RAISING = [
    {"solution": ROOT.format("raise ValueError"), "cases": [{"inspect": "root(-1)", "raises": "ValueError"}]},
    {"solution": ROOT.format("raise ValueError"), "cases": [{"after": "root(-1)", "raises": "ValueError"}]},
    {"cases": [{"inspect": "root(-1)", "raises": "ValueError"}]},
    {"cases": [{"after": "root(-1)", "raises": "ValueError"}]},
]


@pytest.mark.parametrize("step", RAISING)
def test_raises_wants_that_error_or_a_subclass_from_the_call(grade, step):
    assert grade(ROOT.format("raise ValueError('other words')"), **step).passed
    assert grade("class Odd(ValueError): pass\n" + ROOT.format("raise Odd"), **step).passed
    assert "should raise `ValueError`" in grade(ROOT.format("return None"), **step).feedback
    assert "should raise `ValueError`" in grade(ROOT.format("raise TypeError"), **step).feedback
    assert not grade("raise ValueError", **step).passed


def test_a_program_that_must_raise_prints_the_right_text_first(grade):
    cases = [{"stdin": "2"}, {"stdin": "x", "raises": "ValueError", "hidden": True}]
    step = {"solution": "print('Start')\nprint(n := int(input()))", "inspect": "n", "cases": cases}
    assert grade("print('Start')\nn = int(input())\nprint(n)", **step).passed
    assert not grade("n = int(input())\nprint('Start')\nprint(n)", **step).passed
    verdict = grade("print('Start')\nn = int(input().replace('x', '0'))\nprint(n)", **step)
    assert verdict.feedback.endswith("does not raise the expected error.")


def test_code_that_cannot_be_compiled_has_not_raised_an_exception(grade):
    assert not grade("def (", cases=[{"raises": "Exception"}]).passed


def test_a_step_can_use_an_example_that_raises(site):
    site.add("""
        title: T
        steps:
          - {id: demo, kind: example, code: "n = 4\\n1 / 0", raises: ZeroDivisionError}
          - {id: s, kind: code, uses: demo, solution: print(n)}
    """)
    assert site.browser().check("print(n)")["passed"]
