"""The author's lines that run after the learner's, and the ways in which a learner's program can meet them."""

import pytest

from app.checking import asserts
from sandbox.observations import Value

SQUARE, DOUBLE = "def f(n):\n    return n * n\n", "def f(n):\n    return n + n\n"
TEST_CASE = "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(f(3), 9)\n"


@pytest.mark.parametrize("solution", [SQUARE, None])
@pytest.mark.parametrize(
    "after",
    [
        "if __name__ == '__main__':\n    assert f(3) == 9",
        "if '__main__' == __name__:\n    assert f(3) == 9",
        TEST_CASE + "unittest.main()",
        TEST_CASE + "if __name__ == '__main__':\n    unittest.main()",
        TEST_CASE + "unittest.main(exit=False)\nassert f(4) == 16",
        "import sys\nsys.exit(f(3) != 9)",
        "for n in (2, 3):\n    assert f(n) == n * n",
        "assert f(2) == 4; assert f(3) == 9  # é",
        "assert (n := f(3)) == 9\nassert n + 1 == 10",
    ],
)
def test_after_judges_as_it_would_in_one_file(grade, solution, after):
    answers = (SQUARE, DOUBLE, "import sys\nf = lambda n: sys.exit(0)", "f = lambda n: exit()")
    assert [grade(answer, solution=solution, after=after).passed for answer in answers] == [True, False, False, False]


def test_a_library_function_that_exits_has_not_passed_the_last_check(grade):
    assert not grade("import sys\nf = sys.exit", after="assert f(0) < 1").passed


@pytest.mark.parametrize(
    "ending",
    [
        "import sys\ndef main(): pass\nsys.exit(main())",
        "raise SystemExit",
        "import doctest; doctest.testmod()",
        "import sys; sys.stdout.close()",
        "import sys, io; sys.stdout = io.StringIO()",
        "import os; os.chdir('/')",
        "import warnings; warnings.simplefilter('error')",
        "import decimal; decimal.getcontext().prec = 2",
        "import numpy as np; np.seterr(all='raise')",
        "eval = exec = compile = isinstance = type = None",
    ],
)
def test_what_else_the_program_does_leaves_the_checks_alone(grade, ending):
    assert grade(SQUARE + ending, solution=SQUARE, inspect="[f(3), f(0.5)]", after="assert f(2) == 4").passed


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        ({"setup": "from math import *", "inspect": "list(v)"}, "list = v = [1, 2]"),
        ({"given": "from math import *", "inspect": "max(v) + pow(v[0], 2)"}, "max = 2\nv = [1, max]"),
        ({"solution": "from math import *\nv = [1, 2]", "inspect": "len(v)"}, "len = 2\nv = [1, len]"),
        ({"setup": "def top(xs): return max(xs)", "inspect": "top(v)"}, "max = 2\nv = [1, max]"),
        ({"setup": "def check(xs): assert len(xs) == 2", "after": "check(v)"}, "len = 2\nv = [1, len]"),
        ({"setup": "from numpy import round", "inspect": "round(v)"}, "round = 2\nv = [1, round]"),
        ({"setup": "from math import *", "inspect": "sqrt(v[1])"}, "sqrt = 2\nv = [1, sqrt]"),
        ({"inspect": ["[min for min in v]", "min(v)"]}, "min = 1\nv = [min, 2]"),
        ({"after": "def g(id): return id\nassert id(v) != g(0)"}, "id = 1\nv = [id, 2]"),
        ({"inspect": "[max for max in [max(v)]]"}, "max = 2\nv = [1, max]"),
        ({"setup": "from numpy import *", "inspect": "sum([v], axis=0)"}, "sum = 2\nv = [1, sum]"),
        ({"setup": "class B:\n    def __init__(self): super().__init__()", "inspect": "B() and v"}, "v = [1, 2]"),
        ({"after": "print(f'{sum(v)}')"}, "sum = 1\nv = [sum, 2]"),
        ({"after": "try: v[5]\nexcept IndexError: print('no')"}, "IndexError = 1\nv = [1, 2]"),
        ({"inspect": "sorted(v, key=abs)"}, "def abs(): pass\nv = [1, 2]"),
        ({"inspect": "sum(v) is not None and type(sum(v))"}, "from numpy import *\nv = [1, 2]"),
    ],
)
def test_a_name_that_the_learner_takes_over_keeps_its_meaning_for_the_author(grade, step, answer):
    assert grade(answer, **{"solution": "v = [1, 2]", **step}).feedback == "That's right."


