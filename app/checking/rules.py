"""`require` and `forbid`: which names and constructs the learner's lines use, going by what each name is bound to."""

import ast
import builtins
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from app.checking.bindings import Binding, Bindings, Exports, Part, Site
from app.checking.exercise import Exercise, first_line, program
from app.checking.members import OwnMembers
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
_USES = frozenset({ast.Call, ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef})
_DEEPEST = 8
_MOST_BINDINGS = 4


class _Reading(NamedTuple):
    """What counts as a use, besides the plain ones."""

    forbidden: bool = False
    """An import by itself counts, and so does a name that nothing is done with."""
    own: bool = False
    """The learner's own names count."""
    mentions: bool = False
    """Annotations, definitions, the guard on `__name__`, and keywords and fields named like a built-in count."""


_PLAIN = _Reading()
# An author may also require a variable that the learner is to make, or an annotation.
_DEMANDS = (_PLAIN, _Reading(own=True), _Reading(mentions=True), _Reading(own=True, mentions=True))


def broken_rule(exercise: Exercise, lines: str, preludes: Sequence[Prelude], exports: Exports) -> Message | None:
    """Only call this on lines that have run, and so are known to parse safely."""
    known = exercise.authors_surroundings.preludes
    authors = _Usage(exercise.given, exercise.solution or exercise.starter, known, known, exports)
    text = unicodedata.normalize("NFKC", "\n".join([*(each.source for each in preludes), exercise.given, lines]))
    suspected = [word for word in exercise.forbid if _may_occur(authors.spellings(word), text)]
    if not suspected and not exercise.require:
        return None
    theirs = _Usage(exercise.given, lines, preludes, known, exports)
    for word in suspected:
        if theirs.has(authors.spellings(word), _Reading(forbidden=True)):
            return gettext("This step is to be solved without %(word)s.", word=quote(word))
    for word in exercise.require:
        spellings = authors.spellings(word)
        as_solved = next((reading for reading in _DEMANDS if authors.has(spellings, reading)), None)
        if not theirs.has(spellings, as_solved or _Reading(own=authors.binds(word.partition(".")[0]))):
            return gettext("The result is right, but this step is to be solved with %(word)s.", word=quote(word))
    return None


def _may_occur(spellings: set[str], text: str) -> bool:
    """A name has to be spelt out somewhere, unless it is looked up by a string, which may hold escapes."""
    if spellings & CONSTRUCTS.keys() or any(word in text for word in ("getattr", "__import__", "import_module")):
        return True
    return any(all(part in text for part in spelling.split(".")) for spelling in spellings)


