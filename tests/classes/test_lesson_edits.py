"""An edit to a lesson file loses no assigned work, gives away no points and opens no exam."""

from datetime import datetime

import pytest
from sqlalchemy import update

from app.progress.models import Submission
from tests.support.school import LAB, PRACTICE, PUBLIC_LAB, RIGHT, School, at, words

RENAMED = LAB.replace("id: s,", "id: s, was: l/s,").replace("id: gaps,", "id: gaps, was: l/gaps,")
TWO_STEPS = "title: T\nsteps:\n- {id: a, kind: code, expected: '1'}\n- {id: b, kind: code, expected: '2'}"


def take_over(school, assignment, due_at=None):
    school.send(f"{assignment}/times", due_at=due_at or at(days=1), fix_anew="on")


def test_a_step_that_is_renamed_twice_keeps_its_work_although_its_first_name_is_dropped(school):
    assignment, ada, bob = school.assign(), school.student("ada"), school.student("bob")
    ada.check(RIGHT)
    school.site.add(LAB.replace("id: s,", "id: second, was: s,"))
    assert school.points() == {"ada": "4", "bob": "0"}
    school.site.add(LAB.replace("id: s,", "id: third, was: second,"))
    bob.check(RIGHT, "third")
    assert school.points() == {"ada": "4", "bob": "4"}
    assert "other steps or points" not in words(school.page(assignment))


def test_taking_over_new_points_keeps_the_work_under_a_name_that_the_lesson_has_dropped(school):
    assignment = school.assign()
    school.student("ada").check(RIGHT)
    school.site.add(LAB.replace("id: s,", "id: twice, was: s,"))
    assert school.points() == {"ada": "4"}
    school.site.add(LAB.replace("id: s,", "id: twice,").replace("points: 4", "points: 5"))
    take_over(school, assignment)
    assert school.points() == {"ada": "5"}


def test_merging_two_steps_gives_nobody_the_points_of_the_one_that_they_skipped(school):
    school.site.add(TWO_STEPS)
    assignment, ada, bob = school.assign(), school.student("ada"), school.student("bob")
    ada.check("print(1)", "a")
    school.site.add("title: T\nsteps:\n- {id: both, was: [a, b], kind: code, expected: '3'}")
    bob.check("print(3)", "both")
    assert school.points() == {"ada": "1", "bob": "2"}
    assert "other steps or points" in words(school.page(assignment))


def test_a_step_whose_former_name_is_its_present_one_counts_each_attempt_once(school):
    school.site.add(RENAMED)
    school.assign()
    ada = school.student("ada")
    assert [ada.check(answer=["x", "y"], step="gaps")["attempts_left"] for _ in range(2)] == [1, 0]
    assert school.details("ada")["Attempts"] == "2"


def test_a_copy_of_a_renamed_exam_is_closed_to_the_class_that_has_the_original(school):
    school.assign()
    ada = school.student("ada")
    (school.site.lessons / "c/01-l.yaml").unlink()
    school.site.add(RENAMED, "c/01-exam.yaml")
    school.site.add(RENAMED, "c/02-resit.yaml")
    assert [ada.step("run", f"c/{name}/s", code="1").status_code for name in ("exam", "resit")] == [200, 403]


@pytest.mark.parametrize("old_lesson", [LAB, PRACTICE], ids=["graded", "practice"])
def test_an_exam_that_takes_a_step_from_a_deleted_lesson_is_closed_to_that_lessons_class(school, old_lesson):
    school.site.add(old_lesson)
    school.assign()
    ada = school.student("ada")
    (school.site.lessons / "c/01-l.yaml").unlink()
    school.site.add(
        LAB.replace("id: s,", "id: s, was: l/s,") + "  - {id: new, kind: code, expected: '1'}", "c/9-exam.yaml"
    )
    assert ada.step("run", "c/exam/s", code="1").status_code == 403
    school.assign("c/exam")
    assert ada.check(RIGHT, "c/exam/s")["passed"]


@pytest.mark.parametrize(
    "renamed",
    [RENAMED + "  - {id: new, kind: code, expected: '1'}", RENAMED.partition("  - {id: gaps")[0]],
    ids=["with one more step", "with one step less"],
)
def test_a_renamed_exam_stays_open_to_its_class(school, renamed):
    school.assign()
    ada = school.student("ada")
    (school.site.lessons / "c/01-l.yaml").unlink()
    school.site.add(renamed, "c/01-exam.yaml")
    ada.check(RIGHT, "c/exam/s")
    assert school.points() == {"ada": "4"}


