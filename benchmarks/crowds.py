"""A class that checks slow programs or endless loops at once, while others check quick ones."""

import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.common import STEPS, milliseconds, print_table, scratch_server
from tests.support.server import Learner, Server

_STEP = "  - {id: s, kind: code, expected: '1'}\n"
_BUSY = "import time\nend = time.process_time() + {seconds}\nwhile time.process_time() < end: pass\nprint(1)"
_QUICK, _SLOW, _ENDLESS = _BUSY.format(seconds=0.01), _BUSY.format(seconds=2), "while True: pass"
_SECONDS = {_SLOW: 2, _ENDLESS: 5}
_CROWDS = {"200 of 2 s": [_SLOW] * 200, "30 endless, then 30 of 2 s": [_ENDLESS] * 30 + [_SLOW] * 30}


def _check(learner: Learner, code: str) -> float:
    """Gives the time of the verdict. Nothing is retried."""
    assert learner.ok("POST", f"{STEPS}/s/check", {"code": code})["passed"] == (code != _ENDLESS)
    return time.perf_counter()


def _play(server: Server, learners: list[Learner], programs: list[str]) -> tuple[float, ...]:
    bystander = server.learner(f"bystander{len(programs)}")

    def quick() -> float:
        time.sleep(0.5)
        return milliseconds(lambda: _check(bystander, _QUICK))

    idle, beside = statistics.median(quick() for _ in range(10)), []
    start = time.perf_counter()
    with ThreadPoolExecutor(len(programs)) as pool:
        verdicts = [pool.submit(_check, learner, code) for learner, code in zip(learners, programs, strict=False)]
        while not all(verdict.done() for verdict in verdicts):
            beside.append(quick())
    useful = sum(map(_SECONDS.__getitem__, programs))
    times = [verdict.result() - start for verdict in verdicts]
    slow = [seconds for seconds, code in zip(times, programs, strict=True) if code == _SLOW]
    waits = min(slow), statistics.median(slow), max(times)
    ratios = statistics.median(beside) / idle, statistics.quantiles(beside, n=20)[-1] / idle
    return *waits, 100 * useful / (max(times) * len(os.sched_getaffinity(0))), *ratios


def main() -> None:
    with scratch_server(_STEP) as server:
        learners = [server.learner(f"learner{number}") for number in range(200)]
        rows = []
        for name, programs in _CROWDS.items():
            for learner in learners:
                learner.close()  # it connects again, however long it has been idle
            rows.append((name, *_play(server, learners, programs)))
    waits = ["2 s programs: first verdict, s", "Median, s", "All answered, s"]
    print_table(["Crowd", *waits, "Processor time in verdicts, %", "Quick check ÷ idle", "95th percentile"], rows)


if __name__ == "__main__":
    main()
