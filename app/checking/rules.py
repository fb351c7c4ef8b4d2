"""`require` and `forbid`: which names and constructs the learner's lines use, going by what each name is bound to."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from app.checking.bindings import Binding, Bindings, Exports, Part, Site
from app.checking.exercise import Exercise, first_line, program
from app.text.messages import Message, gettext
from app.text.wording import quote
from sandbox.protocol import Prelude

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
CONSTRUCTS: dict[str, tuple[type[ast.AST], ...]] = {
    "for": (ast.For, ast.AsyncFor, *_COMPREHENSIONS),
    "while": (ast.While,),
    "if": (ast.If, ast.IfExp),
    "def": (ast.FunctionDef, ast.AsyncFunctionDef),
    "class": (ast.ClassDef,),
    "lambda": (ast.Lambda,),
    "comprehension": _COMPREHENSIONS,
    "f-string": (ast.JoinedStr,),
    "import": (ast.Import, ast.ImportFrom),
    "try": (ast.Try, ast.TryStar),
    "with": (ast.With, ast.AsyncWith),
    "return": (ast.Return,),
    "yield": (ast.Yield, ast.YieldFrom),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "assert": (ast.Assert,),
    "raise": (ast.Raise,),
    "global": (ast.Global,),
    "@": (ast.MatMult,),
}
_USUAL_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sns": "seaborn"}
_DEEPEST = 8
_MOST_BINDINGS = 4


def broken_rule(exercise: Exercise, lines: str, preludes: Sequence[Prelude], exports: Exports) -> Message | None:
    """Only call this on lines that have run, and so are known to parse safely."""
    known = exercise.authors_surroundings.preludes
    theirs = _Usage(exercise.given, lines, preludes, known, exports)
    authors = _Usage(exercise.given, exercise.solution or exercise.starter, known, known, exports)
    for word in exercise.forbid:
        if theirs.has(authors.spellings(word), forbidden=True):
            return gettext("This step is to be solved without %(word)s.", word=quote(word))
    for word in exercise.require:
        spellings = authors.spellings(word)
        # An author may also require a function or variable that the learner is to make.
        own = not authors.has(spellings) and authors.binds(word.partition(".")[0])
        if not theirs.has(spellings, own=own):
            return gettext("The result is right, but this step is to be solved with %(word)s.", word=quote(word))
    return None


class _Usage:
    def __init__(
        self, given: str, lines: str, preludes: Sequence[Prelude], authors: Sequence[Prelude], exports: Exports
    ) -> None:
        earlier = [Part(each.source) if each in authors else Part(each.source, 1) for each in preludes]
        self._bindings = Bindings([*earlier, Part(program(given, lines), first_line(given))], exports)
        everywhere = [site for site in self._bindings.sites if site.learners]
        self._sites = [site for site in everywhere if site.position[0] == len(earlier)]
        self._own_members = {name for site in everywhere if (name := _member_made_at(site))}
        self._known: dict[tuple[ast.AST, bool], set[str]] = {}

    def binds(self, name: str) -> bool:
        stored = (getattr(site.node, "id", None) or getattr(site.node, "name", None) for site in self._sites)
        return name in stored or name in self._own_members

    def spellings(self, word: str) -> set[str]:
        """The word, and the same with the author's alias spelt out."""
        if word in CONSTRUCTS:
            return {word}
        head, dot, rest = word.partition(".")
        imported = [each.imported for each in self._bindings.module.bindings.get(head, ()) if each.imported]
        return {word, *(name + dot + rest for name in imported or [_USUAL_ALIASES.get(head, head)])}

    def has(self, spellings: set[str], *, forbidden: bool = False, own: bool = False) -> bool:
        """An import by itself is a use only of what is `forbidden`. With `own`, the learner's own names count."""
        if constructs := spellings & CONSTRUCTS.keys():
            word = constructs.pop()
            filtered = word == "if" and any(getattr(site.node, "ifs", ()) for site in self._sites)
            return filtered or any(isinstance(site.node, CONSTRUCTS[word]) for site in self._sites)
        names = {name for site in self._sites for name in self._used_at(site, forbidden, own)}
        return any(f".{spelling}." in f".{name}." for name in names for spelling in spellings)

    def _used_at(self, site: Site, forbidden: bool, own: bool) -> set[str]:
        match site.node:
            case ast.Import(aliases) if forbidden:
                return {alias.name for alias in aliases}
            case ast.ImportFrom(module, aliases) if forbidden:
                return {f"{module}.{alias.name}" for alias in aliases}
            case ast.Call(function, keywords=keywords) as call:
                callee = self._meanings(replace(site, node=function, parent=call), own)
                return {each.arg for each in keywords if each.arg and callee} | self._meanings(site, own)
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                idle = isinstance(site.parent, ast.Expr | ast.Attribute) and not forbidden  # or part of a longer name
                return set() if idle else self._meanings(site, own)
        return set()

    def _meanings(self, site: Site, own: bool, depth: int = 0) -> set[str]:
        """The dotted names that an expression may stand for. There are none for what is the learner's own."""
        if (site.node, own) not in self._known:
            self._known[site.node, own] = set()  # names may be assigned to one another in a ring
            self._known[site.node, own] = self._look_up(site, own, depth + 1) if depth < _DEEPEST else set()
        return self._known[site.node, own]

    def _look_up(self, site: Site, own: bool, depth: int) -> set[str]:
        def member(owner: ast.expr, name: str) -> set[str]:
            owners = self._meanings(replace(site, node=owner, parent=site.node), own, depth)
            unknown = set() if name in self._own_members and not own else {name}
            return {f"{each}.{name}" for each in sorted(owners)[:_MOST_BINDINGS]} or unknown

        match site.node:
            case ast.Name(name):
                bindings = self._bindings.of(name, site)[-_MOST_BINDINGS:]
                return {meaning for each in bindings for meaning in self._bound(name, each, own, depth)}
            case ast.Attribute(owner, name) | ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                return member(owner, name)
            case ast.Call(ast.Name("__import__") | ast.Attribute(attr="import_module"), [ast.Constant(str(name))]):
                return {name}
        return set()

    def _bound(self, name: str, binding: Binding | None, own: bool, depth: int) -> set[str]:
        if binding is None or binding.imported:
            return {binding.imported or name if binding else name}
        meanings = {name} if own or not binding.site.learners else set()
        if binding.value:
            position = (binding.site.position[0], binding.value.lineno, binding.value.col_offset)
            meanings |= self._meanings(replace(binding.site, node=binding.value, position=position), own, depth)
        return meanings


def _member_made_at(site: Site) -> str | None:
    """An attribute that the learner sets, or a method or field of a class of theirs."""
    node = site.node
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        return node.attr
    if isinstance(site.scope.node, ast.ClassDef):
        is_field = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        return getattr(node, "id" if is_field else "name", None)
    return None
