"""A run through HTTP beside `exec`, a warm Jupyter kernel and a fresh `python`: latency, throughput and memory."""

import compileall
import functools
import os
import statistics
import sys
import sysconfig
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from benchmarks import baselines
from benchmarks.baselines import Execute
from benchmarks.common import STEPS, medians, milliseconds, print_table, scratch_server
from benchmarks.programs import EVERYDAY, UNREHEARSED, fresh
from tests.support.server import Learner, Server

_ROUNDS = 30
_FRESH_ROUNDS = 5
_CORES = len(os.sched_getaffinity(0))


def through_http(learner: Learner, program: str) -> None:
    reply = learner.ok("POST", f"{STEPS}/run/run", {"code": program})
    if reply["ending"] != "finished" or not (reply["stdout"] or reply["figures"]):
        raise RuntimeError(reply)


def _on_new_data(execute: Execute, program: str) -> None:
    execute(fresh(program))


def latency(server: Server) -> None:
    def rows(ways: Sequence[Execute]) -> Iterator[Sequence[object]]:
        for name, program in {**EVERYDAY, **UNREHEARSED}.items():
            rung, floor, kernel = medians([functools.partial(_on_new_data, way, program) for way in ways], _ROUNDS)
            start_afresh = functools.partial(_on_new_data, baselines.fresh_python, program)
            python = statistics.median(milliseconds(start_afresh) for _ in range(_FRESH_ROUNDS))
            yield name, floor, kernel, python, rung, rung / kernel, python / rung

    with baselines.warm_exec() as floor, baselines.warm_kernel() as kernel:
        ways: list[Execute] = [functools.partial(through_http, server.learner("latency")), floor, kernel]
        header = ["Median ms", "`exec`", "Kernel", "Fresh `python`", "Rung", "Rung ÷ kernel", "Fresh ÷ Rung"]
        print_table(header, rows(ways))


def _runs_per_second(ways: Sequence[Execute], programs: Sequence[str], rounds: int) -> float:
    def work(place: int) -> None:
        for turn in range(rounds * len(programs)):
            ways[place](fresh(programs[(turn + place) % len(programs)]))

    with ThreadPoolExecutor(len(ways)) as pool:
        return len(ways) * rounds * len(programs) / milliseconds(lambda: list(pool.map(work, range(len(ways))))) * 1000


def throughput(server: Server) -> None:
    learners = [functools.partial(through_http, server.learner(f"busy-{number}")) for number in range(_CORES)]
    everyday = list(EVERYDAY.values())
    mixes = {"first five": everyday[:5], "all six": everyday, "unrehearsed": list(UNREHEARSED.values())}
    rows = []
    for name, programs in mixes.items():
        python = _runs_per_second([baselines.fresh_python] * _CORES, programs, 3)
        rung = _runs_per_second(learners, programs, 40)
        rows.append((name, python, rung, rung / python))
    print_table([f"Runs a second, {_CORES} at a time", "Fresh `python`", "Rung", "Rung ÷ fresh"], rows)


def memory(server: Server) -> None:
    def idle() -> float:
        time.sleep(2)
        return server.memory_mib()

    rows = [("after start-up", idle())]
    for first, last in ((0, 30), (30, 300)):
        for number in range(first, last):
            learner = server.learner(f"learner-{number}")
            learner.ok("POST", f"{STEPS}/run/check", {"code": fresh(EVERYDAY["KMeans fit"])})
            learner.close()
        rows.append((f"after {last} learners have signed up and checked", idle()))
    print_table(["Whole idle server", "MiB (PSS)"], rows)


def main() -> None:
    # Without bytecode, a fresh python is three times slower, which would flatter us.
    compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2, workers=0)
    for part in (latency, throughput, memory):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with scratch_server() as server:
                part(server)


if __name__ == "__main__":
    main()
