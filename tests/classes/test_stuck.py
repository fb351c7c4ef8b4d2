"""Where the class is stuck."""

import re

from sqlalchemy import select

from app.progress.models import Mark
from tests.support.school import PUBLIC_LAB, RIGHT, words


def test_wrong_answers_are_grouped_by_what_they_do_and_ranked_by_students(either_school):
    school = either_school
    school.site.add(PUBLIC_LAB)
    school.site.browser("outsider").check("print(m)")
    assignment = school.assign()
    ada, bob, cy, _ = map(school.student, ("ada", "bob", "cy", "di"))
    for code in ("print(m)", "print(m)", "print(m)", "print(n)", RIGHT, "print(m)"):
        ada.check(code)
    bob.check("print(n + 0, end='  ')")
    cy.check(RIGHT)
    bob.check(answer=["a", "x"], step="gaps")

    double, _, gaps = words(school.page(assignment)).partition("Gaps")
    assert "Pass rate 67% Passed 2 Still stuck 1 Not begun 1 Attempts to pass, median 3 Still stuck: Bob " in double
    output, _, error = double.partition("1 student NameError: name 'm' is not defined 3 attempts")
    assert "2 students 2 2 attempts. The latest is by Bob . Still stuck after it: Bob print ( n + 0" in output
    assert "print ( m ) They were told:" in error
    assert "1 student a x" in gaps


def test_wrong_values_are_grouped_by_the_messages_id_and_not_by_its_wording(either_school):
    school = either_school
    school.site.add("title: Lab\nsteps: [{id: s, kind: code, solution: x = 5, inspect: x}]")
    assignment = school.assign()
    told = {school.student(name).check(code)["feedback"] for name, code in (("ada", "x = 71"), ("bob", "x = 83"))}
    school.student("cy").check("x = 'five'")
    page = words(school.page(assignment))
    assert len(told) == 2
    assert re.findall(r"(\d) students? (?!is|are)", page) == ["2", "1"]


def test_a_mark_keeps_the_id_and_parameters_of_its_message(either_school):
    school = either_school
    school.site.add("title: Lab\nsteps: [{id: s, kind: code, solution: x = 'a', inspect: x}]")
    told = school.student("ada").check("x = '100% \\0'")["feedback"]
    with school.site.services.database.read() as connection:
        stored = connection.scalar(select(Mark.feedback))
    assert stored == told
    assert "100%" in told
    assert not any("100" in id for id in stored.ids())


def test_a_long_list_of_those_who_are_stuck_is_cut_short_with_a_link_to_all(school):
    assignment = school.assign()
    for number in range(21):
        school.student(f"student{number:02}").check(answer=["x", "y"], step="gaps")
    assert "Student19 · Show all 21" in words(school.page(assignment))
    assert "Student19 · Student20 The commonest" in words(school.page(f"{assignment}?stuck=2"))


def test_a_failed_hidden_case_leaves_nothing_of_itself_in_the_students_export(school):
    school.site.add("""
        title: Lab
        steps: [{id: s, kind: code, solution: print(len(input())), cases: [{stdin: a}, {hidden: true, stdin: SECRET}]}]
    """)
    assignment, ada = school.assign(), school.student("ada")
    ada.check("t = input(); print(1 if t == 'a' else t)")
    ada.check("t = input(); print({'a': 1}[t])")
    assert "SECRET" not in ada.get("/account/export").text
    assert "On a hidden case" in words(school.page(assignment))
