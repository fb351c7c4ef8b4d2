"""Rung as an installed package, far from its checkout."""

import subprocess
import sys

from app.settings import paths
from tests.support.server import Server

STEP = "/api/steps/clustering/k-means-by-hand/assign"


def test_a_wheel_serves_the_shipped_lessons_and_keeps_them_from_programs(tmp_path):
    checkout, programs = paths.PACKAGE.parent, tmp_path / "venv/bin"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=checkout, check=True
    )
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    wheel = next(tmp_path.glob("*.whl"))
    # Compiling every module of every library would take longer than all the rest of this test.
    install = [programs / "pip", "install", "-q", "--no-compile", "-c", checkout / "requirements.txt", wheel]
    subprocess.run(install, check=True)
    lesson = next(tmp_path.glob("venv/lib/*/site-packages/app/shipped/lessons/clustering/*-k-means-by-hand.yaml"))

    with Server(tmp_path / "data", rung=str(programs / "rung")) as server:
        learner = server.learner("ada")
        assert b"Count the customers" in learner.ok("GET", "/learn/clustering/k-means-by-hand/assign")
        answer = "print(np.bincount(distance_table(customers, centres).argmin(axis=1)).tolist())"
        assert learner.ok("POST", f"{STEP}/check", {"code": answer})["passed"]
        assert (
            learner.ok("POST", f"{STEP}/run", {"code": f"open({str(lesson)!r})"})["error"]["type"] == "PermissionError"
        )
