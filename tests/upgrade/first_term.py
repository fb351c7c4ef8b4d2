"""Run by release 0.1.0, with its own test helpers: lives through a term that leaves rows in every table.

Its arguments are a folder and a database URL, which may be empty. It leaves the folders `data` and `lessons` there,
with `backup.zip` and with `term.json`, which holds each person's cookie and what they could see.
"""

import html
import json
import re
import sys
from pathlib import Path

from app.database import Model
from click.testing import CliRunner
from observing import observe
from sqlalchemy import func, insert, select

from app.accounts.models import Identity
from app.cli import main
from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from tests.support.school import LAB, RIGHT, School, at, links_on
from tests.support.site import Site

PRACTICE = LAB.replace("graded: true", "") + "  - {id: more, kind: code, continues: s, solution: print(n)}\n"
EXAM = LAB + "  - {id: free, kind: code, points: 0, attempts: 1, expected: '1'}\n"
RENAMED = LAB.replace("id: s,", "id: twice, was: old/s,").replace("id: gaps,", "id: gaps, was: old/gaps,")


def regrade(school, assignment, *, apply):
    school.send(f"{assignment}/regrade", step="s")
    while (reply := school.teacher.call("POST", f"/api{assignment}/regrade")).status_code == 503 or reply.json[
        "waiting"
    ]:
        pass
    if apply:
        id = re.search(r'name="regrade" value="(\d+)"', school.page(f"{assignment}/regrade").text)[1]
        school.send(f"{assignment}/regrade/finish", regrade=id, how="all")


def live(site):
    """Gives the browsers, and a one-time link that is still out."""
    site.add(PRACTICE.replace("2 * n", "3 * n"), "c/1-practice.yaml")
    site.add(EXAM, "c/2-exam.yaml")
    old = site.add(LAB, "c/3-old.yaml")
    school, last_year = School(site, zone="Europe/Berlin"), School(site, "other")

    # Ada takes the exam before it is assigned, which 0.1.0 counts, and in a class that is archived since.
    ada = last_year.student("ada", "Ada Lovelace")
    ada.check(RIGHT, "c/exam/s")
    ada.check("print(0)", "c/exam/free")
    ada.step("solution", "c/exam/s")
    last_year.assign("c/exam")
    last_year.assign("c/old")
    ada.check(answer=["a", "x"], step="c/old/gaps")
    last_year.send("/settings", name="Last year", time_zone="UTC", archived="on")

    practice, exam = school.assign("c/practice"), school.assign("c/exam", due_at=at(days=-2))
    school.assign("c/old")
    school.student("ada", "Ada Lovelace", ada)
    entries = re.search(
        r'name="entries" value="([^"]*)"', school.send("/roster", 200, text="Name,ID\nZoë,007\nUnused,8").text
    )
    unused, used = links_on(school.send("/enrol", 200, entries=html.unescape(entries[1])))
    zoe, bob, gone = school.welcome(used), school.student("bob", "=1+1"), school.student("gone")
    for browser, code in ((ada, RIGHT), (zoe, "print(6)"), (bob, "print('é\\0')"), (gone, RIGHT)):
        browser.step("hint", "c/practice/s", number=1)
        browser.check(code, "c/practice/s", request_id="once")
        browser.check(answer=["a", "x"], step="c/exam/gaps")
    bob.step("solution", "c/practice/s")
    for code in ("first tab", "second tab"):
        ada.step("draft", "c/practice/s", "PUT", code=code, revision=0)

    work = f"{exam}/people/{school.id_of('bob')}"
    school.send(f"{work}/extension", due_at=at(days=3), extra_attempts="1")
    school.send(f"{work}/override", points="2.5", reason="Oral exam")
    school.send(f"{work}/override", undo="")
    school.send(f"{exam}/people/{school.id_of('zoe')}/override", points="3", reason="Illness")

    for solution in ("5 * n", "2 * n"):
        site.add(PRACTICE.replace("2 * n", solution), "c/1-practice.yaml")
        regrade(school, practice, apply=True)
    regrade(school, exam, apply=False)
    school.send(f"/people/{school.id_of('gone')}/remove")

    old.unlink()
    site.add(RENAMED, "c/3-renamed.yaml")
    for browser in (ada, zoe):
        browser.check(RIGHT, "c/renamed/twice")
    bob.check(answer=["x", "x"], step="c/renamed/gaps")

    (guest := site.browser()).check(RIGHT, "c/practice/s")
    guest.step("draft", "c/practice/more", "PUT", code="a guest's", revision=0)
    site.browser().sign_in("ada", "a wrong password")
    with school.database.write() as connection:
        connection.execute(
            insert(Identity).values(issuer="https://id.example", subject="1", learner_id=school.id_of("bob"))
        )
    people = {"teacher": school.teacher, "other": last_year.teacher, "ada": ada, "zoe": zoe, "bob": bob, "guest": guest}
    return people, unused


def run(folder, url):
    with LocalRunner(RunnerConfig(folder / "runner", slots=1)) as runner:
        site = Site(folder, runner, database_url=url)
        people, link = live(site)
        cookies = {name: browser.client.get_cookie("rung").value for name, browser in people.items()}
        term = {"cookies": cookies, "link": link, "seen": observe(site.app, cookies)}
    with site.services.database.read() as connection:
        tables = Model.metadata.tables.items()
        term["rows"] = {name: connection.scalar(select(func.count()).select_from(table)) for name, table in tables}
    site.services.database.close()
    backup = ["backup", str(folder / "backup.zip"), "--data", str(folder / "data")]
    assert CliRunner().invoke(main, backup, env={"RUNG_DATABASE_URL": url}, catch_exceptions=False).exit_code == 0
    (folder / "term.json").write_text(json.dumps(term))


if __name__ == "__main__":
    run(Path(sys.argv[1]), sys.argv[2] or None)
