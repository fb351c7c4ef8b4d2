"""`rung serve` and `rung doctor` as an operator uses them."""

import contextlib
import http.client
import os
import socket
import stat
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from app.server import server_file
from tests.support import eventually, found, has_ended, write
from tests.support.cluster import HELD
from tests.support.server import RUNG, Server

STEP = "/api/steps/c/l/s"


@pytest.fixture
def server(tmp_path):
    write(tmp_path / "lessons/c/1-l.yaml", "title: T\nsteps:\n- {id: s, kind: code, expected: '1'}")
    write(tmp_path / "lessons/c/2-bad.yaml", "title: T\nstpes: []")
    write(tmp_path / "app.py", "raise SystemExit('the working directory was imported from')")
    with Server(tmp_path / "data", tmp_path / "lessons", cpu_seconds=30) as server:  # time for programs that are held
        yield server


def rung(*arguments, **environment):
    return subprocess.run(
        [RUNG, *arguments], capture_output=True, text=True, timeout=120, env={**os.environ, **environment}
    )


def runner_of(server):
    return next(child for child in psutil.Process(server.process.pid).children() if child.cmdline()[-1] == "sandbox")


def in_flight(server, pool, learner):
    """A check whose program has started, and the file that lets it finish."""
    check = pool.submit(learner.call, "POST", f"{STEP}/check", {"code": HELD})
    [held] = eventually(lambda: found(server.data, "sandbox/scratch/*/*/held"))
    return check, held.with_name("go")


def is_kept_open(connection):
    """A server that has begun to stop closes each connection, after one more reply at most."""
    try:
        connection.request("GET", "/api/session")
        response = connection.getresponse()
        response.read()
    except ConnectionError:
        return False
    return not response.will_close


def test_it_sets_itself_up_privately_and_reports_a_bad_lesson(server):
    assert server.learner().ok("GET", "/healthz") == {"status": "ok"}
    assert [stat.S_IMODE((server.data / name).stat().st_mode) for name in ("", "secret-key", "rung.db")] == [
        0o700,
        0o600,
        0o600,
    ]
    assert any('2-bad.yaml:2: unknown key "stpes"' in line["message"] for line in server.log_lines())


def test_on_port_zero_it_takes_a_free_port_and_says_which(tmp_path):
    (tmp_path / "lessons").mkdir()
    server = Server(tmp_path / "data", tmp_path / "lessons")
    server.port = 0
    with server:
        assert server.learner().ok("GET", "/healthz") == {"status": "ok"}


def test_a_program_cannot_read_the_database_the_key_or_a_lesson(server, tmp_path):
    learner = server.learner()
    for path in (server.data / "rung.db", server.data / "secret-key", tmp_path / "lessons/c/1-l.yaml"):
        assert learner.ok("POST", f"{STEP}/run", {"code": f"open({str(path)!r})"})["error"]["type"] == "PermissionError"


def test_stopping_finishes_the_checks_in_flight_and_leaves_no_process(server):
    learner, processes = server.learner("ada"), server.processes()
    bystander = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    with contextlib.closing(bystander), ThreadPoolExecutor() as pool:
        check, go = in_flight(server, pool, learner)
        assert is_kept_open(bystander)
        server.process.terminate()
        eventually(lambda: not is_kept_open(bystander))
        go.write_text("")
        assert check.result()[1]["passed"]
    server.stop()
    eventually(lambda: all(map(has_ended, processes)))
    server.start()
    assert learner.ok("GET", "/api/progress")["steps"] == {"c/l/s": {"best_score": 1, "attempts": 1}}


def test_a_killed_runner_costs_a_503_and_comes_back_by_itself(server):
    learner = server.learner()
    with ThreadPoolExecutor() as pool:
        check, _ = in_flight(server, pool, learner)
        runner_of(server).kill()
        assert check.result()[0] == 503
    assert learner.ok("POST", f"{STEP}/check", {"code": "print(1)"})["passed"]
    assert learner.ok("GET", "/api/progress")["steps"]["c/l/s"]["attempts"] == 1


def test_healthz_notices_a_runner_that_hangs(server):
    learner, runner = server.learner(), runner_of(server)
    runner.suspend()
    try:
        assert learner.call("GET", "/healthz")[0] == 503
    finally:
        runner.resume()
    eventually(lambda: learner.call("GET", "/healthz")[0] == 200)


def test_a_killed_supervisor_takes_everything_along(server):
    processes = server.processes()
    server.process.kill()
    eventually(lambda: all(map(has_ended, processes)))


def test_lessons_that_a_program_could_read_are_refused(tmp_path):
    result = rung(
        "serve", "--data", tmp_path, "--bind", "127.0.0.1:0", "--lessons", Path(sysconfig.get_path("purelib"), "numpy")
    )
    assert (result.returncode, "will not run code here" in result.stderr, "numpy" in result.stderr) == (1, True, True)


def test_a_busy_port_and_a_bad_setting_are_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "already in use"
            in rung("serve", "--data", tmp_path, "--bind", f"127.0.0.1:{taken.getsockname()[1]}").stderr
        )
    assert "HOST:PORT" in rung("serve", "--bind", "8000").stderr
    assert "RUNG_CPU_SECONDS" in rung("serve", RUNG_CPU_SECONDS="long").stderr


def test_the_doctor_says_what_holds(tmp_path):
    result = rung("doctor", "--data", tmp_path)
    assert (result.returncode, result.stdout.count("  holds  ") > 20, "FAILS" in result.stdout) == (0, True, False)


def test_regrade_finds_a_live_servers_lessons_and_runner(tmp_path):
    lesson = "title: T\nsteps: [{id: s, kind: code, expected: 'ANSWER'}]\n"
    write(tmp_path / "own/c/1-l.yaml", lesson.replace("ANSWER", "22"))
    with Server(tmp_path / "data", tmp_path / "own") as server:
        learner = server.learner("ada")
        learner.ok("POST", "/api/steps/c/l/s/check", {"code": "print(1)"})
        write(tmp_path / "own/c/1-l.yaml", lesson.replace("ANSWER", "1"))
        assert server_file.read(server.data).runner
        subprocess.run([RUNG, "regrade", "c/l", "--yes", "--data", server.data], check=True, capture_output=True)
        assert learner.ok("GET", "/api/progress")["steps"]["c/l/s"]["best_score"] == 1
    assert server_file.read(server.data).runner is None
