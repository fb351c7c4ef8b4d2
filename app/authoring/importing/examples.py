"""Makes a code cell an example, keeping as much of it running as can run."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from app.authoring.importing.dependencies import Dependencies, Failure, StepDraft, side_effects
from app.authoring.importing.report import Report, Topic
from app.authoring.importing.source import imports, is_filler, names, nodes, span, statements
from app.authoring.importing.trial import TrialRunner

MOST_REPAIRS = 12
_MADE_UP_ANSWER = "5"  # this answer suits int(), float() and plain text alike


@dataclass(frozen=True)
class ImportContext:
    """Holds what is needed to make any step of one notebook's lesson."""

    dependencies: Dependencies
    trial: TrialRunner
    report: Report
    printed_by: Callable[[int], str]
    """Gives the saved output of the cell with that number."""
    solutions_are_secret: bool
    """Whether a check must do without the names and calls that only a solution has."""

    def stdin(self, source: str, cell: int) -> str:
        """Returns answers for `input()`: those that the notebook saved after the prompts, or else made-up ones."""
        calls = [node for node in nodes(source) if isinstance(node, ast.Call) and ast.unparse(node.func) == "input"]
        prompts = [str(call.args[0].value) for call in calls if call.args and isinstance(call.args[0], ast.Constant)]
        saved = [
            next(line.removeprefix(prompt).strip() for prompt in prompts if line.startswith(prompt))
            for line in self.printed_by(cell).splitlines()
            if line.startswith(tuple(prompts))
        ]
        if len(saved) < len(calls):
            self.report.note(cell, Topic.REVIEW, "it reads input, so `stdin` is made up. Put in answers that fit.")
            saved = [_MADE_UP_ANSWER] * len(calls)
        return "\n".join(saved)


def make_example(draft: StepDraft, source: str, context: ImportContext) -> bool:
    """Makes the draft an example, with its failing statements commented out.

    Returns False if nothing worth running is left.
    """
    dependencies, trial = context.dependencies, context.trial
    keys = {**draft.keys, "kind": "example", "code": source}
    failures: list[Failure] = []
    for _ in range(MOST_REPAIRS):
        code = keys["code"]
        chain = trial.chain_for(code)
        run = trial.run_with_enough_time(keys, chain)
        if run.result.error and run.result.error.type == "EOFError" and "stdin" not in keys:
            keys["stdin"] = context.stdin(source, draft.cell)
            continue
        if run.finished:
            if failures and not (names(code).binds or run.changed or run.result.console):
                break
            for failure in failures:
                context.report.note(draft.cell, failure.topic, f"{failure.reason}, so a statement is commented out.")
            draft.keys, draft.later = keys, names(code).later
            dependencies.note_imports(code)
            touched = run.opaque & names(code).reads
            dependencies.add(draft, chain, {*names(code).binds, *run.changed, *touched, *side_effects(code)})
            return True
        failure = trial.failure(run, code)
        if f"from cell {draft.cell}," not in failure.reason or not failures:  # the cause is already listed
            failures.append(failure)
        culprit = statement_at(code, failure.line)
        if culprit is None:
            dependencies.mark_unavailable(code, draft.cell, failure)
            break
        keys["code"], gone = _disabled(code, culprit, failure)
        dependencies.mark_unavailable(gone, draft.cell, failure)
        if all(map(is_filler, statements(keys["code"]))):
            break
    for failure in failures:
        context.report.note(draft.cell, failure.topic, f"{failure.reason}, so the code is shown as text.")
    return False


def statement_at(code: str, line: int | None) -> ast.stmt | None:
    """Returns the top-level statement to blame for an error on this line.

    An error inside a function is blamed on the first later statement that can have called the function.
    """
    body = statements(code)
    at = next((at for at, statement in enumerate(body) if line and line - 1 in span(statement)), None)
    if at is None or not isinstance(body[at], ast.FunctionDef | ast.ClassDef):
        return None if at is None else body[at]
    calling = (node for node in body[at + 1 :] if not isinstance(node, ast.FunctionDef | ast.ClassDef))
    defined = {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return next((node for node in calling if defined & names(ast.unparse(node)).reads), body[at])


def _disabled(code: str, culprit: ast.stmt, failure: Failure) -> tuple[str, str]:
    """Returns the program with a statement commented out, and the text of that statement."""
    lines, own = code.split("\n"), span(culprit)
    gone = "\n".join(lines[own.start : own.stop])
    if isinstance(culprit, ast.Import) and len(culprit.names) > 1 and len(statements(gone)) == 1:
        lines[own.start : own.stop] = [line for _, line in imports(gone)]  # to find out which of them is missing
        return "\n".join(lines), ""
    why = f"This raises {failure.error}:" if failure.topic is Topic.FAILS else "This cannot run here:"
    explained = own.start > 0 and lines[own.start - 1].startswith("# ") and f"# {why}" in lines[: own.start]
    lines[own.start : own.stop] = [f"# {line}".rstrip() for line in [*([] if explained else [why]), *gone.split("\n")]]
    return "\n".join(lines), gone
