"""Tries the comparison of plots on other people's charts: each must equal itself, and differ once its data does.

Usage: python -m benchmarks.galleries FOLDER...

Each folder holds scripts that draw, and any data files that they read.
"""

import base64
import sys
from collections import Counter
from pathlib import Path
from typing import get_args

from app.checking.keys import PlotPart
from app.checking.plots import MOST_POINTS, matching
from app.cli.common import throwaway_data
from benchmarks.common import print_table
from sandbox import observations
from sandbox.client import RunnerClient
from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.protocol import Caller, Ending, File, Job, Limits, Prelude, RunResult

_LIMITS = Limits(cpu_seconds=30, wall_seconds=120, memory_mb=2000)
_SEED = """
import numpy, os, random
os.environ["SEABORN_DATA"] = "."
random.seed(0), numpy.random.seed(0)
numpy.random.default_rng = lambda seed=None, make=numpy.random.default_rng: make(0 if seed is None else seed)
"""
# The first call that hands matplotlib some data gets other data. Colour bars and the calls inside a call hold none.
_CHANGE = """
def change_first_data(done=[], inside=[]):
    import matplotlib.axes, numpy
    def changing(method):
        def call(axes, *args, **options):
            if done or inside or axes.get_label() == "<colorbar>" or hasattr(axes, "_colorbar"):
                return method(axes, *args, **options)
            options = dict(enumerate(args)) | options
            for key in [*reversed(range(len(args))), "height", "width", "y", "x"]:
                data = options.get(key)
                if hasattr(data, "__len__") and numpy.iterable(data) and len(set(map(numpy.shape, data))) == 1:
                    values = numpy.asanyarray(data)
                    if values.dtype.kind in "iuf" and values.size > 1 and numpy.nanmax(abs(values)) > 0:
                        ramp = numpy.linspace(0.6, 0.9, values.size).reshape(values.shape)
                        options[key] = (values * ramp).astype(values.dtype if values.ndim == 3 else float)
                        done.append(key)
                        break
            inside.append(method)
            result = method(axes, *map(options.pop, range(len(args))), **options)
            inside.pop()
            return result
        return call
    for name in (
        "plot scatter bar barh hist boxplot violinplot pie imshow pcolormesh pcolor fill fill_between stackplot stairs "
        "stem step errorbar contour contourf hexbin hist2d quiver eventplot hlines vlines"
    ).split():
        setattr(matplotlib.axes.Axes, name, changing(getattr(matplotlib.axes.Axes, name)))
change_first_data()
"""
_OUTCOMES = (
    "do not run here, or draw no data",
    "are past the limit",
    "cannot be read",
    "equal themselves",
    "differ from themselves",
    "look the same after the change",
    "differ after the change",
    "pass after the change",
)


def outcomes(client: RunnerClient, script: Path) -> list[str]:
    source = script.read_text()
    data = (path for path in script.parent.iterdir() if path.suffix != ".py" and path.stem in source)
    files = tuple(File(path.name, base64.b64encode(path.read_bytes()).decode()) for path in data)

    def run(*preludes: str, draw: bool = True) -> RunResult:
        job = Job(source, "", _LIMITS, tuple(map(Prelude, (_SEED, *preludes))), files=files, plots=True, draw=draw)
        return client.run(job, Caller("galleries"))

    first = run()
    wanted = observations.read(first).drawing
    if wanted.too_large or wanted.point_count > MOST_POINTS:
        return ["are past the limit"]
    if wanted.unreadable:
        return ["cannot be read"]
    if first.ending is not Ending.FINISHED or not wanted.panels:
        return ["do not run here, or draw no data"]

    def differs(result: RunResult) -> bool:
        """By the whole comparison, without the short cut for identical descriptions."""
        return matching.difference(get_args(PlotPart), wanted, observations.read(result).drawing) is not None

    found = ["differ from themselves" if differs(run(draw=False)) else "equal themselves"]
    changed = run(_CHANGE)
    if changed.ending is not Ending.FINISHED or changed.figures == first.figures:
        return [*found, "look the same after the change"]
    return [*found, "differ after the change" if differs(changed) else "pass after the change"]


def main(folders: list[Path]) -> None:
    counts = {folder: Counter[str]() for folder in folders}
    with throwaway_data() as data, LocalRunner(RunnerConfig(data, slots=1)) as runner:
        for folder in folders:
            for script in sorted(folder.glob("*.py")):
                counts[folder].update(found := outcomes(runner.client, script))
                if {"cannot be read", "differ from themselves", "pass after the change"} & set(found):
                    print(script, found, file=sys.stderr)
    rows = [(outcome, *(counts[folder][outcome] for folder in folders)) for outcome in _OUTCOMES]
    print_table(["Scripts that", *(folder.name for folder in folders)], rows)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
