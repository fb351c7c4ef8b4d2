"""What checking adds to running: several cases, huge outputs, a trace, and the page's own time."""

import functools
import statistics
from typing import Any

import yaml
from playwright.sync_api import sync_playwright

from app.checking import causes
from app.checking.compare import Comparison
from app.checking.diff import diff
from app.settings import paths
from benchmarks.common import STEPS, medians, print_table, scratch_server
from benchmarks.programs import EVERYDAY, fresh
from sandbox.protocol import MIB
from tests.support import chromium
from tests.support.server import Learner, Server

_ROUNDS = 40
_CASES = (1, 3, 5)
_PROGRAMS = {name: "seed = int(input())\n" + EVERYDAY[name].replace("SEED", "seed") for name in ("print", "KMeans fit")}
_FRAME_MS = 1000 / 60
_WATCH_PAINT = """() => new Promise((resolve) => {
    addEventListener("keydown", ({ key, timeStamp }) => {
        if (key !== "Enter") return;
        new MutationObserver((_, observer) => {
            if (!document.querySelector(".verdict.failed")) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        }).observe(document.querySelector("[data-verdict]"), { childList: true });
    }, { capture: true });
})"""


def _steps() -> str:
    steps = [
        {
            "id": f"{name.split()[0]}-{count}",
            "kind": "code",
            "solution": code,
            "cases": [{"stdin": str(n)} for n in range(count)],
        }
        for name, code in _PROGRAMS.items()
        for count in _CASES
    ]
    lesson = yaml.safe_load(next(paths.LESSONS.glob("clustering/*-k-means-by-hand.yaml")).read_text())
    return "".join(f"  {line}\n" for line in yaml.safe_dump([*steps, lesson["steps"][-1]]).splitlines())


def _call(learner: Learner, step: str, action: str, code: str) -> Any:
    return learner.ok("POST", f"{STEPS}/{step}/{action}", {"code": fresh(f"{code}\n# SEED")})


def cases(learner: Learner) -> None:
    rows = []
    for name, code in _PROGRAMS.items():
        for count in _CASES:
            call = functools.partial(_call, learner, f"{name.split()[0]}-{count}")
            assert call("check", code)["passed"]

            def run_each(call: Any = call, code: str = code, count: int = count) -> None:
                for _ in range(count):
                    call("run", code)

            runs, check = medians([run_each, functools.partial(call, "check", code)], _ROUNDS)
            rows.append((name, count, runs, check, check / (runs / count)))
    print_table(["Program", "Cases, N", "N runs, ms", "Check, ms", "Check, in runs"], rows)


def comparing(learner: Learner) -> None:
    def explain(expected: str, printed: str) -> None:
        comparison = Comparison(expected, printed)
        diff(comparison)
        causes.cause(comparison) or causes.where(comparison)

    def filled(line: str) -> str:
        return line * (MIB // len(line) - 1)

    outputs = {
        "short lines, the last differs": (filled("1234.5\n") + "a", filled("1234.5\n") + "b"),
        "every line differs": (filled("1234.5\n"), filled("6789.5\n")),
        "one long line of numbers": (filled("12.5 ") + "1", filled("12.5 ") + "2"),
        "empty lines with trailing spaces": (filled("\n") + "a", filled(" \n") + "b"),
        "every number off by a rounding error, the last line differs": (
            "".join(f"{n / 7:.12f}\n" for n in range(1, 58_000)) + "a",
            "".join(f"{n / 7 + 2e-12:.12f}\n" for n in range(1, 58_000)) + "b",
        ),
    }
    rows = []
    for name, pair in outputs.items():
        kmeans = functools.partial(_call, learner, "run", "run", EVERYDAY["KMeans fit"])
        run, compare = medians([kmeans, functools.partial(explain, *pair)], 10)
        rows.append((name, compare, run, compare / run))
    print_table(["Two outputs of 1 MiB", "Compare and diff, ms", "KMeans run, ms", "Ratio"], rows)


def challenge(server: Server, learner: Learner) -> None:
    solution = learner.ok("POST", f"{STEPS}/refit-sizes/solution")["solution"]
    wrong = solution.replace(".1f", ".3f")
    asks = (("run", solution), ("trace", solution), ("check", wrong))
    run, trace, check = medians([functools.partial(_call, learner, "refit-sizes", *ask) for ask in asks], _ROUNDS)

    painted = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium.program())
        page = browser.new_page()
        page.goto(f"{server.url}/learn/bench/anything/refit-sizes")
        page.wait_for_selector("body[data-ready]")
        for _ in range(_ROUNDS // 2):
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(fresh(f"{wrong}# SEED"))
            page.evaluate(f"() => {{ window.painted = ({_WATCH_PAINT})(); }}")
            page.wait_for_timeout(300)
            page.keyboard.press("Control+Enter")
            painted.append(float(page.evaluate("window.painted")))
        browser.close()
    paint = statistics.median(painted)
    rows = [
        ("Trace, beside a run", trace, run, f"{trace / run:.1f} times"),
        ("Ctrl+Enter to painted diff, beside the API", paint, check, f"{(paint - check) / _FRAME_MS:.1f} frames more"),
    ]
    print_table(["The k-means challenge", "ms", "Baseline, ms", ""], rows)


def main() -> None:
    with scratch_server(_steps()) as server:
        learner = server.learner("checks")
        cases(learner)
        comparing(learner)
        challenge(server, learner)


if __name__ == "__main__":
    main()
