"""Tells a learner's own attributes and methods from those of Python and its libraries that have the same name."""

import ast
from collections.abc import Iterable

from app.checking.bindings import Bindings, Site

_LITERALS = (
    *(ast.Constant, ast.JoinedStr, ast.List, ast.Tuple, ast.Set, ast.Dict),
    *(ast.ListComp, ast.SetComp, ast.DictComp),
)
_MAKERS = ("list", "tuple", "set", "dict", "str", "sorted")
_DEEPEST = 4
_MOST_VALUES = 4


class OwnMembers:
    def __init__(self, bindings: Bindings, learners: Iterable[Site]) -> None:
        self._bindings = bindings
        self._methods: set[str] = set()
        self._fields: dict[str, list[Site]] = {}
        """The attributes that the learner sets, with the values that are plainly assigned to them."""
        for site in learners:
            if site.scope.node or isinstance(site.node, ast.Attribute):
                self._note(site)

    def has(self, name: str) -> bool:
        return name in self._methods or name in self._fields

    def is_own(self, name: str, owner: Site, *, called: bool) -> bool | None:
        """Whether this member of `owner` is one that the learner has made. None if the text does not tell."""
        if not self.has(name):
            return False
        whose = self._is_own_object(owner, 0)
        # Data is not called, so the second `mean` in `self.mean = rows.mean()` is not the first.
        return False if whose is None and called and name not in self._methods else whose

    def _note(self, site: Site) -> None:
        node, in_class = site.node, isinstance(site.scope.node, ast.ClassDef)
        if isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
            if isinstance(node, ast.Attribute) or in_class:
                values = self._fields.setdefault(node.attr if isinstance(node, ast.Attribute) else node.id, [])
                if isinstance(site.parent, ast.Assign | ast.AnnAssign) and site.parent.value:
                    values.append(site.at(site.parent.value))
        elif in_class and isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            self._methods.add(node.name)

    def _is_own_object(self, site: Site, depth: int) -> bool | None:
        """Whether it is a class of the learner's, or an object of one."""
        answers: set[bool | None] = set()
        match site.node:
            case _ if depth > _DEEPEST:
                return None
            case node if isinstance(node, _LITERALS):
                return False
            case ast.Name("self" | "cls") | ast.Call(ast.Name("super")):
                return True
            case ast.Call(ast.Name(name) as function):
                return False if name in _MAKERS else self._is_own_object(site.at(function), depth + 1)
            case ast.Attribute(attr=name):
                values = self._fields.get(name, [])[:_MOST_VALUES]
                answers = {self._is_own_object(value, depth + 1) for value in values}
            case ast.Name(name):
                for binding in self._bindings.of(name, site):
                    if binding and binding.value:
                        answers.add(self._is_own_object(binding.site.at(binding.value), depth + 1))
                    else:
                        answers.add(True if binding and isinstance(binding.site.node, ast.ClassDef) else None)
        return answers.pop() if len(answers) == 1 else None
