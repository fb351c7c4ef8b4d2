"""An assigned graded lesson opens only to its classes, at their times, and its solutions wait."""

from tests.support.school import LAB, PUBLIC_LAB, RIGHT, School, at, send, words

WAYS_IN = [
    ("POST", "/api/steps/c/l/s/check"),
    ("POST", "/api/steps/c/l/s/run"),
    ("POST", "/api/steps/c/l/s/hint"),
    ("POST", "/api/steps/c/l/s/solution"),
    ("GET", "/api/steps/c/l/s/draft"),
    ("GET", "/notebooks/c/l.ipynb"),
]


def is_open(browser):
    page_shows_it = "Double" in browser.get("/learn/c/l/s").text
    statuses = {browser.call(method, path, code="1", number=1).status_code for method, path in WAYS_IN}
    assert (200 in statuses) == page_shows_it
    return page_shows_it


def test_a_graded_lesson_is_closed_before_it_is_assigned_and_after_its_class_is_archived(either_school):
    school = either_school
    outsider, member = school.site.browser("eve"), school.student("ada")
    assert [is_open(browser) for browser in (member, school.teacher, outsider)] == [False, True, False]
    assert "closed until a teacher assigns it" in words(outsider.get("/learn/c/l"))
    assert "public: true" in words(outsider.get("/learn/c/l"))
    assert "closed until a teacher assigns it" in words(school.site.browser().get("/learn/c/l"))
    school.assign()
    assert [is_open(browser) for browser in (member, school.teacher, outsider)] == [True, True, False]
    school.archive()
    assert [is_open(browser) for browser in (member, school.teacher, outsider)] == [False, True, False]
    assert "Data 101 is archived, so this lesson is closed" in words(member.get("/learn/c/l"))


def test_assigning_a_public_lesson_says_that_students_may_have_seen_it(school):
    school.site.add(PUBLIC_LAB, "c/02-open.yaml")
    assert words(school.page("/assign")).count("It is public, so students may have seen it.") == 1
    school.assign()
    assert "may have seen it" not in words(school.page())
    school.assign("c/open")
    assert '"Lab" is public, so your students may have seen it' in words(school.page())


def test_a_second_account_cannot_open_a_public_one_while_a_class_has_it(either_school):
    school = either_school
    school.site.add(PUBLIC_LAB)
    outsider, member = school.site.browser("eve"), school.student("ada")
    assert is_open(outsider)
    school.assign()
    assert [is_open(browser) for browser in (member, school.teacher, outsider)] == [True, True, False]
    assert "opens only to its classes" in words(outsider.get("/learn/c/l"))
    school.send("/settings", name="Over", time_zone="UTC", archived="on")
    assert is_open(outsider)


def test_a_step_that_moves_into_an_exam_does_not_open_the_exam_to_the_class_that_had_it(school):
    school.site.add("title: Homework\nsteps:\n- {id: s, kind: read}\n- {id: rest, kind: read}", "c/02-homework.yaml")
    school.assign("c/homework")
    school.site.add("title: Homework\nsteps:\n- {id: rest, kind: read}", "c/02-homework.yaml")
    school.site.add(LAB.replace("id: s,", "id: s, was: homework/s,"))
    ada = school.student("ada")
    assert not is_open(ada)
    school.assign()
    ada.check(RIGHT)
    assert [row["Points"] for row in school.export("details")] == ["1", "4"]


def test_its_images_are_closed_with_it(school):
    (school.site.lessons / "c/key.svg").write_text("<svg/>")
    school.site.add(LAB.replace("Read this.", '"![A key](key.svg)"'))
    school.assign()
    browsers = school.student("ada"), school.site.browser("eve")
    assert [browser.get("/media/c/key.svg").status_code for browser in browsers] == [200, 404]


def test_it_opens_to_each_class_at_that_classs_time(school):
    later = School(school.site, "other")
    school.assign(opens_at=at(hours=-1))
    later.assign(opens_at="2099-01-01T09:00", due_at="2099-02-01T09:00")
    early, waiting = school.student("ada"), later.student("bob")
    assert (is_open(early), is_open(waiting)) == (True, False)
    assert "opens on Thu 1 Jan 2099, 09:00 UTC" in words(waiting.get("/learn/c/l"))
    assert ("Due next" in words(early.get("/")), "Due next" in words(waiting.get("/"))) == (True, False)


