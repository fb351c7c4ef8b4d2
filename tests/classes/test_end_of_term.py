"""An archived class is frozen, and a class keeps the grades of an account that is deleted."""

import re

import pytest
from sqlalchemy import select

from app.storage.database import Model
from tests.support.accounts import rung_user
from tests.support.school import LAB, PRACTICE, PUBLIC_LAB, RIGHT, School, at, links_on, send, words
from tests.support.server import PASSWORD


def everything(school):
    with school.database.read() as connection:
        return [connection.execute(select(table)).all() for table in Model.metadata.sorted_tables]


@pytest.mark.parametrize("lesson", [PUBLIC_LAB, PRACTICE], ids=["public", "practice"])
def test_work_after_archiving_changes_no_grade_although_the_due_time_runs(either_school, lesson):
    school = either_school
    school.site.add(lesson)
    school.assign()
    ada = school.student("ada")
    ada.check(answer=["a", "x"], step="gaps")
    school.archive()
    frozen = school.export("details")
    assert ada.check(RIGHT)["notices"] == ["Data 101 is archived, so this does not change your grade."]
    ada.step("hint", number=1)
    (guest := school.site.browser()).step("check", "gaps", answer=["a", "b"])
    guest.sign_in("ada")
    assert school.export("details") == frozen
    assert "Class archived" in words(ada.get("/learn/c/l/s"))
    assert "archived, so your grades in it are final" in words(ada.get(school.url))


def test_archiving_opens_no_solution_before_the_students_due_time(school):
    school.site.add(PUBLIC_LAB)
    school.assign()
    ada = school.student("ada")
    ada.check(RIGHT)
    school.archive()
    assert ada.step("solution").json["error"] == "The solution opens after the due time."


def test_archived_grades_do_not_depend_on_the_lesson_file(school):
    school.assign()
    school.site.add(LAB.replace("id: s,", "id: twice, was: s,"))
    school.student("ada").check(RIGHT, "twice")
    school.archive()
    school.site.add(LAB.replace("id: s,", "id: twice,").replace("graded: true", ""))
    assert school.points() == {"ada": "4"}
    school.site.add("title: Lab\nsteps:\n- {id: both, was: [s, twice, gaps], kind: code, expected: '1'}")
    assert school.points() == {"ada": "4"}


def test_an_archived_class_refuses_every_change_and_each_of_its_pages_says_so(school):
    school.site.add(LAB, "c/02-other.yaml")
    assignment = school.assign()
    school.student("ada").check(RIGHT)
    (unused,) = school.enrol("Name\nBob\n")
    join_link, eve, person = school.join_link, school.site.browser("eve"), f"/people/{school.id_of('ada')}"
    school.archive()
    before = everything(school)

    form = {"lesson": "c/other", "due_at": at(days=9), "points": "1", "reason": "R", "name": "N", "step": "s"}
    form |= {"text": "Name\nJo", "student": school.id_of("eve")}
    in_class = ["/assign", "/admit", "/roster", "/enrol", "/links", "/joining", person, f"{person}/remove"]
    in_class.append(f"{person}/free")
    in_assignment = ["/times", "/delete", "/regrade", "/regrade/finish", f"{person}/extension", f"{person}/override"]
    for path in (*in_class, f"/people/{school.id_of('bob')}/link", *(assignment + path for path in in_assignment)):
        assert "Data 101 is archived" in words(school.send(path, 409, **form)), path
    assert school.advance(assignment).status_code == 409
    assert "no longer admits anybody" in words(eve.get(unused))
    send(eve, unused, 409, password=PASSWORD)
    send(eve, unused, 409, own_account="")
    send(eve, join_link, 404, name="Eve")
    assert everything(school) == before

    pages = ["", "/gradebook", "/people", "/assign", "/settings", person]
    for path in (*pages, *(assignment + path for path in ("", "/times", "/regrade", person))):
        page = school.page(path)
        assert "This class is archived" in words(page), path
        forms = re.findall(r'<form[^>]* method="post"[^>]*>', page.text.partition("<main")[2])
        assert [form for form in forms if not re.search(r'/(settings|1/delete|\d/link)"', form)] == [], path


def test_a_class_that_is_reopened_goes_on(school):
    school.assign()
    ada, (link,) = school.student("ada"), school.enrol("Name\nBob\n")
    school.archive()
    school.archive(False)
    ada.check(RIGHT)
    school.welcome(link).check(answer=["a", "b"], step="gaps")
    assert school.points() == {"ada": "4", "bob": "2"}


def test_a_student_of_an_archived_class_can_still_get_a_new_password(school):
    (link,) = school.enrol("Name\nBob\n")
    school.welcome(link)
    school.archive()
    (reset, *_) = links_on(school.send(f"/people/{school.id_of('bob')}/link", 200))
    assert school.welcome(reset).get("/api/session").json["user"] == "bob"


def test_taking_a_seat_with_ones_own_account_leaves_an_archived_class_as_it_is(school):
    old, roster = School(school.site, school.teacher, name="Last year"), "Name,Email\nBob,bob@example.org\n"
    assignment, (link,) = old.assign(), old.enrol(roster)
    old.send(f"{assignment}/people/{old.id_of('bob')}/override", points="3", reason="On paper")
    school.enrol(roster, 303)
    school.assign()
    old.archive()
    send(own := school.site.browser("robert"), link, own_account="")
    own.check(RIGHT)
    assert (old.points(), school.points()) == ({"bob": "3"}, {"robert": "4"})


@pytest.mark.parametrize("by", ["the student", "the operator"])
def test_a_deleted_account_leaves_its_name_and_grades_and_nothing_else(either_school, by):
    school = either_school
    school.site.add(LAB, "c/02-other.yaml")
    school.assign()
    second = school.assign("c/other")
    ada = school.student("lovelace", "Ada")
    ada.check(f"{RIGHT}  # private")
    school.send(f"/people/{school.id_of('lovelace')}", name="Ada", number="1815", email="countess@example.org")
    school.send(f"{second}/people/{school.id_of('lovelace')}/override", points="5", reason="Illness")
    school.archive()
    if by == "the student":
        assert ada.call("DELETE", "/api/account", password=PASSWORD).status_code == 200
    else:
        rung_user(school.site, "delete", "lovelace", "--yes")

    assert school.page("/gradebook.csv").text.splitlines()[1:] == ["Ada,,,,4,5,9"]
    assert [row["Points"] for row in school.export("details")] == ["4", "5"]
    assert "Ada Account deleted 9 4 5" in words(school.page("/gradebook?search=ada"))
    assert re.findall("private|lovelace|countess|Illness|'1815'", str(everything(school))) == []

    record = re.search(r'name="student" value="(\d+)"', school.page("/people").text)[1]
    School(school.site, "other").send("/former/erase", student=record)
    assert len(school.export()) == 1
    school.send("/former/erase", student=record)
    assert school.export() == []


def test_a_class_keeps_nothing_of_somebody_who_was_removed_before_they_deleted_their_account(school):
    school.assign()
    ada = school.student("ada")
    ada.check(RIGHT)
    school.send(f"/people/{school.id_of('ada')}/remove")
    ada.call("DELETE", "/api/account", password=PASSWORD)
    assert school.export() == []
