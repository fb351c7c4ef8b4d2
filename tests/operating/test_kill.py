"""SIGKILL loses nothing that was acknowledged. Each round restarts the server; KILLS=20 asks for more of them."""

import contextlib
import http.client
import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import select

from app.progress.models import Submission
from tests.support import eventually, has_ended
from tests.support.installs import Install
from tests.support.server import Server

KILLS = int(os.environ.get("KILLS", "5"))
STEP = "/api/steps/c/l/s"


class Typist:
    """Saves and checks ever new code, as fast as the server answers."""

    def __init__(self, learner, name):
        self.learner = learner
        self.codes = (f"print(1)  # {name} {number}" for number in itertools.count())
        self.checked = []
        self.draft = learner.ok("GET", f"{STEP}/draft")
        self.sent = None

    def work_until_cut_off(self):
        with contextlib.suppress(OSError, http.client.HTTPException):
            for self.sent in self.codes:  # noqa: B020
                self.draft = self.learner.ok("PUT", f"{STEP}/draft", {**self.draft, "code": self.sent})
                # The runner may die a moment before the web server, which then says 503.
                if self.learner.call("POST", f"{STEP}/check", {"code": self.sent})[0] == 200:
                    self.checked.append(self.sent)

    def come_back(self):
        acknowledged, self.draft = self.draft, self.learner.ok("GET", f"{STEP}/draft")
        assert self.draft in (acknowledged, {"code": self.sent, "revision": acknowledged["revision"] + 1})


def kill_everything(server):
    """By process group, which also takes a fork that is being made just then."""
    supervisor, *others = processes = server.processes()
    groups = []
    for process in others:
        with contextlib.suppress(ProcessLookupError):
            groups.append(os.getpgid(process.pid))
    assert os.getpgrp() not in groups
    supervisor.suspend()  # or it would start others
    for group in dict.fromkeys(groups):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
    supervisor.kill()
    eventually(lambda: all(map(has_ended, processes)))


def test_every_acknowledged_attempt_and_draft_outlives_sigkill(tmp_path, lessons):
    with ThreadPoolExecutor(8) as pool, Server(tmp_path / "data", lessons, web_workers=2) as server:
        typists = [Typist(server.learner(f"typist{n}" if n % 2 else None), n) for n in range(8)]
        for round in range(KILLS):
            goals = {typist: len(typist.checked) + 1 + round % 5 for typist in typists}
            work = [pool.submit(typist.work_until_cut_off) for typist in typists]
            eventually(
                lambda work=work, goals=goals: (
                    any(each.done() for each in work)
                    or all(len(typist.checked) >= goal for typist, goal in goals.items())
                ),
                120,
            )
            assert [each.exception() for each in work if each.done()] == []
            kill_everything(server)
            for each in work:
                each.result()
            server.stop()
            server.start()

            for typist in typists:
                typist.come_back()
            with Install(server.data).write() as connection:
                stored = connection.scalars(select(Submission.answer)).all()
                assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            assert [code for typist in typists for code in typist.checked if stored.count(code) != 1] == []