def test_a_teacher_who_takes_the_class_is_a_student_in_it(school):
    school.assign(opens_at=at(hours=1))
    assert not is_open(school.student("tom", browser=school.person("tom", "teacher")))


def test_the_teacher_can_leave_it_open_and_an_ungraded_lesson_always_is(school):
    assignment, outsider = school.assign(open_to_all="on"), school.site.browser("eve")
    assert is_open(outsider)
    school.send(f"{assignment}/times", due_at=at(days=1))
    assert not is_open(outsider)
    school.site.add(LAB.replace("graded: true", ""))
    assert is_open(outsider)


def test_solutions_and_explanations_wait_for_the_students_own_due_time(school):
    school.site.add(LAB.replace("graded: true", "graded: true\nsolutions: on_request"))
    assignment, ada, bob = school.assign(), school.student("ada"), school.student("bob")
    assert "SECRET" not in str(ada.check(RIGHT))
    assert ada.check(answer=["a", "x"], step="gaps")["parts"] == []
    assert ada.step("solution").json["error"] == "The solution opens after the due time."

    school.send(f"{assignment}/people/{school.id_of('bob')}/extension", due_at=at(days=2))
    school.send(f"{assignment}/times", due_at=at(minutes=-2))
    assert [browser.step("solution").status_code for browser in (ada, bob)] == [200, 403]
    assert "Was due" in words(ada.get("/learn/c/l/s"))


def test_a_closed_or_replaced_join_link_lets_nobody_in(school):
    first, ada = school.join_link, school.site.browser("ada")
    school.press(school.page("/people"), "Replace it")
    second = school.join_link
    send(ada, first, 404, name="Ada")
    assert '"Your name" is missing' in words(send(ada, second, 400, name=" "))
    school.send("/joining", close="")
    send(ada, second, 404, name="Ada")
    assert ada.get(school.url).status_code == 404


def test_deleting_a_class_takes_its_name_and_leaves_the_students_their_work(either_school):
    school = either_school
    school.assign()
    ada = school.student("ada")
    ada.check(RIGHT)
    assert school.teacher.call("DELETE", "/api/account", password="correct horse").status_code == 409
    school.send("/delete", 400, confirmation="yes")
    school.send("/delete", confirmation="Data 101")
    assert ada.get(school.url).status_code == 404
    assert ada.progress()["c/l/s"]["best_score"] == 1


def test_once_a_second_account_could_gain_something_joining_takes_the_teachers_word(either_school):
    school = either_school
    assignment = school.assign(opens_at=at(hours=1))
    early, second = school.site.browser("ada"), school.site.browser("eve")
    send(early, school.join_link, name="Ada")
    school.send(f"{assignment}/times", due_at=at(days=1))
    send(second, school.join_link, name="Eve")
    assert (is_open(early), is_open(second), list(school.points())) == (True, False, ["ada"])
    assert "once its teacher has admitted you" in words(second.get(school.join_link))
    assert "waiting to be admitted" in words(school.page("/gradebook"))

    school.send("/admit", student=school.id_of("eve"), refuse="")
    school.send("/admit", 409, student=school.id_of("eve"))  # from a page that was left open
    assert not is_open(second)
    school.student("eve", browser=second)
    assert is_open(second)
    assert second.get("/join/a%00b").status_code == 404


def test_a_class_with_a_roster_takes_nobody_else_unasked(school):
    school.enrol("Name\nJo\n")
    send(eve := school.site.browser("eve"), school.join_link, name="Eve")
    assert eve.get(school.url).status_code == 404


def test_a_teacher_sees_solutions_without_passing_unless_they_are_never_shown(school):
    school.assign()
    assert school.teacher.step("solution").json["solution"] == RIGHT
    assert school.student("tom", browser=school.person("tom", "teacher")).step("solution").status_code == 403
    school.site.add(LAB.replace("graded: true", "solutions: never"))
    assert school.teacher.step("solution").status_code == 403
