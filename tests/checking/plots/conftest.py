import pytest

GIVEN = """import matplotlib.pyplot as plt, numpy as np, pandas as pd
x, y, labels = np.arange(6.0), np.array([3, 1, 4, 8, 16, 9.0]), np.array([0, 0, 1, 1, 2, 2])
fit = np.poly1d(np.polyfit(x, y, 1))
rng = np.random.default_rng(0)
a, b = rng.standard_t(3, 80), rng.normal(1, 1, 80)
s = pd.Series([3, 9, 4], ["ant", "bee", "cat"])
df = pd.DataFrame({"m": [3, 9, 2], "f": [4, 7, 5]}, s.index)
long = df.stack().rename_axis(["who", "sex"]).reset_index(name="n")
M = pd.DataFrame(np.arange(6).reshape(2, 3) ** 2, ["r", "s"], ["u", "v", "w"])
dated = lambda freq, **zone: pd.Series(y, pd.date_range("2024-01-01", periods=6, freq=freq, **zone))
tips = pd.DataFrame({"day": list("PQRS") * 20, "sex": list("ffffmmmm") * 10, "bill": a + 20, "tip": b + 3})
tips["size"] = rng.integers(1, 5, 80)"""


@pytest.fixture
def compare(grade):
    def compare(parts, solution, answer):
        def whole(code):
            return f"import seaborn as sns\n{code}" if "sns." in code else code

        return grade(whole(answer), given=GIVEN, solution=whole(solution), plot=parts.split())

    return compare
