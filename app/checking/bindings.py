"""Works out, without running a program, what each of its names is bound to."""

import ast
import bisect
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from app.checking.spec import parse_opening

Exports = Callable[[str], Iterable[str]]
"""The names that `from MODULE import *` brings."""
Position = tuple[int, int, int]
"""The part of the program, the line and the column."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = frozenset({*_FUNCTIONS, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.ClassDef})
_LEAVES = frozenset({ast.Name, ast.Constant})
_NEVER_BIND = frozenset({ast.Constant, ast.Expr, ast.Call, ast.Attribute, ast.BinOp})
_MOST_BINDINGS = 4
_END = (sys.maxsize, 0, 0)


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


@dataclass(slots=True, eq=False)  # not frozen, because that makes each of a program's many sites slow to build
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
        return self.moved(value, value.lineno, value.col_offset)

    def moved(self, node: ast.AST, line: int, column: int) -> "Site":
        around = (self.learners, self.in_loop, self.in_function, self.parent, self.in_annotation, self.in_handler)
        return Site(node, self.scope, (self.position[0], line, column), *around)


@dataclass(slots=True, eq=False)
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


class _Timeline:
    """The bindings of one name in the order of the text, so that a use finds its own without going through them all."""

    def __init__(self, bindings: Iterable[Binding]) -> None:
        self.all = sorted(bindings, key=_position)
        self._inside = [each for each in self.all if each.site.in_function]
        self._outside = [each for each in self.all if not each.site.in_function]
        self._has_code_inside = any(each.is_code for each in self._inside)
        self._last_code_outside = max((place for place, each in enumerate(self._outside) if each.is_code), default=-1)

    def latest_at(self, position: Position) -> list[Binding]:
        return _latest(self.all, bisect.bisect_right(self.all, position, key=_position))

    def from_time(self, start: Position) -> tuple[list[Binding], bool]:
        """The last few that may hold once the program has come to `start`, and whether any at all of those is code."""
        place = bisect.bisect_left(self._outside, start, key=_position)
        settled = _latest(self._outside, place)
        later = self._outside[max(place, len(self._outside) - _MOST_BINDINGS) :] + self._inside[-_MOST_BINDINGS:]
        has_code = self._has_code_inside or self._last_code_outside >= place or any(each.is_code for each in settled)
        return settled + sorted(later, key=_position), has_code


class Bindings:
    def __init__(self, parts: Iterable[Part], exports: Exports = lambda _: ()) -> None:
        self._exports = exports
        self.module = Scope()
        self.sites: list[Site] = []
        self._unpacked: dict[ast.AST, tuple[ast.expr, ast.expr]] = {}
        """For a target such as the `a` of `a, b = 1, 2`: its own value, and all the values."""
        self._timelines: dict[tuple[Scope, str, bool], _Timeline] = {}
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
        """The last few things that the name may be bound to there. None stands for the built-in."""
        home = self._home(name, site)
        every = self._timeline(home, name, callables=False)
        if home is not self.module:
            return [*every.all[-_MOST_BINDINGS:]]
        # Data cannot be called, so the name has not been given to it yet.
        fitting = self._timeline(home, name, callables=site.is_called)
        if not site.in_function:
            comes_round = site.in_loop and not every.latest_at(site.position)
            return [*fitting.latest_at(_END if comes_round else site.position)] or [None]
        bindings, has_code = fitting.from_time(self._earliest_run(site))
        # A function may run before a name is given to its result.
        undecided = site.is_called and not has_code
        found: list[Binding | None] = [*bindings, None] if undecided or not bindings else [*bindings]
        return found[-_MOST_BINDINGS:]

    def _timeline(self, scope: Scope, name: str, *, callables: bool) -> _Timeline:
        if (key := (scope, name, callables)) not in self._timelines:
            self._timelines[key] = _Timeline(
                each
                for each in scope.bindings.get(name, ())
                if not callables or each.is_code or _may_be_a_function(each.value)
            )
        return self._timelines[key]

    def _earliest_run(self, site: Site) -> Position:
        """A function cannot run before the first call below it. A lambda may be part of a call already."""
        scope = site.scope
        while scope.parent and not isinstance(scope.node, ast.FunctionDef | ast.AsyncFunctionDef):
            scope = scope.parent
        if not scope.parent:
            return site.position
        place = bisect.bisect(self._calls, site.position)
        return self._calls[place] if place < len(self._calls) else _END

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
            kind = type(site.node)
            if kind not in _NEVER_BIND:
                self._bind(site)
            if kind not in _LEAVES:
                pending += reversed(_sites_below(site, part))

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
                    site = site.moved(site.node, end.end_lineno or 0, end.end_col_offset or 0)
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


def _position(binding: Binding) -> Position:
    return binding.site.position


def _latest(bindings: list[Binding], count: int) -> list[Binding]:
    """The last of the first `count`, and also the one before if the last holds only after an error."""
    how_many = 2 if count and bindings[count - 1].site.in_handler else 1
    return bindings[max(0, count - how_many) : count]


def _sites_below(site: Site, part: Part) -> list[Site]:
    node, (number, own_line, _) = site.node, site.position
    inner = Scope(site.scope, node) if type(node) in _SCOPES else site.scope
    # The first thing that a comprehension loops over is worked out before its scope begins.
    leads = isinstance(node, ast.comprehension) and node in getattr(site.parent, "generators", ())[:1]
    leader = getattr(node, "iter", None) if leads else None
    annotation = getattr(node, "annotation", getattr(node, "returns", None))
    in_loop = site.in_loop or isinstance(node, (ast.For, ast.While))
    in_handler = site.in_handler or isinstance(node, ast.ExceptHandler)
    is_function = isinstance(node, _FUNCTIONS)
    return [
        Site(
            child,
            (site.scope.parent or inner) if child is leader else inner if is_inside else site.scope,
            (number, line := getattr(child, "lineno", own_line), getattr(child, "col_offset", 0)),
            line >= part.learners_from,
            in_loop,
            site.in_function or (is_inside and is_function),
            node,
            site.in_annotation or child is annotation,
            in_handler,
        )
        for child, is_inside in _children(node)
    ]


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
