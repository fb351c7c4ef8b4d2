"""Values that are nested, tiny, of single precision or of a rarer type."""

import pytest

GIVEN = """import array, datetime as dt, enum, math, types, numpy as np, pandas as pd
from collections import OrderedDict, UserList, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from scipy import sparse, special
rng = np.random.default_rng(3)
X = rng.normal(900, 200, (400, 3))
F = X.astype('float32')
logits = np.array([25.0, 3.0, 1.0])
quarter, right_angle = np.pi / 2, np.radians(90)
d = {'a': 1, 'b': 2}
t = pd.DataFrame({'k': list('xyxz'), 'j': list('ppqq'), 'n': [3, 9, 4, 1], 'w': [1.5, None, 0.5, 2.0]})
words = pd.Series(['a b', 'c d'])
@dataclass(frozen=True)
class P:
    x: float
    y: float
    memo: object = field(default=None, compare=False)
class Size(str, enum.Enum):
    S = 's'"""


@pytest.fixture
def compare(grade):
    return lambda solution, answer, **match: grade(
        f"v = {answer}", given=GIVEN, solution=f"v = {solution}", inspect="v", match=match
    )


SAME_NUMBERS = [
    ("np.sin(np.pi)", "0.0"),
    ("[math.cos(math.pi / 2), 1]", "[0, 1]"),
    ("np.array([[np.cos(quarter), -1], [1, np.cos(quarter)]]) @ [2, 0]", "[0, 2]"),
    ("np.sin(np.linspace(0, 2 * np.pi, 5))", "[0, 1, 0, -1, 0]"),
    ("0.1 + 0.2 - 0.3", "0"),
    ("np.cos(right_angle)", "0"),
    ("np.polyfit([0, 1, 2], [0, 2, 4], 1)", "[2, 0]"),
    ("1 - special.ndtr(7)", "special.ndtr(-7)"),
    ("np.exp(-X / 20)", "np.exp(-F / 20)"),
    ("np.fft.fft(np.cos(np.arange(8) * np.pi / 4))", "[0, 4, 0, 0, 0, 0, 0, 4]"),
    ("np.linalg.det(np.arange(1, 10).reshape(3, 3) / 10)", "0"),
    ("{'mean': (X - X.mean()).mean(), 'n': 3}", "{'mean': 0, 'n': 3}"),
    ("pd.DataFrame(X - X.mean(0)).describe()", "pd.DataFrame(X[::-1] - X.mean(0)).describe()"),
    ("X - X.mean(0)", "F - F.mean(0)"),
    ("F - F.mean(0)", "X - X.mean(0)"),
    ("(X - X.mean(0)) / X.std(0)", "(F - F.mean(0)) / F.std(0)"),
    ("(F - F.mean()).mean()", "0.0"),
    ("(X - X.mean()).mean()", "(F - F.mean()).mean()"),
    ("special.softmax(logits)", "special.softmax(logits.astype('float32'))"),
    ("pd.DataFrame(X).corr()", "pd.DataFrame(F).corr().astype('float32')"),
    ("np.prod(np.full(300, 0.1))", "np.exp(300 * np.log(0.1))"),
    ("Fraction(10 ** 400, 3)", "Fraction(10 ** 401, 30)"),
    ("Fraction(1, 4)", "Decimal('0.250')"),
    ("Decimal(1) / 3", "Fraction(1, 3)"),
    ("math.comb(60, 30)", "Decimal(math.comb(60, 30))"),
    ("{3.0: 'a'}", "{0.1 * 3 * 10: 'a'}"),
    ("{0.1, 0.7}", "set(np.float32([0.1, 0.7]))"),
    ("pd.Series([1, 2], [0.1, 0.7])", "pd.Series([1, 2], np.float32([0.1, 0.7]))"),
]
SAME_DATA = [
    ("words.str.split()", "[w.split() for w in words]"),
    ("[w.split() for w in words]", "words.str.split()"),
    ("list(zip(t.k, t.j))", "t.set_index(['k', 'j']).index"),
    ("[t.n.values[:2], t.n.values[2:]]", "[t.n[:2], t.n[2:]]"),
    ("list(d.items())", "d.items()"),
    ("set(d.items())", "d.items()"),
    ("set(d)", "d.keys()"),
    ("d.keys()", "{'b', 'a'}"),
    ("list(t[['k', 'n']].itertuples(index=False))", "list(t[['k', 'n']].to_records(index=False))"),
    ("[1, 2]", "array.array('i', [1, 2])"),
    ("[1, 2]", "UserList([1, 2])"),
    ("[1, 2]", "deque([1, 2])"),
    ("b'ab'", "bytearray(b'ab')"),
    ("'s'", "Size.S"),
    ("t.k", "t.k.astype('category')"),
    ("t.k.unique()", "pd.Categorical(['x', 'y', 'z'])"),
    ("t", "t.convert_dtypes()"),
    ("t.w", "t.w.astype('Sparse[float]')"),
    ("t.w", "t.w.astype('Float32')"),
    ("t.w / 7", "t.w.astype('Float32') / 7"),
    ("t.groupby('k').n.sum()", "t.astype({'k': 'category'}).groupby('k').n.sum()"),
    ("pd.Series(['a', None], dtype=object).tolist()", "pd.Series(['a', None], dtype=object)"),
    ("np.eye(2)", "sparse.eye(2).tocsr()"),
    ("sparse.csr_matrix(np.eye(2))", "sparse.coo_array(np.eye(2))"),
    ("np.eye(2)", "np.matrix([[1, 0], [0, 1]])"),
    ("pd.cut(t.n, [0, 5, 10])", "pd.cut(t.n, [0.0, 5.0, 10.0])"),
    ("pd.cut(t.n, [0, 5, 10]).value_counts()", "pd.cut(t.n, np.linspace(0, 10, 3)).value_counts()"),
    ("dt.date(2020, 1, 2)", "pd.Timestamp('2020-01-02')"),
    ("pd.Timestamp('2020-01-02 03:00', tz='UTC')", "dt.datetime(2020, 1, 2, 3, tzinfo=dt.timezone.utc)"),
    ("pd.Timestamp(2020, 1, 2, nanosecond=5)", "np.datetime64('2020-01-02T00:00:00.000000005')"),
    ("dt.time(3, tzinfo=dt.timezone.utc)", "dt.time(3, tzinfo=dt.timezone(dt.timedelta(0), 'GMT'))"),
    ("pd.Timedelta(hours=-1)", "np.timedelta64(-60, 'm')"),
    ("pd.date_range('2020', periods=2)", "[dt.date(2020, 1, 1), dt.date(2020, 1, 2)]"),
    ("pd.Series([pd.NaT])", "pd.Series([None], dtype='M8[s]')"),
    ("P(0.3, 1)", "P(0.1 + 0.2, 1.0)"),
    ("P(1, 2)", "P(1, 2, memo=[3])"),
    ("types.SimpleNamespace(a=0.3, b=1)", "types.SimpleNamespace(b=np.int64(1), a=0.1 + 0.2)"),
    ("(1, 2)", "namedtuple('Q', 'x y')(1, 2)"),
    ("{frozenset({1, 2})}", "{frozenset({2.0, 1})}"),
    ("{'a': [1]}", "defaultdict(list, a=[1])"),
    ("d", "OrderedDict(b=2, a=1)"),
    ("[]", "np.array([])"),
    ("t.dtypes", "t.copy().dtypes"),
    ("{(1, 2): (3, 4)}.items()", "{((1, 2), (3, 4))}"),
]


