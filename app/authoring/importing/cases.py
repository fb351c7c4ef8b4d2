"""Turns a notebook's tests into `inspect`, `after` and cases."""

import ast
import re
import unittest
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from app.authoring.importing.blocks import Test
from app.authoring.importing.notebook import tidy
from app.authoring.importing.source import is_filler, names, nodes, span, statements, text_of, without
from app.checking import asserts

_NOSE_IMPORT = re.compile(r"^[ \t]*from nose(\.tools)? import (\([^)]*\)|.*)\n?", re.MULTILINE)
_NOSE_ALIASES = {"assert_equals": "assert_equal", "eq_": "assert_equal", "ok_": "assert_true"}
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign)


@dataclass(frozen=True)
class Check:
    cell: int
    hidden: bool
    after: str = ""
    inspect: tuple[str, ...] = ()


class TestDefinitions:
    """Remembers what earlier tests import and define.

    Later tests rely on those names, but each case runs on its own, so the definitions have to be repeated.
    """

    def __init__(self, uses_nose: bool) -> None:
        self._uses_nose = uses_nose
        self._known: dict[str, tuple[str, bool]] = {}

    def forget(self, bound: Iterable[str]) -> None:
        for name in bound:
            self._known.pop(name, None)

    def check(self, test: Test) -> Check:
        source = tidy(_NOSE_IMPORT.sub("", test.source))
        body = statements(source)
        inspect: tuple[str, ...] = ()
        if test.echoes and body and isinstance(last := body[-1], ast.Expr) and _has_value(last.value):
            alone = len(body) == 1 or span(body[-2]).stop <= span(last).start
            inspect = (text_of(source, last.value),)
            source = tidy(without(source, [last])) if alone else "\n".join(map(ast.unparse, body[:-1]))
        source = _comparisons_as_asserts(source)
        lead = self._needed("\n".join([source, *inspect]), test.hidden)
        for node in statements(source):
            if isinstance(node, _DEFINITIONS):
                text = "\n".join(source.split("\n")[span(node).start : span(node).stop])
                self._known.update(dict.fromkeys(names(text).binds, (text, test.hidden)))
        has_work = source and not (statements(source) and all(map(is_filler, statements(source))))
        return Check(test.cell, test.hidden, tidy("\n".join([*lead, source if has_work else ""])), inspect)

    def _needed(self, source: str, hidden: bool, seen: frozenset[str] = frozenset()) -> list[str]:
        lines: list[str] = []
        for name in sorted(names(source).reads - seen):
            method = re.sub(r"_(\w)", lambda letter: letter[1].upper(), _NOSE_ALIASES.get(name, name))
            if name in self._known and (hidden or not self._known[name][1]):
                text = self._known[name][0]
                lines += [*self._needed(text, hidden, seen | {name}), text]
            elif self._uses_nose and method.startswith("assert") and hasattr(unittest.TestCase, method):
                # nose no longer installs, and its asserts are unittest's under other names.
                lines += ["from unittest import TestCase", f"{name} = TestCase().{method}"]
        return list(dict.fromkeys(lines))


def as_values(check: Check) -> Check:
    """`assert f(3) == 9` becomes the expression `f(3)`, so that a learner is told what came out instead."""
    body = [node for node in statements(check.after) if not is_filler(node) and "TestCase" not in ast.unparse(node)]
    subjects = [_subject(node) for node in body]
    if not body or not all(subjects):
        return check
    expressions = [text_of(check.after, subject) for subject in subjects if subject]
    return Check(check.cell, check.hidden, inspect=(*expressions, *check.inspect))


def _subject(node: ast.stmt) -> ast.expr | None:
    """Returns the expression that an assert compares with a value.

    An assert with a message gives None, so that it stays an assert and the learner reads the message.
    """
    match node:
        case ast.Expr(ast.Call(func=ast.Name("assert_equal" | "assert_equals"), args=[left, right], keywords=[])):
            found = asserts.subject_and_value(left, right)
        case _:
            found = None if getattr(node, "msg", None) else asserts.compared_in(node)
    return found[0] if found else None


def _has_value(node: ast.expr) -> bool:
    called = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
    return not called.startswith(("print", "assert")) and not isinstance(node, ast.Constant)


def _comparisons_as_asserts(source: str) -> str:
    """Turns each comparison whose result is thrown away into the assert that it was meant to be."""
    lines = [line.encode() for line in source.split("\n")]  # the tree counts columns in bytes
    bare = [node for node in nodes(source) if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare)]
    for row, column in sorted(((node.lineno - 1, node.col_offset) for node in bare), reverse=True):
        lines[row] = lines[row][:column] + b"assert " + lines[row][column:]
    return b"\n".join(lines).decode()


def as_keys(checks: list[Check], after: str, stdin: str, inspect: list[str]) -> dict[str, Any]:
    """Returns the step's keys for these checks. The step's own `after` and `inspect` join the first visible case."""
    shown = _merged([check for check in checks if not check.hidden]) or [Check(0, False)]
    first, *others = shown + _merged([check for check in checks if check.hidden])
    own = {
        "after": "\n\n".join(filter(None, (after, first.after))),
        "inspect": list(dict.fromkeys([*first.inspect, *inspect])),
    }
    typed = {"stdin": stdin} if stdin else {}
    cases: list[dict[str, Any]] = [{**typed} or {"hidden": False}]
    for check in others:
        theirs = {"after": "\n\n".join(filter(None, (after, check.after))), "inspect": list(check.inspect)}
        if differences := {key: value for key, value in theirs.items() if value != own[key]}:
            cases.append({**({"hidden": True} if check.hidden else {}), **typed, **differences})
    if len(cases) > 1 and not after:
        # Each case then reads on its own, with no empty keys to cancel the step's.
        full = [{**own, **case} for case in cases]
        order = ("hidden", "stdin", "after", "inspect")
        cases = [{key: case[key] for key in order if case.get(key)} for case in full]
        return {"cases": [case for case in cases if case]}
    return {key: value for key, value in own.items() if value} | ({"cases": cases} if stdin or len(cases) > 1 else {})


def _merged(checks: list[Check]) -> list[Check]:
    """Merges neighbouring checks into as few cases as possible.

    Values are inspected after all of `after` has run, so code cannot join a case that already inspects the results of
    its own code.
    """
    merged: list[Check] = []
    for check in checks:
        last = merged[-1] if merged else None
        if last and not (check.after and last.inspect and (last.after or check.inspect)):
            after = "\n\n".join(filter(None, (last.after, check.after)))
            merged[-1] = Check(last.cell, last.hidden, after, (*last.inspect, *check.inspect))
        else:
            merged.append(check)
    return merged
