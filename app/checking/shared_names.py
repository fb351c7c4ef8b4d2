"""A learner's lines share one namespace with the author's. This keeps a clash of names from failing a right answer."""

import ast
import builtins
import functools
import re
from collections.abc import Mapping

from app.checking.bindings import Binding, Bindings, Part
from app.checking.spec import parse_opening
from app.text.messages import Message, gettext
from app.text.wording import quote

# The program has a `__name__` and a `__doc__` of its own, and `super` works only under that very name.
_BUILT_INS = frozenset(name for name in vars(builtins) if not name.startswith("_") and name != "super")


@functools.lru_cache(maxsize=1024)
def kept_names(setup: str, others: tuple[str, ...], checks: tuple[str, ...], *, solved: bool) -> tuple[str, ...]:
    """The built-ins, and the functions and modules of `setup`, that the checking lines use and no answer should change.

    `others` is the rest of the author's code, and `solved` says whether a solution is among it. The names are in the
    forms that `sandbox.inside.kept_names` describes.
    """
    unseen, checking = _top_level(setup), Bindings(map(Part, checks))
    authors = {name for source in others for name in _top_level(source)}
    own = authors | checking.module.bindings.keys()
    reads = [(name, site) for name, site in checking.reads() if name not in own]
    names = {name for name, _ in reads}
    kept = {name for name in names if (unseen[name].is_code if name in unseen else name in _BUILT_INS)}
    if solved:
        kept |= _built_ins_in_functions(setup) - own
        # What the author defines nowhere may come from a star import.
        kept |= names - unseen.keys() - vars(builtins).keys() if _star_imports(setup) else set()
    else:
        # With no solution to say so, the task may be to write `max`, or to store a number in `sum`.
        kept -= {name for name, site in reads if isinstance(site.parent, ast.Compare) and site.parent.left is site.node}
        named = {name for name in names if not name.startswith("__")}
        if named <= kept | unseen.keys() and not authors & {name for name, _ in checking.reads()}:
            return ()
    modules = dict.fromkeys(module for source in (setup, *others, *checks) for module in _star_imports(source))
    spelt = (f"builtins.{name}" if name in _BUILT_INS and name not in unseen else name for name in sorted(kept))
    return (*spelt, *(f"{module}.*" for module in modules))


def clash(setup: str, given: str, answer: str | None, checks: tuple[str, ...], source: Part) -> Message | None:
    """What to tell a learner whose failed program, `source`, changes or uses a name from the unseen `setup`.

    `answer` is the solution, if there is one.
    """
    if not (unseen := _top_level(setup)):
        return None
    needed = {name for name, site in Bindings([Part(setup), Part(given)]).reads() if site.in_function}
    in_answer = set(re.findall(r"\w+", answer or ""))
    checked = {name for name, _ in Bindings(map(Part, checks)).reads()} - in_answer
    needed |= {name for name in checked & unseen.keys() if not unseen[name].is_code}
    # A step that has a solution and checking lines keeps the built-in names for `setup`.
    exposed = set() if checks and answer is not None else _built_ins_in_functions(setup)
    needed = (needed & unseen.keys()) | exposed
    needed -= _top_level(f"{given}\n{answer or ''}").keys()
    program = Bindings([Part(setup), source])
    for name in sorted(needed):
        imported = unseen[name].imported if name in unseen else None
        for binding in program.module.bindings.get(name, ()):
            if binding.site.learners and (binding.imported is None or binding.imported != imported):
                return gettext(
                    "Line %(line)s replaces %(name)s, a name that this lesson's unseen setup needs for itself. Give "
                    "yours another name.",
                    line=binding.site.line,
                    name=quote(name),
                )
    for name, site in program.reads() if answer is not None else ():
        stray = site.learners and name in unseen and name not in in_answer and not unseen[name].is_code
        if stray and all(each and each.site.position[0] == 0 for each in program.of(name, site)):
            return gettext(
                "Line %(line)s uses %(name)s, which comes from this lesson's unseen setup and is not part of the task.",
                line=site.line,
                name=quote(name),
            )
    return None


@functools.lru_cache(maxsize=1024)
def _top_level(source: str) -> Mapping[str, Binding]:
    """The last binding of each name in the program's namespace."""
    return {name: bindings[-1] for name, bindings in Bindings([Part(source)]).module.bindings.items()}


@functools.lru_cache(maxsize=1024)
def _built_ins_in_functions(setup: str) -> frozenset[str]:
    used = {name for name, site in Bindings([Part(setup)]).reads() if site.in_function}
    return _BUILT_INS & (used - _top_level(setup).keys())


def _star_imports(source: str) -> list[str]:
    imports = (node for node in ast.walk(parse_opening(source) or ast.Pass()) if isinstance(node, ast.ImportFrom))
    return [node.module for node in imports if node.module and node.names[0].name == "*"]
