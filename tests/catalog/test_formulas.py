"""A formula is drawn as LaTeX would lay it out, or is reported with the reason."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.catalog import formulas
from app.catalog.prose import Survey, render


def drawn(text):
    assert (Survey(text).bad_formulas, Survey(text).loose_latex) == ({}, [])
    return ElementTree.fromstring(re.search("<math.*</math>", render(text, "c"))[0].replace("&nbsp;", " "))


def rows(text):
    return [["".join(cell.itertext()) for cell in row] for row in drawn(text).iter("mtr")]


@pytest.mark.parametrize(
    "name", ["aligned", "align*", "split", "flalign*", "cases", "dcases", "rcases", "matrix", "pmatrix", "eqnarray"]
)
@pytest.mark.parametrize("row_end", [r"\\", r"\\[2pt]", "\\label{a} \\nonumber \\\\ % first\n"])
def test_an_environment_has_its_rows_and_columns(name, row_end):
    assert rows(rf"$$\begin{{{name}}} a &= b {row_end} c &= d \end{{{name}}}$$") == [["a", "=b"], ["c", "=d"]]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (r"$$a \\ b$$", [["a"], ["b"]]),
        (r"$$\begin{gather} a \\ b \\ \end{gather}$$", [["a"], ["b"]]),
        (r"$$\begin{alignat*}{1} a &= b \end{alignat*}$$", [["a", "=b"]]),
        (r"$$\begin{equation}\begin{aligned}[t] a &= b \end{aligned}\end{equation}$$", [["a", "=b"]]),
        (r"$$\begin{array}{r|l} a & \text{if $x$ is <b> \& c} \end{array}$$", [["a", "if x is <b> & c"]]),
        ("So:\n\n\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}", [["a", "=b", "(1)"], ["c", "=d", "(2)"]]),
    ],
)
def test_other_ways_to_write_several_lines(text, cells):
    assert rows(text) == cells


@pytest.mark.parametrize("base", [r"\binom{n}{k}", r"\begin{bmatrix} 1 \\ 2 \end{bmatrix}", r"\left\{ a \right."])
def test_a_power_has_one_base(base):
    assert [len(power) for power in drawn(f"${base}^2$").iter("msup")] == [2]


def test_the_rules_of_an_array_are_on_its_cells():
    cells = drawn(r"$$\begin{array}{r|l} a & b \\ \hline c & d \end{array}$$").iter("mtd")
    rules = [(cell.get("columnlines"), cell.get("rowlines")) for cell in cells]
    assert rules == [("solid", "solid"), (None, "solid"), ("solid", None), (None, None)]


def test_bold_and_script_letters_are_characters_of_their_own():
    text = "".join(drawn(r"$\boldsymbol\theta \mathbf{xy} \mathbb R \mathcal L$").itertext())
    assert text == "\U0001d73d\U0001d431\U0001d432\u211d\u2112"


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"a &= b", "An & stands outside"),
        (r"\begin{tikzcd} a \end{tikzcd}", '"tikzcd" is not known'),
        (r"\begin{aligned} a", r"\end{aligned} is missing"),
        (r"\begin{cases} a \end{matrix}", r"\end{cases} is missing"),
        (r"\frac{a}", "lacks one of its parts"),
        (r"}a{", "closes nothing"),
        (r"\left( a", "do not pair up"),
        (r"\alhpa", r"\alhpa is not known"),
        (r"\mathbf{\alhpa}", r"\alhpa is not known"),
    ],
)
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed_and_has_a_reason(latex, reason):
    assert reason in Survey(f"$${latex}$$").bad_formulas[latex]
    assert "<code>" in render(f"$${latex}$$", "c")


@pytest.mark.parametrize("text", [r"$$\frac{a}{b}", r"\[ \frac{a}{b} \]", r"$ \frac{a}{b} $"])
def test_latex_outside_any_formula_is_noticed(text):
    assert Survey(text).loose_latex == [r"\frac{a}"]
    assert Survey(f"`{text}`").loose_latex == []


PIECES = r"a 1 & \\ { } ^ _ < \& \frac \sqrt \left( \right) \text{<&} \begin{aligned} \end{aligned} \hline".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join))
def test_any_formula_is_refused_or_leaves_no_latex_showing(latex):
    try:
        math = ElementTree.fromstring(formulas.to_mathml(latex, inline=False))
    except formulas.FormulaError:
        return
    text = "".join(math.itertext())
    assert "\\" not in text
    assert text.count("&") <= latex.count(r"\&") + latex.count("<&")