def test_a_later_copy_that_sorts_first_does_not_take_the_class_from_a_renamed_exam(school):
    school.assign()
    ada = school.student("ada")
    (school.site.lessons / "c/01-l.yaml").unlink()
    school.site.add(RENAMED, "c/05-exam.yaml")
    assert school.points() == {"ada": "0"}
    school.site.add(RENAMED, "c/02-a-resit.yaml")
    assert [ada.step("run", f"c/{name}/s", code="1").status_code for name in ("exam", "a-resit")] == [200, 403]


def test_an_exam_that_takes_all_of_a_deleted_homework_and_adds_to_it_is_closed_to_its_class(school):
    school.site.add(PRACTICE)
    school.assign()
    ada = school.student("ada")
    (school.site.lessons / "c/01-l.yaml").unlink()
    school.site.add(RENAMED + "  - {id: new, kind: code, expected: '1'}", "c/9-exam.yaml")
    assert ada.step("run", "c/exam/new", code="1").status_code == 403


@pytest.mark.parametrize("original", [LAB, PRACTICE], ids=["graded", "practice"])
def test_a_resit_that_names_the_original_neither_hides_its_progress_nor_shares_it(school, original):
    school.site.add(original, "c/01-l.yaml")
    school.site.add(RENAMED, "c/02-resit.yaml")
    school.assign()
    ada = school.student("ada")
    ada.check(RIGHT)
    school.assign("c/resit")
    assert ada.progress() == {"c/l/s": {"best_score": 1, "attempts": 1}}
    assert [row["Points"] for row in school.export("details")] == ["4", "0"]


def test_a_rename_that_is_undone_keeps_the_work_under_both_names(school):
    assignment, ada, bob = school.assign(), school.student("ada"), school.student("bob")
    school.site.add(LAB.replace("id: s,", "id: twice, was: s,"))
    ada.check(RIGHT, "twice")
    assert school.points() == {"ada": "4", "bob": "0"}
    school.site.add(LAB)
    bob.check(RIGHT)
    assert school.points() == {"ada": "4", "bob": "4"}
    assert "other steps or points" not in words(school.page(assignment))


def test_a_step_that_absorbs_another_does_not_earn_its_points_twice(school):
    school.site.add(TWO_STEPS)
    school.assign()
    school.student("ada").check("print(1)", "a")
    school.site.add("title: T\nsteps:\n- {id: a, was: b, kind: code, expected: '1'}")
    assert school.points() == {"ada": "1"}


def test_taking_over_a_lesson_that_the_class_has_twice_is_refused_with_the_reason(school):
    school.site.add(PRACTICE)
    school.site.add(PRACTICE, "c/02-other.yaml")
    assignment, _ = school.assign(), school.assign("c/other")
    (school.site.lessons / "c/01-l.yaml").unlink()
    school.site.add(PRACTICE.replace("id: s,", "id: s, was: l/s,"), "c/02-other.yaml")
    page = school.send(f"{assignment}/times", 409, due_at=at(days=1), fix_anew="on")
    assert "which is assigned already" in words(page)


def test_opening_an_exam_for_practice_after_its_due_time_changes_no_grade_until_the_teacher_agrees(school):
    school.site.add(PUBLIC_LAB)
    school.student("ada").check(RIGHT)
    with school.database.write() as connection:
        connection.execute(update(Submission).values(arrived_at=datetime(2020, 1, 1)))
    due_at = at(days=-2)
    assignment = school.assign(due_at=due_at)
    school.site.add(PRACTICE)
    assert school.points() == {"ada": "0"}
    school.archive()
    assert school.points() == {"ada": "0"}
    school.archive(False)
    assert "Lesson changed" in words(school.page())
    take_over(school, assignment, due_at)
    assert school.points() == {"ada": "4"}


def test_a_lesson_that_becomes_graded_drops_earlier_practice_once_the_teacher_takes_that_over(either_school):
    school = either_school
    school.site.add(PRACTICE)
    ada = school.student("ada")
    ada.step("hint", number=1)
    ada.check(RIGHT)
    assignment = school.assign()
    ada.check(answer=["a", "b"], step="gaps")
    school.site.add(LAB)
    assert school.points() == {"ada": "6"}
    assert "Lesson changed" in words(school.page())
    take_over(school, assignment)
    assert [school.details("ada")[key] for key in ("Points", "Attempts", "Hints")] == ["2", "1", "0"]
    assert "Lesson changed" not in words(school.page())


def test_an_override_can_give_full_marks_when_the_points_are_fractions(site):
    site.add(LAB.replace("points: 4", "points: 0.7").replace("points: 2", "points: 0.1"))
    school = School(site)
    assignment, _ = school.assign(), school.student("ada")
    school.send(f"{assignment}/people/{school.id_of('ada')}/override", points="0.8", reason="Oral exam")
    assert school.points() == {"ada": "0.8"}
