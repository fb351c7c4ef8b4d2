"""Inspected values: what counts as the same, and what is said of the rest."""

import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.checking import values
from app.checking.keys import Match
from sandbox.inside.values import encode
from sandbox.observations import Observations

GIVEN = """import cmath, datetime, numpy as np, pandas as pd
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction
a = np.array([0.1, 0.2, 0.7, 1.3, 2.9])
t = pd.DataFrame({"n": [3, 9, 4], "w": [1.5, 2.5, 0.5]}, ["x", "y", "x"])"""


@pytest.fixture
def compare(grade):
    return lambda solution, answer, **match: grade(
        f"v = {answer}", given=GIVEN, solution=f"v = {solution}", inspect="v", match=match
    )


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        ("np.array([[1, 2], [3, 4]])", "[(1.0, 2), [3, np.float32(4)]]"),
        ("0.3", "0.1 + 0.2"),
        ("6.626e-34 * 5e14", "6.626 * 5 * 1e-20"),
        ("0.0", "0.1 + 0.2 - 0.3"),
        ("0.5", "Fraction(1, 2)"),
        ("3.3", "Decimal('3.30')"),
        ("Decimal('3.3')", "Decimal('3.30')"),
        ("Decimal('1.1') * 3", "1.1 * 3"),
        ("Fraction(1, 3)", "1 / 3"),
        ("cmath.sqrt(-4)", "(-4) ** 0.5"),
        ("np.roots([1, 0, 1])", "[1j, -1j]"),
        ("2.0", "2 + 1e-16j"),
        ("a.std()", "a.astype('float32').std()"),
        ("a.std()", "float(a.astype('float32').std())"),
        ("a.astype('float32') / 3", "a / 3"),
        ("(a / 3).tolist()", "(a.astype('float32') / 3).tolist()"),
        ("(a - a.mean()).mean()", "(a.astype('float32') - a.astype('float32').mean()).mean()"),
        ("np.array([np.nan, np.inf])", "[float('nan'), float('inf')]"),
        ("np.array([1, np.nan])", "np.ma.array([1, 2], mask=[0, 1])"),
        ("np.array([1, 2])", "pd.Series([1, 2], index=[7, 3])"),
        ("pd.Series([1, 2])", "[1, 2]"),
        ("pd.Series([1, 2])", "pd.Series([1, 2], index=[0.0, 1.0])"),
        ("pd.DataFrame({'a': [1.0, None]})", "pd.DataFrame({'a': pd.array([1, None])})"),
        ("pd.Series(['a', np.nan])", "pd.Series(['a', None], dtype=object)"),
        ("t.index", "['x', 'y', 'x']"),
        ("t.n > 3", "pd.Series([False, True, True], t.index, dtype='boolean')"),
        ("{'a': 1, 'b': {2, 3}}", "{'b': {3, 2}, 'a': 1.0}"),
        ("{0.3: 1}", "{0.1 + 0.2: 1}"),
        ("{'a': 2}", "Counter('aa')"),
        ("'caf\\u00e9'", "'cafe\\u0301'"),
        ("pd.Timestamp('2020-01-02')", "np.datetime64('2020-01-02')"),
        ("pd.Timedelta(hours=36)", "datetime.timedelta(1.5)"),
        ("pd.Series(pd.to_timedelta([1, 2], 'D'))", "np.array([24, 48], 'm8[h]')"),
        ("10 ** 400", "100 ** 200"),
    ],
)
def test_the_same_data_in_another_form_passes(compare, solution, answer):
    assert compare(solution, answer).feedback == "That's right."