@pytest.mark.parametrize(("solution", "answer"), SAME_NUMBERS + SAME_DATA)
def test_an_equal_value_passes(compare, solution, answer):
    assert compare(solution, answer).feedback == "That's right."


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        ("[0.5 ** n for n in (1, 40)]", "[0.5, 0]"),
        ("[0.5, 0.5 ** 40]", "[0.5, 0.5 ** 41]"),
        ("[0.5, 1e-20]", "np.float32([0.5, 0])"),
        ("special.softmax(logits)", "np.float32([1, 0, 0])"),
        ("special.softmax(logits.astype('float32'))", "special.softmax(logits * 2)"),
        ("pd.DataFrame({'a': F[0] / 900, 'p': 1e-16})", "pd.DataFrame({'a': F[0] / 900, 'p': 1e-11})"),
        ("2.0 ** 36", "2 ** 36 - 1"),
        ("1000000", "np.float32(1000001)"),
        ("10 ** 20", "Decimal(10 ** 20 + 1)"),
        ("Decimal('20000000000.01')", "Fraction(2000000000002, 100)"),
        ("Decimal('1e-400')", "0"),
        ("Decimal('1e400')", "Decimal('2e400')"),
        ("(X - X.mean(0)) / X.std(0)", "(F - F.mean(0)) / F.std(0, ddof=1)"),
        ("X - X.mean(0)", "F - np.median(F, 0)"),
        ("X - X.mean(0)", "F - F.mean(0).round(1)"),
        ("np.sin(1e-17)", "0"),
        ("np.pi * 1e-19", "0"),
        ("{'p': 1e-30, 'mean': (X - X.mean()).mean()}", "{'p': 0, 'mean': 0}"),
        ("float('inf')", "1e308"),
        ("float('nan')", "None"),
        ("1.0", "Decimal('sNaN')"),
        ("1.0", "complex(1.7e308, 1.7e308)"),
        ("[[True], [False, True]]", "[[1], [0, 1]]"),
        ("[{'ok': True}]", "[{'ok': 1}]"),
        ("[('a', [1])]", "[('a', [True])]"),
        ("(t.n > 3, 'mask')", "((t.n > 3) * 1, 'mask')"),
        ("[P(1, 0)]", "[P(True, False)]"),
        ("t.groupby(['k', t.n > 3]).size()", "t.groupby(['k', (t.n > 3) * 1]).size()"),
        ("pd.get_dummies(t.k, dtype=int)", "pd.get_dummies(t.k)"),
        ("sparse.eye(2, dtype=bool)", "sparse.eye(2)"),
        ("{True}", "{1}"),
        ("{1700000000.25: 1}", "{1700000000.5: 1}"),
        ("special.ndtr(-9)", "1 - special.ndtr(9)"),
        ("X.std()", "F.std(ddof=1)"),
        ("[[np.inf], 1]", "[[np.nan], 1]"),
        ("t.dtypes", "t.astype({'k': 'category'}).dtypes"),
        ("{0.3}", "{0.3, 0.1 + 0.2}"),
        ("{P(1, 2)}", "{P(2, 1)}"),
        ("OrderedDict(a=1, b=2)", "OrderedDict(b=2, a=1)"),
        ("[1, 2]", "{1, 2}"),
        ("{1, 2}", "[1, 2]"),
        ("['a', 'b']", "'ab'"),
        ("[1, 2]", "map(int, '12')"),
        ("[t.n[:2].reset_index(drop=True)]", "[t.n[:2].set_axis([5, 6])]"),
        ("t.groupby('k').n.sum()", "t.groupby('k').n.sum().reset_index(drop=True)"),
        ("t.sort_values('n')", "t.sort_values('n', ignore_index=True)"),
        ("t.n", "t[['n']]"),
        ("t[:0]", "t[:0].rename(columns=str.upper)"),
        ("pd.Series([1], [1])", "pd.Series([1], ['1'])"),
        ("pd.cut(t.n, [0, 5, 10])", "pd.cut(t.n, [0, 5, 10], right=False)"),
        ("pd.Timestamp('2020-01-02')", "'2020-01-02'"),
        ("pd.Timestamp('2020-01-02')", "pd.Timestamp('2020-01-02', tz='UTC')"),
        ("pd.Timedelta(5, 'us')", "pd.Timedelta(6, 'us')"),
        ("words.str.split(expand=True)", "words.str.split()"),
        ("dt.timedelta(hours=10)", "dt.time(10)"),
        ("list(d)", "{'b': 2, 'a': 1}.keys()"),
        ("pd.Period('2020-01')", "pd.Period('2020-01-01')"),
        ("pd.Series([1])", "pd.Series"),
    ],
)
def test_another_value_fails(compare, solution, answer):
    assert not compare(solution, answer).passed


