"""What is wrong with a lesson file, and where."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from app.checking.spec import Location


@dataclass(frozen=True, order=True)
class Problem:
    file: Path
    line: int
    message: str
    warning: bool = False

    @classmethod
    def at(
        cls, file: Path, lines: Mapping[Location, int], location: Location, message: str, *, warning: bool = False
    ) -> "Problem":
        """Makes a problem on the line of `location` or, if the file lacks that key, of the nearest key around it."""
        while location and location not in lines:
            location = location[:-1]
        ended = message[-1] in ".?" or "\n" in message
        return cls(file, lines.get(location, 1), message if ended else f"{message}.", warning)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {'warning: ' * self.warning}{self.message}"


class BadFileError(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems
