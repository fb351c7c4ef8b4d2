"""A teacher and two students live through a term, in the browser."""

import csv
import subprocess
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support import write
from tests.support.server import PASSWORD, RUNG

LESSON = """
title: TITLE
graded: true
steps:
  - id: mean
    kind: code
    title: The mean
    task: Print the mean of `sizes`.
    points: 10
    given: sizes = [1, 2, 4]
    solution: print(sum(sizes) DIVIDE len(sizes))
    hints: [Divide the sum by the count.]
"""
RIGHT = "print(sum(sizes) / len(sizes))"
ROSTER = "\ufeffSpring term;;\n;;\nSurname;First name;Student ID\nMüller;Zoë;0017\n;;\n"
ZONE = "Asia/Tokyo"  # far from UTC, and its clocks never skip an hour


def there(**offset):
    return f"{datetime.now(ZoneInfo(ZONE)) + timedelta(**offset):%Y-%m-%dT%H:%M}"


def press(tab, name, role="button"):
    with tab.page.expect_navigation():
        tab.page.get_by_role(role, name=name, exact=True).click()
    return tab.arrive()


def follow(tab, name):
    return press(tab, name, "link")


def fill(tab, label, text):
    tab.page.get_by_label(label).fill(text)


def term(server, new_tab):
    """Yields each tab whenever it shows something new."""
    lessons = server.data.with_name("lessons") / "term"
    for number, title in enumerate(("Week one", "Week two"), 1):
        write(
            lessons / f"{number}-week{number}.yaml",
            LESSON.replace("TITLE", title).replace("DIVIDE", "/" * (3 - number)),
        )
    teacher, zoe, max_ = new_tab(timezone_id=ZONE), new_tab(), new_tab()
    add = [RUNG, "user", "add", "prof", "--role", "teacher", "--data", server.data, "--ask-password"]
    subprocess.run(add, input=PASSWORD, text=True, check=True, capture_output=True)

    # Create, and enrol one by roster and one by link.
    teacher.sign_in("prof")(".menu summary").click()
    yield follow(teacher, "Your classes")
    teacher("[name=name]").fill("Data 101")
    press(teacher, "Create class")
    join_link = teacher.page.get_by_label("Join link").input_value()
    teacher("[type=file]").set_input_files({"name": "r.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()})
    yield press(teacher, "Preview")
    expect(teacher("tbody tr")).to_contain_text(["Müller, Zoë"])
    yield press(teacher, "Enrol them")
    with teacher.page.expect_download() as download:
        teacher("text=Download as CSV").click()
    (slip,) = rows(download)
    yield zoe.open(slip["Link"])
    fill(zoe, "Password", PASSWORD)
    press(zoe, "Set password and sign in")
    follow(max_.open(join_link), "Create an account")
    yield max_.submit_credentials("max")
    fill(max_, "Your name", "=1+1")
    press(max_, "Join as max")
    yield max_
    yield follow(teacher, "Students")
    yield press(teacher, "Admit the ticked")

    # Assign one lesson for tomorrow, and one whose time has passed.
    for title, due in (("Week one", there(days=1)), ("Week two", there(hours=-1))):
        follow(follow(teacher, "Assignments"), "Assign lessons")
        teacher("summary:text-is('Term')").click()
        teacher.page.get_by_label(title).check()
        teacher("[name=due_at]").fill(due)
        yield teacher
        press(teacher, "Assign")
    yield teacher

    # Submit on time, against a wrong test, and late.
    yield zoe.open("/")
    follow(zoe, "Week one").write(RIGHT)
    zoe.check("Not yet")
    expect(zoe("[data-solution-locked]")).to_contain_text("after the due time")
    max_.open("/learn/term/week1/mean").write("print(sum(sizes) // 3)")
    max_.check("Passed")
    max_.open("/learn/term/week2/mean")("[data-hint]").click()
    expect(max_(".hints li")).to_be_visible()
    max_.write("print(mean(sizes))")
    max_.check("NameError")
    max_.write(RIGHT)
    max_.check("marked as late")
    yield max_
    yield follow(teacher, "Gradebook")
    expect(teacher("tbody tr").first).to_contain_text("10 with late work")

    # Extend.
    teacher("text=10 with late work").click()
    expect(teacher(".badge:text-is('Late')")).to_have_count(2)
    yield teacher.arrive()
    fill(teacher, "New due time", there(hours=2))
    press(teacher, "Extend")
    expect(teacher(".grade")).to_have_text("10 of 10 points")

    # Fix, and regrade.
    write(lessons / "1-week1.yaml", LESSON.replace("TITLE", "Week one").replace("DIVIDE", "/"))
    follow(follow(teacher, "Assignments"), "Week one")(".entry summary").click()
    expect(teacher(".entry")).to_contain_text(RIGHT)
    yield teacher
    yield follow(teacher, "Check them again")
    teacher.page.get_by_role("button", name="Check again").click()
    expect(teacher("tbody tr")).to_have_text(["=1+1 10 0 10", "Müller, Zoë 0 10 10"], use_inner_text=True)
    yield teacher.arrive()
    press(teacher, "Apply")
    yield follow(follow(teacher, "Students"), "Müller, Zoë")
    yield follow(teacher, "Settings")
    yield follow(zoe.open("/classes"), "Data 101")
    expect(zoe(".map li").filter(has_text="Week one")).to_contain_text("10 of 10 points")

    # Export.
    follow(teacher, "Gradebook")
    with teacher.page.expect_download() as download:
        teacher("text=Export grades").click()
    assert [list(row.values()) for row in rows(download)] == [
        ["'=1+1", "", "", "max", "10", "0", "10"],
        ["Müller, Zoë", "'0017", "", "muller.zoe", "", "10", "10"],
    ]


def rows(download):
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_a_term_from_the_roster_to_the_export_on_pages_that_all_can_use(server, new_tab):
    faults = []
    for tab in term(server, new_tab):
        for width, theme in ((360, "dark"), (1280, "light")):
            tab.page.set_viewport_size({"width": width, "height": 720})
            tab.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            faults += tab.faults()
    assert faults == []
