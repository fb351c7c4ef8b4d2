"""One random data set, drawn in several honest ways, passes. Each single change to what is seen fails."""

import base64
import contextlib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.checking import plots
from sandbox import observations
from sandbox.drawing import Drawing

ALL = ("data", "title", "labels", "legend")
DATA = """import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
rng = np.random.default_rng({seed})
n, size = int(rng.integers(5, 12)), 10.0 ** rng.integers(-9, 9)
x = np.cumsum(rng.uniform(0.5, 2, n)) * 10.0 ** rng.integers(-3, 6)
names = [f"name {{k}}" for k in rng.permutation(n)]
p, q = rng.uniform(1, 9, (2, n)) * size
spot = int(rng.integers(n))
"""

# For each chart: honest ways to draw it, and changes that are made before the first of them.
SHARED_CHANGES = ["p[spot] += size / 20", "p, q, x, names = p[1:], q[1:], x[1:], names[1:]", "p = p[::-1]"]
CHARTS = {
    "lines": (
        [
            "plt.plot(x, p, label='p'); plt.plot(x, q, label='q'); plt.legend(); plt.axvline(x.mean())",
            "pd.DataFrame({'q': q, 'p': p}, x).plot(style='o--').axvline(x.mean())",
            "sns.lineplot(pd.DataFrame({'p': p, 'q': q}, x)[::-1]); plt.vlines(x.mean(), size, 9 * size)",
        ],
        ["p, q = q, p", "x = x * 1.01", "plt.yscale('log')", "plt.axvline = lambda at: 0", "plt.plot = plt.scatter"],
    ),
    "points": (
        [
            "plt.scatter(x, p, label='p'); plt.scatter(x, q, label='q'); plt.legend()",
            "plt.plot(x, q, 's'); plt.plot(x[::-1], p[::-1], '.'); plt.legend(['q', 'p'])",
            "sns.scatterplot(x=[*x, *x], y=[*p, *q], hue=['p'] * len(p) + ['q'] * len(q))",
        ],
        ["p, q = q, p", "x[spot] *= 1.01", "plt.xscale('log')", "plt.scatter = plt.plot", "plt.scatter = plt.bar"],
    ),
    "bars": (
        [
            "at = np.arange(len(p)); plt.bar(at - 0.2, p, 0.4, label='p'); plt.bar(at + 0.2, q, 0.4, label='q')\n"
            "plt.xticks(at, names); plt.legend()",
            "pd.DataFrame({'p': p, 'q': q}, names).plot.bar(width=rng.uniform(0.2, 1))",
            "sns.barplot(x=names * 2, y=[*p, *q], hue=['p'] * len(p) + ['q'] * len(q))",
        ],
        ["p, q = q, p", "names[spot] = 'other'", "names.reverse()", "plt.bar = plt.barh"],
    ),
    "bars with errors": (
        [
            "plt.bar(names, p, yerr=q); plt.axhspan(size, 2 * size)",
            "pd.Series(p, names).plot.bar(yerr=q, capsize=3).fill_between([-1, len(p)], size, 2 * size)",
        ],
        ["q[spot] *= 1.01", "q = None", "size *= 1.01", "plt.axhspan = lambda *edges: 0"],
    ),
    "areas": (
        ["plt.stackplot(x, p, q)", "plt.fill_between(x, p + q, p); plt.fill_between(x[::-1], p[::-1])"],
        ["p, q = q, p", "x[spot] *= 1.01", "q[0] *= 1.01"],
    ),
    "boxes": (
        [
            "plt.boxplot([p, q], tick_labels=['p', 'q'])",
            "pd.DataFrame({'p': p, 'q': q}).plot.box(widths=0.9, patch_artist=True)",
            "sns.boxplot({'p': p, 'q': q}, notch=True)",
        ],
        ["p, q = q, p", "p[p.argmax()] *= 1.01", "p[spot] = 99 * size", "q = q * 1.01"],
    ),
    "pie": (
        ["plt.pie(p, labels=names)", "pd.Series(p, names).sort_values().plot.pie(startangle=rng.uniform(0, 360))"],
        ["names[spot] = 'other'"],
    ),
    "heat map": (
        [
            "plt.imshow([p, q]); plt.xticks(range(len(p)), names)",
            "sns.heatmap([p, q], xticklabels=names, cbar=False)",
            "plt.pcolormesh([q, p]); plt.xticks(np.arange(len(p)) + 0.5, names)",
        ],
        ["p, q = q, p", "names[spot] = 'other'", "q[spot] = np.nan"],
    ),
}
MANY = """
import copy
start = copy.deepcopy((p, q, x, names)), dict(vars(plt))
for program in {programs!r}:
    p, q, x, names = copy.deepcopy(start[0])
    vars(plt).update(start[1])
    plt.figure()
    exec(program)
"""


def drawings(run, seed, programs):
    """One run draws them all, and each becomes a drawing of its own."""
    result = run(DATA.format(seed=seed) + MANY.format(programs=programs), plots=True, draw=False)
    whole = observations.read(result).drawing
    assert len(whole.panels) == len(programs), result.stderr
    return [whole.model_copy(update={"panels": (panel,)}) for panel in whole.panels]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("chart", CHARTS)
def test_honest_ways_agree_and_each_single_change_shows(run, chart, seed):
    ways, changes = CHARTS[chart]
    changes = changes if chart == "boxes" else [*SHARED_CHANGES, *changes]
    everything = drawings(run, seed, [*ways, *(f"{change}\n{ways[0]}" for change in changes)])
    honest, changed = everything[: len(ways)], everything[len(ways) :]
    for wanted in honest:
        assert [plots.difference(ALL, wanted, drawn) for drawn in honest] == [None] * len(ways)
        unseen = [
            change for change, drawn in zip(changes, changed, strict=True) if not plots.difference(ALL, wanted, drawn)
        ]
        assert unseen == []


@pytest.fixture(scope="module")
def samples(run):
    return drawings(run, 0, [way for ways, _ in CHARTS.values() for way in ways])


def places_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [path, *(place for key, child in children for place in places_in(child, (*path, key)))]


ODD_NUMBERS = st.sampled_from([0, 1, -1, 0.5, 1e300, -1e140, 1e-320, np.nan, np.inf])


@settings(max_examples=600)
@given(st.data())
def test_whatever_a_run_says_that_it_drew_gets_a_verdict(samples, data):
    wanted = data.draw(st.sampled_from(samples))
    forged = json.loads(data.draw(st.sampled_from([wanted, wanted, *samples[::4]])).model_dump_json())
    numbers = np.frombuffer(base64.b64decode(forged.pop("data"))).copy()
    for series in forged["panels"][0]["series"]:
        start, step = series["rows"]["start"] + data.draw(st.integers(0, 7)), data.draw(st.integers(1, 60))
        if data.draw(st.booleans()):
            numbers[start : start + 60 : step] = data.draw(ODD_NUMBERS)
    *path, last = data.draw(st.sampled_from(places_in(forged)[1:]))
    owner = forged
    for key in path:
        owner = owner[key]
    odd = ODD_NUMBERS | st.sampled_from([[], "", "log", "guide", "image", "box", "2024-13", True, None])
    with contextlib.suppress(ValueError):
        owner[last] = data.draw(odd)
        forged = Drawing.model_validate_json(json.dumps(forged)).model_dump()
    if isinstance(forged["panels"], tuple):
        drawn = Drawing.model_validate({**forged, "data": base64.b64encode(numbers).decode()})
        finding = plots.difference((*ALL, "groups"), wanted, drawn)
        assert finding is None or finding.sentence.endswith(".")
