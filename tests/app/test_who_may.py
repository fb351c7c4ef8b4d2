"""Every route, as each kind of visitor. A new route fails here until it is given a row."""

import re

import pytest
from sqlalchemy import select

from app.accounts import access
from app.storage.database import Model
from tests.support.school import LAB, RIGHT, School, at

WHO = ("guest", "outsider", "student", "other teacher", "owner")
IN = "sign in"  # a 401 in the API, and elsewhere a redirect to the form
CLASS = "/classes/<class_id>"
ASSIGNMENT = f"{CLASS}/assignments/<assignment_id>"
PERSON = "/people/<learner_id>"
STEP = "/api/steps/<course>/<lesson>/<step>"


def everyone(status):
    return (status,) * 5


def accounts(status):
    return IN, *(status,) * 4


def takers(status):
    """The lesson is graded and assigned."""
    return IN, 403, status, status, status


def owner(status):
    return IN, 404, 404, 404, status


# In an order in which no request undoes what a later one needs.
ROUTES = {
    "GET /": everyone(200),
    "GET /healthz": everyone(200),
    "GET /static/<version>/<name>": everyone(404),
    "GET /learn/<course>": everyone(200),
    "GET /learn/<course>/<lesson>": (200, 200, 302, 302, 302),
    "GET /learn/<course>/<lesson>/<step>": everyone(200),
    "GET /media/<course>/<name>": (404, 404, 200, 200, 200),
    "GET /notebooks/<course>/<lesson>.ipynb": takers(200),
    "GET /api/queue": everyone(200),
    "GET /api/progress": everyone(200),
    "GET /api/completions": everyone(200),
    f"POST {STEP}/run": takers(200),
    f"POST {STEP}/trace": takers(200),
    f"POST {STEP}/check": takers(200),
    f"POST {STEP}/hint": takers(200),
    f"POST {STEP}/solution": (IN, 403, 403, 200, 200),
    f"GET {STEP}/figure": takers(404),
    f"GET {STEP}/figure/<number>.png": takers(404),
    f"GET {STEP}/draft": takers(200),
    f"PUT {STEP}/draft": takers(200),
    f"GET {STEP}/history": takers(200),
    f"POST {STEP}/history": takers(200),
    "GET /classes": accounts(200),
    "POST /classes": (IN, 403, 403, 303, 303),
    f"GET {CLASS}": (IN, 404, 200, 404, 200),
    f"GET {CLASS}/settings": owner(200),
    f"POST {CLASS}/settings": owner(303),
    f"GET {CLASS}/people": owner(200),
    f"POST {CLASS}/admit": owner(400),
    f"POST {CLASS}/former/erase": owner(400),
    f"POST {CLASS}/roster": owner(200),
    f"POST {CLASS}/enrol": owner(409),
    f"GET {CLASS}{PERSON}": owner(200),
    f"POST {CLASS}{PERSON}": owner(303),
    f"POST {CLASS}{PERSON}/link": owner(200),
    f"GET {CLASS}/gradebook": owner(200),
    f"GET {CLASS}/gradebook.csv": owner(200),
    f"GET {CLASS}/assign": owner(200),
    f"POST {CLASS}/assign": owner(303),
    f"GET {ASSIGNMENT}": owner(200),
    f"GET {ASSIGNMENT}{PERSON}": owner(200),
    f"POST {ASSIGNMENT}{PERSON}/extension": owner(303),
    f"POST {ASSIGNMENT}{PERSON}/override": owner(303),
    f"GET {ASSIGNMENT}/times": owner(200),
    f"POST {ASSIGNMENT}/times": owner(303),
    f"GET {ASSIGNMENT}/regrade": owner(200),
    f"POST {ASSIGNMENT}/regrade": owner(303),
    f"POST /api{ASSIGNMENT}/regrade": owner(200),
    f"POST {ASSIGNMENT}/regrade/finish": owner(303),
    f"POST {CLASS}{PERSON}/free": owner(409),
    "GET /welcome/<token>": everyone(200),
    "POST /welcome/<token>": everyone(400),
    f"POST {CLASS}/links": owner(409),
    f"POST {ASSIGNMENT}/delete": owner(303),
    "GET /join/<code>": (200, 200, 303, 200, 200),
    f"POST {CLASS}{PERSON}/remove": owner(303),
    "POST /join/<code>": accounts(303),
    f"POST {CLASS}/joining": owner(409),
    f"POST {CLASS}/delete": owner(303),
    "GET /signup": everyone(200),
    "POST /signup": everyone(400),
    "GET /signin": everyone(200),
    "POST /signin": everyone(IN),
    "GET /oidc/signin": everyone(404),
    "GET /oidc/callback": everyone(404),
    "GET /account/connect": everyone(404),
    "POST /account/connect": everyone(404),
    "GET /account/disconnect": everyone(404),
    "POST /account/disconnect": everyone(404),
    "GET /account": accounts(200),
    "POST /account": accounts(400),
    "GET /account/export": everyone(200),
    "GET /account/delete": accounts(200),
    "POST /account/delete": accounts(403),
    "GET /api/session": everyone(200),
    "POST /api/users": everyone(400),
    "POST /api/session": everyone(400),
    "PUT /api/account/password": accounts(400),
    "DELETE /api/account": accounts(400),
    "DELETE /api/session": everyone(200),
    "POST /signout": everyone(303),
}
FORM = {
    "name": "N",
    "time_zone": "UTC",
    "confirmation": "N",
    "text": "Name\nJo",
    "lesson": "c/other",
    "due_at": at(days=9),
    "points": "1",
    "reason": "R",
    "step": "s",
    "regrade": "1",
}