@pytest.mark.parametrize(
    ("solution", "answer", "match", "passes"),
    [
        ("[[1, 2], [3, 4]]", "[[1.0, 2.0], [3.0, 4.0]]", "types", False),
        ("[{'a': 1}]", "[{'a': 1.0}]", "types", False),
        ("{(1, 2)}", "{(1.0, 2)}", "types", False),
        ("t", "t.astype({'n': float})", "types", False),
        ("d", "defaultdict(int, d)", "types", False),
        ("['a']", "list(np.array(['a']))", "types", True),
        ("[0.5, True]", "[np.float32(0.5), np.True_]", "types", True),
        ("t.k.value_counts()", "t.groupby('k').size()[::-1]", "any_order", True),
        ("t.w.value_counts(dropna=False)", "t.w.value_counts(dropna=False)[::-1]", "any_order", True),
        ("{'a': t}", "{'a': t.iloc[::-1, ::-1]}", "any_order", True),
        ("[t.n, t.n]", "[t.n[::-1], t.n]", "any_order", True),
        ("pd.crosstab(t.k, t.j)", "pd.crosstab(t.k, t.j).iloc[::-1, ::-1]", "any_order", True),
        ("pd.Series([0.0, -1], ['a', 'a'])", "pd.Series([-1, -0.0], ['a', 'a'])", "any_order", True),
        ("t[['n', 'w']].set_axis(['a', 'a'], axis=1)", "t[['w', 'n']].set_axis(['a', 'a'], axis=1)", "any_order", True),
        ("t[:0]", "t.iloc[:0, ::-1]", "any_order", True),
        ("t.n", "t.n.set_axis([3, 2, 1, 0])", "any_order", False),
        ("t.n[1:]", "t.n[1:].reset_index(drop=True)", "any_order", False),
    ],
)
def test_match_reaches_every_depth(compare, solution, answer, match, passes):
    assert compare(solution, answer, **{match: True}).passed is passes


