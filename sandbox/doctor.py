"""Tries the sandbox's promises on this host."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from sandbox import canaries
from sandbox.config import RunnerConfig
from sandbox.protocol import Caller, Job, Limit, Limits, RunResult, UnsafeHostError
from sandbox.runner.runner import Runner

_CALLER = Caller("doctor")

_ORDINARY_PROGRAM = """
import os, sklearn.datasets, wave
with open("notes.txt", "w") as file:
    print(len(sklearn.datasets.load_iris().data), file=file)
print(open("notes.txt").read().strip(), os.listdir())
"""
# Each of these programs ends by itself, in case the limit does not stop it.
_LIMITS = {
    Limit.CPU: Job("import time\nwhile time.process_time() < 2: pass", limits=Limits(cpu_seconds=0.1)),
    Limit.WALL: Job("import time\ntime.sleep(2)", limits=Limits(wall_seconds=0.2)),
    Limit.MEMORY: Job("bytearray(64 << 20)", limits=Limits(memory_mb=32)),
    Limit.OUTPUT: Job("print('x' * (2 << 20))"),
    Limit.DISK: Job("for name in 'abcd': open(name, 'wb').write(bytes(1 << 20))", limits=Limits(disk_mb=2)),
    Limit.FIGURES: Job("import matplotlib.pyplot as plt\nplt.figure(); plt.figure()", limits=Limits(figures=1)),
}
_COUNTED = {
    "threads": Job(
        "import threading, time\nfor _ in range(8): threading.Thread(target=time.sleep, args=[0.2]).start()",
        limits=Limits(threads=4),
    ),
    "files": Job("for name in 'abcdefgh': open(name, 'w').close()", limits=Limits(files=4)),
}


@dataclass(frozen=True)
class Finding:
    promise: str
    held: bool
    result: RunResult

    @property
    def evidence(self) -> str:
        return f"{self.result.ending}: {(self.result.stdout + self.result.stderr).strip()[-300:]}"


async def examine(runner: Runner, config: RunnerConfig, *, quick: bool = False) -> AsyncIterator[Finding]:
    """Tries each promise, and yields whether it holds. With `quick`, it tries the confinement but not the limits."""
    result = await runner.run(Job(_ORDINARY_PROGRAM), _CALLER)
    yield Finding("can import libraries and use its own folder", result.stdout == "150 ['notes.txt']\n", result)
    with canaries.set_up(config) as targets:
        for canary in targets:
            result = await runner.run(Job(canary.program), _CALLER)
            yield Finding(canary.promise, result.stdout == canaries.REFUSED, result)
    if quick:
        return
    for limit, job in _LIMITS.items():
        result = await runner.run(job, _CALLER)
        yield Finding(f"stops at the {limit} limit", result.limit is limit, result)
    for things, job in _COUNTED.items():
        result = await runner.run(job, _CALLER)
        refused = result.error is not None and result.error.type in ("RuntimeError", "OSError")
        yield Finding(f"cannot make too many {things}", refused, result)


async def require_confinement(runner: Runner, config: RunnerConfig) -> None:
    broken = [finding async for finding in examine(runner, config, quick=True) if not finding.held]
    if broken:
        lines = "".join(f"\n  a program {finding.promise} ({finding.evidence})" for finding in broken)
        raise UnsafeHostError(f"These promises do not hold on this host:{lines}")
