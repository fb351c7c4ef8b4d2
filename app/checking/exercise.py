"""A code step with all that surrounds it, and the programs that it makes."""

import ast
import functools
from dataclasses import dataclass

from app.checking import shared_names
from app.checking.keys import Case, Match, Mistake, PlotPart
from app.checking.spec import parse_opening
from sandbox.protocol import File, Job, Limits, Prelude


@dataclass(frozen=True)
class Surroundings:
    """What a program finds when it starts."""

    preludes: tuple[Prelude, ...]
    files: tuple[File, ...]
    limits: Limits

    def job(self, source: str, stdin: str = "", *, echo: bool = False) -> Job:
        return Job(source, stdin, self.limits, self.preludes, files=self.files, echo=echo)


@dataclass(frozen=True)
class Exercise:
    setup: str
    """All that runs unseen before `given`, apart from earlier steps."""
    given: str
    starter: str
    after: str
    cases: tuple[Case, ...]
    shown_case: Case
    solution: str | None
    inspect: tuple[str, ...]
    plot: tuple[PlotPart, ...]
    require: tuple[str, ...]
    forbid: tuple[str, ...]
    match: Match
    mistakes: tuple[Mistake, ...]
    authors_surroundings: Surroundings
    """These may hold earlier steps' solutions, so no learner's code ever runs in them."""

    def after_in(self, case: Case) -> str:
        return case.after_or(self.after)

    def inspect_in(self, case: Case) -> tuple[str, ...]:
        return self.inspect if case.inspect is None else case.inspect

    def job(self, lines: str, case: Case, surroundings: Surroundings, *, draw: bool = False) -> Job:
        return Job(
            source=program(varied(self.given, tuple(case.vary.items())), lines),
            stdin=unix_lines(case.stdin),
            limits=surroundings.limits,
            preludes=surroundings.preludes,
            after=self.after_in(case),
            files=surroundings.files,
            inspect=self.inspect_in(case),
            kept_names=self._kept_names(case),
            keep_rows=self.match.types,
            plots=bool(self.plot),
            draw=draw,
        )

    def authors_job(self, lines: str, case: Case) -> Job:
        return self.job(lines, case, self.authors_surroundings)

    def checks_in(self, case: Case) -> tuple[str, ...]:
        """The author's code that runs after the learner's."""
        return tuple(filter(None, (self.after_in(case), *self.inspect_in(case))))

    def _kept_names(self, case: Case) -> tuple[str, ...]:
        if not (checks := self.checks_in(case)):
            return ()
        steps = (each.source for each in self.authors_surroundings.preludes if each.source not in self.setup)
        others = (*steps, program(self.given, self.solution or self.starter), self.given)
        return shared_names.kept_names(self.setup, others, checks, solved=self.solution is not None)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def program(given: str, lines: str) -> str:
    """The text that the editor shows above `after`, so line numbers agree with it."""
    top = given.rstrip("\n")
    return (f"{top}\n" if top else "") + unix_lines(lines) + "\n"


def first_line(given: str) -> int:
    """The number of the learner's first line in `program`."""
    return program(given, "").count("\n")


@functools.lru_cache(maxsize=1024)
def assignments(given: str) -> dict[str, ast.stmt]:
    """For each name, the first statement at the top level of `given` that assigns it."""
    tree = parse_opening(given)
    found: dict[str, ast.stmt] = {}
    for statement in tree.body if isinstance(tree, ast.Module) else ():
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            for name in assigned_names(statement):
                found.setdefault(name, statement)
    return found


def assigned_names(statement: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    nodes = (node for target in targets for node in ast.walk(target))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


@functools.lru_cache(maxsize=1024)
def varied(given: str, vary: tuple[tuple[str, str], ...]) -> str:
    """`given` with other values for some names."""
    changes: dict[ast.stmt, dict[str, str]] = {}
    for name, value in vary:
        changes.setdefault(assignments(given)[name], {})[name] = value
    source = given.encode()  # the tree counts columns in bytes
    starts = [0]
    for line in source.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)
    for statement in sorted(changes, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        assert isinstance(statement, ast.Assign | ast.AnnAssign)
        start = starts[statement.lineno - 1] + statement.col_offset
        end = starts[(statement.end_lineno or 0) - 1] + (statement.end_col_offset or 0)
        # A statement that also assigns other names has to stay, for their sake.
        kept = [source[start:end]] if set(assigned_names(statement)) - set(changes[statement]) else []
        new = [f"{name} = ({value}\n)".encode() for name, value in changes[statement].items()]
        source = source[:start] + b"; ".join(kept + new) + source[end:]
    return source.decode()