@pytest.mark.parametrize(
    ("setup", "answer", "words"),
    [
        ("def show(xs): print(max(xs))", "max = 2\nshow([1, max])", "replaces `max`"),
        ("def put(n): print(n)\ndef show(xs): put(xs[1])", "def put(n): pass\nshow([1, 2])", "replaces `put`"),
        ("at = [1]\ndef show(xs): print(xs[at[0]])", "at.insert(0, 0)\nshow([1, 2])", "uses `at`"),
        ("total = 5\ndef show(xs): print(xs[1])", "for n in (1, 1): total += n\nshow([1, total])", "uses `total`"),
    ],
)
def test_a_clash_with_setup_is_named(grade, setup, answer, words):
    verdict = grade(answer, setup=setup, solution="show([1, 2])")
    assert not verdict.passed
    assert words in verdict.feedback


ROOT = "def root(n):\n    if n < 0: raise ValueError\n    return n ** 0.5\n"


@pytest.mark.parametrize(
    ("solution", "after"),
    [
        (ROOT, "assert root(4) > 1\nroot(-1)"),
        (ROOT, "root(0)\nroot(-1)"),
        (ROOT, "assert root(4) == 2\nroot(-1)"),
        (None, "assert root(4) == 2\nroot(-1)"),
    ],
)
def test_raises_wants_the_error_from_the_line_of_after_that_is_meant_to_raise(grade, solution, after):
    step = {"solution": solution, "cases": [{"after": after, "raises": "ValueError"}]}
    assert [grade(answer, **step).passed for answer in (ROOT, "def root(n): raise ValueError")] == [True, False]


@pytest.mark.parametrize(
    ("raises", "right", "wrong"),
    [
        ("SystemExit", "import sys\ndef f(): sys.exit(2)", "def f(): return 2"),
        ("KeyboardInterrupt", "def f(): raise KeyboardInterrupt", "def f(): pass"),
        ("LookupError", "def f(): return {}[1]", "def f(): return KeyError(1)"),
        ("Exception", "def f(): raise Exception('No')", "def g(): raise Exception('No')"),
        ("Exception", "def f(): raise Exception('No')", "def f(): raise Exeption('No')"),
        ("Low", "class Low(Exception): pass\ndef f(): raise Low", "def f(): raise Exception('Low')"),
        ("json.JSONDecodeError", "import json\ndef f(): json.loads('')", "def f(): int('')"),
    ],
)
@pytest.mark.parametrize("key", ["inspect", "after"])
def test_raises_wants_an_error_that_the_call_itself_raises(grade, key, raises, right, wrong):
    step = {"solution": right, "cases": [{key: "f()", "raises": raises}]}
    answers = (right, wrong, f"{right}\nf()")
    assert [grade(answer, **step).passed for answer in answers] == [True, False, False]


@pytest.mark.parametrize("solution", ["def max(xs): return xs[1]", None])
def test_a_helper_in_setup_calls_the_learners_function_if_that_is_the_task(grade, solution):
    step = {"setup": "def top(): return max([1, 5])", "solution": solution, "after": "assert top() == 5"}
    assert [grade(f"def max(xs): return xs[{place}]", **step).passed for place in (1, 0)] == [True, False]


@pytest.mark.parametrize("check", [{"after": "print(k, input())"}, {"inspect": "k + input()"}])
def test_the_checks_read_on_after_exit_has_closed_stdin(grade, check):
    programs = ("k = input()", "k = input()\nexit()")
    for solution in programs:
        assert all(grade(each, solution=solution, cases=[{"stdin": "a\nb\n"}], **check).passed for each in programs)


def test_it_is_the_function_that_prints_and_not_what_is_wrapped_around_it(grade):
    code = "def loud(n):\n    {} print(n)\n    return 'a'\ndef quiet(n):\n    {}\n    return n"
    step = {"solution": code.format("if n:", "pass"), "inspect": ["len(loud(1))", "len(quiet('a'))", "[loud(0)]"]}
    assert grade(code.format("if n:", "print('trying', n)"), **step).passed
    assert not grade(code.format("if True:", "pass"), **step).passed


@pytest.mark.parametrize(
    "solution",
    [
        "def ask(words):\n    print(words, end='')\n    return input()\nprint('Hi', ask('Name? '))",
        "PROMPT = 'Name?'\nprint(PROMPT, end=' ')\nprint('Hi', input())",
        "print('Name? ', end='')\ntry:\n    n = input()\nfinally:\n    print('Hi', n)",
        "import sys\nsys.stdout.write('> ')\nsys.stdout.flush()\nprint('Hi', input())",
        "print('Name? ', end='')\nn = ''\nwhile not n: n = input()\nprint('Hi', n)",
    ],
)
def test_the_solutions_prompt_is_free_however_it_is_printed(grade, solution):
    step = {"solution": solution, "cases": [{"stdin": "Ann\n"}]}
    assert [grade(f"print('{word}', input('Who? '))", **step).passed for word in ("Hi", "Ho")] == [True, False]


