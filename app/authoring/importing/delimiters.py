"""Finds the lines of a cell that lie between a pair of marks, such as `BEGIN HIDDEN TESTS` and `END HIDDEN TESTS`.

nbgrader, otter and their users all spell the marks a little differently. A line that any of them would hide is hidden.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from app.authoring.importing.notebook import tidy
from app.authoring.importing.source import has_code, without_comment

Spelling = tuple[str, str]
"""The patterns of an opening and of a closing mark. Each is searched for in one line."""


@dataclass(frozen=True)
class Delimiters:
    exact: tuple[Spelling, ...]
    """These are the spellings that the tools themselves accept."""
    loose: Spelling
    """The tools miss this spelling, but an author plainly means the same by it."""

    def opens(self, line: str) -> bool:
        return any(re.search(opening, line) for opening, _ in (*self.exact, self.loose))

    def closes(self, line: str) -> bool:
        return any(re.search(closing, line) for _, closing in (*self.exact, self.loose))

    def inside(self, lines: list[str]) -> set[int]:
        """Returns the indexes of the lines that are in a region, including the lines of its marks.

        Where a mark is missing, the region runs to that end of the cell, so that none of it can reach a learner.
        """
        openings = [at for at, line in enumerate(lines) if self.opens(line)]
        closings = {at for at, line in enumerate(lines) if self.closes(line)}
        found: set[int] = set()
        for first, limit in pairwise([-1, *openings, len(lines)]):
            last = max(closings.intersection(range(first + 1, limit)), default=limit - 1 if first >= 0 else -1)
            found.update(range(max(first, 0), last + 1))
        # A loosely spelt mark must not interrupt a region that a tool reads as one.
        for spelling in self.exact:
            found.update(_closed_regions(lines, spelling))
        return found

    def code_on(self, line: str) -> list[str]:
        """Returns what is left of a line without its mark: the whole line, the code before the mark, or nothing."""
        if not (self.opens(line) or self.closes(line)):
            return [line]
        code = without_comment(line)
        return [code] if "#" in line and has_code(code) else []

    def split(self, source: str) -> tuple[str, str]:
        """Returns the text outside the regions, and the text inside them with its marks."""
        lines = source.split("\n")
        inside = self.inside(lines)
        shown = "\n".join(line for at, line in enumerate(lines) if at not in inside)
        return tidy(shown), tidy("\n".join(lines[at] for at in sorted(inside)))


def _closed_regions(lines: list[str], spelling: Spelling) -> Iterator[int]:
    first = None
    for at, line in enumerate(lines):
        if re.search(spelling[0], line):
            first = at
        elif first is not None and re.search(spelling[1], line):
            yield from range(first, at + 1)
            first = None


def _in_comment(words: str) -> Spelling:
    """Returns patterns for the marks at the start of a comment, in any case and after any decoration."""
    return rf"(?i)^\s*#[\W_]*(BEGIN|START)[\s_]*{words}\b", rf"(?i)^\s*#[\W_]*END[\s_]*{words}\b"


# nbgrader looks for its marks anywhere in a line. otter wants an opening at the start, and a closing at the end.
SOLUTION = Delimiters(
    (("BEGIN SOLUTION", "END SOLUTION"), (r"^\s*# BEGIN SOLUTION", r"# END SOLUTION\s*$")), _in_comment("SOLUTIONS?")
)
HIDDEN_TESTS = Delimiters((("BEGIN HIDDEN TESTS", "END HIDDEN TESTS"),), _in_comment(r"HIDDEN[\s_]*TESTS?"))
MARK_SCHEME = Delimiters((("BEGIN MARK SCHEME", "END MARK SCHEME"),), _in_comment(r"MARK(ING)?[\s_]*SCHEME"))
IGNORED = Delimiters(((r"(?i)^\s*#\s*BEGIN\s*IGNORE", r"# END IGNORE\s*$"),), _in_comment("IGNORE"))
PLUGIN = Delimiters(
    ((r"# BEGIN PLUGIN( EXPORT)?\s*$", r"# END PLUGIN\s*$"),), (r"#\s*BEGIN\s+PLUGIN\b", r"#\s*END\s+PLUGIN\b")
)