@pytest.mark.parametrize(
    ("solution", "answer", "words"),
    [
        ("np.zeros(90)", "np.zeros(3)", r"`v` has shape \(3,\), expected \(90,\)"),
        ("np.zeros((2, 3))", "np.zeros((3, 2))", "swapped"),
        ("np.array([[1, 2], [3, 47]])", "np.array([[1, 2], [3, 90]])", r"`v\[1, 1\]` is `90`, expected `47`"),
        ("1.0", "1.00001", "round it"),
        ("10 ** 15", "10 ** 15 + 1", "one too high"),
        ("2e10", "2e10 + 1", "20000000001"),
        ("6.626e-34 * 5e14", "0", "is `0`, expected `3.31"),
        ("6.626e-34 * 5e14", "np.float32(0)", "expected `3.31"),
        ("1.6e-19", "1.7e-19", "1.7e-19"),
        ("np.exp(-37)", "1e-11", "1e-11"),
        ("0.0", "1e-10", "1e-10"),
        ("[0.5, 1e-20]", "[0.5, 0.0]", r"`v\[1\]`"),
        ("[0.0, 3e-19]", "[3e-19, 3e-19]", r"`v\[0\]`"),
        ("{1e-19}", "{0}", "lacks the item"),
        ("1e-20j", "2e-20j", "2e-20j"),
        ("1 + 1j", "1 - 1j", "1-1j"),
        ("Decimal('10000000.01')", "Decimal('10000000.00')", "10000000.00"),
        ("0.25", "np.float32(0.2501)", "0.2501"),
        ("True", "1", "asks for True or False"),
        ("0", "False", "asks for a number"),
        ("a > 1", "(a > 1) * 1.0", "asks for True or False"),
        ("{'a': [True]}", "{'a': [1]}", "asks for True or False"),
        ("{True: 3, False: 4}", "{1: 3, 0: 4}", "lacks the keys `True` and `False`"),
        ("np.ones(2)", "2.0", "axis="),
        ("[1]", "None", "`return`"),
        ("None", "'None'", "text"),
        ("3", "'3'", "text"),
        ("3", "...", "Replace the dots"),
        ("pd.Timedelta(days=1)", "datetime.timedelta(2)", "2 days"),
        ("pd.Series([1], ['a'])", "pd.Series([1], ['b'])", "row labels `'b'`, expected `'a'`"),
        ("pd.Series([1], ['a'])", "[1]", "row labels 0, 1, 2"),
        ("pd.Series([5, 6])", "pd.Series([5, 6], [3, 7])", "reset_index"),
        ("pd.Series([5, 6])", "pd.Series([5, 6], [1, 0])", "right row labels in another order"),
        ("pd.DataFrame([[1, 2]])", "pd.DataFrame([[1, 2]], columns=['a', 'b'])", "columns `'a'` and `'b'`"),
        ("pd.DataFrame({'a': [1], 'b': [1]})", "pd.DataFrame({'b': [1], 'a': [1]})", "right columns in another order"),
        ("{'a': 1, 'b': 2}", "{'a': 1}", "lacks the key `'b'`"),
        ("np.array([0, 0, 1, 1])", "np.array([1, 1, 0, 0])", "same groups under other numbers"),
        ("np.zeros(3)", "np.zeros((2000, 2000))", r"shape \(2000, 2000\)"),
        ("3", "type('Yes', (), {'__eq__': lambda *_: True})()", "expected `3`"),
    ],
)
def test_other_data_fails_and_is_spoken_of_as_values(compare, solution, answer, words):
    verdict = compare(solution, answer)
    assert not verdict.passed
    assert re.search(words, verdict.feedback)


@pytest.mark.parametrize(
    ("solution", "answer", "passes"),
    [
        ("t", "t.iloc[::-1, ::-1]", True),
        ("pd.Series([5, 6, 7])", "pd.Series([7, 5, 6], [2, 0, 1])", True),
        ("pd.Series([7, 5, 6], [2, 0, 1])", "pd.Series([5, 6, 7])", True),
        ("t.groupby([t.index, 'n']).sum()", "t.groupby([t.index, 'n']).sum().sort_values('w')", True),
        ("pd.Series([5, 6, 7])", "pd.Series([7, 5, 6])", False),
        ("t", "t.set_axis(['y', 'x', 'x'])", False),
        ("t", "t.set_axis(['w', 'n'], axis=1)", False),
        ("[1, 2]", "[2, 1]", False),
    ],
)
def test_any_order_matches_rows_and_columns_by_label(compare, solution, answer, passes):
    assert compare(solution, answer, any_order=True).passed is passes


@pytest.mark.parametrize(
    ("solution", "answer", "passes"),
    [
        ("4", "4.0", False),
        ("[1, 2]", "(1, 2)", False),
        ("[1, 2]", "np.array([1, 2])", False),
        ("[(1, 2), (3, 4)]", "[[1, 2], [3, 4]]", False),
        ("{'a': [1.0]}", "{'a': [1]}", False),
        ("{1: 'a'}", "{1.0: 'a'}", False),
        ("{1}", "frozenset({1})", False),
        ("np.arange(3)", "np.arange(3.0)", False),
        ("0.5", "Decimal('0.5')", False),
        ("datetime.date(2020, 1, 2)", "datetime.datetime(2020, 1, 2)", False),
        ("[(1, 0.3)]", "[(np.int64(1), np.float64(0.1) + 0.2)]", True),
    ],
)
def test_types_makes_pythons_types_count(compare, solution, answer, passes):
    assert compare(solution, answer).passed
    verdict = compare(solution, answer, types=True)
    assert verdict.passed is passes
    assert passes or "type" in verdict.feedback


def test_a_tolerance_is_absolute(compare):
    assert [compare("[1, 2.0]", answer, tolerance=0.1).passed for answer in ("[1.1, 1.9]", "[1, 2.2]")] == [True, False]


def test_a_missing_name_is_named(grade):
    assert "does not define `v`" in grade("w = 3", solution="v = 3", inspect="v").feedback


def observed(value):
    encoded = {"values": [encode(value, keep_rows=False)]}
    return Observations.model_validate_json(json.dumps(encoded)).values[0]


LEAVES = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=3), st.fractions())
NESTED = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3)
)


@given(NESTED, st.booleans())
def test_any_value_equals_itself(value, types):
    assert values.difference("v", observed(value), observed(value), Match(types=types)) is None


@given(NESTED, NESTED)
def test_values_that_differ_get_a_sentence_and_never_an_error(want, got):
    finding = values.difference("v", observed([want, 1]), observed([got, 2]))
    assert "`v" in finding.sentence


@given(st.floats(1, 10), st.integers(-280, 280), st.sampled_from([1, -1]))
def test_numbers_are_compared_relative_to_their_size(mantissa, exponent, sign):
    want = sign * mantissa * 10.0**exponent
    assert values.difference("v", want, math.nextafter(want, 0)) is None
    assert values.difference("v", want, want * 1.0001)
    assert values.difference("v", want, 0.0)
