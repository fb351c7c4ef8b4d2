"""Rosters make accounts, and never claim one."""

import re
from datetime import datetime

import pytest
from sqlalchemy import update

from app.accounts.models import Link
from tests.support.school import RIGHT, School, links_on, send, words

ROSTER = "Name;Student ID;E-mail\nDoe, Jo;1;jo@example.org\nRoe, Al;2;al@example.org\n"


def usernames(school):
    return {row["Name"]: row["Username"] for row in school.export()}


def test_a_preview_changes_nothing_and_each_link_signs_its_student_in_once(either_school):
    school = either_school
    assert "2 students, 2 new accounts" in words(school.preview(ROSTER))
    assert school.export() == []
    link = school.enrol(ROSTER)[0]
    stranger = school.site.browser()
    assert [stranger.get(link).status_code for _ in range(2)] == [200, 200]  # looking spends nothing
    send(stranger, link, 400, password="short")
    jo = school.welcome(link)
    assert jo.get("/api/session").json["user"] == "jo"
    assert "Data 101" in words(jo.get(school.url))
    send(stranger, link, 410, password="another password")
    assert stranger.sign_in("jo").status_code == 200


def test_a_link_expires_and_new_ones_replace_only_those_never_used(school):
    first, second = school.enrol(ROSTER)
    school.welcome(first)
    seen = re.search(r'name="seen" value="([^"]*)"', school.page("/people").text)[1]
    (renewed,) = links_on(school.send("/links", 200, seen=seen))
    school.send("/links", 409, seen=seen)  # a reload
    assert [school.site.browser().get(link).status_code for link in (second, renewed)] == [410, 200]
    with school.database.write() as connection:
        connection.execute(update(Link).values(expires_at=datetime(2020, 1, 1)))
    send(school.site.browser(), renewed, 410, password="correct horse")


def test_a_roster_that_names_somebody_elses_account_makes_another(school):
    stranger = school.site.browser("jo")
    School(school.site, "other").enrol(ROSTER)
    assert "jo3 in place of JO" in words(school.preview("Name,Username\nJo Doe,JO\n")).replace("JO3", "jo3")
    school.enrol(ROSTER)
    assert usernames(school) == {"Doe, Jo": "jo3", "Roe, Al": "al2"}
    assert stranger.get(school.url).status_code == 404


def test_uploading_again_adds_only_the_new_and_brings_details_up_to_date(school):
    school.student("ann", "Ann Poe")
    school.enrol(ROSTER)
    school.enrol(ROSTER, 303)
    changed = ROSTER.replace("Roe, Al", "Moe, Al") + "Poe, Ann;3;\nDoe, Jo;4;jo.doe@example.org\nSkip, Me;5;\n"
    assert len(school.enrol(changed, leave_out="6", **school.answer(3, "al", "them"))) == 1
    assert [(row["Name"], row["Student number"], row["Username"]) for row in school.export()] == [
        ("Doe, Jo", "1", "jo"),
        ("Doe, Jo", "4", "jo.doe"),
        ("Moe, Al", "2", "al"),
        ("Poe, Ann", "3", "ann"),
    ]


def test_a_number_that_now_stands_for_somebody_else_does_not_take_over_their_work(school):
    school.enrol("Name,ID\nJo Doe,1\nAl Roe,2\n")
    school.enrol("Name,ID\nAnn Poe,1\nJo Doe,2\nAl Roe,3\n", 409)
    answers = school.answer(3, "jo.doe", "them") | school.answer(4, "al.roe", "them")
    school.enrol("Name,ID\nAnn Poe,1\nJo Doe,2\nAl Roe,3\n", **answers)
    found = {(row["Name"], row["Student number"], row["Username"]) for row in school.export()}
    assert found == {("Ann Poe", "1", "ann.poe"), ("Jo Doe", "2", "jo.doe"), ("Al Roe", "3", "al.roe")}


def test_a_teachers_second_class_reuses_their_accounts_but_not_by_name_alone(school):
    school.enrol(ROSTER)
    school.url = school.send("/classes", name="Next", time_zone="UTC").location.removesuffix("/people")
    assert len(school.enrol('Name,Email\nJo Doe,JO@example.org\n"Roe, Al",\n')) == 1
    assert usernames(school) == {"Jo Doe": "jo", "Roe, Al": "roe.al"}


def test_a_student_can_take_their_place_with_their_own_account_which_stays_theirs(either_school):
    school = either_school
    assignment, link = school.assign(), school.enrol(ROSTER)[0]
    school.send(f"{assignment}/people/{school.id_of('jo')}/extension", due_at="2099-01-01T09:00")
    own = school.student("joanna")
    own.check(RIGHT)
    send(own, link, own_account="")
    row = school.details("joanna")
    assert [row[key] for key in ("Name", "Student number", "Points", "Due")] == [
        "Doe, Jo",
        "1",
        "4",
        "2099-01-01 09:00",
    ]
    assert school.id_of("jo") is None
    school.send(f"/people/{school.id_of('joanna')}/link", 403)


