"""A trace marks what has changed and nothing else, and tells how each call ended."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import observations
from tests.sandbox.patience import AMPLE

IMPORTS = "import collections, numpy as np\n"
TABLE = "import pandas as pd\nx = pd.DataFrame({'a': np.arange(50.0), 'b': list('xy') * 25})\nx['c'] = np.nan"
MODEL = "from sklearn.cluster import KMeans\ndata = np.arange(40.0).reshape(20, 2)\nx = KMeans(2, n_init=1)"


@pytest.fixture
def trace(run):
    def trace(source):
        result = run(source, limits=AMPLE, trace_from=1)
        return observations.read(result).trace, result

    return trace


@pytest.fixture
def change(trace):
    """The glimpse of `x` after one more line, or None if that line is not marked as changing it."""

    def change(setup, line):
        recorded, result = trace(f"{IMPORTS}{setup}\n{line}")
        assert result.error is None
        before, after = (
            next(number for number in frame.globals if recorded.glimpses[number].name == "x")
            for frame in recorded.frames[-2:]
        )
        return recorded.glimpses[after] if after != before else None

    return change


def marked(glimpse):
    return [(glimpse.row_numbers[r], glimpse.column_numbers[c], glimpse.rows[r][c]) for r, c in glimpse.changed_cells]


@settings(max_examples=40)
@given(data=st.data(), shape=st.lists(st.integers(1, 40), min_size=1, max_size=3))
def test_a_changed_cell_is_in_view_and_marked_wherever_it_lies(run, data, shape):
    place = data.draw(st.tuples(*(st.integers(0, side - 1) for side in shape)))
    result = run(f"{IMPORTS}x = np.zeros({shape})\nx[{place}] = 7", limits=AMPLE, trace_from=1)
    row = 0
    for side, index in zip(shape[:-1], place[:-1], strict=True):
        row = row * side + index
    assert marked(observations.read(result).trace.glimpses[-1]) == [(row, place[-1], "7.0")]


@pytest.mark.parametrize(
    ("setup", "line", "cells"),
    [
        (TABLE, "x.loc[40, 'b'] = 'z'", [(40, 1, "z")]),
        (f"{TABLE}\nx = x['a'].copy()", "x[30] = -1", [(30, 0, "-1.0")]),
        ("x = np.zeros(100)\nview = x[50:]", "view[1] = np.nan", [(0, 51, "nan")]),
        ("x = np.zeros(100, int)", "x = np.where(np.arange(100) == 70, 2, x)", [(0, 70, "2")]),
        ("x = np.zeros((30, 30)).T[::2]", "x[14, 20] = 1", [(14, 20, "1.0")]),
        ("x = np.array(['a'] * 40)", "x[39] = 'b'", [(0, 39, "'b'")]),
    ],
)
def test_changed_cells_are_marked_however_they_were_changed(change, setup, line, cells):
    assert marked(change(setup, line)) == cells


@pytest.mark.parametrize(
    ("setup", "line", "part"),
    [
        ("x = [0] * 500", "x[400] = 1", ("[400]", "1")),
        ("x = {n: n for n in range(500)}", "x[499] += 1", ("[499]", "500")),
        ("x = [[0] * 90 for _ in range(90)]", "x[80][70] = 1", ("[80][70]", "1")),
        ("class Model: pass\nx = Model()\nx.w = np.zeros(99)", "x.w[60] = 2", (".w[60]", "2.0")),
        (f"{MODEL}.fit(data)", "x.cluster_centers_[1] = 0", (".cluster_centers_", None)),
        (MODEL, "x.fit(data)", (".cluster_centers_", None)),
    ],
)
def test_a_change_inside_an_object_is_named(change, setup, line, part):
    path, text = part
    parts = dict(change(setup, line).changed_parts)
    assert parts[path] == text if text else path in parts


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        (TABLE, "x.describe(), x.groupby('b').sum(), x.to_numpy(), x['a'].mean(), x.loc[3], repr(x)"),
        (TABLE, "x = x.copy()"),
        (f"{MODEL}.fit(data)", "x.predict(data), repr(x)"),
        ("x = np.full(50, np.nan)", "x = x.copy()"),
        ("x = [str(n) for n in range(500)]", "x = [str(n) for n in range(500)]"),
        ("a = [1]\nx = [a, a]", "x = [[1], [1]]"),
        ("a = 'ab' * 9\nx = [a, a]", "x[1] = ''.join(a)"),
        ("x = collections.Counter('abca')", "x.most_common()"),
    ],
)
def test_a_value_that_stays_the_same_is_not_marked(change, setup, line):
    assert change(setup, line) is None


@pytest.mark.parametrize(
    ("body", "endings"),
    [
        ("return None", [("return", "")]),
        ("return 1 / 0", [("raise", "ZeroDivisionError: division by zero")]),
        ("try: 1 / 0\n    except Exception: pass", [("return", "")]),
        ("try: raise KeyError(1)\n    finally: pass", [("raise", "KeyError: 1")]),
        ("try: raise KeyError(1)\n    finally: return", [("return", "")]),
        ("with open('f', 'w'): raise ValueError", [("raise", "ValueError")]),
        ("(lambda: {}[2])()", [("raise", "KeyError: 2")] * 2),
        ("yield 1\n    raise ValueError('late')", [("yield", ""), ("raise", "ValueError: late")]),
    ],
)
def test_a_call_is_shown_to_end_as_it_did(trace, body, endings):
    recorded, _ = trace(f"def f():\n    {body}\ntry: list(f() or ())\nexcept Exception: pass")
    left = [frame for frame in recorded.frames if frame.event not in ("line", "end")]
    assert [(frame.event, frame.raised) for frame in left] == endings
    for frame in left:
        assert ("return value" in [recorded.glimpses[n].name for n in frame.locals]) == (frame.event == "return")


def test_each_step_counts_the_figures_shown_so_far(trace):
    recorded, result = trace("import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\nplt.plot([2, 1])")
    assert ([frame.figures for frame in recorded.frames], len(result.figures)) == ([0, 0, 0, 1, 1], 2)


def test_tracing_neither_uses_up_an_iterator_nor_keeps_an_object_alive(trace):
    source = "class A:\n    def __del__(self): print('gone')\nx = [A()]\nn = iter([1, 2])\nx.pop()\nprint(list(n))"
    assert trace(source)[1].stdout == "gone\n[1, 2]\n"


def test_a_program_ends_once_even_if_the_authors_lines_follow(run):
    recorded = observations.read(run("x = 1", after="print(x)", trace_from=1)).trace
    assert [(frame.event, frame.line) for frame in recorded.frames] == [("line", 1), ("line", 2), ("end", 2)]


@pytest.mark.parametrize(
    "source",
    [
        "def len(n): x.append(n)\nlen(1)",
        "y = x\ny += [1]",
        "y = x\ny = y.append(1)",
        "y = map(x.append, [1])\nfor y in y: pass",
        "max = x.append\nmax(1)",
    ],
)
def test_a_change_is_seen_at_once_on_a_line_that_does_not_name_the_variable(trace, source):
    recorded, _ = trace(f"x = []\n{source}\npass")
    assert recorded.glimpses[recorded.frames[-2].globals[0]].text == "[1]"
