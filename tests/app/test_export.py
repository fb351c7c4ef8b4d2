"""The export of a learner's data is streamed."""

import tracemalloc

from sqlalchemy import insert

from app.progress import export
from app.progress.models import Draft, KeptText, Mark, Reveal, Submission
from app.storage.database import now


def store(site, learner_id, ids, answer="", scores=(1,)):
    """The steps' names fall as the ids rise."""
    at = now()
    rows = [{"learner_id": learner_id, "step": f"c/l/{999 - id}"} for id in ids]
    new = [{**row, "id": id, "answer": f"{id}{answer}"} for id, row in zip(ids, rows, strict=True)]
    marks = [{"submission_id": id, "score": score} for score in scores for id in ids]
    with site.services.database.write() as connection:
        connection.execute(insert(Submission).values(kind="code", arrived_at=at), new)
        connection.execute(insert(Mark).values(source="check", given_at=at, content_hash=""), marks)
        connection.execute(insert(Draft).values(code=answer, revision=1, saved_at=at), rows)
        for text in ("a", "b", "c"):
            connection.execute(insert(KeptText).values(code=text, saved_at=at), rows)
            connection.execute(insert(Reveal).values(what=text, at=at), rows)


def test_an_export_of_many_pages_has_each_of_the_learners_rows_once(make_site, database_url, monkeypatch):
    monkeypatch.setattr(export, "_IDS_AT_ONCE", 15)
    site = make_site(database_url=database_url)
    ann, bob = site.browser("ann"), site.browser("bob")
    ann_id, bob_id = (int(each.get("/api/session").json["identity"].removeprefix("user-")) for each in (ann, bob))
    ids = range(1, 90, 2)
    store(site, ann_id, ids, scores=(0, 0.5, 1))
    store(site, bob_id, range(2, 90, 2))
    data = ann.get("/account/export").json
    steps = [f"c/l/{999 - id}" for id in ids]
    assert [(each["answer"], each["score"]) for each in data["attempts"]] == [(str(id), 1) for id in ids]
    assert list(data["attempts"][0]) == ["step", "arrived_at", "answer", "score", "feedback", "symptom"]
    former = [(each["step"], each["score"]) for each in data["former_verdicts"]]
    assert former == [(step, score) for step in steps for score in (0, 0.5)]
    assert [each["step"] for each in data["drafts"]] == sorted(steps)
    three_each = [(step, text) for step in sorted(steps) for text in "abc"]
    assert [(each["step"], each["code"]) for each in data["kept_texts"]] == three_each
    assert [(each["step"], each["what"]) for each in data["reveals"]] == three_each


def test_an_export_holds_little_memory_and_no_connection_while_the_client_reads(site):
    browser = site.browser("ann")
    store(site, int(browser.get("/api/session").json["identity"].removeprefix("user-")), range(1, 501), "x" * 20_000)
    tracemalloc.start()
    try:
        response, size = browser.client.get("/account/export"), 0
        for chunk in response.response:
            size += len(chunk)
            assert site.services.database.engine.pool.checkedout() == 0
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "Content-Length" not in response.headers
    assert size > 20e6
    assert peak < 4e6
