"""What the author is told about an import. It never quotes a solution."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

WRITTEN_ANSWER = "the written answer is kept only as a comment in the file."


class CannotImportError(Exception):
    """Raised when a whole notebook is refused. The message says why."""


class Topic(StrEnum):
    MAGIC = "magic"
    SCRIPT = "script"
    BY_HAND = "marked by hand"
    LIBRARY = "missing library"
    NETWORK = "needs the network"
    DATA = "missing file"
    FAILS = "fails"
    TEST = "test left out"
    UNCHECKED = "not checked"
    LEFT_OUT = "left out"
    REVIEW = "review"


@dataclass(frozen=True, order=True)
class Note:
    cell: int
    """Cells of every type are counted, from 1. The number 0 stands for the whole notebook."""
    topic: Topic
    message: str

    def __str__(self) -> str:
        return f"{f'cell {self.cell}: ' if self.cell else ''}{self.topic}: {self.message}"


@dataclass(frozen=True)
class ExerciseOutcome:
    """What became of one exercise."""

    cell: int
    step: str
    has_solution: bool
    by_hand: bool
    obstacle: Topic | None
    """This says why the step has no check. It is None if the step has one."""


@dataclass
class Report:
    notebook: Path
    lesson: Path | None = None
    refusal: str = ""
    steps: int = 0
    files: list[str] = field(default_factory=list)
    exercises: list[ExerciseOutcome] = field(default_factory=list)
    notes: set[Note] = field(default_factory=set)

    def note(self, cell: int, topic: Topic, message: str) -> None:
        self.notes.add(Note(cell, topic, message))

    def lines(self) -> list[str]:
        # A stranger's notebook must not send escape codes to the author's terminal.
        return ["".join(sign if sign.isprintable() else " " for sign in line) for line in self._lines()]

    def _lines(self) -> list[str]:
        if self.refusal:
            return [f"{self.notebook}: not imported: {self.refusal}"]
        checked = sum(outcome.obstacle is None for outcome in self.exercises)
        return [
            f"{self.notebook} -> {self.lesson}",
            f"  Steps: {self.steps}. Exercises: {len(self.exercises)}, of which checked: {checked}.",
            *([f"  Files: {', '.join(self.files)}"] if self.files else []),
            *(f"  {note}" for note in sorted(self.notes)),
        ]
