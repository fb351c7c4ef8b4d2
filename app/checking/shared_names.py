"""A learner's lines share one namespace with the author's. This keeps a clash of names from failing a right answer."""

import ast
import builtins
import functools
import re
from collections.abc import Mapping

from app.checking.bindings import Binding, Bindings, Part
from app.text.messages import Message, gettext
from app.text.wording import quote


@functools.lru_cache(maxsize=1024)
def kept_names(setup: str, others: tuple[str, ...], checks: tuple[str, ...], *, solved: bool) -> tuple[str, ...]:
    """The built-ins, and the functions and modules of `setup`, that the checking lines use and no answer should change.

    `others` is the rest of the author's code, and `solved` says whether a solution is among it.
    """
    unseen, checking = _top_level(setup), Bindings(map(Part, checks))
    authors = {name for source in others for name in _top_level(source)}
    own = authors | {name for site in checking.sites if (name := _stored_at(site.node))}
    reads = [(name, site) for name, site in checking.reads() if name not in own]
    kept = {name for name, _ in reads if name in unseen and unseen[name].is_code and name not in vars(builtins)}
    if not any("import *" in source for source in (setup, *others, *checks)):
        kept |= {name for name, _ in reads if name in vars(builtins) and name not in unseen}
    if not solved:
        # With no solution to say so, the task may be to write `max`, or to store a number in `sum`.
        kept -= {name for name, site in reads if isinstance(site.parent, ast.Compare) and site.parent.left is site.node}
        if all(name in kept or name in unseen for name, _ in reads) and not authors & {n for n, _ in checking.reads()}:
            return ()
    return tuple(sorted(kept))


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
    needed -= _top_level(f"{given}\n{answer or ''}").keys()
    program = Bindings([Part(setup), source])
    for name in sorted(needed & unseen.keys()):
        for binding in program.module.bindings[name]:
            if binding.site.learners and (binding.imported is None or binding.imported != unseen[name].imported):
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


def _stored_at(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name
    return node.arg if isinstance(node, ast.arg) else getattr(node, "name", None)
