"""The step API."""

import base64
import functools
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import UTC
from typing import Any

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from app.accounts import session
from app.catalog import prose
from app.checking.verdict import BrokenStepError
from app.errors import RefusalError
from app.grading import handing_in, overview
from app.learning import completions, lookup, receipts, replies
from app.learning.visit import Visit
from app.progress import standings
from app.services import services
from app.web import requests
from sandbox.protocol import Job

blueprint = Blueprint("api", __name__, url_prefix="/api")

StepView = Callable[..., ResponseReturnValue]


def _step_route(method: str, name: str, *, runs_code: bool = False) -> Callable[[StepView], StepView]:
    def register(view: StepView) -> StepView:
        @functools.wraps(view)
        def handle(course: str, lesson: str, step: str, **rest: int) -> ResponseReturnValue:
            visit = lookup.visit(course, lesson, step)
            if not runs_code:
                return view(visit, **rest)
            requests.fields()  # a slow upload should not hold a seat
            try:
                with visit.seat():
                    return view(visit, **rest)
            except BrokenStepError as error:
                raise RefusalError(409, visit.report_broken(error), broken=True) from None

        blueprint.add_url_rule(f"/steps/<course>/<lesson>/<step>/{name}", view_func=handle, methods=[method])
        return view

    return register


def _requested_job(visit: Visit) -> Job:
    return visit.job_to_run(requests.code(), requests.optional_text("stdin", requests.MOST_STDIN_BYTES))


@_step_route("POST", "run", runs_code=True)
def run(visit: Visit) -> ResponseReturnValue:
    job = _requested_job(visit)
    if requests.fields().get("variables") is True:
        job = replace(job, variables=True)
    return replies.run(job, visit.context.checker.run(job))


@_step_route("POST", "trace", runs_code=True)
def trace(visit: Visit) -> ResponseReturnValue:
    job = replace(_requested_job(visit), trace_from=visit.editable.first_line, draw=False)
    return replies.trace(job, visit.context.checker.run(job))


@_step_route("POST", "check")
def check(visit: Visit) -> ResponseReturnValue:
    answer = requests.code() if visit.step.answer_field == "code" else requests.answer()
    arrived_at = receipts.arrival(visit, answer)
    try:
        with visit.seat():
            verdict, standing = visit.check(answer, arrived_at, requests.optional_text("request_id", 100))
    except BrokenStepError as error:
        return replies.broken(visit.report_broken(error), visit.standing())
    lateness = handing_in.lateness(visit.terms, arrived_at)
    reply = replies.verdict(visit, verdict, standing)
    return {**reply, "has_passed": standing.passed, "late": lateness.is_late, "notices": lateness.notices}


@_step_route("POST", "solution", runs_code=True)
def solution(visit: Visit) -> ResponseReturnValue:
    answer = visit.reveal_solution()
    return {
        "solution": answer,
        "solution_html": prose.highlight(str(answer)) if visit.step.answer_field == "code" else None,
        "explanation_html": prose.render(visit.step.explanation, visit.course.id),
    }


@_step_route("POST", "hint")
def hint(visit: Visit) -> ResponseReturnValue:
    text = visit.reveal_hint(requests.whole_number("number"))
    return {"hint": text, "html": prose.render(text, visit.course.id)}


@_step_route("GET", "figure", runs_code=True)
def figure(visit: Visit) -> ResponseReturnValue:
    names: dict[str, Any] = {"course": visit.course.id, "lesson": visit.lesson.id, "step": visit.step.id}
    return {"frames": [url_for("api.frame", **names, number=number + 1) for number in range(len(visit.frames()))]}


@_step_route("GET", "figure/<int:number>.png", runs_code=True)
def frame(visit: Visit, number: int) -> ResponseReturnValue:
    frames = visit.frames()
    if not 1 <= number <= len(frames):
        raise RefusalError(404, f"This figure has no frame {number}.")
    response = Response(base64.b64decode(frames[number - 1]), mimetype="image/png")
    response.headers["Cache-Control"] = "private, no-cache"
    response.add_etag()
    return response.make_conditional(request)


@_step_route("GET", "draft")
def get_draft(visit: Visit) -> ResponseReturnValue:
    return asdict(visit.draft())


@_step_route("PUT", "draft")
def put_draft(visit: Visit) -> ResponseReturnValue:
    code, revision = requests.code(), requests.whole_number("revision")
    stored = visit.save_draft(code, revision, keep_replaced=requests.fields().get("keep_replaced") is True)
    if stored.code != code:
        raise RefusalError(409, "This step was changed in another tab or on another device.", **asdict(stored))
    return asdict(stored)


@_step_route("GET", "history")
def history(visit: Visit) -> ResponseReturnValue:
    past = ({**asdict(entry), "at": entry.at.replace(tzinfo=UTC).isoformat()} for entry in visit.history())
    return {"history": list(past), "starter": visit.starting_code()}


@blueprint.get("/progress")
def progress() -> ResponseReturnValue:
    session.require_entry()
    courses = services().catalog.courses()
    by_step = dict(
        overview.in_courses(
            services().database, services().catalog, session.visitor(), courses, with_drafts=False
        ).standings
    )
    for course in courses:
        for lesson in map(course.lessons.__getitem__, course.lessons_with_former_keys):
            for keys in map(lesson.keys, lesson.steps.values()):
                if by_step.keys() & keys:
                    by_step[keys[0]] = standings.combined(by_step, keys)
    return {"steps": {key: {"best_score": s.best_score, "attempts": s.attempts} for key, s in by_step.items()}}


@blueprint.get("/completions")
def library_members() -> ResponseReturnValue:
    session.require_entry()
    with services().waiting_room.seat(guest=session.visitor().username is None):
        return completions.members(services(), session.visitor().caller), {"Cache-Control": "private, max-age=86400"}