def test_a_teacher_resets_only_learners_whom_their_own_roster_made(school):
    jo = school.welcome(school.enrol(ROSTER)[0])
    other = School(school.site, "other")
    other.student("jo", browser=jo)
    school.student("ada")
    reset = f"/people/{school.id_of('jo')}/link"
    other.send(reset, 403)
    school.send(f"/people/{school.id_of('ada')}/link", 403)

    (link,) = links_on(school.send(reset, 200))
    send(school.site.browser("eve"), link, 409, own_account="")
    send(school.site.browser(), link, password="a new password")
    assert jo.get("/api/session").json["user"] is None
    assert school.site.browser().sign_in("jo", "a new password").status_code == 200

    school.give_role("jo", "teacher")
    school.send(reset, 403)


def test_removing_a_student_deletes_their_account_only_if_it_was_never_entered(school):
    used, unused = school.enrol(ROSTER)
    school.welcome(used)
    for username in ("jo", "al"):
        school.send(f"/people/{school.id_of(username)}/remove")
    assert (bool(school.id_of("jo")), school.id_of("al")) == (True, None)
    assert school.site.browser().get(unused).status_code == 410


def test_names_stay_text_on_every_page(school):
    assignment = school.assign()
    school.student("ada", "<script>x</script>").check("print('<script>x</script>')")
    person = f"/people/{school.id_of('ada')}"
    pages = [school.page(path) for path in ("/people", person, "/gradebook", assignment, assignment + person)]
    for page in [*pages, school.preview("Name\n<script>x</script>\n")]:
        assert "<script>x" not in page.text
        assert "&lt;script&gt;x" in page.text


def test_a_student_cannot_take_a_classmates_place_as_well(school):
    own, others = school.enrol(ROSTER)
    assert "on this class's roster already, as Doe, Jo" in words(send(school.welcome(own), others, 409, own_account=""))
    school.welcome(others)
    assert usernames(school) == {"Doe, Jo": "jo", "Roe, Al": "al"}


def test_a_student_who_was_removed_gets_their_account_back_from_the_next_roster(school):
    school.assign()
    school.welcome(school.enrol(ROSTER)[1]).check(RIGHT)
    school.send(f"/people/{school.id_of('al')}/remove")
    assert "Comes back" in words(school.preview(ROSTER))
    school.enrol(ROSTER, 303)
    assert school.points() == {"jo": "0", "al": "4"}


def test_deleting_a_class_takes_the_accounts_that_were_never_entered(school):
    school.welcome(school.enrol(ROSTER)[0])
    school.send("/delete", confirmation="Data 101")
    assert (bool(school.id_of("jo")), school.id_of("al")) == (True, None)


def test_the_teacher_can_say_that_a_self_chosen_name_is_not_the_rosters_student(school):
    school.student("eve", "Jo Doe")
    assert "eve Joined by link there as Jo Doe Not them" in words(school.preview(ROSTER))
    assert len(school.enrol(ROSTER, **school.answer(2, "eve", "not"))) == 2
    assert usernames(school) == {"Doe, Jo": "jo", "Jo Doe": "eve", "Roe, Al": "al"}


def test_accounts_from_an_admins_upload_are_the_class_teachers_to_reset(school):
    owner, school.teacher = school.teacher, school.person("root", "admin")
    school.welcome(school.enrol(ROSTER)[0])
    assert len(links_on(send(owner, f"{school.url}/people/{school.id_of('jo')}/link", 200))) == 1


def test_somebody_who_was_turned_away_does_not_come_back_under_a_rosters_name(school):
    school.student("eve", "Jo Doe")
    school.send(f"/people/{school.id_of('eve')}/remove")
    school.enrol(ROSTER)
    assert usernames(school) == {"Doe, Jo": "jo", "Roe, Al": "al"}


@pytest.mark.parametrize(
    ("before", "after", "doubt"),
    [
        ("ID,Name\n1,Jo Doe", "ID,Name\n1,Al Doe", "The names differ"),
        ("ID,Name\n1,Jo Doe", "ID,Name\n2,Jo Doe", "The student numbers differ"),
        ("Name,Email\nJo Doe,doe@example.org", "Name,Email\nAl Doe,doe@example.org", "The names differ"),
        ("Name,ID,Email\nJo,1,a@example.org", "Name,ID,Email\nJo,1,b@example.org", "The e-mail addresses differ"),
        ("Name,Username\nJo Doe,jd1", "Name,Username\nJo Doe,jd2", "The usernames differ"),
        ("Name,ID\nLi Wei,1", "Name,ID\nWei Li,1", "The names differ"),
        ("Name,ID\nरीना,1", "Name,ID\nरोना,1", "The names differ"),
        ("Name,ID\nJo Doe,1\nJo Doe,2", "Name,Email\nJo Doe,jo@example.org", "fits just as well"),
    ],
)
def test_records_that_contradict_each_other_are_joined_only_if_the_teacher_says_so(school, before, after, doubt):
    school.enrol(before)
    enrolled, preview = school.export(), school.preview(after)
    assert doubt in words(preview)
    assert "Say first whether 1 student" in words(school.press(preview, "Enrol them", 409))
    assert school.export() == enrolled
    question = re.search(r'name="(is-[\d-]+)"', preview.text)[1]
    assert len(links_on(school.press(preview, "Enrol them", 200, **{question: "not"}))) == 1
    assert all(row in school.export() for row in enrolled)
    school.enrol(after, 303)  # it is not asked again