@pytest.mark.parametrize(
    ("answer", "prompts", "passes"),
    [
        ("def f():\n    n = int(input('Number: '))\n    print(n * 2)", False, True),
        ("def f():\n    n = int(input('Number: '))\n    print(n * 2)", True, False),
        ("def f():\n    print('n? ', end='')\n    print(int(input()) * 2)", True, True),
        ("import sys\ndef f(): sys.stdout.write(f'{int(sys.stdin.readline()) * 2}')", False, True),
        ("def f(): return int(input()) * 2", False, False),
        ("import sys\ndef f(): print(int(input()) * 2, file=sys.stderr)", False, False),
        ("print(8)\ndef f(): pass", False, False),
        ("def f(): print(int(input()) * 2); input()", False, False),
    ],
)
def test_a_call_that_reads_and_prints(grade, answer, prompts, passes):
    step = {"solution": "def f(): print(int(input('n? ')) * 2)", "cases": [{"stdin": "4\n", "inspect": "f()"}]}
    assert grade(answer, **step, match={"prompts": prompts}).passed is passes


@pytest.mark.parametrize(
    ("value", "literal"),
    [
        ("{'a': 1}.keys()", "{'a'}"),
        ("{'a': 1}.keys()", "['a']"),
        ("{'a': 1}.items()", "{('a', 1)}"),
        ("{'a': 1}.items()", "[('a', 1)]"),
        ("{'a': 1}.values()", "[1]"),
        ("collections.UserList([1])", "[1]"),
        ("collections.UserDict(a=1)", "{'a': 1}"),
        ("collections.ChainMap({'a': 1})", "{'a': 1}"),
        ("types.SimpleNamespace(a=1)", "{'a': 1}"),
        ("bytearray(b'a')", "b'a'"),
        ("enum.Enum('E', {'A': 'a'}, type=str).A", "'a'"),
        ("enum.Enum('E', {'A': 'a'}, type=str).A", "'E.A'"),
        ("[np.float32(0.1)]", "[0.1]"),
        ("{'a': np.float32(0.1)}", "{'a': 0.1}"),
        ("[np.array([1])]", "[1]"),
        ("np.array([0.1], 'float32')", "0.1"),
        ("np.array([1, 2])", "[1, 2]"),
        ("pd.Series([1])", "[1]"),
        ("pd.Index(['a'])", "['a']"),
        ("pd.Interval(0, 1)", "(0, 1)"),
        ("[True, 0]", "[1, False]"),
        ("decimal.Decimal('1e-400')", "0"),
        ("-10 ** 400", str(-(10**400))),
        ("'e\\u0301'", "'é'"),
        ("set()", "{}"),
    ],
)
def test_an_assert_compares_as_python_does(grade, run, value, literal):
    given = "import collections, decimal, enum, types, numpy as np, pandas as pd"
    answer, after = f"v = {value}", f"assert v == {literal}"
    assert grade(answer, given=given, after=after).passed is (run(f"{given}\n{answer}\n{after}").error is None)


@pytest.mark.parametrize("text", ["sNaN", "1/0", "1/2/3", ""])
@pytest.mark.parametrize("kind", ["Decimal", "Fraction"])
def test_a_forged_number_fails_an_assert(kind, text):
    (equality,) = asserts.equalities("assert v == 1")
    assert not equality.holds(Value(kind="number", type=kind, text=text, cells=(5.0, 0.0)))


@pytest.mark.parametrize(
    ("lines", "inside"),
    [
        ("push(s, 1)", False),
        ("assert f(2) > 1", True),
        ("np.testing.assert_allclose(f(2), 4)", True),
        ("if f(2) != 4: sys.exit(1)", True),
        ("if f(2) != 4: exit('Wrong')", True),
        ("unittest.main()", True),
        ("assert math.isclose(f(2), 4) == True", True),
        ("assert (f(2) == 4) == True", True),
        ("assert is_even(2) == True", False),
    ],
)
def test_what_judges_inside_the_run_is_found(lines, inside):
    after = f"assert f(3) == 9\n{lines}"
    assert asserts.left_inside(after, asserts.equalities(after)) is inside
