"""The courses that ship, tested like code."""

import subprocess
from pathlib import Path

import pytest
import yaml

from app.catalog.catalog import Catalog
from app.catalog.context import context_for
from app.checking.checker import Checker
from app.checking.oracle import Oracle
from app.kinds import KINDS
from app.settings import Settings, paths
from sandbox.protocol import Caller
from tests.support.server import RUNG

HERE = Path(__file__).parent
LESSONS = [lesson for course in Catalog(paths.LESSONS).courses() for lesson in course.ordered]
STEPS = {lesson.key(step): (lesson, step) for lesson in LESSONS for step in lesson.steps.values()}
LAB = {
    "assign": ["[0, 0, 1, 1, 0, 1]", "[3, 3]"],
    "move": ["[-1.0, -0.7]", "[1.1, 0.87]"],
    "scale": ["[3, 3, 5, 5]", "[4, 4, 4, 4]"],
    "choose-k": ["0.457", "0.573", "0.746", "0.652", ": 4"],
    "profile": ["550.0", "3.0", "800.0", "24.25", "2425.0", "5.0", "2550.0", "27.75"],
}


def answers(name):
    return yaml.safe_load((HERE / name).read_text())


@pytest.fixture(scope="module")
def grade(runner):
    checker = Checker(runner.client, Oracle(runner.client), Caller("test"))

    def grade(key, code=None):
        lesson, step = STEPS[key]
        return step.grade(code or step.solution, context_for(lesson, checker, Settings(), lambda used: used.solution))

    return grade


def printed(verdict):
    return verdict.cases[0].result.printed


def test_rung_check_has_nothing_to_say():
    result = subprocess.run([RUNG, "check", "--strict"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("question", LAB)
def test_the_lab_gives_the_published_results_and_printing_them_fails(grade, question):
    key = f"clustering/customer-segments-lab/{question}"
    rest = text = printed(grade(key))
    for result in LAB[question]:
        assert result in rest
        rest = rest.partition(result)[2]
    assert not grade(key, f"print({text!r})").passed


def test_the_other_published_results_hold(grade):
    sizes = printed(grade("clustering/k-means-by-hand/refit-sizes")).splitlines()[1:]
    assert [line.split()[-1] for line in sizes] == ["12", "26", "52"]
    for step, result in (("inertia", "545.5"), ("two-groups", "4.0"), ("drops", "900.0")):
        assert result in printed(grade(f"clustering/how-many-groups/{step}"))


@pytest.mark.parametrize(
    ("key", "change", "words"),
    [
        (
            "prediction/overfitting/plot-the-curves",
            lambda code: (
                code.replace("ks, train_", "ks, X").replace("ks, val_", "ks, train_").replace("ks, X", "ks, val_")
            ),
            "The line called `Training` shows the data that belongs to `Validation`.",
        ),
        (
            "data-basics/plotting/bills",
            lambda code: code.replace("plt.scatter", "plt.bar"),
            "The plot should show points. It has bars, which the task does not ask for.",
        ),
    ],
)
def test_another_picture_than_the_task_asks_for_fails(grade, key, change, words):
    assert grade(key, change(STEPS[key][1].solution)).feedback == words


def test_every_lesson_has_practice_and_every_code_step_has_help_and_a_hidden_case():
    assert {step.kind for _, step in STEPS.values()} == set(KINDS)
    for lesson in LESSONS:
        code_steps = [step for step in lesson.steps.values() if step.kind == "code"]
        assert len(code_steps) >= 2, lesson.id
        # The clustering lab is five code questions by design.
        assert lesson.id == "customer-segments-lab" or any(step.is_quiz for step in lesson.steps.values()), lesson.id
        assert all(step.hints and step.task and any(case.hidden for case in step.cases) for step in code_steps), (
            lesson.id
        )


def test_every_code_step_has_been_solved_from_its_page_alone(grade):
    solved = {key: each["right"][0] for key, each in answers("answers.yaml").items()} | answers(
        "solved_from_the_page.yaml"
    )
    assert solved.keys() == {key for key, (_, step) in STEPS.items() if step.kind == "code"}
    assert [key for key, code in solved.items() if not grade(key, code).passed] == []


@pytest.mark.parametrize("name", ["answers.yaml", "more_answers.yaml", "third_answers.yaml"])
def test_different_right_answers_pass_and_wrong_ones_fail_mostly_with_their_cause_named(grade, name):
    sets = answers(name).items()
    right = [(key, grade(key, code)) for key, each in sets for code in each["right"]]
    wrong = [(key, grade(key, answer["code"])) for key, each in sets for answer in each["wrong"]]
    assert (len(right), len(wrong)) == (30, 30)
    assert [(key, verdict.feedback) for key, verdict in right if not verdict.passed] == []
    assert [key for key, verdict in wrong if verdict.passed] == []
    assert sum(verdict.named for _, verdict in wrong) >= 0.8 * len(wrong)
