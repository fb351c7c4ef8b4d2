"""Compiles a job's texts, with the few changes that let an author's lines and a learner's share one program."""

import ast
import builtins
from collections.abc import Callable, Iterable
from typing import Any

Namespace = dict[str, Any]


def with_futures_first(source: str, filename: str) -> str | ast.Module:
    """Python wants `from __future__` at the very top, where a learner cannot put it if there are locked lines."""
    if "__future__" not in source:
        return source
    tree = ast.parse(source, filename)
    start = 0 if ast.get_docstring(tree) is None else 1
    tree.body[start:] = sorted(tree.body[start:], key=lambda statement: not _is_future(statement))
    return tree


def _is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def as_tree(source: str | ast.Module, filename: str) -> ast.Module:
    return ast.parse(source, filename) if isinstance(source, str) else source


def pass_to(function: Callable[[object], None], statement: ast.Expr) -> None:
    """Makes the statement hand its value to `function`."""
    call = ast.Call(_hidden_name(function.__name__, function), [statement.value], [])
    statement.value = ast.fix_missing_locations(ast.copy_location(call, statement))


def call_before(line: int, function: Callable[[], None], tree: ast.Module) -> None:
    """Adds a call of `function` before the first top-level statement that reaches `line`."""
    for place, statement in enumerate(tree.body):
        if (statement.end_lineno or 0) >= line and not _is_future(statement):
            call = ast.Expr(ast.Call(_hidden_name(function.__name__, function), [], []))
            tree.body.insert(place, ast.fix_missing_locations(ast.copy_location(call, statement)))
            return


def _hidden_name(name: str, value: object) -> ast.Name:
    """It lies among the built-in names, so the program's variables do not show it."""
    vars(builtins)[f"__rung_{name}__"] = value
    return ast.Name(f"__rung_{name}__", ast.Load())


class KeptNames:
    """Names that go on meaning what they meant before the program ran, in the lines that check it."""

    def __init__(self, names: Iterable[str], namespace: Namespace) -> None:
        self._namespace = namespace
        meanings = (vars(builtins), namespace)
        self._values = {name: scope[name] for name in names for scope in reversed(meanings) if name in scope}

    def restored_in(self, source: str, filename: str, mode: str) -> Any:
        """`source` itself, or a tree of it in which the names that the program has taken over have their old values."""
        current = self._namespace.get
        taken = {name for name, value in self._values.items() if current(name, vars(builtins).get(name)) is not value}
        if not taken:
            return source
        tree = ast.parse(source, filename, mode)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in taken:
                node.id = _hidden_name(f"kept_{node.id}", self._values[node.id]).id
        return tree
