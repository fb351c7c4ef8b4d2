"""Reads and edits Python text without running it."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass

from app.checking.spec import parse

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEEPEST = 100


def statements(source: str) -> list[ast.stmt]:
    """Returns the top-level statements, or none if the source is not valid Python."""
    tree = parse(source)
    if not isinstance(tree, ast.Module):
        return []
    # The parser accepts expressions far deeper than anything that walks them recursively can follow.
    level: list[ast.AST] = [tree]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return [] if level else tree.body


def nodes(source: str) -> list[ast.AST]:
    return [node for statement in statements(source) for node in ast.walk(statement)]


def span(statement: ast.stmt) -> range:
    """Returns the statement's line numbers, counted from 0 and including its decorators."""
    first = min([statement.lineno, *(node.lineno for node in getattr(statement, "decorator_list", ()))])
    return range(first - 1, statement.end_lineno or first)


def text_of(source: str, node: ast.AST) -> str:
    written = ast.get_source_segment(source, node)
    return written if written and "\n" not in written else ast.unparse(node)


def without(source: str, unwanted: Iterable[ast.stmt]) -> str:
    gone = {index for statement in unwanted for index in span(statement)}
    return "\n".join(line for index, line in enumerate(source.split("\n")) if index not in gone)


def is_filler(statement: ast.stmt) -> bool:
    """Whether the statement is `pass`, `...` or a string that is used as a comment."""
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        return statement.value.value is ... or isinstance(statement.value.value, str)
    return isinstance(statement, ast.Pass)


def has_code(source: str) -> bool:
    return bool(re.search(r"^\s*[^#\s]", source, re.MULTILINE))


def without_comment(line: str) -> str:
    """Returns one line without its comment. The line stays whole if its first `#` may be inside a string."""
    code = line.partition("#")[0]
    return line if code.count('"') % 2 or code.count("'") % 2 else code.rstrip()


def is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def fenced(source: str, language: str = "python") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}{language}\n{source}\n{fence}"


def imports(source: str) -> list[tuple[str, str]]:
    """Returns each name that a top-level import binds, with a line that imports only that name."""
    found = []
    for statement in statements(source):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            lead = f"from {statement.module} import" if isinstance(statement, ast.ImportFrom) else "import"
            found += [(_bound_by(alias), f"{lead} {ast.unparse(alias)}") for alias in statement.names]
    return found


def _bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


@dataclass(frozen=True)
class Names:
    reads: frozenset[str]
    """These are the names that the program needs from earlier programs."""
    binds: tuple[str, ...]
    later: frozenset[str]
    """These are the global names that the program's functions look up when they are called."""


def names(source: str) -> Names:
    visitor = _NameVisitor()
    for statement in statements(source):
        visitor.visit(statement)
    return Names(
        frozenset(visitor.reads | (visitor.later - set(visitor.bound))), tuple(visitor.bound), frozenset(visitor.later)
    )


class _NameVisitor:
    """Visits nodes in the order in which Python evaluates them."""

    def __init__(self, bound: Iterable[str] = ()) -> None:
        self.bound = dict.fromkeys(bound)
        self.reads: set[str] = set()
        self.later: set[str] = set()

    def visit(self, *parts: ast.AST | None) -> None:
        for node in filter(None, parts):
            self._visit(node)

    def _visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=context):
                if not isinstance(context, ast.Store) and name not in self.bound:
                    self.reads.add(name)
                if not isinstance(context, ast.Load):
                    self.bound[name] = None
            case ast.alias():
                self.bound[_bound_by(node)] = None
            case ast.Assign():
                self.visit(node.value, *node.targets)
            case ast.AnnAssign() | ast.NamedExpr():
                self.visit(node.value, getattr(node, "annotation", None), node.target)
            case ast.AugAssign(target=ast.Name(id=name)):
                self.visit(ast.Name(name, ast.Load()), node.value, node.target)
            case ast.For():
                self.visit(node.iter, node.target, *node.body, *node.orelse)
            case ast.comprehension():
                self.visit(node.iter, node.target, *node.ifs)
            case ast.ExceptHandler(name=str(name)):
                self.bound[name] = None
                self.visit(node.type, *node.body)
            case ast.ClassDef():
                self._visit_in_own_scope(*ast.iter_child_nodes(node))
                self.bound[node.name] = None
            case _ if isinstance(node, _COMPREHENSIONS):
                self._visit_in_own_scope(*node.generators, *ast.iter_child_nodes(node))
            case _ if isinstance(node, _SCOPES):
                self._function(node)
            case _:
                self.visit(*ast.iter_child_nodes(node))

    def _visit_in_own_scope(self, *parts: ast.AST) -> None:
        outer = dict(self.bound)
        self.visit(*parts)
        self.bound = outer

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        self.visit(node.args, getattr(node, "returns", None), *getattr(node, "decorator_list", ()))
        inner = _NameVisitor(part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg))
        inner.visit(*(node.body if isinstance(node.body, list) else [node.body]))
        self.later |= inner.reads | (inner.later - set(inner.bound))
        if not isinstance(node, ast.Lambda):
            self.bound[node.name] = None
