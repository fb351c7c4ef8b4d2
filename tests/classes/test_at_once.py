"""Several tabs and several people at the same moment."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.school import LAB, RIGHT, words
from tests.support.server import PASSWORD


def test_tabs_that_check_at_once_share_the_sittings_attempts(either_school):
    school = either_school
    school.assign()
    school.student("ada")
    tabs = [school.site.browser() for _ in range(4)]
    for tab in tabs:
        tab.sign_in("ada")
    with ThreadPoolExecutor(len(tabs)) as pool:
        statuses = pool.map(lambda tab: tab.step("check", "gaps", answer=["a", "x"]).status_code, tabs)
    assert sorted(statuses) == [200, 200, 403, 403]
    assert [school.details("ada")[key] for key in ("Points", "Attempts")] == ["1", "2"]


def test_a_regrade_is_applied_to_those_who_are_left_when_others_have_gone_since_its_preview(either_school):
    school = either_school
    school.site.add(LAB.replace("2 * n", "3 * n"))
    assignment = school.assign()
    ada, bob, cy = map(school.student, ("ada", "bob", "cy"))
    for student in (ada, bob, cy):
        student.check(RIGHT)
    school.site.add(LAB)
    page = school.preview_regrade(assignment)
    assert bob.call("DELETE", "/api/account", password=PASSWORD).status_code == 200
    school.send(f"/people/{school.id_of('cy')}/remove")
    school.finish_regrade(assignment, page, "all")
    school.student("cy", browser=cy)
    assert [(row["Name"], row["Points"]) for row in school.export("details")] == [
        ("Ada", "4"),
        ("Cy", "4"),
        ("Bob", "0"),
    ]
    assert "had been checked" not in words(school.page(assignment))
