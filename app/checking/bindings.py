"""Works out, without running a program, what each of its names is bound to."""

import ast
import bisect
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from app.checking.spec import parse_opening

Exports = Callable[[str], Iterable[str]]
"""The names that `from MODULE import *` brings."""
Position = tuple[int, int, int]
"""The part of the program, the line and the column."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Part:
    """One of the texts that run in a program's namespace."""

    source: str
    learners_from: float = float("inf")
    """The first line that the learner wrote."""


@dataclass(eq=False)
class Scope:
    parent: "Scope | None" = None
    node: ast.AST | None = None
    bindings: dict[str, list["Binding"]] = field(default_factory=dict)
    passed_up: set[str] = field(default_factory=set)
    """The names that it declares `global` or `nonlocal`."""


@dataclass(frozen=True)
class Site:
    """A node, and where it stands."""

    node: ast.AST
    scope: Scope
    position: Position
    learners: bool
    in_loop: bool = False
    in_function: bool = False
    parent: ast.AST | None = None
    in_annotation: bool = False
    in_handler: bool = False

    @property
    def line(self) -> int:
        return self.position[1]

    @property
    def is_called(self) -> bool:
        return isinstance(self.parent, ast.Call) and self.parent.func is self.node

    def at(self, value: ast.expr) -> "Site":
        """The site of another expression in the same statement."""
        return replace(self, node=value, position=(self.position[0], value.lineno, value.col_offset))