def routes(site):
    return {
        method + " " + re.sub(r"<[^>]*:", "<", rule.rule): rule
        for rule in site.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def everything(school):
    with school.database.read() as connection:
        return [connection.execute(select(table)).all() for table in Model.metadata.sorted_tables]


def ask(browser, method, path):
    browser.get("/api/session")
    if path.startswith("/api/"):
        response = browser.call(method, path, code=RIGHT, number=1, revision=0)
    else:
        # Freeing the student's place would take them from the routes that follow.
        data = {**FORM, "csrf_token": browser.token, "version": "stale" if path.endswith("/free") else ""}
        response = browser.client.open(path, method=method, data=data, buffered=True)
    to_sign_in = response.status_code == 401 or (response.location or "").startswith("/signin")
    return IN if to_sign_in else response.status_code


@pytest.fixture
def scene(site):
    (site.lessons / "c").mkdir()
    (site.lessons / "c/key.svg").write_text("<svg/>")
    site.add(LAB.replace("Read this.", '"![A key](key.svg)"'))
    site.add(LAB, "c/02-other.yaml")
    school, other = School(site), School(site, "other")
    assignment = school.assign()
    used, unused = school.enrol("Name\nAda\nBob\n")
    browsers = site.browser(), site.browser("eve"), school.welcome(used), other.teacher, school.teacher
    values = {
        "course": "c",
        "lesson": "l",
        "step": "s",
        "name": "key.svg",
        "learner_id": school.id_of("ada"),
        "class_id": school.url.split("/")[-1],
        "assignment_id": assignment.split("/")[-1],
        "code": school.join_link.split("/")[-1],
        "token": unused.split("/")[-1],
    }
    return school, other, dict(zip(WHO, browsers, strict=True)), values


def test_every_route_is_known(site):
    assert set(routes(site)) == set(ROUTES)


def test_each_route_answers_each_visitor_as_it_should_and_a_refusal_changes_nothing(site, scene):
    school, _, browsers, values = scene
    rules, answers = routes(site), {}
    for route in ROUTES:
        statuses = []
        for browser in browsers.values():
            before = everything(school)
            statuses.append(ask(browser, route.split()[0], site.path_for(rules[route], **values)))
            if statuses[-1] in (IN, 404):
                assert everything(school) == before, route
        answers[route] = tuple(statuses)
    assert answers == ROUTES


def test_no_route_changes_anything_without_the_csrf_token(site, scene):
    school, _, _, values = scene
    before = everything(school)
    for route, rule in routes(site).items():
        method, path = route.split()[0], site.path_for(rule, **values)
        if method != "GET":
            body = {"json": {"code": RIGHT}} if path.startswith("/api/") else {"data": FORM}
            response = school.teacher.client.open(path, method=method, **body)
            refusal = 404 if path.startswith("/account/") and "connect" in path else 400  # no provider is set up
            assert (route, response.status_code, everything(school)) == (route, refusal, before)


def test_after_a_sign_in_has_ended_only_the_ways_in_answer(site, scene):
    school, _, browsers, values = scene
    with school.database.write() as connection:
        access.sign_out_everywhere(connection, values["learner_id"])
    answers = {
        route: ask(browsers["student"], "GET", site.path_for(rule, **values))
        for route, rule in routes(site).items()
        if route.startswith("GET ")
    }
    assert {route.split("/")[1] for route, answer in answers.items() if answer != IN} == {
        *("static", "healthz", "signin", "signup", "welcome", "oidc", "api")
    }
    assert [route for route, answer in answers.items() if answer != IN and "/api/" in route] == ["GET /api/session"]


def test_a_teachers_own_class_is_no_way_to_anothers_assignments_or_students(site, scene):
    school, other, _, values = scene
    own_assignment = other.assign().split("/")[-1]
    before = everything(school)
    for route, rule in routes(site).items():
        for foreign in rule.arguments & {"assignment_id", "learner_id"}:
            own = {"class_id": other.url.split("/")[-1], "assignment_id": own_assignment, foreign: values[foreign]}
            assert ask(other.teacher, route.split()[0], site.path_for(rule, **values | own)) == 404, route
    assert everything(school) == before


def test_an_admin_opens_any_class_and_a_teacher_who_loses_the_role_none(site, scene):
    school, *_ = scene
    assert school.person("root", "admin").get(f"{school.url}/gradebook").status_code == 200
    school.give_role("teacher", "learner")
    assert school.teacher.get(f"{school.url}/gradebook").status_code == 404
