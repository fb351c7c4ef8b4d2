"""A teacher corrects a roster's columns, answers its questions and frees a place, in the browser."""

import subprocess

from playwright.sync_api import expect

from tests.browser.test_a_term import follow, press
from tests.support.server import PASSWORD, RUNG

FIRST = "Etunimi;Sukunimi;Nro;Ryhmä\nZoë;Müller;1;A\nAl;Roe;2;A\nJo;Doe;3;B\n"
RENUMBERED = "ID,Name,Role\n1,Ann Poe,Student\n2,Zoë Müller,Student\n4,Al Roe,Student\n3,Jo Doe,Student\n,Max Moe,TA\n"


def upload(teacher, text):
    follow(teacher, "Students")
    teacher("[type=file]").set_input_files({"name": "r.xls", "mimeType": "text/csv", "buffer": text.encode("utf-16")})
    return press(teacher, "Preview")


def pages(server, teacher):
    """Yields whenever the tab shows something new."""
    add = [RUNG, "user", "add", "registrar", "--role", "teacher", "--data", server.data, "--ask-password"]
    subprocess.run(add, input=PASSWORD, text=True, check=True, capture_output=True)
    teacher.sign_in("registrar").open("/classes")("[name=name]").fill("Data 101")
    upload(press(teacher, "Create class"), FIRST)
    for heading, field in (("Etunimi", "First name"), ("Sukunimi", "Last name"), ("Nro", "Student number")):
        teacher.page.get_by_label(heading).first.select_option(label=field)
    yield press(teacher, "Update the preview")
    expect(teacher("tbody th")).to_have_text(["Müller, Zoë", "Roe, Al", "Doe, Jo"])
    link = press(teacher, "Enrol them")("[data-link]").first.inner_text()

    yield upload(teacher, RENUMBERED)
    teacher.page.get_by_role("radiogroup", name="Al Roe").get_by_label("Not them").check()
    teacher.page.get_by_role("button", name="The rest are the same").click()
    expect(press(teacher, "Enrol them")(".slips strong")).to_have_text(["Al Roe", "Ann Poe"])

    yield teacher.open(link)
    yield follow(press(teacher, "Join as registrar instead"), "Students")
    follow(teacher, "Jo Doe")("summary:text-is('Somebody else has this place')").click()
    yield teacher
    expect(press(teacher, "Free the place")(".slips")).to_contain_text("Username doe.jo")


def test_a_roster_is_corrected_and_a_place_freed_on_pages_that_all_can_use(server, new_tab):
    teacher = new_tab(viewport={"width": 360, "height": 740})
    assert [fault for tab in pages(server, teacher) for fault in tab.faults()] == []