class _Usage:
    def __init__(
        self, given: str, lines: str, preludes: Sequence[Prelude], authors: Sequence[Prelude], exports: Exports
    ) -> None:
        earlier = [Part(each.source) if each in authors else Part(each.source, 1) for each in preludes]
        self._bindings = Bindings([*earlier, Part(program(given, lines), first_line(given))], exports)
        everywhere = [site for site in self._bindings.sites if site.learners]
        self._sites = [site for site in everywhere if site.position[0] == len(earlier)]
        self._uses = [site for site in self._sites if _may_be_a_use(site.node)]
        self._members = OwnMembers(self._bindings, everywhere)
        self._known: dict[tuple[ast.AST, _Reading], set[str]] = {}

    def binds(self, name: str) -> bool:
        stored = (getattr(site.node, "id", None) or getattr(site.node, "name", None) for site in self._sites)
        return name in stored or self._members.has(name)

    def spellings(self, word: str) -> set[str]:
        """The word, and the same with the author's alias spelt out."""
        if word in CONSTRUCTS:
            return {word}
        head, dot, rest = word.partition(".")
        imported = [each.imported for each in self._bindings.module.bindings.get(head, ()) if each.imported]
        return {word, *(name + dot + rest for name in imported or [_USUAL_ALIASES.get(head, head)])}

    def has(self, spellings: set[str], reading: _Reading) -> bool:
        if constructs := spellings & CONSTRUCTS.keys():
            word = constructs.pop()
            nodes = [site.node for site in self._sites if reading.mentions or not _is_formality(site.node)]
            filtered = word == "if" and any(getattr(node, "ifs", ()) for node in nodes)
            return filtered or any(isinstance(node, CONSTRUCTS[word]) for node in nodes)
        # Where the word itself stands, it is most likely used, and the other names need not be followed.
        ends = {spelling.rpartition(".")[2] for spelling in spellings}
        uses = sorted(self._uses, key=lambda site: getattr(site.node, "id", getattr(site.node, "attr", "")) not in ends)
        names = (
            name
            for site in uses
            for name in self._used_at(site, reading)
            if reading.mentions or not site.in_annotation or name.startswith("typing.")
        )
        return any(f".{spelling}." in f".{name}." for name in names for spelling in spellings)

    def _used_at(self, site: Site, reading: _Reading) -> set[str]:
        match site.node:
            case ast.Import(aliases) if reading.forbidden:
                return {alias.name for alias in aliases}
            case ast.ImportFrom(module, aliases) if reading.forbidden:
                return {f"{module}.{alias.name}" for alias in aliases}
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                return {name} if reading.own and reading.mentions else set()
            case ast.Call(function, keywords=keywords) as call:
                callee = self._meanings(replace(site, node=function, parent=call), reading)
                named = {each.arg for each in keywords if each.arg and callee}
                return (named if reading.mentions else named - vars(builtins).keys()) | self._meanings(site, reading)
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                idle = isinstance(site.parent, ast.Expr | ast.Attribute)  # or part of a longer name
                return set() if idle and not reading.forbidden else self._meanings(site, reading)
        return set()

    def _meanings(self, site: Site, reading: _Reading, depth: int = 0) -> set[str]:
        """The dotted names that an expression may stand for. There are none for what is the learner's own."""
        if (site.node, reading) not in self._known:
            self._known[site.node, reading] = set()  # names may be assigned to one another in a ring
            self._known[site.node, reading] = self._look_up(site, reading, depth + 1) if depth < _DEEPEST else set()
        return self._known[site.node, reading]

    def _look_up(self, site: Site, reading: _Reading, depth: int) -> set[str]:
        match site.node:
            case ast.Name(name):
                bindings = self._bindings.of(name, site)
                return {meaning for each in bindings for meaning in self._bound(name, each, reading, depth)}
            case ast.Attribute(owner, name) | ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                owner_site = replace(site, node=owner, parent=site.node)
                if owners := self._meanings(owner_site, reading, depth):
                    return {f"{each}.{name}" for each in sorted(owners)[:_MOST_BINDINGS]}
                return {name} if self._member_counts(name, site, owner_site, reading) else set()
            case ast.Call(ast.Name("__import__") | ast.Attribute(attr="import_module"), [ast.Constant(str(name))]):
                return {name}
        return set()

    def _member_counts(self, name: str, site: Site, owner: Site, reading: _Reading) -> bool:
        """For a member of an object that no dotted name stands for. A doubt goes in the learner's favour."""
        if reading.own:
            return True
        if name in vars(builtins) and not site.is_called and not reading.mentions:
            return False
        is_own = self._members.is_own(name, owner, called=site.is_called)
        return not reading.forbidden if is_own is None else not is_own

    def _bound(self, name: str, binding: Binding | None, reading: _Reading, depth: int) -> set[str]:
        if binding is None or binding.imported:
            return {binding.imported or name if binding else name}
        meanings = {name} if reading.own or not binding.site.learners else set()
        if binding.value:
            meanings |= self._meanings(binding.site.at(binding.value), reading, depth)
        return meanings


def _may_be_a_use(node: ast.AST) -> bool:
    """The nodes that `_Usage._used_at` has a case for."""
    return isinstance(node.ctx, ast.Load) if isinstance(node, (ast.Name, ast.Attribute)) else type(node) in _USES


def _is_formality(node: ast.AST) -> bool:
    """Lines that many programs have whatever they do, and that are no part of solving the task."""
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return True
        case ast.ImportFrom("__future__"):
            return True
    return False
