"""Every page, API call and command, on a small install and on a large one."""

import contextlib
import functools
import itertools
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlencode

from app.cli.common import throwaway_data
from benchmarks import installs
from benchmarks.common import medians, milliseconds, print_table
from tests.support.server import PASSWORD, RUNG, Learner, Server

Timed = Iterator[tuple[str, Callable[[], object]]]

_STEP = "/api/steps/c0/l0/assign"
_ASSIGNMENT = "/classes/1/assignments/1"
_COMMANDS = {
    "--help": "",
    "schema": "",
    "new": "NEW",
    "check": "lessons/c0/0-l0.yaml",
    "doctor": "",
    "user list": "",
    "user add": "NEW",
    "user reset": "learner3",
    "regrade": "c0/l0/round-order --dry-run",
    "backup": "NEW",
    "restore": "saved --data NEW",
}


def _signed_in(server: Server, username: str) -> Learner:
    browser = server.learner()
    browser.ok("POST", "/api/session", {"username": username, "password": PASSWORD})
    return browser


def _pages(browser: Learner, paths: dict[str, str]) -> Timed:
    return ((name, functools.partial(browser.ok, "GET", path)) for name, path in paths.items())


def _learners(server: Server) -> Timed:
    student, revisions, names = _signed_in(server, "learner1"), itertools.count(1), itertools.count()
    pages = {
        "home page": "/",
        "course page": "/learn/c0",
        "step page": "/learn/c0/l0/assign",
        "list of classes": "/classes",
        "own assignments": "/classes/1",
        "account page": "/account",
        "export of own data": "/account/export",
        "notebook": "/notebooks/c0/l0.ipynb",
        "figure": "/api/steps/c0/l0/watch/figure/1.png",
        "session": "/api/session",
        "progress": "/api/progress",
        "completions": "/api/completions",
        "history": f"{_STEP}/history",
        "read a draft": f"{_STEP}/draft",
    }
    yield from _pages(student, pages)
    yield "page that is not found", functools.partial(student.call, "GET", "/learn/none")
    yield from _pages(server.learner(), {"home page, as a guest": "/", "sign-in page": "/signin"})
    student.call("PUT", "/api/steps/c1/l39/assign/draft", {"code": "", "revision": 0})
    yield (
        "save a draft",
        lambda: student.ok("PUT", "/api/steps/c1/l39/assign/draft", {"code": "1", "revision": next(revisions)}),
    )
    for action in ("run", "check", "trace", "hint", "solution"):
        yield (
            action,
            functools.partial(student.ok, "POST", f"{_STEP}/{action}", {"code": installs.SOLUTION, "number": 1}),
        )
    yield "sign in", lambda: _signed_in(server, "learner2")
    yield (
        "sign up and delete",
        lambda: server.learner(f"new{next(names)}").ok("DELETE", "/api/account", {"password": PASSWORD}),
    )


def _teachers(server: Server) -> Timed:
    teacher = _signed_in(server, installs.TEACHER)
    pages = {
        "assignments": "/classes/1",
        "gradebook": "/classes/1/gradebook",
        "gradebook, searched": "/classes/1/gradebook?search=10000017",
        "export of grades": "/classes/1/gradebook.csv",
        "export of details": "/classes/1/gradebook.csv?details",
        "students": "/classes/1/people",
        "one student": "/classes/1/people/2",
        "one student's work": f"{_ASSIGNMENT}/people/2",
        "where the class is stuck": _ASSIGNMENT,
        "choosing lessons": "/classes/1/assign",
        "regrade form": f"{_ASSIGNMENT}/regrade",
    }
    yield from _pages(teacher, pages)
    roster = "Name,ID\n" + "".join(f"New Student {number},{number}\n" for number in range(120))
    yield "preview of a roster of 120", lambda: teacher.ok("POST", "/classes/1/roster", urlencode({"text": roster}))


def _commands(server: Server) -> Timed:
    environment = {**os.environ, "RUNG_DATA": str(server.data), "RUNG_LESSONS": str(server.data.with_name("lessons"))}
    numbers = itertools.count()

    def rung(line: str) -> None:
        command = [RUNG, *line.replace("NEW", f"x{next(numbers)}").split()]
        subprocess.run(command, env=environment, cwd=server.data.parent, check=True, capture_output=True)

    rung("backup saved")
    for name, arguments in _COMMANDS.items():
        yield f"`rung {name}`", functools.partial(rung, f"{name} {arguments}")


def _table(heading: str, timed: list[Timed], rounds: int) -> None:
    def rows() -> Iterator[tuple[object, ...]]:
        for (name, on_small), (_, on_large) in zip(*timed, strict=True):
            small, large = medians([on_small, on_large], rounds, 0.02)
            yield name, small, large, large / small

    print_table([heading, "Small, ms", "Large, ms", "Large ÷ small"], rows())


def compare(small: Path, large: Path) -> None:
    servers = [Server(folder / "data", folder / "lessons") for folder in (small, large)]

    with contextlib.ExitStack() as stack:
        for server in servers:
            stack.enter_context(server)
        _table("For a learner", [_learners(server) for server in servers], 30)
        _table("For a teacher", [_teachers(server) for server in servers], 7)
        _table("Command", [_commands(server) for server in servers], 1)
        starts = []
        for server in servers:
            server.stop()
            starts.append(milliseconds(server.start))
        print_table(
            ["", "Small, ms", "Large, ms", "Large ÷ small"],
            [("`rung serve`, until it answers", *starts, starts[1] / starts[0])],
        )


if __name__ == "__main__":
    with throwaway_data() as root:
        installs.build(root / "small", installs.SMALL)
        installs.build(root / "large", installs.LARGE)
        compare(root / "small", root / "large")
