"""The blocks that a notebook's content is sorted into, whatever style the notebook was written in."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Text:
    cell: int
    markdown: str


@dataclass(frozen=True)
class Code:
    cell: int
    source: str


@dataclass(frozen=True)
class HiddenText:
    """A written answer or the like. It is kept for the author alone, as a comment in the file."""

    cell: int
    text: str


@dataclass(frozen=True)
class Test:
    cell: int
    source: str
    hidden: bool = False
    echoes: bool = False
    """Whether the test compares the value of its last expression."""


@dataclass
class Question:
    cell: int
    starter: str
    solution: str | None
    """The solution is the whole program, so it may repeat `head` and `tail`."""
    head: str = ""
    tail: str = ""
    """`head` and `tail` are the lines above and below `starter`, which the learner does not write."""
    name: str = ""
    title: str = ""
    task: str = ""
    setup: str = ""
    tests: list[Test] = field(default_factory=list)
    points: float | None = None
    by_hand: bool = False

    @property
    def opening(self) -> str:
        return "\n".join(part for part in (self.head, self.starter, self.tail) if part)

    def rewrite(self, change: Callable[[str, int], str]) -> None:
        """Replaces each piece of code with what `change` returns for that code and the number of its cell."""
        self.head, self.starter, self.tail = (change(part, self.cell) for part in (self.head, self.starter, self.tail))
        self.solution = self.solution and change(self.solution, self.cell)
        self.tests = [replace(test, source=change(test.source, test.cell)) for test in self.tests]


Block = Text | Code | HiddenText | Question


def sources(block: Block) -> list[str]:
    if isinstance(block, Question):
        return [block.opening, block.solution or "", *(test.source for test in block.tests)]
    return [block.source] if isinstance(block, Code) else []
