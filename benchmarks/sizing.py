"""The processor time that each kind of request takes, and what the log and the metrics add to a run.

With RUNG_DATABASE_URL set to an empty PostgreSQL database, the web figures are those of a web node.
"""

import contextlib
import functools
import itertools
import time
from collections.abc import Callable, Sequence

import psutil

from app.cli.common import throwaway_data
from benchmarks.common import STEPS, medians, print_table, write
from benchmarks.installs import shipped_solutions
from tests.support.server import Server


def _cpu_ms(server: Server) -> list[float]:
    """Of the web server and of the runner, each with its descendants, living or reaped."""
    totals = {"app.server": 0.0, "sandbox": 0.0}
    for child in psutil.Process(server.process.pid).children():
        for process in (child, *child.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                totals[child.cmdline()[-1]] += 1000 * sum(process.cpu_times()[:4])
    return list(totals.values())


def _cost(server: Server, actions: Sequence[Callable[[], object]]) -> list[float]:
    """Back to back, as on a busy server. The first pass stores the solutions' results."""
    for action in actions:
        action()
    time.sleep(1)
    before = _cpu_ms(server)
    for action in actions:
        action()
    time.sleep(1)
    return [(after - old) / len(actions) for after, old in zip(_cpu_ms(server), before, strict=True)]


def requests() -> None:
    solutions = shipped_solutions()
    with throwaway_data() as folder, Server(folder / "data") as server:
        learner, revisions = server.learner("sizing"), {key: itertools.count() for key in solutions}

        def check(key: str) -> None:
            assert learner.ok("POST", f"/api/steps/{key}/check", {"code": solutions[key]})["passed"], key

        def draft(key: str) -> None:
            learner.ok("PUT", f"/api/steps/{key}/draft", {"code": solutions[key], "revision": next(revisions[key])})

        def page(key: str) -> None:
            learner.ok("GET", f"/learn/{key}")

        rows = [
            (kind.__name__, *_cost(server, [functools.partial(kind, key) for key in solutions]))
            for kind in (check, draft, page)
        ]
    print_table([f"Mean over {len(solutions)} steps", "Web, CPU ms", "Runner, CPU ms"], rows)


def watching() -> None:
    with throwaway_data() as folder, contextlib.ExitStack() as stack:
        write(folder / "lessons/bench/1-anything.yaml", "title: T\nsteps:\n- {id: run, kind: code, expected: '1'}")
        runs = []
        for name, level, bind in (("quiet", "error", ""), ("watched", "info", "127.0.0.1:0")):
            server = Server(folder / name, folder / "lessons", log_level=level, metrics_bind=bind, database_url="")
            learner = stack.enter_context(server).learner("ada")
            runs.append(functools.partial(learner.ok, "POST", f"{STEPS}/run/run", {"code": "print(1)"}))
        quiet, watched = medians(runs, rounds=300)
    print_table(["Run, median ms", "With log and metrics", "Ratio"], [(quiet, watched, watched / quiet)])


if __name__ == "__main__":
    requests()
    watching()
