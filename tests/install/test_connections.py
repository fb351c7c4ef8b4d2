"""Clients that stall, leave, come back, or send too much."""

import contextlib
import json
import resource
import socket
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import eventually, found
from tests.support.server import RUNG, Server

STEP = "/api/steps/c/l/s"
# It goes on until the test removes its file, and prints the file's name.
WAITS = """
import os, time
name = f"waiting-{os.getpid()}"
open(name, "w").close()
while os.path.exists(name): time.sleep(0.01)
print(name)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It cannot raise its limit of 1,024 open files."""
    folder = tmp_path_factory.mktemp("connections")
    (folder / "lessons/c").mkdir(parents=True)
    (folder / "lessons/c/1-l.yaml").write_text("title: T\nsteps: [{id: s, kind: code, expected: '1'}]")
    (rung := folder / "rung").write_text(f'#!/bin/sh\nulimit -n 1024\nexec "{RUNG}" "$@"\n')
    rung.chmod(stat.S_IRWXU)
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 65536), hard))
    with Server(folder / "data", folder / "lessons", rung=str(rung), cpu_seconds=30) as server:
        yield server


@pytest.fixture
def connect(server):
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))


def post(connection, learner, action, body):
    content = json.dumps(body).encode()
    headers = "".join(f"{name}: {value}\r\n" for name, value in learner.headers.items())
    head = f"POST {STEP}/{action} HTTP/1.1\r\nHost: rung\r\n{headers}Content-Length: {len(content)}\r\n\r\n"
    connection.sendall(head.encode() + content)
    return connection


def waiting(server):
    return found(server.data, "sandbox/scratch/*/*/waiting-*")


def test_pages_answer_while_more_connections_stall_than_there_are_files(server, connect):
    stalls = [
        b"GET / HTTP/1.1\r\nHost: ru",
        b"POST /signin HTTP/1.1\r\nHost: rung\r\nContent-Length: 900\r\n\r\na",
        b"",
    ]
    for number in range(1200):
        connect().sendall(stalls[number % 3])
    assert eventually(lambda: server.learner().call("POST", f"{STEP}/check", {"code": "print(1)"})[0] == 200)


def test_a_lecture_hall_runs_at_once_within_the_limit_on_files(server):
    def run_as_the_page_does(guest):
        while (answer := guest.call("POST", f"{STEP}/run", {"code": "print(1)"}))[0] == 503:
            time.sleep(0.2)
        guest.close()
        return answer[0], answer[1]["stdout"]

    guests = [server.learner() for _ in range(350)]
    with ThreadPoolExecutor(len(guests)) as pool:
        assert set(pool.map(run_as_the_page_does, guests)) == {(200, "1\n")}


@pytest.mark.parametrize("action", ["run", "trace"])
def test_a_job_ends_when_its_learner_has_left(server, connect, action):
    learner = server.learner(f"leaves-{action}")
    connection = post(connect(), learner, action, {"code": WAITS.replace("0.01", "5")})
    eventually(lambda: waiting(server))
    assert learner.ok("GET", "/api/queue") == {"place": 0}
    connection.close()
    eventually(lambda: not waiting(server))
    assert learner.ok("GET", "/api/queue") == {"place": None}


def test_a_check_is_recorded_after_its_learner_has_left_unless_another_replaces_it(server, connect):
    learner = server.learner("goes-on")

    def start_and_leave(action, code):
        earlier = set(waiting(server))
        connection = post(connect(), learner, action, {"code": code})
        (file,) = eventually(lambda: set(waiting(server)) - earlier)
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""  # the server has seen it go
        return file

    replaced, kept = start_and_leave("check", WAITS), start_and_leave("check", f"{WAITS}# mended")
    run = start_and_leave("run", WAITS)
    eventually(lambda: not replaced.exists() and not run.exists())  # so the time for a retry is over
    kept.unlink()
    history = eventually(lambda: learner.ok("GET", f"{STEP}/history")["history"])
    assert [attempt["answer"] for attempt in history] == [f"{WAITS}# mended"]


def test_a_class_that_connects_while_the_worker_is_busy_fits_the_backlog(server):
    server.learner()
    (worker,) = [child for child in server.processes()[2:] if "app.server" in child.parent().cmdline()]
    with contextlib.ExitStack() as stack:
        worker.suspend()
        stack.callback(worker.resume)
        connections = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=10)) for _ in range(300)
        ]
        assert {connection.getpeername()[1] for connection in connections} == {server.port}


def test_a_retry_picks_up_the_job_that_was_under_way(server, connect):
    learner, retry = server.learner("returns"), connect()
    connection = post(connect(), learner, "run", {"code": WAITS})
    (file,) = eventually(lambda: waiting(server))
    connection.shutdown(socket.SHUT_WR)
    assert connection.recv(1) == b""  # the server has seen it go
    post(retry, learner, "run", {"code": WAITS})
    file.unlink()
    reply = b""
    while b"waiting-" not in reply:
        reply += retry.recv(65536)
    assert file.name.encode() in reply


def test_a_body_that_is_far_too_large_is_read_to_its_end_and_refused_with_the_limit(server):
    status, reply = server.learner().call("POST", f"{STEP}/check", {"code": "x" * 10_000_000})
    assert (status, "100000 bytes" in reply["error"].replace(",", "")) == (413, True)


def test_a_body_in_chunks_and_a_path_outside_ascii_reach_the_application(server, connect):
    learner, connection = server.learner(), connect()
    headers = "".join(f"{name}: {value}\r\n" for name, value in learner.headers.items())
    chunks = "".join(f"{len(part):x}\r\n{part}\r\n" for part in ('{"code": "print(6', ' * 7)"}', ""))
    head = f"POST {STEP}/run HTTP/1.1\r\nHost: rung\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n{headers}\r\n"
    connection.sendall((head + chunks).encode())
    assert b'"42\\n"' in connection.makefile("rb").read()
    assert learner.call("GET", "/learn/%C3%A9%0A%FF")[0] == 404
