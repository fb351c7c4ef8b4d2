"""Mending a wrong test."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from sqlalchemy import func, select

from app.cli import main
from app.grading.models import Regrade
from app.kinds.code import CodeStep
from app.progress.models import Mark, Submission
from app.server import server_file
from tests.support.school import LAB, PRACTICE, PUBLIC_LAB, RIGHT, School, words

WRONG_LAB = PUBLIC_LAB.replace("print(2 * n)", "print(3 * n)")


def with_wrong_verdicts(school):
    school.site.add(WRONG_LAB)
    outsider = school.site.browser("out")
    outsider.check(RIGHT)
    assignment = school.assign()
    for username, code in (("ada", RIGHT), ("bob", "print(6)"), ("cy", "print(0)")):
        school.student(username).check(code)
    school.site.add(PUBLIC_LAB)
    return assignment, outsider


@pytest.mark.parametrize(("how", "ada", "bob"), [("all", "4", "0"), ("only_raise", "4", "4"), ("discard", "0", "4")])
def test_a_regrade_shows_whose_grade_changes_before_any_does(either_school, how, ada, bob):
    school = either_school
    assignment, outsider = with_wrong_verdicts(school)
    assert "after 3 attempts had been checked" in words(school.page(assignment))
    page = school.preview_regrade(assignment)
    assert "3 attempts checked: 1 with a higher score, 1 with a lower one" in words(page)
    assert "Now After If none is lowered Ada 0 4 4 Bob 4 0 4 Apply" in words(page)
    assert school.points() == {"ada": "0", "bob": "4", "cy": "0"}
    school.finish_regrade(assignment, page, how)
    assert school.points() == {"ada": ada, "bob": bob, "cy": "0"}
    assert outsider.progress()["c/l/s"]["best_score"] == 0
    school.finish_regrade(assignment, page, "all", 409)


def test_the_former_verdict_is_kept_and_the_attempt_keeps_its_time(school):
    assignment, _ = with_wrong_verdicts(school)
    ada = school.site.browser()
    ada.sign_in("ada")
    (before,) = ada.get("/account/export").json["attempts"]
    school.finish_regrade(assignment, school.preview_regrade(assignment), "all")
    assert "had been checked" not in words(school.page(assignment))
    assert re.search(
        "Passed .* Regraded .* it scored 0%", words(school.page(f"{assignment}/people/{school.id_of('ada')}"))
    )
    data = ada.get("/account/export").json
    assert [(one["score"], one["arrived_at"]) for one in data["attempts"]] == [(1, before["arrived_at"])]
    assert [one["score"] for one in data["former_verdicts"]] == [0]


def test_an_unfinished_outdated_or_superseded_regrade_cannot_be_applied(school):
    assignment, _ = with_wrong_verdicts(school)
    school.send(f"{assignment}/regrade", step="s")
    first = school.page(f"{assignment}/regrade")
    assert "not checked every attempt" in words(school.finish_regrade(assignment, first, "all", 409))
    second = school.preview_regrade(assignment)
    assert "an earlier regrade" in words(school.finish_regrade(assignment, first, "all", 409))
    school.site.add(WRONG_LAB.replace("3 * n", "10 * n"))
    assert "changed again" in words(school.finish_regrade(assignment, second, "all", 409))
    assert school.points() == {"ada": "0", "bob": "4", "cy": "0"}


def test_a_step_that_is_still_broken_stops_the_regrade(school):
    assignment, _ = with_wrong_verdicts(school)
    school.site.add(LAB.replace("2 * n", "n / 0"))
    school.send(f"{assignment}/regrade", step="s")
    assert "still broken: the code raises ZeroDivisionError" in school.advance(assignment).json["error"]


def test_an_answer_that_the_step_no_longer_takes_keeps_its_verdict(school):
    assignment = school.assign()
    school.student("ada").check(answer=["a", "b"], step="gaps")
    school.site.add(LAB.replace("____ and ____, answers: [a, b]", "only ____, answers: [a]"))
    page = school.preview_regrade(assignment, "gaps")
    assert "keep their verdicts: 1" in words(page)
    school.finish_regrade(assignment, page, "all")
    assert school.points() == {"ada": "2"}


def test_a_step_that_uses_another_runs_on_the_code_that_the_student_had_then(site):
    lesson = """
        title: T
        steps:
          - {id: first, kind: code, solution: "x = 1", inspect: x}
          - {id: s, kind: code, uses: first, solution: print(ANSWER)}
    """
    site.add(lesson.replace("ANSWER", "x + 5"))
    school = School(site)
    assignment, ada = school.assign(), school.student("ada")
    ada.check("x = 1; y = 2", "first")
    ada.check("print(y)")
    ada.check("x = 1", "first")
    site.add(lesson.replace("ANSWER", "x + 1"))
    school.finish_regrade(assignment, school.preview_regrade(assignment), "all")
    assert school.points() == {"ada": "2"}


def test_a_step_that_uses_a_mended_one_builds_on_the_answer_that_now_passes(site):
    lesson = """
        title: T
        steps:
          - {id: first, kind: code, solution: "x = VALUE", inspect: x}
          - {id: s, kind: code, uses: first, solution: print(x)}
    """
    site.add(lesson.replace("VALUE", "5"))
    school = School(site)
    assignment, ada = school.assign(), school.student("ada")
    for code, step in (("x = 1", "first"), ("x = 5", "first"), ("print(x)", "s")):
        ada.check(code, step)
    site.add(lesson.replace("VALUE", "1"))
    school.finish_regrade(assignment, school.preview_regrade(assignment, ["first", "s"]), "all")
    assert school.points() == {"ada": "2"}


@pytest.mark.parametrize("lesson", [LAB, PRACTICE], ids=["graded", "practice"])
def test_a_regrade_in_one_class_leaves_the_same_students_grade_in_another_untouched(either_school, lesson):
    one, other = either_school, School(either_school.site, either_school.teacher, name="Data 102")
    one.site.add(lesson.replace("2 * n", "3 * n"))
    ours, theirs, bob = one.assign(), other.assign(), one.student("bob")
    other.student("bob", browser=bob)
    bob.check("print(6)")
    one.site.add(lesson)
    one.regrade(ours)
    assert (one.points(), other.points()) == ({"bob": "0"}, {"bob": "4"})
    work = f"/people/{one.id_of('bob')}"
    assert ["Regraded" in words(one.page(assignment + work)) for assignment in (ours, theirs)] == [True, False]
    assert ["had been checked" in words(one.page(assignment)) for assignment in (ours, theirs)] == [False, True]

    page = other.preview_regrade(theirs)
    assert "Bob 4 0" in words(page)
    other.finish_regrade(theirs, page, "all")
    assert other.points() == {"bob": "0"}


def test_mending_a_used_step_or_a_data_file_calls_for_a_regrade_and_editing_prose_does_not(site):
    lesson = """
        title: T
        steps:
          - {id: first, kind: example, text: PROSE, files: n.txt, code: "x = int(open('n.txt').read()) + ONE"}
          - {id: s, kind: code, title: Second, text: PROSE, uses: first, solution: print(x)}
    """
    data = site.add("1", "c/n.txt")
    site.add(lesson.replace("ONE", "1"))
    school = School(site)
    assignment = school.assign()
    school.student("ada").check("print(3)")
    school.student("bob").check("print(12)")

    site.add(lesson.replace("ONE", "1").replace("PROSE", "Better words."))
    assert "had been checked" not in words(school.page(assignment))
    for mend, points in (
        (lambda: site.add(lesson.replace("ONE", "2")), {"ada": "1", "bob": "0"}),
        (lambda: data.write_text("10"), {"ada": "0", "bob": "1"}),
    ):
        mend()
        assert "after 2 attempts had been checked" in words(school.page(assignment))
        assert 'value="s" checked' in school.page(f"{assignment}/regrade").text
        school.regrade(assignment)
        assert school.points() == points


def test_attempts_at_a_bad_edit_are_due_for_a_regrade_although_the_restored_version_had_one(either_school):
    school = either_school
    assignment, _ = with_wrong_verdicts(school)
    school.regrade(assignment)
    school.site.add(WRONG_LAB)
    school.student("di").check(RIGHT)
    school.site.add(PUBLIC_LAB)
    assert "after 1 attempt had been checked" in words(school.page(assignment))


def test_a_check_that_is_recorded_after_a_regrade_began_is_still_due_for_one(school, monkeypatch):
    school.site.add(WRONG_LAB)
    assignment, ada, grade = school.assign(), school.student("ada"), CodeStep.grade

    def mend_and_regrade():
        school.site.add(PUBLIC_LAB)
        school.regrade(assignment)

    def grade_during_the_regrade(*arguments):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as pool:
            pool.submit(mend_and_regrade).result()
        return grade(*arguments)

    monkeypatch.setattr(CodeStep, "grade", grade_during_the_regrade)
    assert not ada.check(RIGHT)["passed"]
    assert "after 1 attempt had been checked" in words(school.page(assignment))


def test_verdicts_that_a_regrade_left_standing_are_not_due_again_even_after_a_rename(either_school):
    school = either_school
    assignment, _ = with_wrong_verdicts(school)
    school.regrade(assignment, how="only_raise")
    school.site.add(PUBLIC_LAB.replace("id: s,", "id: twice, was: s,"))
    assert "had been checked" not in words(school.page(assignment))
    school.site.add(WRONG_LAB.replace("3 * n", "5 * n"))
    assert "after 3 attempts had been checked" in words(school.page(assignment))


def test_a_regrade_also_covers_a_used_step_that_gives_no_points(site):
    lesson = """
        title: T
        steps:
          - {id: first, kind: code, points: 0, solution: "x = VALUE", inspect: x}
          - {id: s, kind: code, uses: first, solution: print(x)}
    """
    site.add(lesson.replace("VALUE", "5"))
    school = School(site)
    assignment, ada = school.assign(), school.student("ada")
    for code, step in (("x = 1", "first"), ("x = 5", "first"), ("print(x)", "s")):
        ada.check(code, step)
    site.add(lesson.replace("VALUE", "1"))
    school.regrade(assignment)
    assert school.points() == {"ada": "1"}


def test_a_lesson_file_that_does_not_load_is_never_regraded_with_its_last_good_version(school):
    assignment, _ = with_wrong_verdicts(school)
    page = school.preview_regrade(assignment)
    school.site.add(PUBLIC_LAB.replace("hints:", "hnits:"))
    refusal = 'until its file is mended. 01-l.yaml:6: unknown key "hnits"'
    assert refusal in words(school.finish_regrade(assignment, page, "all", 409))
    assert refusal in school.advance(assignment).json["error"]
    school.finish_regrade(assignment, page, "discard")
    assert refusal in words(school.page(f"{assignment}/regrade"))
    assert words(school.send(f"{assignment}/regrade", 409, step="s")).count(refusal) == 1
    result = command(school, "c/l", "--yes", "--lessons", str(school.site.lessons))
    assert (result.exit_code, "01-l.yaml:6:" in result.output, "is mended" in result.output) == (1, True, True)
    assert school.points() == {"ada": "0", "bob": "4", "cy": "0"}


def test_a_regrade_adds_marks_and_changes_no_submission_or_mark(either_school):
    school = either_school
    assignment, _ = with_wrong_verdicts(school)

    def stored():
        with school.database.read() as connection:
            return [connection.execute(select(table).order_by(table.id)).all() for table in (Submission, Mark)]

    submissions, marks = stored()
    school.regrade(assignment)
    school.regrade(assignment)  # which finds nothing new
    after = stored()
    assert (after[0], after[1][: len(marks)]) == (submissions, marks)
    assert [(mark.source, mark.given_by, mark.score) for mark in after[1][len(marks) :]] == [
        ("regrade", "teacher", score) for score in (1, 0, 0)
    ]


def test_the_command_leaves_an_archived_class_its_grades(either_school, runner):
    school = either_school
    with_wrong_verdicts(school)
    school.archive()
    with published(school, runner.address, runner.token):
        assert "Data 101 is archived, and keeps its grades." in command(school, "c/l", "--yes").stdout
    assert school.points() == {"ada": "0", "bob": "4", "cy": "0"}


def test_the_command_leaves_the_class_of_a_lesson_that_a_step_was_only_copied_from(school, runner):
    school.assign()
    school.student("ada").check(RIGHT)
    school.site.add(WRONG_LAB.replace("id: s,", "id: s, was: l/s,"), "c/02-copy.yaml")
    with published(school, runner.address, runner.token):
        assert "In Data 101" not in command(school, "c/copy", "--yes").stdout
    assert school.points() == {"ada": "4"}


def published(school, *runner):
    return server_file.published(
        school.site.settings.data, server_file.ServerInfo(lessons=school.site.lessons, runner=runner)
    )


def command(school, *arguments):
    folders = ["--data", str(school.site.settings.data)]
    environment = {"RUNG_DATABASE_URL": school.site.settings.database_url}
    return CliRunner().invoke(main, ["regrade", *arguments, *folders], env=environment, catch_exceptions=False)


def test_the_command_regrades_everybody_through_the_live_servers_runner(either_school, runner):
    school = either_school
    _, outsider = with_wrong_verdicts(school)
    with published(school, runner.address, runner.token):
        assert command(school, "c/l", "--dry-run").stdout.splitlines() == [
            "In Data 101, out of 6:",
            "  Ada (ada): 0 -> 4",
            "  Bob (bob): 4 -> 0",
            "Outside any class, out of 6:",
            "  out: 0 -> 4",
            "4 attempts checked: 2 with a higher score, 1 with a lower one.",
            "Nothing has changed.",
        ]
        assert school.points() == {"ada": "0", "bob": "4", "cy": "0"}
        assert "Bob" not in command(school, "c/l/s", "--yes", "--only-raise").stdout
    assert not (school.site.settings.data / "sandbox").exists()
    assert school.points() == {"ada": "4", "bob": "4", "cy": "0"}
    assert outsider.progress()["c/l/s"]["best_score"] == 1
    with school.database.read() as connection:
        assert connection.scalar(select(func.count(Regrade.id))) == 0


def test_the_command_starts_a_runner_of_its_own_if_the_server_has_stopped(school):
    with_wrong_verdicts(school)
    with published(school, "@gone", "token"):
        pass
    assert command(school, "c/l", "--yes").exit_code == 0
    assert school.points() == {"ada": "4", "bob": "0", "cy": "0"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["c/k", "--yes"], "Did you mean c/l?"),
        (["c/l/x", "--yes"], "It has: intro, s, gaps"),
        (["c/l"], "--dry-run or --yes"),
    ],
)
def test_the_command_says_what_is_wrong_with_its_arguments(school, arguments, message):
    result = command(school, *arguments, "--lessons", str(school.site.lessons))
    assert (result.exit_code, message in result.output) == (2, True)
