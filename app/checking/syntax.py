"""What the learner's own lines contain: for naming the cause of a wrong result."""

import ast
import re

from app.checking.exercise import assignments, first_line, program
from app.checking.spec import parse

_MOST_NODES_TO_SEARCH = 3000
_MOST_TOKENS_FOR_ADVICE = 15_000


def is_too_long_for_advice(lines: str) -> bool:
    """Reading such a program would hold up the web process for longer than a guess at its mistake is worth."""
    return len(re.findall(r"\w+|\S", lines)) > _MOST_TOKENS_FOR_ADVICE


class Lines:
    """The learner's part of a program. Only call this on code that has run, and so is known to parse safely.

    A program that is too long for advice has no nodes.
    """

    def __init__(self, given: str, lines: str) -> None:
        self._given = given
        tree = None if is_too_long_for_advice(lines) else parse(program(given, lines))
        first = first_line(given)
        everything = list(ast.walk(tree)) if tree else []
        self.nodes = [node for node in everything if getattr(node, "lineno", 0) >= first]
        self.names = {node.id for node in everything if isinstance(node, ast.Name)}
        assigned = (node for node in everything if isinstance(node, ast.Assign))
        self._values = {node.targets[0].id: node.value for node in assigned if isinstance(node.targets[0], ast.Name)}

    def value_of(self, node: ast.expr) -> ast.expr:
        """For a name, an expression that is assigned to it."""
        return self._values.get(getattr(node, "id", ""), node)

    def retyped(self, names: list[str]) -> str | None:
        """One of the given `names` whose data the learner has typed out again."""
        if len(self.nodes) > _MOST_NODES_TO_SEARCH:  # nested literals make the search quadratic
            return None
        values = [node.value for node in self.nodes if isinstance(node, ast.Assign)]
        copies = [_constants(node) for node in (*values, *self.nodes) if _is_data(node)]
        for name in names:
            statement = assignments(self._given)[name]
            data = _constants(statement)
            targets = (target for node in self.nodes if isinstance(node, ast.Assign) for target in node.targets)
            overwritten = any(isinstance(target, ast.Name) and target.id == name for target in targets)
            copied = bool(data) and any(data in (copy, copy[: len(data)]) for copy in copies)
            if (copied and len(data) > 1) or (overwritten and data in map(_constants, values)):
                return name
        return None


def bare_comparisons(source: str) -> list[str]:
    """Comparisons whose result is thrown away."""
    tree = parse(source)
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.Expr)) if tree else ()
    return [ast.unparse(node) for node in statements if isinstance(node.value, ast.Compare)]


def _is_data(node: ast.AST) -> bool:
    return isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.Set)


def _constants(node: ast.AST) -> list[object]:
    found = [child for child in ast.walk(node) if isinstance(child, ast.Constant)]
    return [child.value for child in sorted(found, key=lambda child: (child.lineno, child.col_offset))]