@pytest.mark.parametrize(
    ("solution", "answer", "said", "unsaid"),
    [
        ("'word ' * 30 + 'end'", "'word ' * 30 + 'END'", "END", "text"),
        ("[1, 2]", "3", "expected a list", "NumPy"),
        ("[[1, 2], [3, 4]]", "[[1, 2], [3]]", "`v[1]`", "(2, 2)"),
        ("P(1, 2)", "P(1, 5)", "`v.y`", "['y']"),
        ("t.n.set_axis(t.k)", "t.n.set_axis(t.k).replace(4, 8)", "`v.iloc[2]`", ".loc"),
        ("t.n[1:]", "t.n[1:].replace(4, 80)", "`v.loc[2]`", "iloc"),
        ("[1, 2]", "t.n[2:]", "`v.loc[2]`", "v[0]"),
        ("t.w", "t.w.fillna(0)", "expected `nan`", "Some results"),
        ("2 ** 1200", "2 ** 1201", "3443", "0x"),
        ("1.5", "Fraction(10 ** 400)", "expected `1.5`", "raised"),
        ("t.index", "5", "an index", "axis="),
    ],
)
def test_what_is_said_of_a_wrong_value_is_true_of_it(compare, solution, answer, said, unsaid):
    feedback = compare(solution, answer).feedback
    assert said in feedback
    assert unsaid not in feedback


@pytest.mark.parametrize(
    ("solution", "answer", "passes"),
    [
        ("np.sin(np.pi)", "0.0", True),
        ("np.cos([0, quarter])", "np.array([1.0, 0.0])", True),
        ("np.exp(1j * np.pi)", "complex(-1, 0)", True),
        ("np.exp(1j * np.pi)", "np.exp(-1j * np.pi)", True),
        ("np.exp(1j * np.pi / 2)", "np.exp(-1j * np.pi / 2)", False),
        ("f'mean {(X - X.mean()).mean():.2e}'", "f'mean {0:.2e}'", True),
        ("pd.DataFrame(X - X.mean(0)).describe()", "pd.DataFrame(X[::-1] - X[::-1].mean(0)).describe()", True),
        (
            "pd.DataFrame(X - X.mean(0)).agg(['mean', 'std'])",
            "pd.DataFrame([[0.0] * 3, X.std(0, ddof=1)], ['mean', 'std'])",
            True,
        ),
        ("(X - X.mean()).mean(), 2", "0.0, 3", False),
        ("(X - X.mean()).mean(), 'a  b'", "0.0, 'a b'", False),
        ("6.626e-34 * 5e14", "0.0", False),
        ("f'{1e-16:.1e}'", "f'{1e-11:.1e}'", False),
        ("X.mean()", "sum(X.flat) / X.size", True),
    ],
)
def test_printed_noise_passes_and_nothing_else_does(grade, solution, answer, passes):
    assert grade(f"print({answer})", given=GIVEN, solution=f"print({solution})").passed is passes
