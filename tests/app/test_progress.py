"""Attempts, drafts and where a learner goes on, on both databases."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from app.storage.database import Model, NewerDatabaseError

LESSON = """
title: T
steps:
  - {id: intro, kind: read}
  - {id: s, kind: code, given: a = 1, starter: start, solution: print(a)}
  - {id: more, kind: code, continues: s, starter: own start, solution: print(a + 1)}
  - {id: once, kind: code, expected: "1", attempts: 2}
"""


@pytest.fixture
def site(make_site, database_url):
    site = make_site(database_url=database_url)
    site.add(LESSON)
    return site


def draft(browser, step="s"):
    return browser.step("draft", step, "GET").json


def save(browser, code, revision, step="s"):
    return browser.step("draft", step, "PUT", code=code, revision=revision)


def test_the_models_match_the_migrations(site):
    with site.services.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Model.metadata) == []


def test_a_database_from_a_newer_release_is_refused_by_name(site):
    with site.services.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NewerDatabaseError, match="9999"):
        site.services.database.migrate()


def test_the_best_score_is_kept_and_running_is_no_attempt(site):
    learner = site.browser("ada")
    learner.step("run", code="print(1)")
    assert [learner.check(code)["best_score"] for code in ("print(0)", "print(1)", "print(0)")] == [0, 1, 1]
    assert learner.progress() == {"c/l/s": {"best_score": 1, "attempts": 3}}
    assert site.browser("bo").progress() == {}


def test_odd_characters_in_code_and_output_are_stored_as_visible_escapes(site):
    learner = site.browser("ada")
    code = "import os\nprint('\0\ud800', flush=True)\nos.write(1, b'\\xff')"
    assert learner.check(code)["cases"][0]["stdout"] == "\\x00\\ud800\n\\xff"
    assert "\\x00\\ud800" in save(learner, code, 0).json["code"]
    site.add("title: T\nsteps:\n- {id: s, kind: code, solution: 'print(chr(0), chr(0xd800))'}")
    assert learner.check("print('\0 \ud800')")["passed"]


def test_progress_survives_renumbering_renaming_and_removal(site):
    learner = site.browser("ada")
    learner.check("print(1)")
    (site.lessons / "c/01-l.yaml").unlink()
    site.add("title: T\nsteps:\n- {id: other, kind: read}", "c/07-l.yaml")
    assert learner.progress()["c/l/s"]["best_score"] == 1
    site.add("title: T\nsteps:\n- {id: renamed, was: s, kind: code, expected: '1'}", "c/07-l.yaml")
    verdict = learner.check("print(0)", "renamed")
    assert (verdict["best_score"], learner.progress()["c/l/renamed"]) == (1, {"best_score": 1, "attempts": 2})
    assert learner.get("/learn/c/l/s").location == "/learn/c/l/renamed"


def test_a_limit_on_attempts_holds_when_checks_arrive_at_once(site):
    learner = site.browser("ada")
    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(pool.map(lambda _: learner.step("check", "once", code="print(0)").status_code, range(6)))
    assert statuses == [200, 200, 403, 403, 403, 403]


def test_a_check_that_is_sent_again_counts_once_unless_its_answer_differs(site):
    learner = site.browser("ada")
    left = [
        learner.check(code, "once", request_id="r")["attempts_left"] for code in ("print(0)", "print(0)", "print(2)")
    ]
    assert left == [1, 1, 0]


def test_a_draft_on_an_old_revision_gets_a_409_and_both_texts_are_kept(site):
    learner = site.browser("ada")
    assert draft(learner) == {"code": "start", "revision": 0}
    assert save(learner, "first", 0).json == {"code": "first", "revision": 1}
    assert save(learner, "first", 0).status_code == 200
    refused = save(learner, "second", 0)
    assert (refused.status_code, refused.json["code"], refused.json["revision"]) == (409, "first", 1)
    assert learner.step("history", method="GET").json["history"][0]["answer"] == "second"


def test_a_check_from_a_stale_tab_does_not_replace_the_draft(site):
    learner = site.browser("ada")
    save(learner, "new work", 0)
    learner.check("old")
    assert draft(learner) == {"code": "new work", "revision": 1}


def test_a_step_continues_from_the_learners_own_code_and_never_the_solution(site):
    learner = site.browser()
    learner.step("solution")
    assert draft(learner, "more")["code"] == "own start"
    learner.check("print(a)  # mine")
    assert draft(learner, "more")["code"] == "print(a)  # mine"
    assert learner.check("print(a * 2)", "more")["passed"]


def test_a_learner_goes_on_where_they_stopped(site):
    site.add("title: Second\nsteps:\n- {id: s, kind: code, expected: '1'}", "c/02-next.yaml")
    learner = site.browser("ada")
    assert learner.get("/learn/c/l").location == "/learn/c/l/intro"
    learner.check("print(1)")
    assert 'href="/learn/c/l/more">Continue' in learner.get("/").text
    learner.check("print(2)", "more")
    learner.check("print(1)", "once")
    assert 'href="/learn/c/next/s">Continue' in learner.get("/").text
    assert "1 of 2 lessons done" in learner.get("/learn/c").text
