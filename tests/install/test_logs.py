"""The log can be read by a program, and by anyone."""

import json
import os
import pty
import socket
import subprocess
import sys

import pytest

from tests.support import write
from tests.support.cluster import LESSON, STEP
from tests.support.server import PASSWORD, Server

TROUBLE = """
import asyncio, logging, threading, warnings
from sandbox import logs

def fail():
    try:
        {}["hush"]
    except KeyError as error:
        raise ValueError("hush") from error

async def forget_a_task():
    async def task():
        fail()
    asyncio.create_task(task())
    await asyncio.sleep(0)

logs.configure()
logging.getLogger("app").info("routine")
logging.getLogger("app").error("a.yaml:3: \\x1b[2J")
warnings.warn("hush")
asyncio.run(forget_a_task())
thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""


def test_each_request_is_one_json_line_without_secrets_or_code(tmp_path):
    write(tmp_path / "lessons/c/1-l.yaml", LESSON)
    with Server(tmp_path / "data", tmp_path / "lessons") as server:
        learner = server.learner("ada")
        learner.ok("PUT", f"{STEP}/draft", {"code": "hush", "revision": 0})
        learner.ok("POST", f"{STEP}/check", {"code": "print('\\hush' is 1); raise KeyError('hush')"})
        for path in ("/welcome/hush", "/join/hush", "/hush", "/learn/hush", "/sign-in?code=hush&next=/hush"):
            learner.call("GET", path)
        learner.call("POST", "/api/session", {"username": "hush", "password": "hush"})
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(b"GET /welcome/hush hush\r\n\r\n")
            assert b" 400 " in connection.recv(100)
    secrets = ("hush", PASSWORD, *list(learner.headers.values())[1:], (server.data / "secret-key").read_text())
    assert [secret for secret in secrets if secret in server.log.read_text()] == []
    lines = server.log_lines()
    [check] = (line for line in lines if line.get("route") == "/api/steps/<course>/<lesson>/<step>/check")
    expected = {"level": "info", "method": "POST", "status": 200, "course": "c", "step": "s", "address": "127.0.0.1"}
    assert check.items() > expected.items()
    assert [line["level"] for line in lines if line["message"] == "Invalid request."] == ["warning"]


def test_a_crashed_request_is_logged_by_its_route(site, caplog):
    site.app.config["PROPAGATE_EXCEPTIONS"] = False
    site.app.add_url_rule("/crash/<token>", "crash", lambda token: {}[token])
    assert site.app.test_client().get("/crash/hush").status_code == 500
    [crash] = (record for record in caplog.records if record.exc_info)
    assert (crash.getMessage(), crash.fields) == ("A request has crashed.", {"route": "/crash/<token>"})


def test_an_exception_is_logged_by_type_and_place_but_not_by_message():
    log = subprocess.run([sys.executable, "-c", TROUBLE], capture_output=True, text=True, timeout=120).stderr
    assert "hush" not in log
    routine, _, warning, *crashes = map(json.loads, log.splitlines())
    assert (routine["message"], warning["message"]) == ("routine", "UserWarning at <string>:20")
    assert len(crashes) == 3
    for crash in crashes:
        assert crash["exception"][:2] == ["ValueError", "  <string>:9 in fail"]
        assert crash["exception"][-2:] == ["KeyError", "  <string>:7 in fail"]


@pytest.fixture
def terminal():
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def test_a_terminal_gets_only_trouble_and_as_harmless_text(terminal):
    screen, device = terminal
    subprocess.run([sys.executable, "-c", TROUBLE], stderr=device, timeout=120)
    with open(screen, closefd=False) as lines:
        assert lines.readline() == "a.yaml:3: \\x1b[2J\n"
