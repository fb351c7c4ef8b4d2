"""Compiles a job's texts, with the few changes that let an author's lines and a learner's share one program."""

import ast
import builtins
from collections.abc import Callable
from typing import Any

Namespace = dict[str, Any]


def with_futures_first(source: str, filename: str) -> str | ast.Module:
    """Moves `from __future__` imports to the top, where a learner cannot put them if there are locked lines."""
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
    call = ast.Call(hidden_name(function.__name__, function), [statement.value], [])
    statement.value = ast.fix_missing_locations(ast.copy_location(call, statement))


def call_before(line: int, function: Callable[[], None], tree: ast.Module) -> None:
    """Adds a call of `function` before the first top-level statement that reaches `line`."""
    for place, statement in enumerate(tree.body):
        if (statement.end_lineno or 0) >= line and not _is_future(statement):
            call = ast.Expr(ast.Call(hidden_name(function.__name__, function), [], []))
            tree.body.insert(place, ast.fix_missing_locations(ast.copy_location(call, statement)))
            return


def unfold_from(line: int, tree: ast.Module) -> None:
    """Leaves arithmetic on constants, from this line on, to the run. The compiler would otherwise work it out."""
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.BinOp) and node.lineno >= line]:
        if isinstance(node.right, ast.Constant) and isinstance(node.right.value, int | float):
            call = ast.Call(hidden_name("unfolded", lambda number: number), [node.right], [])
            node.right = ast.fix_missing_locations(ast.copy_location(call, node.right))


def is_final_exit(source: str, filename: str, line: int) -> bool:
    """Whether the line belongs to the very last statement, and that is one which is meant to end the program."""
    last = ast.parse(source, filename).body[-1]
    while isinstance(last, ast.If):
        last = (last.orelse or last.body)[-1]
    value = last.exc if isinstance(last, ast.Raise) else last.value if isinstance(last, ast.Expr) else None
    name = ast.unparse(getattr(value, "func", value)).rpartition(".")[2] if value else ""
    return line >= last.lineno and name in ("exit", "quit", "main", "SystemExit")


def hidden_name(name: str, value: object) -> ast.Name:
    """Stores a value among the built-in names, so the program's variables do not show it, and returns its name."""
    vars(builtins)[f"__rung_{name}__"] = value
    return ast.Name(f"__rung_{name}__", ast.Load())
