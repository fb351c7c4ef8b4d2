"""Divides a question's program into the locked lines and the learner's."""

import ast
import re
from dataclasses import dataclass

from app.authoring.importing.blocks import Question
from app.authoring.importing.notebook import tidy
from app.authoring.importing.regions import PLACEHOLDER
from app.authoring.importing.source import is_filler, is_literal, names, span, statements, without
from app.checking.spec import parse
from app.checking.syntax import bare_comparisons

_MOST_HEAD_LINES = 500


@dataclass(frozen=True)
class Parts:
    given: str
    starter: str
    solution: str
    after: str
    other_data: bool = False
    """Whether the solution had other values than the exercise for the given names."""


def whole(question: Question) -> Parts:
    return Parts("", _as_starter(question.opening), question.solution or "", "")


def divide(question: Question) -> Parts:
    """Locks the lines that the learner need not write.

    Only lines of the exercise cell are locked, so a line that only the solution has never reaches a learner.
    """
    solution = question.solution or ""
    theirs = statements(solution)
    if len({line for node in theirs for line in span(node)}) < sum(len(span(node)) for node in theirs):
        return whole(question)  # statements that share a line cannot be parted by lines
    head = question.head.split("\n")
    locked, repeated, other_data = _locked_head(head, theirs)
    cut = span(locked[-1]).stop if not all(map(is_filler, locked)) else 0
    repeated = repeated if cut else []

    tail, after = question.tail, ""
    ours = statements(tail)
    rest = [node for node in theirs if node not in repeated]
    if ours and not bare_comparisons(tail):
        if [ast.dump(node) for node in rest[-len(ours) :]] == list(map(ast.dump, ours)):
            tail, after, repeated = "", tail, repeated + rest[-len(ours) :]
        elif not any(map(_prints, rest)):
            tail, after = "", tail

    given = "\n".join(head[:cut])
    lines = tidy(without(solution, repeated)).split("\n")
    while lines and (not lines[0] or (lines[0].startswith("#") and lines[0] in head[:cut])):
        del lines[0]
    while lines and (not lines[-1] or (lines[-1].startswith("#") and lines[-1] in after.split("\n"))):
        del lines[-1]
    starter = "\n".join(filter(None, ("\n".join(head[cut:]), question.starter, tail)))
    return Parts(tidy(given), _as_starter(starter), "\n".join(lines), tidy(after), other_data)


def _locked_head(head: list[str], theirs: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt], bool]:
    """Finds the head's statements that can be locked, and the solution's statements that they replace.

    The third result says whether the solution had other data.
    """
    end = min(len(head), _MOST_HEAD_LINES)
    while end and parse("\n".join(head[:end])) is None:
        end -= 1
    ours = statements("\n".join(head[:end]))
    locked: list[ast.stmt] = []
    repeated: list[ast.stmt] = []
    other_data = False
    for node in ours:
        bound = set(names(ast.unparse(node)).binds)
        free = [other for other in theirs if other not in repeated]
        same = next((other for other in free if ast.dump(other) == ast.dump(node)), None)
        rebinding = next((other for other in free if bound.intersection(names(ast.unparse(other)).binds)), None)
        if same is None and rebinding and _is_data(node) and _is_data(rebinding):
            same, other_data = rebinding, True
        if same is None and (rebinding or (node is ours[-1] and hasattr(node, "body"))):
            break  # the learner has to finish or change it
        locked.append(node)
        repeated += [same] if same else []
    return locked, repeated, other_data


def _is_data(node: ast.stmt) -> bool:
    """Whether the statement assigns literal data. An empty or zero value is more likely a gap to fill."""
    if not (isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name) and is_literal(node.value)):
        return False
    value = ast.literal_eval(node.value)
    return bool(value) and value is not ...


def _prints(node: ast.stmt) -> bool:
    return not isinstance(node, ast.FunctionDef | ast.ClassDef) and "print" in names(ast.unparse(node)).reads


def _as_starter(text: str) -> str:
    text = re.sub(r"\n{3,}", "\n\n", tidy(text))
    return "" if text == PLACEHOLDER else text
