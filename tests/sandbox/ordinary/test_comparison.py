import pytest

from tests.support import plain_python


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("print(1)", "SAME"),
        ("1 / 0", "SAME_FAILURE"),
        ("import random; print(random.random())", "VARIES"),
        ("import sys; print(sys.stdout.errors)", "DIFFERENT"),
        ("import random; print(random.random()); open(__file__)", "DIFFERENT"),
    ],
)
def test_the_comparison_tells_differences_from_chance(runner, tmp_path, source, verdict):
    assert plain_python.compare(source, 30, runner, tmp_path)[0] is plain_python.Verdict[verdict]
