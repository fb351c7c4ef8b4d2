"""The grade is the best attempt that arrived in time."""

import csv
import io
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event, update

from app.classes import clock
from app.grading.models import Entry
from app.learning import receipts
from app.progress.models import Submission
from app.teaching import spreadsheet
from app.text.refusals import RefusalError
from tests.support.school import LAB, RIGHT, School, at, words


def backdate(school, time):
    with school.database.write() as connection:
        for table in (Submission, Entry):
            connection.execute(update(table).values(arrived_at=time))


def test_late_work_is_kept_and_shown_and_counts_after_an_extension(either_school):
    school = either_school
    assignment, ada = school.assign(due_at=at(hours=-1)), school.student("ada")
    ada.check(answer=["a", "x"], step="gaps")
    backdate(school, datetime(2020, 1, 1))
    assert ada.check(RIGHT)["late"] is True
    assert [school.details("ada")[key] for key in ("Points", "With late work", "Out of")] == ["1", "5", "6"]
    work = f"{assignment}/people/{school.id_of('ada')}"
    assert "5 with late work" in words(school.page("/gradebook"))
    assert "Late print ( 2 * n )" in words(school.page(work))

    school.send(f"{work}/extension", due_at=at(hours=1))
    assert ada.check("print(0)")["late"] is False
    assert [school.details("ada")[key] for key in ("Points", "With late work")] == ["5", ""]
    assert "Extended 5 of 6 points" in words(ada.get(school.url))
    school.send(f"{work}/extension", undo="")
    assert school.points() == {"ada": "1"}


@pytest.mark.parametrize(("arrival", "points"), [("21:59:59.999", "4"), ("22:00:00", "0")])
def test_the_due_time_is_in_the_classs_zone_and_its_whole_minute_counts(site, arrival, points):
    site.add(LAB)
    school = School(site, zone="Europe/Berlin")
    school.assign(due_at="2025-07-01T23:59")
    school.student("ada").check(RIGHT)
    backdate(school, datetime.fromisoformat(f"2025-07-01T{arrival}"))
    assert school.points() == {"ada": points}
    assert "Tue 1 Jul 2025, 23:59 CEST" in words(school.page())


def test_an_hour_that_the_clocks_skip_is_refused_and_one_that_they_repeat_is_the_later():
    with pytest.raises(RefusalError, match="skip 02:30"):
        clock.read("2027-03-28T02:30", "Europe/Berlin", "it")
    assert clock.read("2027-10-31T02:30", "Europe/Berlin", "it") == datetime(2027, 10, 31, 1, 30)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"due_at": "tomorrow"}, "as a date and a time"),
        ({"due_at": "0027-01-01T10:00"}, "Check the year"),
        ({"opens_at": "2031-01-01T10:00"}, "comes before the opening"),
        ({"lesson": "c/none"}, "Choose one or more lessons"),
    ],
)
def test_a_bad_assignment_is_refused_with_the_reason_and_the_form_keeps_what_was_typed(school, fields, message):
    fields = {"lesson": "c/l", "due_at": "2030-01-01T10:00", **fields}
    page = school.send("/assign", 400, **fields)
    assert message in words(page)
    assert f'value="{fields["due_at"]}"' in page.text


def test_a_check_that_we_put_off_with_a_503_keeps_its_time_of_arrival(school, monkeypatch):
    school.assign(due_at="2030-01-01T10:00")
    ada, bob, due = school.student("ada"), school.student("bob"), datetime(2030, 1, 1, 10)
    monkeypatch.setattr(receipts, "now", lambda: due)
    with monkeypatch.context() as busy:
        busy.setattr(school.site.services.waiting_room._seats, "_value", 0)
        receipt = ada.step("check", code=RIGHT).headers["Rung-Receipt"]

    def is_late(browser, code, minutes, receipt=receipt):
        monkeypatch.setattr(receipts, "now", lambda: due + timedelta(minutes=minutes))
        headers = {"X-CSRFToken": browser.token, "Rung-Receipt": receipt}
        return browser.client.post("/api/steps/c/l/s/check", json={"code": code}, headers=headers).json["late"]

    assert is_late(bob, RIGHT, 2)
    assert is_late(ada, "print(4)", 2)
    assert is_late(ada, RIGHT, 2, receipt.replace("10:00", "09:00"))
    assert is_late(ada, RIGHT, 11)
    assert not is_late(ada, RIGHT, 2)
    assert school.points() == {"ada": "4", "bob": "0"}


