"""The hash of what an answer to a step is judged against. A mark with another hash is due for a regrade."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from app.catalog import files
from app.kinds.base import Step

RULES = 2
"""Raise this in a release that judges the same answer to the same step differently."""


class Written(NamedTuple):
    """The part of a step's hash that the lesson file gives, and the data files that give the rest."""

    hash: str
    file_names: frozenset[str]


def of_steps(steps: Mapping[str, Step], setup: str, lesson_files: Iterable[str]) -> dict[str, Written]:
    """By step id. An earlier step counts by its content, so renaming it changes nothing."""
    own: dict[str, Written] = {}
    as_earlier: dict[str, str] = {}
    for step in steps.values():
        basis = step.basis()
        names = {*basis.pop("files", ()), *lesson_files} if step.runs_code else set()
        for key in ("uses", "continues"):
            if earlier := basis.get(key):
                basis[key] = as_earlier[earlier]
                names |= own[earlier].file_names
        own[step.id] = Written(_hash(RULES, basis, setup if step.runs_code else ""), frozenset(names))
        # Where a step has no solution, its starter is what a later step's solution builds on.
        stand_in = "" if step.has_solution else getattr(step, "starter", "")
        as_earlier[step.id] = _hash(own[step.id].hash, stand_in)
    # A step that asks nothing is passed whatever it holds, though a later step may run its code.
    always_passed = Written(_hash(RULES), frozenset())
    return {id: always_passed if step.asks_nothing else own[id] for id, step in steps.items()}


def with_files(written: str, course_folder: Path, names: frozenset[str]) -> str:
    """A data file can change while the lesson file stays as it is, so this part is not kept with the lesson."""
    return _hash(written, {name: files.digest(course_folder, name) for name in names}) if names else written


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
