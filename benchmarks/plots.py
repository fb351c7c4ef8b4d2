"""What comparing plots costs beside drawing them, and what it does to other people's pages meanwhile."""

import functools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import yaml

from app.checking import plots
from app.checking.keys import PlotPart
from app.cli.common import throwaway_data
from benchmarks.common import STEPS, medians, milliseconds, print_table, scratch_server
from sandbox import observations
from sandbox.client import RunnerClient
from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.protocol import Caller, Job, RunResult

_SIZES = (3_000, 30_000, 300_000)
_LEARNERS = 20
_PARTS: tuple[PlotPart, ...] = ("data", "groups", "legend")
_GIVEN = """import matplotlib.pyplot as plt, numpy as np
rng = np.random.default_rng(0)
x, y, labels = np.arange({count}), rng.normal(size={count}).cumsum(), rng.integers(0, 4, {count})
"""
# Each takes its points in the order of `at`, so that a right answer is never the solution's very description.
_CHARTS = {
    "line": "plt.plot(x[at], y[at], label='a'); plt.legend(loc=1)",
    "scatter in four colours": "plt.scatter(x[at], y[at], c=labels[at])",
    "4 by 4 scatters": "for k, axes in enumerate(plt.subplots(4, 4)[1].flat): axes.scatter(x[k::16][at], y[k::16][at])",
}
_FORWARDS, _BACKWARDS = "at = slice(None)\n", "at = slice(None, None, -1)\n"
_ONE_WRONG, _ALL_WRONG = "y[-1] += 9\n", "x, y = x[1:] + 0.5, y[1:] * 2\nlabels = labels[1:]\n"


def _compare(wanted: RunResult, drawn: RunResult) -> object:
    return plots.difference(_PARTS, observations.read(wanted).drawing, observations.read(drawn).drawing)


def beside_drawing(client: RunnerClient) -> None:
    def run(source: str, *, draw: bool, describe: bool) -> RunResult:
        return client.run(Job(source, draw=draw, plots=describe), Caller("plots"))

    rows = []
    for name, chart in _CHARTS.items():
        for count in _SIZES:
            given = _GIVEN.format(count=count)
            source = given + _FORWARDS + chart
            wanted, *answers = (
                run(given + lines + chart, draw=False, describe=True)
                for lines in (_FORWARDS, _BACKWARDS, _ONE_WRONG + _BACKWARDS, _ALL_WRONG + _BACKWARDS)
            )
            assert [bool(_compare(wanted, answer)) for answer in answers] == [False, True, True]
            drawing, bare, described, *comparing = medians(
                [
                    functools.partial(run, source, draw=True, describe=False),
                    functools.partial(run, source, draw=False, describe=False),
                    functools.partial(run, source, draw=False, describe=True),
                    *(functools.partial(_compare, wanted, answer) for answer in answers),
                ],
                rounds=5,
            )
            describing = described - bare
            rows.append((name, f"{count:,}", drawing, describing, *comparing, (describing + max(comparing)) / drawing))
    header = ["Chart", "Points", "Draw, ms", "Describe", "Compare: right", "One wrong", "All wrong", "Worst ÷ draw"]
    print_table(header, rows)


def beside_pages() -> None:
    chart = _CHARTS["line"]
    steps = [
        {"id": f"n{count}", "kind": "code", "given": _GIVEN.format(count=count), "solution": _FORWARDS + chart}
        | {"plot": list(_PARTS)}
        for count in _SIZES[1:]
    ]
    rows = []
    with scratch_server("".join(f"  {line}\n" for line in yaml.safe_dump(steps).splitlines())) as server:
        reader, learners = server.learner("reader"), [server.learner(f"learner{n}") for n in range(_LEARNERS)]

        def page() -> float:
            time.sleep(0.02)
            return milliseconds(lambda: reader.ok("GET", "/learn/bench/anything/run"))

        for count in _SIZES[1:]:
            for action in ("run", "check"):
                call = ("POST", f"{STEPS}/n{count}/{action}", {"code": _ONE_WRONG + _BACKWARDS + chart})
                reader.ok(*call)
                idle, times, start = statistics.median(page() for _ in range(20)), [], time.perf_counter()
                with ThreadPoolExecutor(_LEARNERS) as pool:
                    replies = [pool.submit(learner.ok, *call) for learner in learners]
                    while not all(reply.done() for reply in replies):
                        times.append(page())
                assert not any(reply.result().get("passed") for reply in replies)
                seconds = time.perf_counter() - start
                rows.append((f"{action}, {count:,} points", seconds, statistics.median(times) / idle, max(times)))
    print_table([f"{_LEARNERS} wrong lines at once", "All answered, s", "Page, median ÷ idle", "Worst page, ms"], rows)


def main() -> None:
    with throwaway_data() as data, LocalRunner(RunnerConfig(data, slots=1)) as runner:
        beside_drawing(runner.client)
    beside_pages()


if __name__ == "__main__":
    main()
