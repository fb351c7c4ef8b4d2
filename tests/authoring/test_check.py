"""What `rung check` finds."""

import json
import re
import subprocess

import pytest

from app.authoring.check import check_lessons, started_runners
from app.catalog.catalog import Catalog
from app.settings import Settings, paths
from tests.support import write
from tests.support.server import RUNG

SOUND = {"given": "n = 2", "solution": "print(n * n)", "cases": [{}, {"hidden": True, "vary": {"n": "3"}}]}
PLOT = "import matplotlib.pyplot as plt; plt.plot()"


@pytest.fixture(scope="module")
def runners(tmp_path_factory):
    with started_runners(Settings(data=tmp_path_factory.mktemp("data"))) as runners:
        yield runners


@pytest.fixture
def problems(tmp_path, runners):
    def problems(*steps, **lesson):
        listed = [{"id": f"s{number}", "kind": "code", **step} for number, step in enumerate(steps)]
        write(tmp_path / "c/1-l.yaml", json.dumps({"title": "T", **lesson, "steps": listed}))
        catalog = Catalog(tmp_path)
        assert catalog.problems() == []
        return check_lessons(catalog.courses()[0].ordered, catalog, Settings(lessons=tmp_path), runners)

    return problems


def test_a_sound_lesson_has_no_problems(problems):
    timed = {"solution": "import time; print(time.time()); n = 1", "inspect": "n", "match": {"ignore_output": True}}
    assert problems({**SOUND, "text": "See [the next](s1), [the course](/learn/c) and $x^2$."}, timed) == []


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"solution": "print(1 / 0)"}, "raises ZeroDivisionError on line 1"),
        (
            {"solution": "print('a\\nb')", "expected": "a\nc"},
            r"(?s)does not print the expected text.*\n    -c\n    \+b",
        ),
        ({"solution": "import random; print(random.random())"}, "set a seed"),
        ({"solution": "print(list(set('abcdefghij')))"}, "hash seed"),
        ({"solution": "open('a.csv')"}, 'listed under "files"'),
        ({**SOUND, "cases": [{"vary": {"n": "Bob"}}]}, "needs its own quotes"),
        ({"given": "print(1)", "solution": "pass"}, "empty code passes"),
        ({**SOUND, "starter": "print(n ** 2)"}, "starter already passes"),
        ({**SOUND, "require": "for"}, "solution itself breaks"),
        ({**SOUND, "mistakes": [{"code": "print(n ** 2)", "message": "No."}]}, "this mistake passes"),
        ({**SOUND, "cases": [*SOUND["cases"], {"hidden": True, "vary": {"n": "-2"}}]}, "adds nothing: its varied data"),
        ({**SOUND, "cases": [*SOUND["cases"], {"hidden": True}]}, "adds nothing: it is the same"),
        ({"kind": "example", "code": "oops"}, "raises NameError"),
        ({"kind": "example", "code": "1", "raises": "KeyError"}, "names KeyError, but the code runs to its end"),
        ({"kind": "example", "code": "oops", "raises": "KeyError"}, "raises NameError"),
        ({"solution": "f = abs", "cases": [{"inspect": "f(1)", "raises": "KeyError"}]}, "neither the solution nor"),
        ({"solution": "f = abs", "after": "assert f(1) == 2"}, "raises AssertionError"),
        ({"kind": "predict", "code": "1"}, "prints nothing"),
        ({"kind": "read", "figure": {"code": "oops", "alt": "A"}}, "raises NameError"),
        ({"kind": "read", "figure": {"code": "pass", "alt": "A"}}, "draws nothing"),
        ({"kind": "read", "figure": {"code": PLOT}}, "no alt text"),
        ({"kind": "read", "figure": {"code": PLOT, "alt": "A", "captions": ["One.", "Two."]}}, "2 captions"),
        ({"kind": "read", "text": "[a](/learn/c/nothing)"}, "leads nowhere"),
        ({"kind": "read", "hints": ["$\\frac{a$"]}, "formula"),
        ({"kind": "read", "text": "$\\alhpa$"}, "formula"),
        ({"kind": "read", "text": "$$a &= b$$"}, "An & stands outside"),
        ({"kind": "read", "text": "So \\sqrt{2} it is."}, "outside any formula"),
        ({"kind": "read", "text": "![](a.png)"}, "no alt text"),
    ],
)
def test_each_kind_of_fault_is_an_error(problems, tmp_path, step, words):
    write(tmp_path / "c/a.png", "")
    (problem,) = problems(step)
    assert re.search(words, problem.message)
    assert not problem.warning


