"""Keeps the meaning that a name has for the author, in the author's lines, when a learner takes the name over.

A job's kept names take three forms. `tidy` means what it meant before the program ran, `builtins.max` means the
built-in, and `math.*` says that the author has imported all of a module, whose names come before the built-ins.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sandbox.inside.compiling import Namespace, as_tree, hidden_name

_BUILT_IN = "builtins."
_ALL = ".*"
_SCOPES = (
    *(ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)


class KeptNames:
    """Remembers what the kept names mean just before the program runs, for the lines that check the program."""

    def __init__(self, names: Sequence[str], namespace: Namespace) -> None:
        self._namespace = namespace
        self._modules = [name.removesuffix(_ALL) for name in names if name.endswith(_ALL)]
        self._builtins = {name: vars(builtins)[name] for name in _builtins_among(names)}
        self._others = {name: namespace[name] for name in names if name in namespace}

    def restored_in(self, source: str, filename: str, mode: str) -> Any:
        """Returns `source`, or a tree of it in which names that the program has taken over have their old values."""
        meanings = {**self._builtins, **self._others}
        for module in filter(None, map(sys.modules.get, self._modules)):
            exported = self._builtins.keys() & getattr(module, "__all__", vars(module))
            meanings.update({name: getattr(module, name) for name in exported})
        current = self._namespace.get
        taken = {name for name, value in meanings.items() if current(name, vars(builtins).get(name)) is not value}
        if not taken:
            return source
        tree = ast.parse(source, filename, mode)
        _replace(tree, taken, lambda name: hidden_name(f"kept_{name}", meanings[name]))
        return tree


def with_builtins_pinned(source: str | ast.Module, names: Sequence[str], namespace: Namespace) -> str | ast.Module:
    """Makes a prelude's functions keep using a built-in, even after the program has taken its name over."""
    pinned = {name for name in _builtins_among(names) if name not in namespace}
    if not pinned or (isinstance(source, str) and not any(name in source for name in pinned)):
        return source
    tree = as_tree(source, "<setup>")
    if "*" not in (bound := set(_bound_in(tree))):
        _replace(tree, pinned - bound, lambda name: ast.Attribute(hidden_name("builtins", builtins), name, ast.Load()))
    return tree


def _builtins_among(names: Sequence[str]) -> list[str]:
    bare = (name.removeprefix(_BUILT_IN) for name in names if name.startswith(_BUILT_IN))
    return [name for name in bare if name in vars(builtins)]


def _replace(tree: ast.AST, names: set[str], meaning: Callable[[str], ast.expr]) -> None:
    """Replaces each use of these names, except in a function, class or comprehension that has its own."""
    pending = [(tree, names)]
    outside: dict[ast.AST, set[str]] = {}  # what a comprehension first loops over is worked out before its scope
    while pending:
        node, free = pending.pop()
        for loop in getattr(node, "generators", ())[:1]:
            outside[loop.iter] = free
        inner = free - set(_bound_in(node)) if isinstance(node, _SCOPES) else free
        pending += [(child, outside.get(child, inner)) for child in ast.iter_child_nodes(node)]
        for field, value in ast.iter_fields(node):
            children = list(value) if isinstance(value, list) else [value]
            for place, child in enumerate(children):
                is_use = isinstance(child, ast.Name) and isinstance(child.ctx, ast.Load)
                if is_use and child.id in outside.get(child, inner):
                    children[place] = ast.fix_missing_locations(ast.copy_location(meaning(child.id), child))
                    setattr(node, field, children if isinstance(value, list) else children[0])


def _bound_in(scope: ast.AST) -> Iterator[str]:
    pending = list(ast.iter_child_nodes(scope))
    while pending:
        match node := pending.pop():
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                yield name
            case ast.alias(name, alias):
                yield alias or name
            case _ if isinstance(defined := getattr(node, "name", None), str):
                yield defined
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)