def test_siblings_with_one_address_keep_their_own_accounts_in_any_order_and_class(school):
    jo, al = "Jo Doe,doe@example.org\n", "Al Doe,doe@example.org\n"
    assert len(school.enrol(f"Name,Email\n{jo}{al}")) == 2
    school.enrol(f"Name,Email\n{al}{jo}", 303)
    other = School(school.site, school.teacher)
    other.enrol(f"Name,Email\n{jo}", 303)
    other.enrol(f"Name,Email\n{al}", 303)
    assert usernames(school) == usernames(other) == {"Jo Doe": "jo.doe", "Al Doe": "al.doe"}


def test_not_them_is_offered_even_where_everything_agrees(school):
    school.enrol(ROSTER)
    other = School(school.site, school.teacher)
    assert [words(one.preview(ROSTER)).count("Not them") for one in (school, other)] == [2, 2]
    other.enrol(ROSTER, **other.answer(2, "jo", "not"))
    assert usernames(other) == {"Doe, Jo": "jo2", "Roe, Al": "al"}


def test_a_roster_without_names_neither_erases_names_nor_contradicts_later_ones(either_school):
    school = either_school
    school.enrol("Email\njo@example.org\nal@example.org")
    school.enrol(ROSTER, 303)
    school.enrol("Email\njo@example.org", 303)
    assert usernames(school) == {"Doe, Jo": "jo", "Roe, Al": "al"}


def test_a_roster_that_is_confirmed_again_or_from_another_tab_makes_nothing_new(either_school):
    school = either_school
    school.student("eve", "Jo Doe")
    first, second, not_them = school.preview(ROSTER), school.preview(ROSTER), school.answer(2, "eve", "not")
    links, enrolled = links_on(school.press(first, "Enrol them", 200, **not_them)), school.export()
    assert "sent already" in words(school.press(first, "Enrol them", 409, **not_them))
    fresh = school.press(second, "Enrol them", 409, **not_them)
    assert "2 students, 0 new accounts" in words(fresh)
    school.press(fresh, "Enrol them")
    assert school.export() == enrolled
    assert [school.site.browser().get(link).status_code for link in links] == [200, 200]


def test_somebody_who_joins_after_the_preview_is_not_taken_for_a_student_unseen(school):
    preview = school.preview(ROSTER)
    school.student("eve", "Jo Doe")
    assert "eve Joined by link" in words(school.press(preview, "Enrol them", 409))
    assert usernames(school) == {"Jo Doe": "eve"}


def test_the_teacher_corrects_the_columns_and_sees_the_result_before_it_counts(school):
    preview = school.preview("Etunimi;Sukunimi;Tunnus\nJo;Doe;jd\n")
    choice = {"heading_line": "1", "column": ["0-first", "1-last", "2-username"]}
    assert "1 student, 1 new account" in words(school.press(preview, "Enrol them", 409, **choice))
    assert school.export() == []
    for _ in range(2):  # a reload
        corrected = school.press(preview, "Update the preview", 200, **choice)
    school.press(corrected, "Enrol them", 200)
    assert usernames(school) == {"Doe, Jo": "jd"}


def test_a_roster_that_is_refused_for_one_column_can_be_read_without_it(school):
    refused = school.preview("Name,ID\nJo,1\nAl,1\n", 400)
    assert '"1" is also on line 2' in words(refused)
    assert "Enrol them" not in refused.text
    corrected = school.press(refused, "Update the preview", 200, column=["0-name", "", "x", "1-colour"])
    assert len(links_on(school.press(corrected, "Enrol them", 200))) == 2


def test_staff_are_left_out_visibly_unless_the_teacher_says_otherwise(school):
    preview = school.preview("Name,Role\nJo,Student\nAl,TA\nAnn,Instructor\n")
    assert 'On line 3 Al, TA Has the role "TA"' in words(preview)
    school.press(school.press(preview, "Add the ticked to the preview", 200, keep="3"), "Enrol them", 200)
    assert usernames(school) == {"Al": "al", "Jo": "jo"}


def test_the_largest_roster_comes_back_from_its_preview_whole(school):
    rows = "".join(f"Zoë {number},{number},{'é' * 505}\n" for number in range(2000))
    preview = school.preview(f"Name,ID,Notes\n{rows}".encode("cp1252"))
    preview.request.input_stream.close()  # the test client keeps so large an upload in a temporary file
    assert len(links_on(school.press(preview, "Enrol them", 200))) == 2000
