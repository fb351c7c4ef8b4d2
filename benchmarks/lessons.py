"""`rung check` beside fresh `python`, and a server with 2,000 lessons beside one with 20."""

import base64
import contextlib
import functools
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from app.authoring.check import check_lessons, started_runners
from app.catalog.catalog import Catalog
from app.cli.common import throwaway_data
from app.settings import Settings, paths
from benchmarks import baselines, installs
from benchmarks.common import medians, milliseconds, print_table
from sandbox.client import RunnerClient
from sandbox.protocol import Job
from tests.support.server import RUNG, Server

_SAMPLE = 100
_SIZES = (20, 200, 2000)


def _jobs_of_a_check() -> list[Job]:
    catalog = Catalog(paths.LESSONS)
    lessons = [lesson for course in catalog.courses() for lesson in course.ordered]
    spy = mock.patch.object(RunnerClient, "run", autospec=True, side_effect=RunnerClient.run)
    with throwaway_data() as data, started_runners(settings := Settings(data=data)) as runners, spy as run:
        check_lessons(lessons, catalog, settings, runners)
    return [call.args[1] for call in run.call_args_list]


def _run_afresh(job: Job) -> None:
    """Some of these are mistakes, and fail."""
    with tempfile.TemporaryDirectory() as folder:
        for file in job.files:
            Path(folder, file.path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, file.path).write_bytes(base64.b64decode(file.base64))
        source = "\n".join([*(prelude.source for prelude in job.preludes), job.source, job.after])
        command = [sys.executable, "-c", source]
        subprocess.run(command, input=job.stdin, text=True, capture_output=True, cwd=folder, env=baselines.HEADLESS)


def check() -> None:
    jobs = _jobs_of_a_check()
    rung = milliseconds(lambda: subprocess.run([RUNG, "check"], check=True, capture_output=True)) / 1000
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sample = milliseconds(lambda: list(pool.map(_run_afresh, random.Random(0).sample(jobs, _SAMPLE)))) / 1000
    python = sample * len(jobs) / _SAMPLE
    header = ["Programs run", "`rung check`, s", f"Fresh `python`, s (from a sample of {_SAMPLE})", "Ratio"]
    print_table(header, [(len(jobs), rung, python, python / rung)])


def scale() -> None:
    pages = {"step page": "/learn/c0/l0/assign", "course page": "/learn/c0", "home page": "/"}
    with throwaway_data() as folder, contextlib.ExitStack() as stack:
        servers: list[Server] = []
        start_ms = []
        for size in (_SIZES[0], *_SIZES):  # the first start also fills the disk cache
            root = folder / str(len(servers))
            installs.copy_lessons(root / "lessons", size)
            servers.append(Server(root / "data", root / "lessons"))
            start_ms.append(milliseconds(functools.partial(stack.enter_context, servers[-1])))
            if len(servers) == 1:
                stack.close()
        learners = [server.learner("ada") for server in servers[1:]]
        # Libraries' pages are shared between the servers, so this counts what the web process alone holds.
        web = [next(p for p in server.processes() if p.cmdline()[-1:] == ["app.server"]) for server in servers[1:]]
        rows = [("start-up, ms", start_ms[1:]), ("web process, MiB", [p.memory_info().rss / 2**20 for p in web])]
        for name, page in pages.items():
            rows.append(
                (f"{name}, ms", medians([functools.partial(each.ok, "GET", page) for each in learners], 30, 0.01))
            )
    print_table(
        ["Lessons", *map(str, _SIZES), "Largest ÷ smallest"], [(name, *row, row[-1] / row[0]) for name, row in rows]
    )


if __name__ == "__main__":
    scale()
    check()
