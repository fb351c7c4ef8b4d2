import base64
import gzip
import re

import nbformat
import pytest

from sandbox.client import RunnerClient

PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"{", 400, "not valid JSON"),
        (b"\xff\xfe\xfd", 400, "not valid JSON"),
        (b"[" * 100_000, 400, "not valid JSON"),
        (b"[]", 400, "JSON object"),
        (b"{}", 400, '"code" is missing'),
        (b'{"code": 1}', 400, '"code" must be text'),
        (b'{"code": "", "stdin": []}', 400, '"stdin" must be text'),
        (b'{"code": "%s"}' % (b"#" * 100_001), 413, "limit is 100,000"),
        (b'{"code": "", "stdin": "%s"}' % (b"x" * (2**20 + 1)), 413, '"stdin" is too long'),
        (b" " * 8_000_000, 413, "too large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_4xx_that_says_why(one_step, body, status, words):
    learner = one_step(expected="1")
    response = learner.client.post("/api/steps/c/l/s/run", data=body, headers={"X-CSRFToken": learner.token})
    assert (response.status_code, words in response.json["error"]) == (status, True)


def test_the_largest_allowed_request_runs(one_step):
    reply = one_step(expected="1").step("run", code="print(len(input()))#".ljust(100_000, "#"), stdin="\1" * 2**20).json
    assert reply["stdout"] == f"{2**20}\n"


def test_unknown_addresses_and_methods_are_refused_in_kind(one_step):
    learner = one_step(expected="1")
    assert learner.step("run", "nothing", code="").json["error"].startswith("This lesson has no such step.")
    assert learner.step("run", method="GET").status_code == 405
    assert (learner.get("/learn/%00/x").status_code, learner.get("/learn/..").mimetype) == (404, "text/html")


def test_a_run_has_the_documented_fields(one_step):
    reply = one_step(cases=[{"stdin": "7", "expected": "x"}]).step("run", code="print(input())\nprnt").json
    assert (reply["ending"], reply["stdout"], reply["figures"]) == ("raised", "7\n", [])
    assert reply["error"] == {
        "type": "NameError",
        "message": "name 'prnt' is not defined",
        "line": 2,
        "explanation": "There is no name `prnt`. Did you mean `print`?",
    }


def test_trouble_with_the_runner_is_a_503_and_no_attempt(make_site):
    site = make_site()
    site.add("title: T\nsteps:\n- {id: s, kind: code, expected: '1'}")
    object.__setattr__(site.services, "runner", RunnerClient(str(site.lessons / "no-socket"), ""))
    learner = site.browser()
    for response in (learner.step("check", code="print(1)"), learner.get("/healthz")):
        assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
    assert learner.progress() == {}


def test_waiting_checks_leave_threads_for_pages(make_site):
    site = make_site(web_threads=4)
    site.add("title: T\nsteps:\n- {id: s, kind: code, expected: '1'}")
    learner, room = site.browser("ada"), site.services.waiting_room
    with room.seat(guest=True):
        assert site.browser().step("run", code="").status_code == 503
        assert learner.step("run", code="").status_code == 200
        with room.seat(), room.seat():
            assert (learner.step("run", code="").status_code, learner.get("/learn/c/l/s").status_code) == (503, 200)


def test_no_database_connection_is_held_while_code_runs(site, one_step, monkeypatch):
    held, run = [], site.services.runner.run_on
    pool = site.services.database.engine.pool
    monkeypatch.setattr(site.services.runner, "run_on", lambda *job: held.append(pool.checkedout()) or run(*job))
    one_step(solution="print(1)", attempts=2).check("print(1)")
    assert held == [0, 0, 0]


def test_pages_carry_a_strict_policy_and_no_inline_script(one_step):
    page = one_step(expected="1", title="<script>x</script>", starter="</script>'\"<b>").get("/learn/c/l/s")
    assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert not re.search(r"<script(?![^>]* src=)|<b>", page.text)


def test_the_cookie_is_out_of_scripts_reach_and_secure_behind_tls(make_site):
    client = make_site(proxies=1).app.test_client()
    cookie = client.get("/api/session", headers={"X-Forwarded-Proto": "https"}).headers["Set-Cookie"]
    assert all(flag in cookie for flag in ("HttpOnly", "Secure", "SameSite=Lax"))


def test_static_files_are_compressed_and_kept(site):
    browser = site.browser()
    address = re.search(r'href="(/static/\w+/site.css)"', browser.get("/").text)[1]
    response = browser.client.get(address, headers={"Accept-Encoding": "gzip"})
    assert b"--accent" in gzip.decompress(response.data)
    assert "immutable" in response.headers["Cache-Control"]


def test_only_the_images_that_lessons_show_are_served(site, one_step):
    for name in ("shown.png", "other.png"):
        site.add("", f"c/{name}").write_bytes(PNG)
    learner = one_step("read", text="![A dot](./shown.png)")
    assert learner.get("/media/c/shown.png").data == PNG
    assert "sandbox" in learner.get("/media/c/shown.png").headers["Content-Security-Policy"]
    assert {learner.get(f"/media/c/{name}").status_code for name in ("other.png", "01-l.yaml", "../c/other.png")} == {
        404
    }


def test_a_lesson_goes_home_as_a_notebook_that_runs_with_its_data(site, one_step, run):
    site.add("40", "c/data/n.txt")
    site.add("", "c/dot.png").write_bytes(PNG)
    keys = {
        "given": "n = int(open('data/n.txt').read())",
        "cases": [{"stdin": "2", "expected": "42"}],
        "text": "![A dot](dot.png)",
    }
    learner = one_step(lesson={"files": ["data/n.txt"]}, **keys)
    learner.check("print(n + int(input()))")
    notebook = nbformat.reads(learner.get("/notebooks/c/l.ipynb").text, 4)
    nbformat.validate(notebook)
    assert run("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")).stdout == "42\n"
    assert "attachment:image-1" in notebook.cells[2].source


def test_an_image_in_a_courses_summary_is_served_and_no_other_file_is(site, one_step):
    site.add("", "c/cover.png").write_bytes(PNG)
    site.add("summary: '![A cover](cover.png) ![Not an image](01-l.yaml)'", "c/course.yaml")
    learner = one_step("read", text="Hello")
    assert 'src="/media/c/cover.png"' in learner.get("/").text
    assert learner.get("/media/c/cover.png").data == PNG
    assert learner.get("/media/c/01-l.yaml").status_code == 404
