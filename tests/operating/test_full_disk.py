"""A full disk costs a 503, never a verdict or an attempt, and no restart once there is room."""

import contextlib
import shutil

import pytest

from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.protocol import MIB, Caller, Job, Limits, RunnerError
from tests.support import disks, eventually, found
from tests.support.server import Server

STEP = "/api/steps/c/l/s"
# It is right, but would quietly print the wrong answer if its file could not be written.
THROUGH_A_FILE = """
import os
try:
    with open("big", "wb") as file:
        file.write(bytes(8 << 20))
    print(1)
except OSError:
    print(0)
if os.path.exists("big"):
    os.remove("big")
"""


@pytest.mark.parametrize("make_disk", [disks.best_for, disks.SizeLimit])
def test_nothing_is_judged_or_acknowledged_on_a_full_disk(tmp_path, lessons, make_disk):
    server = Server(tmp_path / "data", lessons)
    disk = make_disk(server)
    with server:
        ada = server.learner("ada")
        assert ada.ok("POST", f"{STEP}/check", {"code": THROUGH_A_FILE})["passed"]
        saved = ada.ok("GET", f"{STEP}/draft")
        with disk.full():
            for action in ("run", "check") * 4:  # more than there are spares, whose folders are made already
                status, reply = ada.call("POST", f"{STEP}/{action}", {"code": THROUGH_A_FILE})
                assert (status, str(tmp_path) in str(reply)) == (503, False), reply
            for number in range(500):  # a run that is cleared away may leave room for a draft or two
                status, reply = ada.call("PUT", f"{STEP}/draft", {**saved, "code": f"{number} " * 5000})
                if status != 200:
                    break
                saved = reply
            assert status == 503
            assert ("disk is full" if isinstance(disk, disks.SmallDisk) else "database") in reply["error"]
            assert ada.ok("GET", f"{STEP}/draft") == saved
            assert ada.call("GET", "/learn/c/l/s")[0] == 200

        assert ada.ok("POST", f"{STEP}/check", {"code": THROUGH_A_FILE})["passed"]
        assert ada.ok("PUT", f"{STEP}/draft", {**saved, "code": "more"})["code"] == "more"
        assert ada.ok("GET", "/api/progress")["steps"] == {"c/l/s": {"best_score": 1, "attempts": 2}}


def test_only_a_program_that_wants_files_needs_room_for_all_that_it_may_write(run, tmp_path):
    more_than_there_is = Limits(disk_mb=shutil.disk_usage(tmp_path).total // MIB + 1)
    assert run("print(1)", limits=more_than_there_is).stdout == "1\n"
    with pytest.raises(RunnerError, match="disk is full"):
        run(THROUGH_A_FILE, limits=more_than_there_is)


def test_a_program_cannot_get_out_of_an_attempt_by_claiming_a_full_disk(run):
    result = run("open('a', 'w').close()\nraise OSError(28, 'No space left on device')")
    assert result.error.type == "OSError"


def test_a_spare_that_could_not_get_a_folder_is_not_held_against_a_later_run(tmp_path, capfd):
    job, caller = Job("print(1)"), Caller("test")
    with LocalRunner(RunnerConfig(tmp_path, slots=1)) as runner:
        (root,) = found(tmp_path, "scratch/*")
        root.rename(tmp_path / "away")
        with contextlib.suppress(RunnerError):  # it uses up the spare that is ready, if one is
            runner.client.run(job, caller)
        eventually(lambda: "could not be made" in capfd.readouterr().err)
        (tmp_path / "away").rename(root)
        assert runner.client.run(job, caller).stdout == "1\n"
