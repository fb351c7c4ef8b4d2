"""Nothing that otter or nbgrader keeps from students reaches a learner."""

import nbformat
import pytest

from app.authoring.importing import notebook as notebooks
from app.authoring.importing.blocks import Code, Question, Text
from app.authoring.importing.outline import outline
from app.authoring.importing.report import Report
from tests.importing.conftest import Imported
from tests.importing.marked_notebooks import WORD, nbgrader_notebook, otter_notebook
from tests.importing.test_exercises import graded, question

MAKERS = [otter_notebook, nbgrader_notebook]


def shown_of(path):
    """All the text of a notebook that can go into the public keys of a lesson."""
    texts = []
    for block in outline(notebooks.read(path), Report(path)):
        match block:
            case Text(markdown=text) | Code(source=text):
                texts.append(text)
            case Question():
                texts += [block.opening, block.setup, block.task, block.title]
                texts += (test.source for test in block.tests if not test.hidden)
    return "\n".join(texts)


def words(text, kind):
    return {word for word in WORD.findall(text) if word.startswith(kind)}


@pytest.mark.parametrize("make", MAKERS)
def test_generated_notebooks_lose_their_secrets_and_nothing_else(make, folder):
    for seed in range(200):
        nbformat.write(make(seed), path := folder / f"{seed}.ipynb")
        shown = shown_of(path)
        assert not words(shown, "secret"), seed
        assert words(shown, "shown") == words(path.read_text(), "shown"), seed


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize("seed", range(3))
def test_the_lesson_from_a_generated_notebook_shows_no_secret(make, seed, folder, import_all, sandbox):
    nbformat.write(make(seed), path := folder / "week.ipynb")
    result = Imported(import_all(path)[0], sandbox)
    assert words(result.public(), "shown")
    assert not words(result.public(), "secret")
    assert {result.lesson.solutions(step) for step in result.steps} == {"never"}


@pytest.mark.parametrize("marks", ["SOLUTION", "HIDDEN TESTS", "MARK SCHEME", "IGNORE"])
@pytest.mark.parametrize("kind", ["code", "md", "raw"])
@pytest.mark.parametrize(
    "source",
    [
        "x = 1\n# BEGIN {0}\n'SECRET'",
        "'SECRET'\n# END {0}\nx = 1",
        "x = 1\n# BEGIN {0}\n# BEGIN {0}\n# END {0}\n'SECRET'\n# END {0}",
    ],
)
def test_a_region_with_a_missing_or_repeated_mark_stays_hidden(notebook, marks, kind, source):
    shown = shown_of(notebook(graded("y = 1", solution=True), (kind, source.format(marks))))
    assert "SECRET" not in shown
    assert "x = 1" in shown


def test_ordinary_comments_in_a_plain_notebook_hide_nothing(imported):
    source = "# ignore warnings\nx = 1  # type: ignore\ny = 2  # solution\n# the hidden layer"
    result = imported(source)
    assert result.steps[0].code == f"{source}\n"
    assert result.lesson.spec.solutions is None


def test_ignored_lines_are_in_neither_the_starter_nor_the_solution(imported):
    cell = "# BEGIN IGNORE\nnote = 'SECRET'\n# END IGNORE\ntotal = 2 + 3 # SOLUTION\nprint('SECRET') # IGNORE"
    result = imported(*question("q", "Add.", cell, "total"))
    assert (result.steps[0].starter, result.steps[0].solution) == ("total = ...\n", "total = 2 + 3\n")
    assert result.notes == [(4, "left out")]


def test_decorated_marks_still_make_a_working_exercise(imported):
    result = imported(
        graded("def cube(x):\n    # == BEGIN SOLUTION ==\n    return x**3  # END SOLUTION", solution=True),
        graded(
            "assert cube(2) == 8\n# --- BEGIN HIDDEN TESTS ---\nassert cube(77) > 999\n# --- END HIDDEN TESTS ---\n"
            "# BEGIN MARK SCHEME\n# SECRET\n# END MARK SCHEME",
            grade=True,
        ),
    )
    (step,) = result.steps
    assert step.starter == "def cube(x):\n    ...  # Your code here\n"
    assert not result.passes(step, "def cube(x):\n    return 8")
    assert "77" not in result.public()
    assert "SECRET" not in result.public()
    assert "SECRET" in result.report.lesson.read_text()
    assert result.errors() == []


