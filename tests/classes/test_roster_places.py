"""A link says whose it is, and a place that the wrong account took can be freed."""

from tests.support.forms import press
from tests.support.school import LAB, RIGHT, School, links_on, send, words

ROSTER = "Name,ID,Email\nJo Doe,1,jo@example.org\nAl Roe,2,al@example.org\n"


def page_of(school, username):
    return school.page(f"/people/{school.id_of(username)}")


def free(school, username):
    (link,) = links_on(school.press(page_of(school, username), "Free the place", 200))
    return link


def grades(school):
    keys = "Username", "Name", "Student number", "Points"
    return {(*(row[key] for key in keys), row["Due"][:4]) for row in school.export("details")}


def test_a_link_names_its_student_and_warns_their_teacher(school):
    _, link = school.enrol(ROSTER)
    assert "This link is for Jo Doe . If that is not you" in words(school.site.browser().get(link))
    assert "This link is for Jo Doe . You teach this class" in words(school.teacher.get(link))


def test_a_place_that_the_teacher_took_is_free_again_with_its_username_and_allowances(either_school):
    school = either_school
    assignment, (_, link) = school.assign(due_at="2098-01-01T09:00"), school.enrol(ROSTER)
    school.send(f"{assignment}/people/{school.id_of('jo')}/extension", due_at="2099-01-01T09:00")
    school.send(f"{assignment}/people/{school.id_of('jo')}/override", points="3", reason="On paper")
    before = grades(school)
    send(school.teacher, link, own_account="")
    assert grades(school) != before
    jo = school.welcome(free(school, "teacher"))
    assert grades(school) == before
    assert jo.get(school.url).status_code == 200
    school.enrol(ROSTER, 303)


def test_a_classmate_who_took_a_place_gets_their_own_back_with_their_work_and_allowances(either_school):
    school = either_school
    school.site.add(LAB, "c/02-other.yaml")
    assignment, eve = school.assign(due_at="2097-01-01T09:00"), school.student("eve")
    other, (_, link) = school.assign("c/other", due_at="2097-01-01T09:00"), school.enrol(ROSTER)
    school.send(f"{assignment}/people/{school.id_of('eve')}/extension", due_at="2098-01-01T09:00")
    school.send(f"{other}/people/{school.id_of('eve')}/override", points="1", reason="On paper")
    school.send(f"{other}/people/{school.id_of('jo')}/extension", due_at="2099-01-01T09:00")
    eve.check(RIGHT)
    before = grades(school)
    send(eve, link, own_account="")
    free(school, "eve")
    assert grades(school) == before


def test_a_place_is_freed_in_every_class_in_which_the_link_took_it(school):
    _, link = school.enrol(ROSTER)
    other = School(school.site, school.teacher)
    other.enrol(ROSTER, 303)
    send(eve := school.site.browser("eve"), link, own_account="")
    free(school, "eve")
    for one in (school, other):
        assert [row["Username"] for row in one.export()] == ["al", "jo"]
        assert eve.get(one.url).status_code == 404


def test_a_page_left_open_does_not_free_or_remove_the_place_that_the_account_has_by_then(school):
    own, others = school.enrol(ROSTER)
    send(al := school.site.browser("albert"), others, own_account="")
    first, second = page_of(school, "albert"), page_of(school, "albert")
    school.press(first, "Free the place", 200)
    school.press(first, "Free the place", 409)
    school.press(second, "Free the place", 404)
    send(al, own, own_account="")
    for button in ("Free the place", "Remove", "Save"):
        assert "They are now: Al Roe, 2" in words(school.press(second, button, 409))
    assert {row["Name"]: row["Username"] for row in school.export()} == {"Al Roe": "albert", "Jo Doe": "jo"}


def test_removing_the_wrong_account_and_uploading_again_frees_the_place_too(school):
    own, others = school.enrol(ROSTER)
    send(al := school.site.browser("albert"), others, own_account="")
    school.press(page_of(school, "albert"), "Remove")
    assert "took the place through its link" in words(school.preview(ROSTER))
    school.enrol(ROSTER, **school.answer(2, "albert", "not"))
    press(al, al.get(own), "Join as albert instead")
    assert {row["Name"]: row["Username"] for row in school.export()} == {"Al Roe": "albert", "Jo Doe": "jo"}


def test_a_place_for_which_a_stranger_chose_the_password_is_freed_without_their_work(school):
    school.assign()
    stranger = school.welcome(school.enrol(ROSTER)[1])
    stranger.check(RIGHT)
    free(school, "jo")
    assert school.points() == {"al": "0", "jo2": "0"}
    assert stranger.get(school.url).status_code == 404


def test_a_link_leads_only_to_the_classes_that_its_student_is_still_in(school):
    _, link = school.enrol(ROSTER)
    other = School(school.site, school.teacher)
    other.enrol(ROSTER, 303)
    other.press(page_of(other, "jo"), "Remove")
    assert send(school.site.browser("joanna"), link, own_account="").location == school.url