@dataclass(frozen=True)
class Binding:
    site: Site
    imported: str | None = None
    """The dotted name of what an import brings."""
    value: ast.expr | None = None
    """What a plain assignment assigns."""

    @property
    def is_code(self) -> bool:
        """Whether it is a module, function or class, and not data."""
        defined = isinstance(self.site.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        return defined or self.imported is not None or isinstance(self.value, ast.Lambda)


class Bindings:
    def __init__(self, parts: Iterable[Part], exports: Exports = lambda _: ()) -> None:
        self._exports = exports
        self.module = Scope()
        self.sites: list[Site] = []
        self._unpacked: dict[ast.AST, tuple[ast.expr, ast.expr]] = {}
        """For a target such as the `a` of `a, b = 1, 2`: its own value, and all the values."""
        for number, part in enumerate(parts):
            if tree := parse_opening(part.source):
                self._walk(Site(tree, self.module, (number, 0, 0), False), part)

    def reads(self) -> Iterator[tuple[str, Site]]:
        """Each use of a name that is not local to a function."""
        for site in self.sites:
            node = site.node
            is_read = isinstance(getattr(node, "ctx", None), ast.Load) or isinstance(site.parent, ast.AugAssign)
            if isinstance(node, ast.Name) and is_read and self._home(node.id, site) is self.module:
                yield node.id, site

    def of(self, name: str, site: Site) -> list[Binding | None]:
        """What the name may be bound to there. None stands for the built-in."""
        home = self._home(name, site)
        bindings = sorted(home.bindings.get(name, ()), key=lambda binding: binding.site.position)
        if home is not self.module:
            return list(bindings)
        if not site.in_function:
            earlier = [binding for binding in bindings if binding.site.position <= site.position]
            bindings = earlier or bindings * site.in_loop
        if site.is_called:  # data cannot be called, so the name has not been given to it yet
            bindings = [each for each in bindings if each.is_code or _may_be_a_function(each.value)]
        if not site.in_function:
            return [*_latest(bindings)] or [None]
        start = self._earliest_run(site)
        settled = [each for each in bindings if each.site.position < start and not each.site.in_function]
        later = [each for each in bindings if each.site.position >= start or each.site.in_function]
        bindings = [*_latest(settled), *later]
        # A function may run before a name is given to its result.
        undecided = site.is_called and not any(each.is_code for each in bindings)
        return [*bindings, None] if undecided or not bindings else list(bindings)

    def _earliest_run(self, site: Site) -> Position:
        """A function cannot run before the first call below it. A lambda may be part of a call already."""
        scope = site.scope
        while scope.parent and not isinstance(scope.node, ast.FunctionDef | ast.AsyncFunctionDef):
            scope = scope.parent
        if not scope.parent:
            return site.position
        place = bisect.bisect(self._calls, site.position)
        return self._calls[place] if place < len(self._calls) else (sys.maxsize, 0, 0)

    @cached_property
    def _calls(self) -> list[Position]:
        return sorted(site.position for site in self.sites if isinstance(site.node, ast.Call) and not site.in_function)

    def _home(self, name: str, site: Site) -> Scope:
        scope = site.scope
        while scope.parent and (
            name not in scope.bindings or (isinstance(scope.node, ast.ClassDef) and scope is not site.scope)
        ):
            scope = scope.parent
        return scope

    def _walk(self, root: Site, part: Part) -> None:
        pending = [root]  # a long sum is a deep tree, so this does not recurse
        while pending:
            self.sites.append(site := pending.pop())
            self._bind(site)
            node = site.node
            has_scope = isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef))
            inner = Scope(site.scope, node) if has_scope else site.scope
            for child, is_inside in reversed(list(_children(node))):
                # The first thing that a comprehension loops over is worked out before its scope begins.
                leads = node in getattr(site.parent, "generators", ())[:1] and child is getattr(node, "iter", None)
                line = getattr(child, "lineno", site.position[1])
                pending.append(
                    Site(
                        child,
                        (site.scope.parent or inner) if leads else inner if is_inside else site.scope,
                        (site.position[0], line, getattr(child, "col_offset", 0)),
                        line >= part.learners_from,
                        site.in_loop or isinstance(node, ast.For | ast.While),
                        site.in_function or (is_inside and isinstance(node, _FUNCTIONS)),
                        node,
                        site.in_annotation or child is getattr(node, "annotation", getattr(node, "returns", None)),
                        site.in_handler or isinstance(node, ast.ExceptHandler),
                    )
                )

    def _bind(self, site: Site) -> None:
        match site.node:
            case ast.Global(names) | ast.Nonlocal(names):
                site.scope.passed_up.update(names)
            case ast.Import(aliases):
                for alias in aliases:
                    package = alias.name.partition(".")[0]
                    self._add(alias.asname or package, Binding(site, alias.name if alias.asname else package))
            case ast.ImportFrom(str(module), aliases):
                for alias in aliases:
                    for name in self._exports(module) if alias.name == "*" else [alias.name]:
                        self._add(alias.asname or name, Binding(site, f"{module}.{name}"))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values) as whole) if len(targets) == len(values):
                self._unpacked.update({target: (value, whole) for target, value in zip(targets, values, strict=True)})
            case ast.Name(name, ast.Store()):
                value, end = self._unpacked.get(site.node) or (getattr(site.parent, "value", None),) * 2
                if isinstance(end, ast.expr):  # the name is bound once its value has been worked out
                    site = replace(site, position=(site.position[0], end.end_lineno or 0, end.end_col_offset or 0))
                self._add(name, Binding(site, value=None if isinstance(site.parent, ast.AugAssign) else value))
            case ast.arg(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self._add(name, Binding(site))
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self._add(name, Binding(site))

    def _add(self, name: str, binding: Binding) -> None:
        scope = binding.site.scope
        while scope.parent and name in scope.passed_up:
            scope = scope.parent
        scope.bindings.setdefault(name, []).append(binding)


def _latest(bindings: list[Binding]) -> list[Binding]:
    """The last of them, and also the one before if the last holds only after an error."""
    return bindings[-2:] if bindings and bindings[-1].site.in_handler else bindings[-1:]


def _children(node: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Each with whether it lies inside the scope that the node opens. Defaults and decorators lie outside."""
    if isinstance(node, _FUNCTIONS):
        arguments = list(ast.iter_child_nodes(node.args))
        outside = (*getattr(node, "decorator_list", ()), *arguments, getattr(node, "returns", None))
        yield from ((each, False) for each in outside if each and not _is_arg(each))
        yield from ((each, True) for each in filter(_is_arg, arguments))
        yield from ((each, True) for each in ([node.body] if isinstance(node.body, ast.expr) else node.body))
    else:
        yield from ((each, True) for each in ast.iter_child_nodes(node))


def _is_arg(node: ast.AST) -> bool:
    return isinstance(node, ast.arg)


def _may_be_a_function(value: ast.expr | None) -> bool:
    """As in `root = math.sqrt`, or `root = partial(pow, exp=0.5)`."""
    return isinstance(value, ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.IfExp)
