"""Rounding noise about zero passes for zero, and a small real value does not."""

import pytest

GIVEN = """import numpy as np, pandas as pd
from scipy import stats
rng = np.random.default_rng(1)
a = rng.normal(5, 2, 40).round(1)
X = rng.normal(50, 9, (30, 3))
A = rng.normal(size=(3, 3))
prices = rng.uniform(1e5, 1e6, 5000)"""

NOISE = [
    ("(a - a.mean()).mean()", "0.0"),
    ("(a - a.mean()).mean()", "sum(a[::-1] - a.mean()) / len(a)"),
    ("a.mean() - a.mean()", "a.mean() - a.mean()"),
    ("((X - X.mean(0)) / X.std(0)).mean(0)", "stats.zscore(X[::-1]).mean(0)"),
    ("((X - X.mean(0)) / X.std(0)).mean(0)", "np.zeros(3)"),
    ("pd.DataFrame(X - X.mean(0)).mean()", "pd.Series([0.0] * 3)"),
    ("A @ np.linalg.inv(A)", "np.eye(3)"),
    ("A @ np.linalg.inv(A)", "np.linalg.solve(A, A)"),
    ("(prices - prices.mean()).sum()", "sum(prices - prices.mean())"),
    ("((A @ np.linalg.solve(A, a[:3]) - a[:3]) ** 2).mean()", "((A @ np.linalg.inv(A) @ a[:3] - a[:3]) ** 2).mean()"),
]
REAL = [
    ("(a - a.mean()).mean()", "1e-9"),
    ("(a - a.mean()).mean()", "(a - np.median(a)).mean()"),
    ("stats.ttest_1samp(a, 0).pvalue", "0.0"),
    ("stats.ttest_1samp(a.round(), 0).pvalue", "0.0"),
    ("stats.ttest_1samp(a, 0).pvalue", "stats.ttest_1samp(a[1:], 0).pvalue"),
    ("np.array([(a - a.mean()).mean(), np.exp(-40)])", "np.zeros(2)"),
    ("A @ np.linalg.inv(A)", "np.eye(3) * 1.001"),
]


@pytest.fixture(params=["inspected", "printed"])
def passes(request, grade):
    form, keys = ("v = {}", {"inspect": "v"}) if request.param == "inspected" else ("print({})", {})
    return lambda solution, answer: (
        grade(form.format(answer), given=GIVEN, solution=form.format(solution), **keys).passed
    )


@pytest.mark.parametrize(("solution", "answer"), NOISE)
def test_other_noise_or_zero_passes_for_noise(passes, solution, answer):
    assert passes(solution, answer)


@pytest.mark.parametrize(("solution", "answer"), REAL)
def test_what_is_not_noise_has_to_agree(passes, solution, answer):
    assert not passes(solution, answer)


def test_a_solution_that_rounds_its_noise_away_wants_it_rounded(grade):
    step = {"given": GIVEN, "solution": "print(abs((a - a.mean()).mean()).round(3))"}
    assert not grade("print(abs((a - a.mean()).mean()) + 1e-16)", **step).passed


def test_a_small_difference_of_large_numbers_is_compared_in_the_digits_that_it_has(grade):
    step = {"given": "x, h = 1.3, 1e-9", "solution": "v = (x + h) ** 2 - x**2", "inspect": "v"}
    assert [grade(f"v = {v}", **step).passed for v in ("2 * x * h + h * h", "2.01 * x * h")] == [True, False]


def test_noise_on_one_line_does_not_hide_what_is_wrong_on_the_next(grade):
    verdict = grade("print(0.0)\nprint(7)", given=GIVEN, solution="print((a - a.mean()).mean())\nprint(3)")
    assert "Line 2" in verdict.feedback
