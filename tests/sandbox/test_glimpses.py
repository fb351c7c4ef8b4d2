"""A displayed value is Python's own text for it, or is visibly cut short."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from sandbox import observations
from sandbox.inside.glimpses import glimpse

letters = st.text("abé'\"\\\n <>", max_size=8)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.complex_numbers() | letters
keys = st.integers() | letters | st.floats(allow_nan=False) | st.tuples(st.integers(), letters)
values = st.recursive(
    scalars | st.binary(max_size=8) | st.integers(-(10**300), 10**300) | st.text("ab ", max_size=300),
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.dictionaries(keys, inner)
        | st.sets(keys)
        | st.frozensets(keys)
    ),
    max_leaves=40,
)
number_types = st.sampled_from(["float64", "float32", "float16", "int64", "uint64", "int8", "bool", "complex128"])


def is_faithful(shown, whole):
    """Whether `shown` is `whole` with an ellipsis for each part left out. A cut text closes its quotes first."""
    pieces = re.split("'?…", shown)
    return re.fullmatch(".+".join(map(re.escape, pieces)), whole, re.DOTALL) is not None


@given(values)
def test_a_plain_value_is_shown_as_python_shows_it_or_visibly_cut(value):
    shown = glimpse("x", value)["text"]
    assert is_faithful(shown, repr(value))
    assert shown == repr(value) or len(repr(value)) > 100
    assert len(shown) < 500


@given(arrays.arrays(number_types, arrays.array_shapes(max_dims=4, max_side=9)))
def test_each_cell_of_an_array_has_its_own_digits_and_its_own_place(array):
    shown = glimpse("x", array)
    rows = array.reshape(-1, array.shape[-1])
    for number, texts in zip(shown["row_numbers"], shown["rows"], strict=True):
        for column, text in zip(shown["column_numbers"], texts, strict=True):
            assert is_faithful(text, str(rows[number, column]))
    if array.ndim > 2 and array.size <= 100:
        assert np.shape(shown["rows"]) == rows.shape


@given(st.lists(arrays.arrays(number_types, 3), min_size=1, max_size=5))
def test_each_cell_of_a_table_keeps_the_digits_of_its_own_column(columns):
    shown = glimpse("x", pd.DataFrame(dict(enumerate(columns))))
    for column, texts in zip(columns, zip(*shown["rows"], strict=True), strict=True):
        assert all(is_faithful(text, str(cell)) for cell, text in zip(column, texts, strict=True))


@given(st.floats())
def test_a_cut_number_keeps_its_size(number):
    [[text]] = glimpse("x", np.array([number]))["rows"]
    assert float(text.replace("…", "")) == pytest.approx(number, rel=1e-4, abs=0, nan_ok=True)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("x = 14952501.98", "14952501.98"),
        ("x = np.float64(0.1) + 0.2", "0.30000000000000004"),
        ("x = np.float32(0.1)", "0.1"),
        ("x = {'S': 1, 'M': 2, 'L': 3}", "{'S': 1, 'M': 2, 'L': 3}"),
        ("x = [1]\nx.append(x)", "[1, [...]]"),
        ("x = [np.array([1234567.125])]", "[array([1234567.125])]"),
        ("x = 10 ** 5000", "1" + "0" * 119 + "…"),
    ],
)
def test_a_run_reports_its_variables_as_python_has_them(run, source, text):
    [variable] = observations.read(run(f"import numpy as np\n{source}", variables=True)).variables
    assert variable.text == text


def test_a_displayed_table_has_pythons_digits(run):
    result = run("import pandas as pd\npd.DataFrame({'a': [1234567.0], 'b': [2**53 + 1], 'c': [1 / 3]})", echo=True)
    [table] = (observations.read_table(piece.text) for piece in result.console if piece.kind == "table")
    assert table.rows == (("1234567.0", "9007199254740993", "0.333333…"),)