def test_an_assignment_keeps_its_steps_and_points_until_the_teacher_takes_over_new_ones(school):
    assignment, ada = school.assign(), school.student("ada")
    school.site.add(LAB.replace("points: 4", "points: 10") + "  - {id: new, kind: code, expected: '1'}\n")
    ada.check(RIGHT)
    ada.check("print(1)", "new")
    assert school.points() == {"ada": "4"}
    assert "other steps or points" in words(school.page(assignment))
    school.send(f"{assignment}/times", due_at=at(days=1), fix_anew="on")
    assert [school.details("ada")[key] for key in ("Points", "Out of")] == ["11", "13"]


def test_grades_and_the_lock_follow_a_renamed_lesson_and_outlast_a_deleted_one(school):
    assignment, ada = school.assign(), school.student("ada")
    ada.check(answer=["a", "b"], step="gaps")
    (school.site.lessons / "c/01-l.yaml").unlink()
    renamed = LAB.replace("id: s,", "id: twice, was: l/s,").replace("id: gaps,", "id: gaps, was: l/gaps,")
    path = school.site.add(renamed, "c/01-lab.yaml")
    ada.check(RIGHT, "c/lab/twice")
    assert school.points() == {"ada": "6"}
    assert school.site.browser("eve").step("check", "c/lab/twice", code=RIGHT).status_code == 403

    school.send(f"{assignment}/times", due_at=at(days=1), fix_anew="on")
    path.unlink()
    assert school.points() == {"ada": "6"}
    assert "no longer on the server" in words(school.page(assignment))
    assert "6 of 6 points" in words(ada.get(school.url))


def test_an_override_needs_a_reason_is_shown_to_the_student_and_leaves_a_record(either_school):
    school = either_school
    assignment, ada = school.assign(), school.student("ada")
    ada.check(RIGHT)
    work = f"{assignment}/people/{school.id_of('ada')}"
    for fields in ({"points": "5"}, {"points": "7", "reason": "x"}, {"points": "nan", "reason": "x"}, {"reason": "x"}):
        school.send(f"{work}/override", 400, **fields)
    school.send(f"{work}/override", points="0", reason="Copied <b>it</b>")
    assert school.points() == {"ada": "0"}
    assert "Copied <b>it</b> Overridden 0 of 6" in words(ada.get(school.url))
    assert ada.get("/account/export").json["overrides"][0]["reason"] == "Copied <b>it</b>"
    school.send(f"{work}/override", undo="")
    assert school.points() == {"ada": "4"}
    assert "0 points: Copied <b>it</b> teacher," in words(school.page(work))


def test_the_gradebook_counts_attempts_hints_and_solutions_seen_before_passing(school):
    school.site.add(LAB.replace("graded: true", ""))
    school.assign()
    ada, bob = school.student("ada"), school.student("bob")
    ada.check("print(0)")
    ada.step("hint", number=1)
    ada.step("solution")
    ada.check(RIGHT)
    bob.check(RIGHT)
    bob.step("solution")
    page = words(school.page("/gradebook"))
    assert "Ada ada 4 4 2 attempts, 1 hint Saw 1 solution Bob bob 4 4 1 attempt" in page
    assert page.count("Saw") == 1


def test_a_student_who_is_removed_and_comes_back_has_their_grade_again(school):
    assignment, ada = school.assign(), school.student("ada")
    school.send(f"{assignment}/people/{school.id_of('ada')}/override", points="3", reason="Oral exam")
    school.send(f"/people/{school.id_of('ada')}/remove")
    assert school.points() == {}
    school.student("ada", browser=ada)
    assert school.points() == {"ada": "3"}


def test_the_pages_take_as_many_queries_for_a_large_class_as_for_a_small_one(school):
    assignment = school.assign()
    school.student("ada").check("print(0)")
    queries = []
    event.listen(school.database.engine, "before_cursor_execute", lambda *_: queries.append(1))

    def counts():
        for path in ("", "/gradebook", "/gradebook.csv", "/people", assignment):
            queries.clear()
            school.page(path)
            yield len(queries)

    small = list(counts())
    for number, link in enumerate(school.enrol("Name\n" + "".join(f"Student {n}\n" for n in range(200)))[:3]):
        school.site.add(LAB, f"c/{number + 2}-l{number}.yaml")
        school.assign(f"c/l{number}")
        school.welcome(link).check(f"print({number})")
    assert list(counts()) == small
    assert len(school.export()) == 201
    assert [school.page(f"/gradebook?{query}").text.count('scope="row"') for query in ("", "page=2", "search=ADA")] == [
        150,
        51,
        1,
    ]


def test_the_export_opens_in_a_spreadsheet_with_names_as_text(school):
    school.assign()
    school.student("ada", "=1+1").check(RIGHT)
    school.enrol('Name,ID\n"Müller, Zoë",00123\n')
    assert school.page("/gradebook.csv").data.decode().splitlines() == [
        "\ufeffName,Student number,Email,Username,Lab (of 6),Total (of 6)",
        "'=1+1,,,ada,4,4",
        '"Müller, Zoë",\'00123,,muller.zoe,,0',
    ]
    assert spreadsheet.as_csv([["a,b", 2.5]], decimal_comma=True).decode("utf-8-sig") == "a,b;2,5\r\n"


