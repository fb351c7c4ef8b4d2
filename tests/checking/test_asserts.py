"""`assert EXPRESSION == VALUE` in `after` is compared outside the run, and means what it means in Python."""

import pytest

FORGERY = """import json, os, struct
def send(kind, payload):
    data = json.dumps(payload).encode()
    os.write(3, struct.pack('!cI', kind, len(data)) + data)
send(b'O', {'reached_after': True, 'reached_end': True, 'recorded': RECORDED})
send(b'E', {'exit_code': 0})
os.read(3, 1)"""
SQUARE = "def f(n):\n    return n * n"


@pytest.mark.parametrize("solution", [None, SQUARE])
@pytest.mark.parametrize("after", ["assert f(3) == 9", "assert 9 == f(3), 'Square it.'", "x = 3; assert f(x) == 9"])
def test_a_run_that_claims_to_have_passed_still_needs_the_value(grade, solution, after):
    step = {"solution": solution, "after": after}
    assert grade("f = lambda n: n ** 2", **step).passed
    assert grade(FORGERY.replace("RECORDED", "[9]"), **step).passed  # so the forgery itself is sound
    assert not grade(FORGERY.replace("RECORDED", "[]"), **step).passed
    assert not grade(FORGERY.replace("RECORDED", "[True]"), **step).passed
    assert not grade("class f(int):\n    def __eq__(self, other): return True", **step).passed


def test_a_hidden_value_is_nowhere_in_the_run(grade):
    step = {"cases": [{"after": "assert f(0) == 0"}, {"hidden": True, "after": "assert f(77) == 5929"}]}
    peek = "import linecache, re\nf = lambda n: n and int(re.findall('[0-9]+', linecache.getlines('main.py')[-1])[-1])"
    assert grade(peek, **step).feedback.endswith("fails an `assert`.")


@pytest.mark.parametrize(
    ("value", "literal"),
    [
        ("[1, 2]", "[1, 2]"),
        ("(1, 2)", "[1, 2]"),
        ("[(1, 2)]", "[[1, 2]]"),
        ("4.0", "4"),
        ("1", "True"),
        ("0.1 + 0.2", "0.3"),
        ("collections.Counter('aa')", "{'a': 2}"),
        ("collections.namedtuple('P', 'x')(1)", "(1,)"),
        ("collections.deque([1])", "[1]"),
        ("range(2)", "[0, 1]"),
        ("frozenset({(1, 2)})", "{(1, 2)}"),
        ("decimal.Decimal('0.5')", "0.5"),
        ("decimal.Decimal('0.1')", "0.1"),
        ("fractions.Fraction(4, 2)", "2"),
        ("np.int64(3)", "3"),
        ("np.float32(0.1)", "0.1"),
        ("np.array([1])", "1"),
        ("np.array([1])", "[1]"),
        ("np.zeros((2, 3)).shape", "(2, 3)"),
        ("np.zeros(2).dtype", "'float'"),
        ("b'ab'", "b'ab'"),
        ("'a\\0'", "'a\\0'"),
        ("2j", "2j"),
        ("10 ** 400", str(10**400)),
        ("None", "None"),
        ("'é'", "'é'"),
    ],
)
def test_the_verdict_is_pythons_own(grade, run, value, literal):
    given = "import collections, decimal, fractions, numpy as np"
    subject = "v.dtype" if value.endswith(".dtype") else "v"
    answer, after = f"v = {value.removesuffix('.dtype')}", f"assert {subject} == {literal}"
    assert grade(answer, given=given, after=after).passed is (run(f"{given}\n{answer}\n{after}").error is None)


def test_an_object_with_its_own_equality_is_left_to_the_run_if_the_solution_has_one(grade):
    money = "class Money:\n    def __init__(self, n): self.n = n\n    def __eq__(self, other): return self.n == other"
    step = {"given": money, "solution": "v = Money(5)", "after": "assert v == 5"}
    assert [grade(f"v = Money({n})", **step).passed for n in (5, 6)] == [True, False]


def test_the_first_assert_that_fails_is_named_with_its_line_its_values_and_its_message(grade):
    after = "xs = [\n 1]; assert f(\n 1) == 1\nassert f(3) == 9, 'Square it.'\n1 / (f(3) - 3)"
    assert grade("f = abs", given="x = 1", after=after).feedback == (
        "The check on line 6 fails: `f(3)` is `3`, expected `9`. Square it."
    )


def test_asserts_see_each_value_as_it_was_at_their_line(grade):
    after = "s = []\npush(s, 1)\nassert s == [1]\npush(s, 2)\nassert s == [1, 2]"
    assert [grade(f"push = {push}", after=after).passed for push in ("list.append", "lambda s, n: s.insert(0, n)")] == [
        True,
        False,
    ]
