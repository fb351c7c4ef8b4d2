"""What watches one machine from outside: Prometheus, and the container's health check."""

import contextlib
import os
import subprocess
import sys

import pytest

from tests.support import eventually, write
from tests.support.cluster import DEPLOY, LESSON, STEP, TOKEN, scrape
from tests.support.ports import reserve_port
from tests.support.server import RunnerNode, Server


def healthy(port, token=""):
    environment = os.environ | {"RUNG_BIND": f"127.0.0.1:{port}", "RUNG_RUNNER_TOKEN": token}
    command = [sys.executable, "-I", DEPLOY / "healthcheck.py"]
    return subprocess.run(command, env=environment, capture_output=True, timeout=120).returncode == 0


@pytest.fixture
def port():
    with contextlib.ExitStack() as stack:
        yield reserve_port(stack)


def test_metrics_have_a_port_of_their_own_and_count_only_learners_runs(tmp_path, port):
    write(tmp_path / "lessons/c/1-l.yaml", LESSON)
    with Server(tmp_path / "data", tmp_path / "lessons", metrics_bind=f"127.0.0.1:{port}", slots=1) as server:
        learner = server.learner()
        for code in ("print(1)", "print('x' * 2_000_000)"):
            learner.ok("POST", f"{STEP}/run", {"code": code})
        assert learner.call("GET", "/metrics")[0] == 404
        expected = {
            "rung_runs_total finished": 1,
            "rung_runs_total too_much_output": 1,
            "rung_runs_total out_of_time": 0,
            "rung_run_seconds_count": 2,
            "rung_queue_depth": 0,
            "rung_slots": 1,
            "rung_healthy": 1,
        }
        assert scrape(port).items() > expected.items()
        eventually(lambda: healthy(server.port))


def test_the_health_check_serves_for_a_runner_too(tmp_path):
    with RunnerNode(tmp_path / "data", runner_token=TOKEN, slots=1) as runner:
        assert (healthy(runner.port, TOKEN), healthy(runner.port, "wrong")) == (True, False)
    assert not healthy(runner.port, TOKEN)
