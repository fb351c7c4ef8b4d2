"""Runs a program under plain `python` and in the sandbox, and compares how it ends and what it prints."""

import difflib
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from sandbox.launch import LocalRunner
from sandbox.protocol import Caller, Job, Limits, storable
from sandbox.runner.template import ENVIRONMENT

_DIFF_LINES = 20


class Verdict(StrEnum):
    SAME = "same"
    SAME_FAILURE = "same, and fails in both"
    VARIES = "same ending, output varies between plain runs"
    TOO_SLOW = "too slow under plain python"
    DIFFERENT = "different"


@dataclass(frozen=True)
class Outcome:
    ending: str
    stdout: str
    stderr: str

    def lines(self) -> list[str]:
        return [self.ending, *self.stdout.split("\n")]


def run_plain(source: str, seconds: float, font_cache: Path) -> Outcome | None:
    """None if the program is still running after `seconds`."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.py").write_text(source, encoding="utf-8")
        own = {"HOME": folder, "TMPDIR": folder, "MPLBACKEND": "Agg", "MPLCONFIGDIR": str(font_cache)}
        try:
            done = subprocess.run(
                [sys.executable, "main.py"],
                cwd=folder,
                env=ENVIRONMENT | own,
                input=b"",
                capture_output=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            return None
    stdout, stderr = (storable(data.decode(errors="backslashreplace")) for data in (done.stdout, done.stderr))
    return Outcome(f"exit code {done.returncode}", stdout, stderr)


def run_confined(source: str, seconds: float, runner: LocalRunner) -> Outcome:
    # The sandbox draws every figure and Agg draws none, so it gets longer. The other limits are the defaults.
    job = Job(source, limits=Limits(cpu_seconds=2 * seconds, wall_seconds=4 * seconds))
    result = runner.client.run(job, Caller("benchmark"))
    ending = f"stopped by the {result.limit} limit" if result.limit else f"exit code {result.exit_code}"
    return Outcome(ending, result.stdout, result.stderr)


def compare(source: str, seconds: float, runner: LocalRunner, font_cache: Path) -> tuple[Verdict, list[str]]:
    """The verdict, and the lines that explain it."""
    plain = run_plain(source, seconds, font_cache)
    if plain is None:
        return Verdict.TOO_SLOW, []
    confined = run_confined(source, seconds, runner)
    if confined.lines() == plain.lines():
        if plain.ending == "exit code 0":
            return Verdict.SAME, []
        return Verdict.SAME_FAILURE, plain.stderr.splitlines()[-1:] + confined.stderr.splitlines()[-1:]
    if confined.ending == plain.ending:
        again = run_plain(source, seconds, font_cache)
        if again and again.stdout != plain.stdout:
            return Verdict.VARIES, []
    diff = difflib.unified_diff(plain.lines(), confined.lines(), "plain", "sandbox", n=0, lineterm="")
    return Verdict.DIFFERENT, [*islice(diff, _DIFF_LINES), *confined.stderr.splitlines()[-5:]]
