"""What differs between hosts: the build of Python, and what the kernel still has to give."""

import asyncio
import importlib.resources
import subprocess
import sys
import sysconfig

import pytest

from sandbox.config import RunnerConfig
from sandbox.protocol import Caller, Job
from sandbox.runner.runner import start_runner
from tests.sandbox.patience import AMPLE
from tests.support.server import RUNG

HOLDING_A_LISTENER = """
import os, sys
from sandbox.confine import syscalls
os.set_inheritable(syscalls.open_listener(), True)
os.execv(sys.argv[1], sys.argv[1:])
"""


def test_time_zones_are_read_wherever_this_build_of_python_keeps_them(tmp_path, monkeypatch):
    zones = tmp_path / "share/zoneinfo"
    zones.mkdir(parents=True)
    (zones / "Home").write_bytes(importlib.resources.files("tzdata.zoneinfo").joinpath("Asia/Tokyo").read_bytes())
    monkeypatch.setitem(sysconfig.get_config_vars(), "TZPATH", f"{zones}:{tmp_path}/missing")
    source = (
        f"import datetime, os, zoneinfo\nzoneinfo.reset_tzpath([{str(zones)!r}])\n"
        "print(datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo('Home')))\n"
        f"os.listdir({str(zones.parent)!r})"
    )

    async def run():
        async with start_runner(RunnerConfig(tmp_path / "runner", slots=1)) as runner:
            return await runner.run(Job(source, limits=AMPLE), Caller("test"))

    result = asyncio.run(run())
    assert (result.stdout, result.error.type) == ("2024-07-01 00:00:00+09:00\n", "PermissionError")


@pytest.mark.parametrize("command", ["doctor", "serve --bind 127.0.0.1:0"])
def test_a_seccomp_listener_that_is_already_held_is_named_with_the_cure(tmp_path, command):
    (tmp_path / "lessons").mkdir()
    arguments = [RUNG, *command.split(), "--data", tmp_path / "data", "--lessons", tmp_path / "lessons"]
    result = subprocess.run(
        [sys.executable, "-c", HOLDING_A_LISTENER, *arguments], capture_output=True, text=True, timeout=120
    )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "networkingMode=nat" in line
