"""Timing, reporting, and a server with a step that runs anything."""

import contextlib
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from app.cli.common import throwaway_data
from tests.support.server import Server

STEPS = "/api/steps/bench/anything"
_LESSON = """
title: Anything
steps:
  - {id: run, kind: code, expected: "1"}
"""


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def medians(actions: Sequence[Callable[[], object]], rounds: int, pause: float = 0.05) -> list[float]:
    """The actions take turns, so that a slow moment on the machine hits them all. Each is tried once untimed."""
    times: list[list[float]] = [[] for _ in actions]
    for _ in range(rounds + 1):
        for action, own in zip(actions, times, strict=True):
            time.sleep(pause)
            own.append(milliseconds(action))
    return [statistics.median(own[1:]) for own in times]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def cell(value: object) -> str:
        return (
            f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}" if isinstance(value, float) else str(value)
        )

    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
    print()


@contextlib.contextmanager
def scratch_server(extra_steps: str = "") -> Iterator[Server]:
    with throwaway_data() as folder:
        write(folder / "lessons/bench/1-anything.yaml", _LESSON + extra_steps)
        with Server(folder / "data", folder / "lessons") as server:
            yield server


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
