"""A teacher with a class, driven through the same forms as a browser sends."""

import csv
import html
import io
import re
from datetime import timedelta

from sqlalchemy import select, update

from app.accounts.models import Learner
from app.grading.models import Assignment
from app.storage.database import now
from tests.support import forms
from tests.support.server import PASSWORD

LAB = """
title: Lab
graded: true
steps:
  - {id: intro, kind: read, text: Read this.}
  - {id: s, kind: code, title: Double, points: 4, given: n = 2, solution: print(2 * n), hints: [Multiply.],
     explanation: SECRET}
  - {id: gaps, kind: blank, title: Gaps, points: 2, template: ____ and ____, answers: [a, b]}
"""
PUBLIC_LAB = LAB.replace("graded: true", "graded: true\npublic: true")
PRACTICE = LAB.replace("graded: true", "")
RIGHT = "print(2 * n)"


def at(**offset):
    """As typed into a form, in a class whose zone is UTC."""
    return f"{now() + timedelta(**offset):%Y-%m-%dT%H:%M}"


def send(browser, path, status=303, **fields):
    response = browser.client.post(path, data={"csrf_token": browser.token, **fields})
    assert response.status_code == status, words(response)
    browser.get("/api/session")
    return response


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text.partition("</header>")[2])).split())


def links_on(response):
    return re.findall(r"/welcome/[\w-]+", response.text)


class School:
    def __init__(self, site, teacher="teacher", zone="UTC", name="Data 101"):
        """`teacher` is a new username, or the browser of a teacher who has a class already."""
        self.name = name
        self.site, self.database = site, site.services.database
        self.teacher = self.person(teacher, "teacher") if isinstance(teacher, str) else teacher
        self.url = send(self.teacher, "/classes", name=name, time_zone=zone).location.removesuffix("/people")

    def person(self, username, role):
        browser = self.site.browser(username)
        self.give_role(username, role)
        return browser

    def give_role(self, username, role):
        with self.database.write() as connection:
            connection.execute(update(Learner).where(Learner.username == username).values(role=role))

    def id_of(self, username):
        with self.database.read() as connection:
            return connection.scalar(select(Learner.id).where(Learner.username == username))

    def page(self, path=""):
        response = self.teacher.get(path if path.startswith("/classes") else self.url + path)
        assert response.status_code == 200, words(response)
        return response

    def send(self, path, status=303, **fields):
        return send(self.teacher, path if path.startswith("/classes") else self.url + path, status, **fields)

    @property
    def join_link(self):
        return re.search(r"/join/\w+", self.page("/people").text)[0]

    def student(self, username, name=None, browser=None):
        browser = browser or self.site.browser(username)
        send(browser, self.join_link, name=name or username.title())
        self.send("/admit", student=self.id_of(username))
        return browser

    def preview(self, text, status=200):
        content = text if isinstance(text, bytes) else text.encode()
        return self.send("/roster", status, file=(io.BytesIO(content), "roster.csv"))

    def enrol(self, text, status=200, **fields):
        return links_on(self.press(self.preview(text), "Enrol them", status, **fields))

    def press(self, page, button, status=303, **fields):
        return forms.press(self.teacher, page, button, status, **fields)

    def answer(self, line, username, answer):
        """The field that says whether the student on this line of a roster is the one with this account."""
        return {f"is-{line}-{self.id_of(username)}": answer}

    def welcome(self, link):
        send(browser := self.site.browser(), link, password=PASSWORD)
        return browser

    def assign(self, lesson="c/l", **fields):
        """Gives the assignment's address."""
        fields = {"due_at": at(days=1), **fields}
        self.send("/assign", lesson=lesson, confirmed_due=fields["due_at"], **fields)
        with self.database.read() as connection:
            return f"{self.url}/assignments/{max(connection.scalars(select(Assignment.id)))}"

    def archive(self, archived=True):
        self.send("/settings", name=self.name, time_zone="UTC", **({"archived": "on"} if archived else {}))

    def advance(self, assignment):
        return self.teacher.call("POST", f"/api{assignment}/regrade")

    def preview_regrade(self, assignment, step="s"):
        self.send(f"{assignment}/regrade", step=step)
        while (reply := self.advance(assignment)).status_code == 503 or reply.json["waiting"]:
            pass
        return self.page(f"{assignment}/regrade")

    def finish_regrade(self, assignment, page, how, status=303):
        regrade = re.search(r'name="regrade" value="(\d+)"', page.text)[1]
        return self.send(f"{assignment}/regrade/finish", status, regrade=regrade, how=how)

    def regrade(self, assignment, step="s", how="all"):
        self.finish_regrade(assignment, self.preview_regrade(assignment, step), how)

    def export(self, query=""):
        return list(csv.DictReader(io.StringIO(self.page(f"/gradebook.csv?{query}").data.decode("utf-8-sig"))))

    def details(self, username):
        return next(row for row in self.export("details") if row["Username"] == username)

    def points(self):
        return {row["Username"]: row["Points"] for row in self.export("details")}
