"""A quick check and a page, on an idle server and while 30 learners keep submitting endless loops."""

import contextlib
import functools
import statistics
import threading
import time

from benchmarks.common import STEPS, milliseconds, print_table, scratch_server
from benchmarks.programs import EVERYDAY, fresh
from tests.support.server import Learner

_LOOPERS = 30
_HEAD_START_SECONDS = 3
_ROUNDS = 60


def main() -> None:
    with scratch_server() as server:
        quick = server.learner("quick")

        def check(name: str) -> None:
            quick.ok("POST", f"{STEPS}/run/check", {"code": fresh(EVERYDAY[name])})

        actions = {f"check: {name}": functools.partial(check, name) for name in ("print", "KMeans fit", "elbow plot")}
        actions["lesson page"] = functools.partial(quick.ok, "GET", "/learn/bench/anything/run")

        def measure() -> dict[str, list[float]]:
            times: dict[str, list[float]] = {name: [] for name in actions}
            for _ in range(_ROUNDS):
                for name, action in actions.items():
                    time.sleep(0.05)
                    times[name].append(milliseconds(action))
            return times

        def keep_looping(learner: Learner) -> None:
            with contextlib.suppress(Exception):  # the server goes away under it
                for _ in range(100):
                    learner.ok("POST", f"{STEPS}/run/check", {"code": "while True: pass"})

        idle = measure()
        for learner in [server.learner(f"looper-{number}") for number in range(_LOOPERS)]:
            threading.Thread(target=keep_looping, args=[learner], daemon=True).start()
        time.sleep(_HEAD_START_SECONDS)
        busy = measure()
        server.process.kill()  # a polite stop would wait for the loops

    rows = []
    for name in actions:
        usual, loaded = statistics.median(idle[name]), statistics.median(busy[name])
        slow = statistics.quantiles(busy[name], n=20)[-1]
        rows.append((name, usual, loaded, loaded / usual, slow / usual))
    print_table(["", "Idle, median ms", "Beside loops, median ms", "Median ÷ idle", "95th percentile ÷ idle"], rows)


if __name__ == "__main__":
    main()
