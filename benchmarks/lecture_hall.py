"""Three hundred learners behind one address, played by locust, which gets a virtual environment of its own."""

import functools
import json
import os
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from app.cli.common import throwaway_data
from benchmarks import installs
from benchmarks.common import medians, print_table
from tests.support.server import PASSWORD, Server

_LEARNERS = 300
_LOCUST = "locust==2.49.0"


def _locust() -> Path:
    folder = Path(sys.prefix, "locust")
    if not (folder / "bin/locust").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", _LOCUST], check=True)
    return folder / "bin/locust"


def _exercises(server: Server) -> Iterator[dict[str, Any]]:
    """With the time that checking each takes on an idle server."""
    learner = server.learner("idle")
    for key, code in installs.shipped_solutions().items():
        check = functools.partial(learner.ok, "POST", f"/api/steps/{key}/check", {"code": code})
        yield {"key": key, "code": code, "idle_ms": medians([check], 3)[0]}


def _spread(values: Sequence[float]) -> list[float]:
    return [statistics.median(values), statistics.quantiles(values, n=20, method="inclusive")[-1], max(values)]


def main() -> None:
    locust = _locust()
    with throwaway_data() as folder:
        with installs.with_accounts(folder / "data", _LEARNERS):
            pass
        with Server(folder / "data") as server:
            exercises = list(_exercises(server))
            script = {"learners": _LEARNERS, "password": PASSWORD, "exercises": exercises, "log": str(folder / "log")}
            (folder / "script").write_text(json.dumps(script))
            options = f"--headless --only-summary --users {_LEARNERS + 1} --spawn-rate 1000 --host {server.url}"
            subprocess.run(
                [locust, "-f", Path(__file__).with_name("locustfile.py"), *options.split()],
                env={**os.environ, "SCRIPT": str(folder / "script")},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=400,
            )
            memory = server.memory_mib()
        _report(json.loads((folder / "log").read_text()), exercises)
        print(f"Afterwards the server takes {memory:.0f} MiB.")


def _report(log: list[tuple[str, str, float, float, bool]], exercises: list[dict[str, Any]]) -> None:
    times, ratios, failures = defaultdict(list), defaultdict(list), Counter[tuple[str, str]]()
    for phase, name, ms, idle_ms, ok in log:
        times[phase, name].append(ms)
        failures[phase, name] += not ok
        if idle_ms:
            ratios[phase].append(ms / idle_ms)
    spread = ["Median", "95th percentile", "Most"]
    rows = [(*key, len(ms), failures[key], *_spread(ms)) for key, ms in times.items()]
    print_table(["Phase", "Request", "Count", "Failed", *(f"{name}, ms" for name in spread)], rows)
    idle = (f"idle, ms, over {len(exercises)} steps", *_spread([exercise["idle_ms"] for exercise in exercises]))
    print_table(
        ["Checks", *spread], [idle, *((f"{phase} ÷ the same step idle", *_spread(r)) for phase, r in ratios.items())]
    )


if __name__ == "__main__":
    main()
