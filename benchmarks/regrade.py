"""How quick a regrade is, and what it costs those who are checking meanwhile."""

import functools
import statistics
import subprocess
import time
from collections.abc import Callable

from app.cli.common import throwaway_data
from benchmarks import installs
from benchmarks.common import milliseconds, print_table
from tests.support.server import RUNG, Server

_CLASS = installs.Size(lessons=40, students=120)


def _sample(check: Callable[[], object], goes_on: Callable[[int], bool]) -> list[float]:
    times: list[float] = []
    while goes_on(len(times)):
        time.sleep(0.05)
        times.append(milliseconds(check))
    return times


def main() -> None:
    with throwaway_data() as folder:
        installs.build(folder, _CLASS)
        with Server(folder / "data", folder / "lessons") as server:
            body = {"code": installs.SOLUTION}
            check = functools.partial(server.learner("ada").ok, "POST", "/api/steps/c1/l39/assign/check", body)
            check()
            idle = statistics.median(_sample(check, lambda count: count < 60))
            start = time.perf_counter()
            command = [RUNG, "regrade", "c0/l0", "--yes", "--data", str(server.data)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as regrade:
                busy = _sample(check, lambda _: regrade.poll() is None)
                print(regrade.communicate()[0].splitlines()[-2], f"It took {time.perf_counter() - start:.1f} s.\n")
    ratios = statistics.median(busy) / idle, statistics.quantiles(busy, n=20)[-1] / idle
    print_table(
        ["Live check, idle, ms", "Beside the regrade, median ÷ idle", "95th percentile ÷ idle"], [(idle, *ratios)]
    )


if __name__ == "__main__":
    main()
