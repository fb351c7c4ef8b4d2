"""A step's hash changes with all that can change a verdict, and with nothing else. Guessing is never a sure thing."""

import copy
import json

import pytest

from app.authoring import grading_checks
from app.catalog.loader import load_lesson
from app.checking.keys import Match
from app.checking.spec import Prose
from app.kinds.code import CodeStep
from tests.support import write

LESSON = {
    "title": "T",
    "setup": "import math",
    "files": ["shared.txt"],
    "steps": [
        {"id": "used", "kind": "code", "files": ["own.txt"], "expected": "1", "starter": "print(1)"},
        {"id": "middle", "kind": "example", "uses": "used", "code": "y = 2"},
        {"id": "begun", "kind": "code", "given": "a = 1", "solution": "print(a)"},
        {"id": "last", "kind": "code", "uses": "middle", "continues": "begun", "solution": "1", "cases": [{}]},
        {"id": "choice", "kind": "choice", "options": [{"text": "A", "correct": True}, "B"]},
        {"id": "pairs", "kind": "pairs", "pairs": {"a": "1", "b": "2"}},
        {"id": "order", "kind": "order", "lines": ["a = 1", "print(a)"]},
    ],
}
RUN_CODE = {"used", "begun", "last", "order"}


@pytest.fixture
def load(tmp_path):
    for name in ("shared.txt", "own.txt"):
        write(tmp_path / name, "1")
    return lambda document: load_lesson(write(tmp_path / "1-l.yaml", json.dumps(document)), "c")


def hashes(lesson):
    return [lesson.content_hash(step) for step in lesson.steps.values()]


def changed(lesson, before):
    return {id for id, old, new in zip(lesson.steps, before, hashes(lesson), strict=True) if old != new}


@pytest.mark.parametrize(
    ("step", "edit", "affected"),
    [
        (None, {"setup": "import cmath"}, RUN_CODE),
        (None, {"title": "U", "summary": "S", "graded": True, "public": True, "layout": "page"}, set()),
        (0, {"expected": "2"}, {"used", "last"}),
        (0, {"starter": "print(2)"}, {"last"}),
        (1, {"code": "y = 3"}, {"last"}),
        (2, {"given": "a = 2"}, {"begun", "last"}),
        (2, {"starter": "# Write here."}, set()),
        (3, {"match": {"tolerance": 0}}, {"last"}),
        (3, {"limits": {"seconds": 1}}, {"last"}),
        (3, {"cases": [{"stdin": "1"}]}, {"last"}),
        (3, {"cases": [{"note": "N", "hidden": False}], "match": {"ignore_case": False}, "after": ""}, set()),
        (3, {"title": "T", "text": "T", "task": "T", "hints": ["H"], "explanation": "E"}, set()),
        (3, {"points": 3, "attempts": 2, "solutions": "never", "id": "new", "was": ["last"]}, set()),
        (3, {"figure": {"code": "1"}, "mistakes": [{"code": "2", "message": "M"}]}, set()),
        (4, {"options": ["B", {"text": "A", "correct": True, "why": "W"}]}, set()),
        (4, {"options": ["A", {"text": "B", "correct": True}]}, {"choice"}),
        (4, {"options": ["B", {"text": "C", "correct": True}]}, {"choice"}),
        (5, {"pairs": {"b": "2", "a": "1"}}, set()),
        (5, {"pairs": {"a": "2", "b": "1"}}, {"pairs"}),
    ],
)
def test_an_edit_changes_the_hashes_of_the_steps_whose_verdicts_it_can_change(load, step, edit, affected):
    before, edited = hashes(load(LESSON)), copy.deepcopy(LESSON)
    (edited if step is None else edited["steps"][step]).update(edit)
    assert changed(load(edited), before) == affected


@pytest.mark.parametrize(("name", "affected"), [("shared.txt", RUN_CODE), ("own.txt", {"used", "last"})])
def test_a_data_file_counts_by_its_content_without_a_reload_of_the_lesson(load, tmp_path, name, affected):
    lesson = load(LESSON)
    before = hashes(lesson)
    write(tmp_path / name, "22")
    assert changed(lesson, before) == affected
    write(tmp_path / name, "1")
    assert changed(lesson, before) == set()


@pytest.mark.parametrize(
    ("keys", "counts"),
    [
        ({"expected": "1", "require": ["root"]}, True),
        ({"expected": "1", "forbid": ["root"]}, True),
        ({"after": "assert x == 1"}, True),
        ({"cases": [{"after": "assert x == 1"}]}, True),
        ({"solution": "print(1)", "require": ["root"]}, False),
    ],
)
def test_the_starter_counts_where_the_checks_read_it_in_place_of_a_solution(load, keys, counts):
    def with_starter(starter):
        return hashes(load({"title": "T", "steps": [{"id": "s", "kind": "code", "starter": starter, **keys}]}))

    assert (with_starter("from math import sqrt as root") != with_starter("from math import exp as root")) is counts


def test_renaming_a_used_step_changes_no_hash(load):
    renamed = json.loads(json.dumps(LESSON).replace('"middle"', '"centre"'))
    assert hashes(load(renamed)) == hashes(load(LESSON))


def test_a_key_that_a_later_release_adds_counts_only_where_a_lesson_sets_it():
    class LaterMatch(Match):
        strictly: bool = False

    class LaterStep(CodeStep):
        match: LaterMatch = LaterMatch()
        caption: Prose | None = None

    keys = {"id": "s", "kind": "code", "expected": "1"}
    today = CodeStep(**keys, match={"any_order": True}).basis()
    assert LaterStep(**keys, match={"any_order": True}, caption="Words").basis() == today
    assert LaterStep(**keys, match={"any_order": True, "strictly": True}).basis() != today


def options(right, wrong):
    return [{"text": f"R{n}", "correct": True} for n in range(right)] + [f"W{n}" for n in range(wrong)]


@pytest.mark.parametrize(
    ("step", "attempts", "warned"),
    [
        ({"kind": "choice", "options": options(1, 1)}, 1, False),
        ({"kind": "choice", "options": options(1, 2)}, 2, False),
        ({"kind": "choice", "options": options(2, 1)}, 2, False),
        ({"kind": "choice", "options": options(2, 0)}, 1, True),
        ({"kind": "choice", "options": options(1, 2), "attempts": 3}, 3, True),
        ({"kind": "pairs", "pairs": {"a": "1", "b": "2"}}, 1, False),
        ({"kind": "pairs", "pairs": {"a": "1", "b": "2", "c": "3"}}, 2, False),
        ({"kind": "order", "lines": ["a", "b"]}, 1, False),
        ({"kind": "order", "lines": ["a", "a", "b"]}, 1, False),
        ({"kind": "order", "lines": ["a", "b", "c"]}, 2, False),
    ],
)
def test_a_graded_quiz_gives_too_few_attempts_to_guess_or_its_author_is_warned(load, step, attempts, warned):
    lesson = load({"title": "T", "graded": True, "public": False, "steps": [{"id": "s", **step}]})
    assert lesson.attempt_limit(lesson.steps["s"]) == attempts
    assert ["guessing" in problem.message for problem in grading_checks.problems(lesson)] == [True] * warned


def test_the_author_of_a_graded_lesson_is_told_that_it_is_closed_unless_they_have_chosen(load):
    (problem,) = grading_checks.problems(load({**LESSON, "graded": True}))
    assert (problem.warning, "closed until a teacher assigns it" in problem.message) == (True, True)
    for public in (True, False):
        assert list(grading_checks.problems(load({**LESSON, "graded": True, "public": public}))) == []
