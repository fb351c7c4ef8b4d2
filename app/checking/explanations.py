"""Explains common errors in one plain sentence, from the table in explanations.toml."""

import functools
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from app.text.messages import Message
from sandbox.protocol import Job, Raised

_FACT = re.compile(r"%\((\w+)\)s")
_USUAL_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "math": "import math",
    "random": "import random",
    "KMeans": "from sklearn.cluster import KMeans",
    "StandardScaler": "from sklearn.preprocessing import StandardScaler",
    "silhouette_score": "from sklearn.metrics import silhouette_score",
    "train_test_split": "from sklearn.model_selection import train_test_split",
}


@dataclass(frozen=True)
class Entry:
    type: str
    message: str
    says: str
    program: str
    after: str = ""
    line: str = ""
    says_plural: str = ""


@functools.cache
def entries() -> list[Entry]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Entry(**entry) for entry in table["entry"]]


def explain(error: Raised, job: Job) -> Message | None:
    found = find(error, job)
    return found[1] if found else None


def in_locked_lines(error: Raised, job: Job) -> bool:
    """Whether it arose in `after`."""
    return (error.line or 0) > job.source.count("\n")


def find(error: Raised, job: Job) -> tuple[Entry, Message] | None:
    """The first entry that fits, and its sentence."""
    lines = (job.source + job.after).split("\n")
    line = "".join(lines[error.line - 1 : error.line])[:500] if error.line else ""
    for entry in entries():
        if not re.fullmatch(entry.type, error.type):
            continue
        found = re.search(entry.message, error.message[:600])
        if found is None or not re.search(entry.line, line):
            continue
        facts = {
            **found.groupdict(),
            "similar": error.similar,
            "usual_import": _USUAL_IMPORTS.get(found.groupdict().get("name", "")),
            "locked_line": str(error.line) if in_locked_lines(error, job) else None,
        }
        needed = _FACT.findall(entry.says)
        known = {name: value.replace("`", "'")[:80] for name in needed if (value := facts.get(name)) is not None}
        if entry.says_plural:
            return entry, Message(entry.says, {"count": len(job.stdin.splitlines())}, entry.says_plural)
        if known.keys() == set(needed):
            return entry, Message(entry.says, known)
    return None


def extract(file: BinaryIO, *_: object, **options: object) -> Iterator[tuple[int, str, tuple[str, ...], list[str]]]:
    """Gives Babel the table's messages."""
    for entry in tomllib.load(file)["entry"]:
        plural = "says_plural" in entry
        yield 0, "ngettext" if plural else "gettext", (entry["says"], entry.get("says_plural", ""))[: 1 + plural], []