@given(st.lists(st.text("=+-@;,\"' a1"), min_size=1, max_size=3), st.booleans(), st.sampled_from(",;"))
def test_no_cell_starts_a_formula_wherever_the_spreadsheet_splits(texts, decimal_comma, delimiter):
    text = spreadsheet.as_csv([["x", *texts]], decimal_comma=decimal_comma).decode("utf-8-sig")
    cells = next(csv.reader(io.StringIO(text), delimiter=delimiter))
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_an_extension_outlasts_a_mistyped_due_time_and_never_takes_time_away(school):
    assignment, ada = school.assign(due_at="2020-01-01T10:00"), school.student("ada")
    school.send(f"{assignment}/people/{school.id_of('ada')}/extension", due_at="2099-01-01T10:00")
    ada.check(RIGHT)
    for due_at, own in (("2099-06-01T10:00", "2099-06-01 10:00"), ("2020-01-01T10:00", "2099-01-01 10:00")):
        school.send(f"{assignment}/times", due_at=due_at, confirmed_due=due_at)
        assert [school.details("ada")[key] for key in ("Due", "Points")] == [own, "4"]


def test_a_teacher_can_give_one_student_more_attempts(school):
    assignment, ada = school.assign(due_at="2099-01-01T10:00"), school.student("ada")
    assert [ada.step("check", "gaps", answer=["x", "y"]).status_code for _ in range(3)] == [200, 200, 403]
    extension = f"{assignment}/people/{school.id_of('ada')}/extension"
    for refused in ("0", "-1", "many"):
        school.send(extension, 400, due_at="2099-01-01T10:00", extra_attempts=refused)
    school.send(extension, due_at="2099-01-01T10:00", extra_attempts="1")
    assert ada.check(answer=["a", "b"], step="gaps")["attempts_left"] == 0
    assert school.points() == {"ada": "2"}


def test_a_step_that_moves_to_another_lesson_still_earns_its_points(school):
    school.assign()
    rest, _, gaps = LAB.partition("  - {id: gaps,")
    school.site.add(rest)
    school.site.add("title: More\nsteps:\n  - {id: gaps, was: l/gaps," + gaps, "c/02-more.yaml")
    school.student("ada").check(answer=["a", "b"], step="c/more/gaps")
    assert school.points() == {"ada": "2"}
    school.assign("c/more")
    assert [row["Points"] for row in school.export("details")] == ["2", "2"]


@pytest.mark.parametrize(("answer", "points"), [("scale to 6", ["5.4", "2.4", "4.8"]), ("cap at 6", ["6", "4", "6"])])
def test_taking_over_another_total_asks_what_becomes_of_overrides(either_school, answer, points):
    school = either_school
    school.site.add(LAB.replace("points: 4", "points: 8"))
    assignment = school.assign(due_at="2099-01-01T10:00")
    for name, override in (("ada", "9"), ("bob", "4")):
        school.student(name)
        school.send(f"{assignment}/people/{school.id_of(name)}/override", points=override, reason="Oral exam")
    (cy := school.student("cy")).check(RIGHT)
    cy.call("DELETE", "/api/account", password="correct horse")
    school.site.add(LAB)

    form = {"due_at": "2099-02-01T10:00", "fix_anew": "on"}
    question = words(school.send(f"{assignment}/times", 409, **form))
    assert "9 of 10 becomes 5.4 of 6" in question
    assert "9 of 10 becomes 6 of 6" in question
    school.send(f"{assignment}/times", 409, **form, fixed_points="scale to 7")  # asked before another edit
    assert [school.details("ada")[key] for key in ("Points", "Out of", "Due")] == ["9", "10", "2099-01-01 10:00"]
    for _ in range(2):  # a double click scales once
        school.send(f"{assignment}/times", **form, fixed_points=answer)
    assert [row["Points"] for row in school.export("details")] == points
    assert school.details("ada")["Override reason"] == "Oral exam"


def test_a_due_time_that_is_long_past_is_asked_about_once(school):
    past, other = at(days=-365), at(days=-366)
    assert "has passed, so all work from now on" in words(school.send("/assign", 409, lesson="c/l", due_at=past))
    school.send("/assign", 409, lesson="c/l", due_at=other, confirmed_due=past)
    assert "Nothing is assigned yet" in words(school.page())
    assignment = school.assign(due_at=past)
    school.send(f"{assignment}/times", due_at=past, open_to_all="on")
    school.send(f"{assignment}/times", 409, due_at=other)
