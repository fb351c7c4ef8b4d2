"""Finds what can fairly be compared with a solution that comes without tests."""

import ast
import re
from dataclasses import dataclass
from typing import Any

from app.authoring.importing.dependencies import StepDraft
from app.authoring.importing.source import is_literal, names, nodes, statements, text_of
from app.authoring.importing.trial import TrialRunner, is_comparable
from app.checking import plots
from app.checking.keys import PlotPart

_MOST_EXPRESSIONS = 8
_MOST_CELLS = 20_000
# These summaries stand in for a table or array that is too large to compare. One that does not apply to the value
# raises an error, and is then left out.
_SUMMARIES = ("{}.shape", "{}.describe()", "{}.isna().sum()", "{}.mean(axis=0)")


@dataclass(frozen=True)
class Evidence:
    asked: list[str]
    """These expressions use only names that the task gives."""
    unasked: list[str]
    """These are the solution's other results, whose names a learner cannot guess."""
    plot: list[PlotPart]


def is_named(name: str, task_text: str) -> bool:
    """Whether the task text uses `name` as a Python name, and not just as an ordinary word."""
    word = rf"(?<![\w.]){re.escape(name)}\b"
    if re.search(r"[_\d]|[a-z][A-Z]", name):
        return bool(re.search(word, task_text))
    lead = r"(?:[`'\"*]|<code>|\b(?:def|class|called|named|variable|function) )"
    return bool(re.search(rf"{lead}{word}|{word}(?:\(|`| *=|(?:, \w+)+ *=)", task_text))


def gather(
    keys: dict[str, Any],
    chain: list[StepDraft],
    changed: frozenset[str],
    task_text: str,
    following: str,
    trial: TrialRunner,
    *,
    secret: bool,
) -> Evidence:
    """Finds the solution's values and plots that a check can compare.

    `task_text` is all that the learner reads, and `following` is later code, which may call the solution's functions.

    Learners see the expressions of a check. With `secret`, none is taken that only the solution has.
    """
    solution = keys["solution"]
    body = statements(solution)
    functions = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    counters = {
        node.id
        for loop in nodes(solution)
        if isinstance(loop, ast.For)
        for node in ast.walk(loop.target)
        if isinstance(node, ast.Name)
    }
    edited = sorted(name for name in changed & names(solution).reads)
    subjects = {name: name for name in (*names(solution).binds, *edited) if name not in counters}
    for source in (solution, following):
        subjects |= _calls(source, functions, set(names(solution).binds), task_text)
    if secret:
        shown = f"{task_text}\n{following}"
        from_examples = {name for draft in chain for name in names(draft.keys.get("code", "")).binds}
        subjects = {
            text: name
            for text, name in subjects.items()
            if text in from_examples or (is_named(name, task_text) and text in shown)
        }
    asked = {expression for expression, name in subjects.items() if is_named(name, task_text)}
    if body and isinstance(last := body[-1], ast.Expr) and text_of(solution, last.value) in keys.get("starter", ""):
        asked.add(echoed := text_of(solution, last.value))
        subjects[echoed] = ""

    expressions = list(subjects)
    sized = trial.run({**keys, "inspect": [f"{name}.size" for name in expressions]}, chain).seen.values
    for name, size in zip(subjects, sized, strict=False):
        if isinstance(size, int) and size > _MOST_CELLS:
            summaries = [summary.format(name) for summary in _SUMMARIES]
            expressions[expressions.index(name) : expressions.index(name) + 1] = summaries
            asked |= set(summaries) if name in asked else set()
    probe = {**keys, "inspect": expressions, "plot": ["title"]}
    first, second = trial.run(probe, chain).seen, trial.run(probe, chain, reseeded=True).seen
    values_without_answer = trial.run({**probe, "after": ""}, chain, lines="").seen.values or (None,) * len(expressions)
    useful = [
        expression
        for expression, value, again, without_answer in zip(
            expressions, first.values, second.values, values_without_answer, strict=False
        )
        if value is not None and is_comparable(value) and repr(value) == repr(again) != repr(without_answer)
    ]
    parts: list[PlotPart] = ["data", "title", "labels", "legend"]
    drawn = [part for part in parts if plots.shows(part, first.drawing)]
    wording = {part: [text for panel in first.drawing.panels for text in plots.wording(part, panel)] for part in drawn}
    return Evidence(
        asked=[expression for expression in useful if expression in asked][:_MOST_EXPRESSIONS],
        unasked=[expression for expression in useful if expression not in asked][-_MOST_EXPRESSIONS:],
        plot=[part for part in drawn if all(text.lower() in task_text.lower() for text in wording[part])],
    )


def _calls(source: str, functions: set[str], own: set[str], task_text: str) -> dict[str, str]:
    """Finds calls of the solution's functions whose arguments every learner has. Maps each to the function's name."""
    found = {}
    for statement in statements(source):
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in functions:
                private = (names(ast.unparse(node)).reads & own) - {node.func.id}
                if all(is_named(name, task_text) for name in private):
                    found[text_of(source, node)] = node.func.id
    return found


def unstated_wording(solution: str, task_text: str) -> bool:
    """Whether the solution prints words of its own choosing."""
    texts = (node.value for call in _prints(solution) for node in ast.walk(call) if isinstance(node, ast.Constant))
    phrases = (phrase for text in texts if isinstance(text, str) for phrase in re.findall(r"[^\W\d].*\w\w", text))
    return any(phrase not in task_text for phrase in phrases)


def prints_only(solution: str, expressions: list[str]) -> bool:
    """Whether all that the solution prints, besides fixed words, is among these expressions."""
    shown: list[ast.expr] = []
    for argument in (argument for call in _prints(solution) for argument in call.args):
        parts = argument.values if isinstance(argument, ast.JoinedStr) else [argument]
        shown += (part.value if isinstance(part, ast.FormattedValue) else part for part in parts)
    values = [
        text_of(solution, node) if isinstance(node, ast.Call) else ast.unparse(node)
        for node in shown
        if not is_literal(node)
    ]
    return bool(values) and set(values) <= set(expressions)


def _prints(source: str) -> list[ast.Call]:
    return [node for node in nodes(source) if isinstance(node, ast.Call) and ast.unparse(node.func) == "print"]


def printing_last(solution: str) -> str | None:
    """Returns the solution with `print` around its last expression, whose value a notebook would show."""
    body = statements(solution)
    if not body or not isinstance(last := body[-1], ast.Expr) or last.col_offset:
        return None
    lines = solution.split("\n")[: last.lineno - 1]
    return "\n".join([*lines, f"print({ast.get_source_segment(solution, last.value)})"])
