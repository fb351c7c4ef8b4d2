"""In a graded lesson only the sitting counts. In any other, practice counts too. No class moves another's grades."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from app.grading.models import Sitting
from app.kinds.code import CodeStep
from app.storage.database import now
from tests.support.school import LAB, PRACTICE, PUBLIC_LAB, RIGHT, School, at, words

WRONG_GAPS = ["x", "y"]


def test_work_in_a_public_lesson_before_it_is_assigned_neither_scores_nor_uses_up_attempts(either_school):
    school = either_school
    school.site.add(PUBLIC_LAB)
    ada = school.student("ada")
    ada.check(RIGHT)
    ada.step("hint", number=1)
    assert ada.step("solution").status_code == 200
    assert [ada.check(answer=WRONG_GAPS, step="gaps")["attempts_left"] for _ in range(2)] == [1, 0]

    school.assign()
    details = school.details("ada")
    assert [details[key] for key in ("Points", "Attempts", "Hints", "Solutions seen")] == ["0"] * 4
    assert ada.progress() == {}
    assert "Multiply." not in ada.get("/learn/c/l/s").text
    assert ada.step("solution").status_code == 403
    assert ada.check(answer=["a", "b"], step="gaps")["attempts_left"] == 1
    assert ada.check("print(0)")["best_score"] == 0
    ada.step("hint", number=1)
    assert [school.details("ada")[key] for key in ("Points", "Attempts", "Hints")] == ["2", "2", "1"]
    assert RIGHT in [past["answer"] for past in ada.step("history", method="GET").json["history"]]


@pytest.mark.parametrize("archived", [True, False])
def test_a_student_who_repeats_the_course_starts_afresh(school, archived):
    school.assign()
    ada = school.student("ada")
    ada.check(RIGHT)
    for _ in range(2):
        ada.check(answer=WRONG_GAPS, step="gaps")
    school.archive(archived)

    again = School(school.site, "other", name="Next year")
    again.assign()
    again.student("ada", browser=ada)
    assert (again.points(), ada.progress()) == ({"ada": "0"}, {})
    assert ada.check(answer=["a", "b"], step="gaps")["attempts_left"] == 1
    assert (school.points(), again.points()) == ({"ada": "4"}, {"ada": "2"})


def test_a_step_builds_only_on_code_that_passed_in_the_sitting(site):
    site.add("""
        title: T
        graded: true
        public: true
        steps:
          - {id: first, kind: code, solution: "x = 1", inspect: x}
          - {id: s, kind: code, uses: first, solution: print(x)}
    """)
    school = School(site)
    ada = school.student("ada")
    ada.check("x = 1", "first")
    school.assign()
    assert ada.step("check", code="print(x)").status_code == 409
    ada.check("x = 1", "first")
    assert ada.check("print(x)")["passed"]


def test_work_before_the_opening_time_does_not_count_and_the_student_is_told(school):
    school.site.add(PUBLIC_LAB)
    school.assign(opens_at=at(hours=1), open_to_all="on")
    ada = school.student("ada")
    assert "Counts from" in words(ada.get("/learn/c/l/s"))
    assert ada.check(RIGHT)["notices"] == ["This does not count in Data 101, where the assignment has not opened yet."]
    assert school.points() == {"ada": "0"}


def test_practice_counts_whenever_and_as_whomever_it_was_done(either_school):
    school, site = either_school, either_school.site
    site.add(PRACTICE)
    before_assigning, before_joining = school.student("ada"), site.browser("bob")
    before_assigning.step("hint", number=1)
    before_assigning.check(RIGHT)
    school.assign()
    before_joining.check(RIGHT)
    school.student("bob", browser=before_joining)

    school.student("cy")
    (guest := site.browser()).check(RIGHT)
    guest.sign_in("cy")

    while_removed = school.student("di")
    school.send(f"/people/{school.id_of('di')}/remove")
    while_removed.check(RIGHT)
    school.student("di", browser=while_removed)

    (own_account := site.browser("ed")).check(RIGHT)
    (link,) = school.enrol("Name\nEdward\n")
    own_account.client.post(link, data={"csrf_token": own_account.token, "own_account": ""})
    assert school.points() == dict.fromkeys(["ada", "bob", "cy", "di", "ed"], "4")
    assert (school.details("ada")["Hints"], guest.progress()["c/l/s"]["attempts"]) == ("1", 1)


def test_practice_counts_once_the_teacher_takes_over_a_lesson_that_is_no_longer_graded(school):
    school.site.add(PUBLIC_LAB)
    school.site.add(PRACTICE, "c/02-old.yaml")
    ada = school.student("ada")
    ada.check(RIGHT)
    ada.check(answer=["a", "b"], step="c/old/gaps")
    assignment = school.assign()
    school.site.add(PRACTICE)
    assert school.points() == {"ada": "0"}
    assert "The lesson is no longer graded" in words(school.page(assignment))
    school.send(f"{assignment}/times", due_at=at(days=1), fix_anew="on")
    assert school.points() == {"ada": "4"}
    school.site.add(PRACTICE.replace("id: gaps,", "id: gaps, was: old/gaps,"))
    assert school.points() == {"ada": "6"}


def test_a_check_counts_in_an_assignment_that_was_made_while_its_code_ran(school, monkeypatch):
    school.site.add(PRACTICE.replace("points: 4", "points: 4, attempts: 3"))
    ada, grade = school.student("ada"), CodeStep.grade

    def assign_meanwhile(*arguments):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as pool:
            pool.submit(school.assign).result()
        return grade(*arguments)

    monkeypatch.setattr(CodeStep, "grade", assign_meanwhile)
    ada.check(RIGHT)
    assert school.points() == {"ada": "4"}


@pytest.mark.parametrize(
    "lesson", [LAB, PRACTICE.replace("points: 2", "points: 2, attempts: 2")], ids=["graded", "not"]
)
def test_extra_attempts_from_one_class_earn_nothing_in_another(school, lesson):
    school.site.add(lesson)
    other = School(school.site, "other")
    assignment, ada = school.assign(due_at="2099-01-01T10:00"), school.student("ada")
    other.assign()
    other.student("ada", browser=ada)
    school.send(f"{assignment}/people/{school.id_of('ada')}/extension", due_at="2099-01-01T10:00", extra_attempts="1")
    assert [ada.check(answer=WRONG_GAPS, step="gaps")["attempts_left"] for _ in range(2)] == [2, 1]
    assert ada.check(answer=["a", "b"], step="gaps")["attempts_left"] == 0
    assert (school.points(), other.points()) == ({"ada": "2"}, {"ada": "0"})
    other.archive()
    other.archive(False)  # Reopening takes in whatever stored work counts.
    assert other.points() == {"ada": "0"}


def test_a_student_in_two_classes_sees_the_sitting_that_began_last(school):
    other = School(school.site, "other")
    later, ada = other.assign(opens_at=at(hours=1)), other.student("ada")
    school.assign()
    school.student("ada", browser=ada).check(RIGHT)
    with school.database.write() as connection:
        connection.execute(update(Sitting).values(started_at=now() - timedelta(hours=1)))
    other.send(f"{later}/times", opens_at=at(minutes=-1), due_at=at(days=1))
    assert (other.points(), ada.progress()) == ({"ada": "0"}, {})
    ada.check(RIGHT)
    assert (other.points(), ada.progress()["c/l/s"]["best_score"]) == ({"ada": "4"}, 1)


def test_attempts_spent_in_one_class_leave_those_of_a_class_that_came_later(school):
    assignment, ada = school.assign(due_at="2099-01-01T10:00"), school.student("ada")
    school.send(f"{assignment}/people/{school.id_of('ada')}/extension", due_at="2099-01-01T10:00", extra_attempts="1")
    for _ in range(3):
        ada.check(answer=WRONG_GAPS, step="gaps")
    other = School(school.site, "other")
    other.assign()
    other.student("ada", browser=ada)
    assert ada.check(answer=["a", "b"], step="gaps")["attempts_left"] == 1
    assert (school.points(), other.points()) == ({"ada": "0"}, {"ada": "2"})


def test_work_that_is_late_in_one_class_says_so_while_another_has_the_lesson_open(school):
    other = School(school.site, "other", name="Data 102")
    school.assign(due_at=at(hours=-1))
    other.assign()
    reply = other.student("ada", browser=school.student("ada")).check(RIGHT)
    assert reply["late"] is True
    assert reply["notices"] == ["This came after the due time in Data 101. It is marked as late there."]
    assert (school.points(), other.points()) == ({"ada": "0"}, {"ada": "4"})


def test_continue_leads_to_a_step_with_extra_attempts_and_never_into_a_closed_lesson(school):
    school.site.add(LAB, "c/02-exam.yaml")
    assignment, ada = school.assign(due_at="2099-01-01T10:00"), school.student("ada")
    ada.check(step="intro")
    ada.check(RIGHT)
    for _ in range(2):
        ada.check(answer=WRONG_GAPS, step="gaps")
    assert ">Continue" not in ada.get("/").text
    school.send(f"{assignment}/people/{school.id_of('ada')}/extension", due_at="2099-01-01T10:00", extra_attempts="1")
    for page in ("/", "/learn/c"):
        assert 'href="/learn/c/l/gaps">Continue' in ada.get(page).text
    assert ada.get("/learn/c/l").location == "/learn/c/l/gaps"


def test_whatever_can_change_a_grade_is_noted_on_that_sitting_and_on_no_other(school):
    assignment, ada, _ = school.assign(), school.student("ada"), school.student("bob")
    work, both = f"{assignment}/people/{school.id_of('ada')}", [school.id_of("ada"), school.id_of("bob")]

    def noted_by(action):
        with school.database.write() as connection:
            connection.execute(update(Sitting).values(changed_at=None))
        action()
        with school.database.read() as connection:
            return sorted(connection.scalars(select(Sitting.learner_id).where(Sitting.changed_at.is_not(None))))

    assert noted_by(lambda: ada.step("run", code=RIGHT)) == []
    assert noted_by(lambda: ada.check(RIGHT)) == both[:1]
    school.site.add(LAB.replace("2 * n", "3 * n").replace("points: 4", "points: 5"))
    assert noted_by(lambda: school.regrade(assignment)) == both[:1]
    assert noted_by(lambda: school.send(f"{assignment}/times", due_at="2099-01-01T10:00")) == both
    assert noted_by(lambda: school.send(f"{assignment}/times", due_at="2099-01-01T10:00", fix_anew="on")) == both
    assert noted_by(lambda: school.send(f"{work}/extension", due_at="2099-02-01T10:00")) == both[:1]
    assert noted_by(lambda: school.send(f"{work}/override", points="1", reason="Why")) == both[:1]
