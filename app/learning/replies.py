"""Runs and verdicts as the API gives them."""

from collections.abc import Iterator
from dataclasses import asdict

from app.catalog import prose
from app.checking import endings, explanations
from app.checking.verdict import CaseVerdict, Verdict
from app.learning.visit import Visit
from app.progress.standings import Standing
from app.text.messages import gettext, ngettext
from sandbox import observations
from sandbox.protocol import Ending, Job, RunResult

Json = dict[str, object]

_SHOWN_CHARACTERS = 10_000
_SHOWN_PIECES = 500


def run(job: Job, result: RunResult) -> Json:
    flooded = result.ending is Ending.TOO_MUCH_OUTPUT
    reply = _shown_run(job, result)
    if not flooded:
        reply.update(stdout=result.stdout, stderr=result.stderr)
    if job.variables:
        reply["variables"] = [glimpse.model_dump() for glimpse in observations.read(result).variables]
    return reply


def trace(job: Job, result: RunResult) -> Json:
    recorded = observations.read(result).trace
    reply = {**_shown_run(job, result), **recorded.model_dump()}
    if recorded.full:
        reply["ending"] = Ending.TOO_MUCH_OUTPUT
        reply["message"] = ngettext(
            "The trace stops here, at its limit, after %(count)s step. The program goes on.",
            "The trace stops here, at its limit, after %(count)s steps. The program goes on.",
            len(recorded.frames),
        )
    return reply


def verdict(visit: Visit, verdict: Verdict, standing: Standing) -> Json:
    reply: Json = {
        "passed": verdict.passed,
        "score": verdict.score,
        "best_score": standing.best_score,
        "feedback": verdict.feedback,
        "cases": [_case(case) for case in verdict.cases],
        "attempts_left": visit.attempts_left(standing),
        "parts": verdict.parts,
        "whys": [{"option": option, "html": prose.render(why, visit.course.id)} for option, why in verdict.whys],
        "solution_open": visit.may_see_solution(standing),
    }
    if verdict.passed and visit.may_see_solution(standing):
        reply["explanation_html"] = prose.render(visit.step.explanation, visit.course.id)
    return reply


def broken(feedback: str, standing: Standing) -> Json:
    return {
        "passed": False,
        "score": 0,
        "best_score": standing.best_score,
        "feedback": feedback,
        "cases": [],
        "broken": True,
    }


def _case(case: CaseVerdict) -> Json:
    reply: Json = {"passed": case.passed, "hidden": case.hidden, "note": case.note}
    if case.job and case.result:
        reply.update(
            _shown_run(case.job, case.result),
            stdin=_cut(case.job.stdin),
            expected=case.expected and _cut(case.expected),
            diff=asdict(case.diff) if case.diff else None,
        )
    return reply


def _shown_run(job: Job, result: RunResult) -> Json:
    """With no more text than a page can usefully show."""
    error = None
    if raised := result.error:
        explanation = explanations.explain(raised, job)
        error = {"type": raised.type, "message": raised.message, "line": raised.line, "explanation": explanation}
    return {
        "ending": result.ending,
        "message": endings.sentence(job, result),
        "stdout": _cut(result.stdout),
        "stderr": _cut(result.stderr),
        "error": error,
        "figures": [f"data:image/png;base64,{png}" for png in result.figures],
        "console": list(_console(job, result)),
    }


def _console(job: Job, result: RunResult) -> Iterator[Json]:
    """A figure is given by its place in `figures`. Stderr has its own allowance, so a traceback always shows."""
    room = {True: _SHOWN_CHARACTERS, False: _SHOWN_CHARACTERS}
    figures = 0
    calls = dict(enumerate(job.inspect))
    for count, piece in enumerate(result.console):
        if piece.call in calls:
            yield {"kind": "call", "text": f">>> {calls.pop(piece.call)}\n"}
        is_error = piece.kind == "stderr"
        if piece.kind == "figure":
            yield {"kind": "figure", "figure": figures}
            figures += 1
        elif room[is_error] < 0 or piece.kind == "plain":
            continue
        elif piece.kind == "table":
            room[is_error] -= len(piece.text) // 10
            if table := observations.read_table(piece.text):
                yield {"kind": "table", "table": table.model_dump()}
        else:
            shown = piece.text[: room[is_error]] if count < _SHOWN_PIECES or is_error else ""
            yield {"kind": "prompt" if piece.kind == "unfinished" else piece.kind, "text": shown}
            room[is_error] -= len(shown)
            if shown != piece.text:
                room[is_error] = -1
                yield {"kind": "note", "text": gettext("There is more output than is shown here.")}


def _cut(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "\n…"
