"""While the lesson files are being replaced, nothing gets a final refusal. What an author removes does go."""

import shutil
import time
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from app.catalog import absences
from app.progress.models import Submission

LESSON = "title: T\nfiles: [data/a.txt]\nsteps:\n- {id: s, kind: code, solution: 'print(1)'}"
OTHER = "title: Other\nsteps:\n- {id: s, kind: read}"


@pytest.fixture
def clock(monkeypatch):
    """Time passes when a test adds to `ahead`, and `sleep` is what happens on disk while the catalog waits."""
    clock = SimpleNamespace(ahead=0, sleep=lambda seconds: None)
    clock.monotonic = clock.time = lambda: time.time() + clock.ahead
    monkeypatch.setattr(absences, "time", clock)
    return clock


@pytest.fixture
def ada(clock, site, tmp_path):
    for name, text in {
        "c/data/a.txt": "1",
        "c/01-l.yaml": LESSON,
        "c/02-other.yaml": OTHER,
        "d/1-a.yaml": OTHER,
    }.items():
        site.add(text, name)
    ada = site.browser("ada")
    assert statuses(ada) == {200}
    shutil.copytree(site.lessons, tmp_path / "copy")
    return ada


def check(learner):
    return learner.step("check", code="print(1)")


def statuses(learner):
    replies = check(learner), learner.step("draft", method="GET"), learner.get("/learn/c/l/s"), learner.get("/healthz")
    return {reply.status_code for reply in replies}


def half_copied(lessons):
    shutil.rmtree(lessons)
    (lessons / "c").mkdir(parents=True)
    (lessons / "c/02-other.yaml").write_text(OTHER)


OUTAGES = {
    "moved": lambda lessons: lessons.rename(lessons.with_name("moved")),
    "emptied": lambda lessons: [shutil.rmtree(course) for course in lessons.iterdir()],
    "one course deleted": lambda lessons: shutil.rmtree(lessons / "c"),
    "half copied": half_copied,
}


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_check_that_meets_missing_lessons_counts_from_its_first_arrival(site, ada, clock, tmp_path, outage):
    OUTAGES[outage](site.lessons)
    receipt = check(ada).headers["Rung-Receipt"]
    clock.ahead += 3
    assert statuses(ada) == {503}
    shutil.copytree(tmp_path / "copy", site.lessons, dirs_exist_ok=True)
    headers = {"X-CSRFToken": ada.token, "Rung-Receipt": receipt}
    assert ada.client.post("/api/steps/c/l/s/check", json={"code": "print(1)"}, headers=headers).json["passed"]
    with site.services.database.read() as connection:
        _, arrived_at = connection.scalars(select(Submission.arrived_at).order_by(Submission.id))
    assert arrived_at.isoformat() == receipt.split()[0]
    assert statuses(ada) == {200}


@pytest.mark.parametrize("outage", ["moved", "emptied"])
def test_the_whole_folder_is_waited_for_however_long_it_takes(site, ada, clock, outage):
    OUTAGES[outage](site.lessons)
    assert {ada.get(path).status_code for path in ("/", "/learn/c", "/media/c/a.png", "/healthz")} == {503}
    clock.ahead += 3600
    assert statuses(ada) == {503}
    site.add(OTHER, "d/1-a.yaml")
    assert statuses(ada) == {503}


@pytest.mark.parametrize("first", ["01-l.yaml", "data/a.txt"])
def test_a_deletion_that_has_only_begun_is_not_taken_for_a_removal(site, ada, clock, first):
    (site.lessons / "c" / first).unlink()
    clock.sleep = lambda seconds: shutil.rmtree(site.lessons)
    assert check(ada).status_code == 503


def test_a_data_file_that_has_yet_to_be_copied_does_not_break_its_step(site, ada, clock):
    half_copied(site.lessons)
    site.add(LESSON)
    assert "Rung-Receipt" in check(ada).headers
    clock.ahead += absences.GRACE_SECONDS + 1
    assert check(ada).json["broken"]


def test_a_file_that_an_author_removes_goes_at_once(site, ada):
    (site.lessons / "c/data/a.txt").unlink()
    assert check(ada).json["broken"]
    (site.lessons / "c/01-l.yaml").unlink()
    assert (check(ada).status_code, ada.get("/healthz").status_code) == (404, 200)


def test_a_course_that_an_author_removes_goes_when_it_has_not_come_back(site, ada, clock):
    shutil.rmtree(site.lessons / "c")
    assert "/learn/c" not in ada.get("/").text
    assert ada.get("/learn/c").status_code == 503
    clock.ahead += absences.GRACE_SECONDS + 1
    assert [reply.status_code for reply in (check(ada), ada.get("/learn/c"), ada.get("/healthz"))] == [404, 404, 200]


def test_a_course_that_is_renamed_with_was_is_no_outage(site, ada):
    (site.lessons / "c").rename(site.lessons / "new")
    (site.lessons / "new/02-other.yaml").write_text(OTHER.replace("id: s,", "id: s, was: c/other/s,"))
    (site.lessons / "new/01-l.yaml").write_text(LESSON.replace("id: s,", "id: s, was: c/l/s,"))
    assert (check(ada).status_code, ada.get("/healthz").status_code) == (200, 200)
