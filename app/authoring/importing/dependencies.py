"""Tracks which earlier steps each step needs, so that its `uses` brings in no more than those."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from app.authoring.importing.report import Topic
from app.authoring.importing.source import imports, names, statements, without

# State that no variable holds, such as files and seeds, is tracked under names that no variable can have.
FILES = "<files>"
_SEED, _SETTINGS, _EVERYTHING = "<seed>", "<settings>", "*"
_TOUCHES_FILES = re.compile(r"(open|\bread_\w+|imread|load|loadtxt|fromtxt|Path|glob|connect)\(|\b(os|shutil)\.")
_MOVES_FILES = re.compile(r"sys\.path\.|chdir\(")
_SETS_OPTIONS = re.compile(r"set_option|set_printoptions|pd\.options\.|rcParams|style\.use")
_LIBRARIES = sys.stdlib_module_names | {"numpy", "pandas", "scipy", "sklearn", "matplotlib"}
_CUSTOMARY = {"np": "import numpy as np", "pd": "import pandas as pd", "plt": "import matplotlib.pyplot as plt"}
_SETS_SEED = re.compile(r"\bseed\(")
RANDOM = re.compile(r"random|\.sample\(|shuffle|\.rvs\(|sklearn|\.fit\(")


@dataclass(eq=False)
class StepDraft:
    """A step whose keys are still being worked out."""

    cell: int
    keys: dict[str, Any]
    comment: str = ""
    uses: "StepDraft | None" = None
    later: frozenset[str] = frozenset()
    """These are the global names that the step's functions need when they are called."""
    tried_after: list["StepDraft"] = field(default_factory=list)

    def chain(self) -> list["StepDraft"]:
        """Returns the steps that run before this one, in order."""
        found, step = [], self.uses
        while step:
            found.append(step)
            step = step.uses
        return found[::-1]


@dataclass(frozen=True)
class Failure:
    topic: Topic
    reason: str
    line: int | None = None
    error: str = ""


class Dependencies:
    """Knows which step last set each name, and which names are imports or are unavailable."""

    def __init__(self, programs: Iterable[str]) -> None:
        self.importable: dict[str, list[str]] = defaultdict(list)
        """These imports have been shown to learners, so the lesson's `setup` can repeat them in place of a `uses`."""
        self.unavailable: dict[str, tuple[int, Failure]] = {}
        """These names are missing because a cell does not run. Each maps to that cell and its failure."""
        self._defined_by: dict[str, StepDraft] = {}
        self._order: list[StepDraft] = []
        self._unchanging, self._rebound = _split_constant_imports(programs)

    def chain_for(self, source: str, hoisted: Iterable[str]) -> list[StepDraft]:
        """Returns the steps that must run before a program. `hoisted` holds the names that `setup` supplies."""
        definers = {self._defined_by[name] for name in self.needs(source) - set(hoisted) if name in self._defined_by}
        wanted = definers.union(*(definer.chain() for definer in definers))
        return [draft for draft in self._order if draft in wanted]

    def needs(self, source: str) -> set[str]:
        wanted = {*names(source).reads, _SETTINGS, _EVERYTHING}
        wanted |= {name for name, signs in ((FILES, _TOUCHES_FILES), (_SEED, RANDOM)) if signs.search(source)}
        if any(re.split(r"[ .]", line)[1] not in _LIBRARIES for _, line in imports(source)):
            wanted.add(FILES)
        pending = list(wanted)
        while pending:
            if definer := self._defined_by.get(pending.pop()):
                pending += definer.later - wanted
                wanted |= definer.later
        return wanted

    def add(
        self, draft: StepDraft, chain: list[StepDraft], defines: Iterable[str], *, fallback: Iterable[str] = ()
    ) -> None:
        """Records a finished step.

        A step has only one `uses`, so the steps that it needs are joined into one chain, in the notebook's order.

        `fallback` names are taken from this step only if no other has them.
        """
        for before, step in zip(chain, [*chain, draft][1:], strict=True):
            step.uses = before
        draft.tried_after = chain
        self._order.append(draft)
        for name in (*defines, *(name for name in fallback if name not in self._defined_by)):
            self._defined_by[name] = draft
            self.unavailable.pop(name, None)

    def assume_imports(self, source: str) -> None:
        """Supplies `np`, `pd` and `plt`, which notebooks often take for granted or import in a cell that fails here."""
        for name in self.needs(source) & _CUSTOMARY.keys() - self._defined_by.keys() - self._rebound:
            self.importable[name] = self.importable[name] or [_CUSTOMARY[name]]
            self.unavailable.pop(name, None)

    def note_imports(self, source: str) -> None:
        for name, line in imports(source):
            if name in self._unchanging and line not in self.importable[name]:
                self.importable[name].append(line)

    def mark_unavailable(self, source: str, cell: int, failure: Failure) -> None:
        for name in names(source).binds:
            self.unavailable[name] = self.unavailable.get(name) or (cell, failure)
            self._defined_by.pop(name, None)


def side_effects(source: str) -> set[str]:
    effects = ((_SEED, _SETS_SEED), (_SETTINGS, _SETS_OPTIONS), (FILES, _MOVES_FILES))
    return {name for name, signs in effects if signs.search(source)}


def _split_constant_imports(programs: Iterable[str]) -> tuple[set[str], set[str]]:
    """Returns the names that mean one imported thing throughout the notebook, and then all its other names."""
    meanings: dict[str, set[str]] = defaultdict(set)
    for program in programs:
        for name, line in imports(program):
            meanings[name].add(name if line.startswith(f"import {name}") and " as " not in line else line)
        rest = without(program, (node for node in statements(program) if type(node).__name__.startswith("Import")))
        for name in names(rest).binds:
            meanings[name].add("")
    unchanging = {name for name, found in meanings.items() if len(found) == 1 and found != {""}} - {_EVERYTHING}
    return unchanging, meanings.keys() - unchanging