@pytest.mark.parametrize("graded", [False, True])
def test_a_printable_answer_is_an_error_only_in_a_graded_lesson(problems, graded):
    (problem,) = problems({"solution": "print(6 * 7)"}, graded=graded, public=False)
    assert ("printing the expected text passes" in problem.message, problem.warning) == (True, not graded)


@pytest.mark.parametrize(
    ("keys", "forgeable"),
    [
        ({"after": "assert f(2) > 3"}, True),
        ({"after": "assert f(2) > 3", "solution": None}, True),
        ({"after": "assert f(2) == 4\nassert abs(f(0.1) - 0.01) < 1e-9"}, True),
        ({"after": "for n in (2, 3): assert f(n) == n * n"}, True),
        ({"after": "import numpy\nnumpy.testing.assert_equal(f(2), 4)"}, True),
        ({"after": "assert (f(2) > 3) == True"}, True),
        ({"inspect": "f(2) == 4"}, True),
        ({"cases": [{"inspect": "f(2)"}, {"hidden": True, "after": "assert f(3) > 8"}]}, True),
        ({"cases": [{"after": "assert f(2) == 4"}, {"hidden": True, "after": "n = 3\nassert f(n) == 9"}]}, False),
        ({"inspect": "f(2)", "after": "assert callable(f)"}, False),
        ({"cases": [{"inspect": "f(2)"}, {"hidden": True, "after": "f('a')", "raises": "TypeError"}]}, False),
    ],
)
def test_a_check_that_can_be_forged_is_refused_only_in_a_graded_lesson(problems, keys, forgeable):
    step = {key: value for key, value in {"solution": "f = lambda n: n * n", **keys}.items() if value}
    assert problems(step) == []
    errors = [problem.message for problem in problems(step, graded=True) if not problem.warning]
    assert ["forge" in message for message in errors] == [True] * forgeable


def test_the_command_reports_every_problem_with_file_and_line_and_as_json(tmp_path):
    write(tmp_path / "c/1-a.yaml", "title: A\nsteps:\n  - id: s\n    kind: example\n    code: oops")
    write(tmp_path / "c/2-b.yaml", "title: B\nstep: []")
    text, data = (
        subprocess.run([RUNG, "check", "c", *flags], cwd=tmp_path, capture_output=True, text=True)
        for flags in ([], ["--json"])
    )
    assert (text.returncode, data.returncode) == (1, 1)
    assert re.findall(r"^\S+:\d+:", text.stdout, re.MULTILINE) == ["c/1-a.yaml:5:", "c/2-b.yaml:2:"]
    assert [problem["line"] for problem in json.loads(data.stdout)["problems"]] == [5, 2]


def test_a_folder_without_lessons_is_not_called_sound(tmp_path):
    result = subprocess.run([RUNG, "check", tmp_path], capture_output=True, text=True)
    assert (result.returncode, "no lessons" in result.stderr) == (1, True)


def test_a_new_lesson_passes_and_overwrites_nothing(tmp_path, runners):
    def new(*title):
        return subprocess.run([RUNG, "new", tmp_path / "mine", *title], capture_output=True, text=True)

    assert [new().returncode, new("Why: #1?").returncode, new().returncode] == [0, 0, 1]
    catalog = Catalog(tmp_path)
    lessons = catalog.courses()[0].ordered
    assert [(lesson.path.name, lesson.title) for lesson in lessons] == [
        ("01-first-steps.yaml", "First steps"),
        ("02-why-1.yaml", "Why: #1?"),
    ]
    assert catalog.problems() + check_lessons(lessons, catalog, Settings(), runners) == []


def test_the_examples_in_the_authors_guide_are_sound(tmp_path, runners):
    guide = (paths.PACKAGE.parent / "docs/authoring.md").read_text()
    examples = re.findall(r"```yaml\n(.*?)```", guide, re.DOTALL)
    write(tmp_path / "c/data/towns.csv", "town,people\nLeeds,812\nYork,203\n")
    for number, example in enumerate(examples):
        write(
            tmp_path / f"c/{number}-l{number}.yaml", example if "steps:" in example else f"title: T\nsteps:\n{example}"
        )
    catalog = Catalog(tmp_path)
    assert len(examples) >= 10
    assert catalog.problems() + check_lessons(catalog.courses()[0].ordered, catalog, Settings(), runners) == []


def test_a_courses_summary_is_checked_like_a_lessons_text(problems, tmp_path):
    write(tmp_path / "c/course.yaml", "title: C\nsummary: See ![a map](map.png) and $a & b$.")
    found = problems(SOUND)
    assert [(problem.file.name, problem.line) for problem in found] == [("course.yaml", 2)] * 2
    assert all(words in " ".join(problem.message for problem in found) for words in ("map.png", "cannot be drawn"))