def test_a_hashed_autotest_becomes_a_hidden_case(imported):
    tests = "### AUTOTEST twice(1)\n# -- HASHED AUTOTEST twice(8); twice(9)"
    (step,) = imported(graded("def twice(n):\n    return 2 * n", solution=True), graded(tests, grade=True)).steps
    assert [(case.hidden, case.inspect) for case in step.cases] == [
        (False, ("twice(1)",)),
        (True, ("twice(8)", "twice(9)")),
    ]


@pytest.mark.parametrize("hashed", ["", "HASHED"])
def test_an_autotest_in_a_loop_checks_every_round(imported, hashed):
    tests = f"for n in (2, 77):\n    ### {hashed} AUTOTEST twice(n)"
    result = imported(graded("def twice(n):\n    return 2 * n", solution=True), graded(tests, grade=True))
    (step,) = result.steps
    assert result.passes(step, "def twice(n):\n    return n + n")
    assert not result.passes(step, "def twice(n):\n    return 4")
    assert not result.passes(step, "def twice(n):\n    return 154")
    assert ("77" in result.public()) == (not hashed)


def test_a_seeded_solution_is_checked_with_another_seed(imported):
    result = imported(
        "import random", *question("q", "Draw.", "random.seed(4711) # SEED\nx = random.random() # SOLUTION", "x")
    )
    assert "4711" not in result.public()
    assert result.passes(result.steps[1], "x = random.random()")


def test_a_stub_in_a_source_notebook_does_not_expose_the_rest_of_its_cell(notebook):
    stubbed = graded("# YOUR CODE HERE\nraise NotImplementedError()\nx = 'SECRET'", solution=True)
    assert "SECRET" not in shown_of(notebook(stubbed, "### BEGIN SOLUTION\ny = 1\n### END SOLUTION"))


def test_saved_output_does_not_become_input(imported):
    output = nbformat.v4.new_output("stream", name="stdout", text="Answer? SECRET\n")
    result = imported(("code", "x = input('Answer? ')", {"outputs": [output]}), graded("y = 1", solution=True))
    assert result.steps[0].stdin
    assert "SECRET" not in result.public()


def test_a_check_without_tests_takes_nothing_from_solutions_or_hidden_tests(imported):
    result = imported(
        graded("def size(text):\n    ### BEGIN SOLUTION\n    return len(text)\n    ### END SOLUTION", solution=True),
        graded("SECRET_name = size('SECRET')", solution=True),
        graded("### BEGIN HIDDEN TESTS\nassert size('SECRET too') == 10\n### END HIDDEN TESTS", grade=True),
        graded("SECRET_total = 5", solution=True),
    )
    assert "SECRET" not in result.public()


def test_a_check_without_tests_may_look_at_a_name_from_an_example(imported):
    result = imported("prices = [3, 1, 2]", ("md", "Sort them in place."), graded("prices.sort()", solution=True))
    assert result.passes(result.steps[1], "prices[:] = sorted(prices)")
    assert not result.passes(result.steps[1], "prices.reverse()")


def test_settings_in_otters_config_file_count_too(imported, folder):
    (folder / "key.csv").write_text("1\n")
    (folder / "otter.yml").write_text("autograder_files: [key.csv]\nseed: {variable: start, student_value: 5}")
    result = imported(("raw", "# ASSIGNMENT CONFIG\nconfig_file: otter.yml"), "start = 4711\nname = 'key.csv'")
    assert result.steps[0].code == "start = 5\nname = 'key.csv'\n"
    assert result.report.files == []


def test_otters_points_for_each_test_add_up(imported):
    cells = question("q", "Add.", "total = 2 + 3 # SOLUTION", "total", "# HIDDEN\ntotal > 4")
    (step,) = imported(("raw", "# BEGIN QUESTION\nname: q\npoints:\n  each: 5"), *cells[1:]).steps
    assert step.points == 10


def test_the_autograders_files_are_not_copied(imported, folder):
    (folder / "private").mkdir()
    for name in ("key.csv", "private/more.csv", "data.csv"):
        (folder / name).write_text("1\n")
    result = imported(
        ("raw", "# ASSIGNMENT CONFIG\nautograder_files:\n  - ./key.csv\n  - private"),
        "names = ['key.csv', 'private/more.csv', 'data.csv']",
    )
    assert result.report.files == ["data.csv"]
