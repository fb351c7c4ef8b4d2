"""An author renames, moves or removes a step while learners have it open."""

import re

import nbformat
import pytest

LESSON = "title: T\nsteps:\n- {id: intro, kind: read, text: Hello.}\n- {id: %s, kind: code, expected: '1', was: [%s]}"
MOVES = {
    "step": ("c/01-l.yaml", "new", "s", "c/l/new"),
    "lesson": ("c/01-m.yaml", "s", "l/s", "c/m/s"),
    "course": ("d/01-l.yaml", "s", "c/l/s", "d/l/s"),
}


@pytest.fixture
def ada(site):
    site.add(LESSON % ("s", ""))
    ada = site.browser("ada")
    assert ada.step("draft", method="PUT", code="before", revision=0).json["revision"] == 1
    return ada


@pytest.fixture(params=MOVES)
def new_key(request, site, ada):
    file, step, was, key = MOVES[request.param]
    (site.lessons / "c/01-l.yaml").unlink()
    site.add(LESSON % (step, was), file)
    return key


def test_an_open_page_goes_on_saving_and_checking(ada, new_key):
    assert ada.step("draft", method="PUT", code="after", revision=1).json["revision"] == 2
    assert ada.check("print(1)")["passed"]
    assert ada.step("draft", new_key, "GET").json == {"code": "after", "revision": 2}
    assert ada.progress()[new_key]["attempts"] == 1


def test_two_tabs_still_notice_each_other_across_the_rename(ada, new_key):
    revision = ada.step("draft", new_key, "GET").json["revision"]
    assert ada.step("draft", new_key, "PUT", code="new tab", revision=revision).status_code == 200
    assert ada.step("draft", method="PUT", code="old tab", revision=1).status_code == 409
    assert [past["answer"] for past in ada.step("history", new_key, "GET").json["history"]] == ["old tab", "before"]


def test_old_addresses_and_continue_lead_to_the_new_place(ada, new_key):
    for old in ("/learn/c/l/s", "/learn/c/l"):
        assert ada.client.get(old, follow_redirects=True).request.path == f"/learn/{new_key}"
    assert ada.client.get("/learn/c", follow_redirects=True).request.path == f"/learn/{new_key[0]}"
    assert ada.get("/notebooks/c/l.ipynb").status_code == 200
    assert f'href="/learn/{new_key}"' in ada.get("/").text


def test_a_step_that_moves_into_a_closed_lesson_is_closed_at_its_old_address_too(site, ada):
    site.add("title: T\nsteps: [{id: intro, kind: read, text: Hello.}]")
    site.add(
        "title: Exam\ngraded: true\nsteps: [{id: q, kind: code, task: SECRET, expected: '1', was: l/s}]", "c/2-e.yaml"
    )
    assert ada.step("check", code="print(1)").status_code == 403
    assert "SECRET" not in ada.client.get("/learn/c/l/s", follow_redirects=True).text


def test_a_removed_step_leads_back_into_its_lesson(site, ada):
    site.add("title: T\nsteps: [{id: intro, kind: read, text: Hello.}]")
    page = ada.client.get("/learn/c/l/s", follow_redirects=True)
    assert page.request.path == "/learn/c/l/intro"
    assert "That step is not in this lesson any more." in page.text


def test_the_notebook_holds_the_answer_that_passed_after_a_later_scribble(ada):
    ada.check("print(1)")
    ada.step("draft", method="PUT", code="scribble", revision=1)
    cells = nbformat.reads(ada.get("/notebooks/c/l.ipynb").text, 4).cells
    code = [(cell.source, cell.metadata.get("tags")) for cell in cells if cell.cell_type == "code"]
    assert code == [("scribble", ["raises-exception"]), ("print(1)", None)]


def test_a_draft_from_before_the_rename_is_in_history_if_a_guests_takes_its_place(site, ada, new_key):
    guest = site.browser()
    guest.step("draft", new_key, "PUT", code="as a guest", revision=0)
    guest.sign_in("ada")
    assert guest.step("draft", new_key, "GET").json["code"] == "as a guest"
    assert [past["answer"] for past in guest.step("history", new_key, "GET").json["history"]] == ["before"]


def test_two_steps_that_become_one_lose_neither_draft(site, ada):
    site.add(LESSON % ("t", ""))
    ada.step("draft", "t", "PUT", code="second", revision=0)
    site.add(LESSON % ("both", "s, t"))
    assert ada.step("draft", "both", "GET").json["code"] == "second"
    assert [past["answer"] for past in ada.step("history", "both", "GET").json["history"]] == ["before"]


def test_the_notebook_holds_the_quiz_answer_that_passed_after_a_later_guess(site, ada):
    site.add("title: T\nsteps: [{id: s, kind: blank, template: x.____(), answers: [right]}]")
    for answer in ("right", "guess"):
        ada.check(answer=[answer])
    text = nbformat.reads(ada.get("/notebooks/c/l.ipynb").text, 4).cells[-1].source
    assert re.findall("guess|passed|right", text) == ["guess", "passed", "right"]
