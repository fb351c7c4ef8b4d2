"""An author changes a step's kind under the same id. An answer to another kind of step is not used."""

import json
import re

import pytest

from app.kinds import KINDS
from app.kinds.base import Step
from tests.support.school import School, at, words

# For each kind, the step's own keys and a right answer.
STEPS = {
    "read": ("text: Read this.", {}),
    "example": ("code: print(0)", {}),
    "code": ("expected: '41', starter: '# Start'", {"code": "print(41)"}),
    "predict": ("code: print(40 + 2)", {"answer": "42"}),
    "choice": ("options: [{text: p, correct: true}, q, r]", {"answer": ["p"]}),
    "blank": ("template: ____ or not, answers: [gap]", {"answer": ["gap"]}),
    "order": ("lines: [one, two, three]", {"answer": ["one", "two", "three"]}),
    "pairs": ("pairs: {a: x, b: y, c: z}", {"answer": {"a": "x", "b": "y", "c": "z"}}),
}


def lesson(kind, keys="points: 1", top=""):
    return f"title: T\n{top}\nsteps:\n- {{id: s, kind: {kind}, {STEPS[kind][0]}, {keys}}}"


def answer(browser, kind, step="s"):
    reply = browser.check(step=step, **STEPS[kind][1])
    assert reply["passed"]
    return reply


def page_state(browser, step="s"):
    return json.loads(re.search("data-state='([^']*)'", browser.get(f"/learn/c/l/{step}").text)[1])


def test_every_kind_that_judges_an_answer_says_what_shape_it_has():
    assert STEPS.keys() == KINDS.keys()
    for kind in KINDS.values():
        assert (kind.answer_shape == "nothing") is (kind.grade is Step.grade), kind


@pytest.mark.parametrize("old", STEPS)
def test_a_learner_starts_afresh_at_every_other_kind_and_finds_their_work_when_the_change_is_undone(site, old):
    site.add(lesson(old))
    ada = site.browser("ada")
    answer(ada, old)
    if old in ("code", "example"):
        ada.step("history", code="set aside")
    for new in STEPS.keys() - ({"read", "example"} if old in ("read", "example") else {old}):
        site.add(lesson(new, "attempts: 1"))
        state = page_state(ada)
        assert (state["has_passed"], state["attempts_left"], state.get("last_check")) == (False, 1, None), new
        assert state.get("code") == {"code": "# Start", "example": "print(0)"}.get(new)
        assert ada.progress() == {}
        assert not re.search(r"My answer|print\(41\)|set aside", ada.get("/notebooks/c/l.ipynb").text), new
        if "code" in state:
            assert [past for past in ada.step("history", method="GET").json["history"] if past["score"]] == []
    site.add(lesson(old))
    assert ada.progress() == {"c/l/s": {"best_score": 1, "attempts": 1}}


def test_a_text_that_was_set_aside_in_the_editor_is_not_the_answer_to_a_quiz(site):
    site.add(lesson("choice"))
    ada = site.browser("ada")
    answer(ada, "choice")
    site.add(lesson("code"))
    ada.step("history", code="set aside")
    site.add(lesson("choice"))
    assert page_state(ada)["last_check"]["answer"] == ["p"]
    assert "set aside" not in ada.get("/notebooks/c/l.ipynb").text


def test_a_later_step_does_not_build_on_a_prediction_as_if_it_were_code(site):
    later = "\n- {id: later, kind: code, uses: s, expected: '1', starter: '# Own'"
    site.add(lesson("predict") + later + "}")
    ada = site.browser("ada")
    answer(ada, "predict")
    site.add(lesson("code") + later + ", continues: s}")
    assert page_state(ada, "later")["code"] == "# Own"
    assert ada.step("check", "later", code="print(1)").status_code == 409


def test_a_rename_and_a_guests_sign_in_keep_the_kinds_apart(site):
    site.add(lesson("pairs"))
    ada, guest = site.browser("ada"), site.browser()
    answer(guest, "pairs")
    site.add(lesson("choice", "was: s").replace("id: s,", "id: new,"))
    ada.check(answer=["q"], step="new")
    guest.sign_in("ada")
    assert ada.progress()["c/l/new"] == {"best_score": 0, "attempts": 1}


@pytest.mark.parametrize("top", ["graded: true", ""], ids=["graded", "practice"])
@pytest.mark.parametrize(("old", "new"), [("pairs", "choice"), ("read", "code")])
def test_a_grade_stays_until_the_teacher_applies_a_regrade_that_shows_its_loss(either_school, top, old, new):
    school = either_school
    school.site.add(lesson(old, "attempts: 1, points: 1", top))
    assignment, ada, bob = school.assign(), school.student("ada"), school.student("bob")
    answer(ada, old)
    answer(bob, old)
    school.site.add(lesson(new, "attempts: 1, points: 1", top))
    assert (page_state(ada)["has_passed"], ada.progress()) == (False, {})
    assert answer(bob, new)["attempts_left"] == 0
    assert school.points() == {"ada": "1", "bob": "1"}
    assert "after 2 attempts had been checked" in words(school.page(assignment))

    page = school.preview_regrade(assignment)
    assert "If none is lowered Ada 1 0 1 Apply" in words(page)
    school.finish_regrade(assignment, page, "all")
    assert school.points() == {"ada": "0", "bob": "1"}
    assert "of another kind" in words(school.page(f"{assignment}/people/{school.id_of('ada')}"))
    assert "had been checked" not in words(school.page(assignment))

    school.site.add(lesson(old, "attempts: 1, points: 1", top))
    school.regrade(assignment)
    assert school.points() == {"ada": "1", "bob": "1"}


def test_practice_at_another_kind_of_step_earns_nothing_in_a_later_assignment(either_school):
    school = either_school
    school.site.add(lesson("read"))
    ada, bob = school.student("ada"), school.student("bob")
    answer(ada, "read")
    school.site.add(lesson("code"))
    answer(bob, "code")
    school.assign()
    assert school.points() == {"ada": "0", "bob": "1"}


def test_a_reading_that_becomes_an_exercise_with_points_is_not_passed_by_having_read_it(site):
    other = "\n- {id: other, kind: read, points: 2}"
    site.add(lesson("read", "points: 0") + other)
    school = School(site)
    assignment, ada = school.assign(), school.student("ada")
    answer(ada, "read")
    answer(ada, "read", "other")
    site.add(lesson("code") + other)
    school.send(f"{assignment}/times", due_at=at(days=1), fix_anew="on")
    assert school.points() == {"ada": "2"}
    answer(ada, "code")
    assert school.points() == {"ada": "3"}
