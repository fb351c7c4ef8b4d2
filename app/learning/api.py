"""The step API."""

import base64
from dataclasses import asdict, replace
from datetime import UTC
from typing import Any

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from app.catalog import prose
from app.checking.verdict import BrokenStepError
from app.grading import handing_in, overview
from app.learning import completions, lookup, receipts, replies
from app.text.messages import gettext
from app.text.refusals import ConflictError, NotFoundError
from app.web import requests, session
from app.web.services import services

blueprint = Blueprint("api", __name__, url_prefix="/api")

_STEP = "/steps/<course>/<lesson>/<step>"


@blueprint.post(f"{_STEP}/run")
def run(**names: str) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    code, stdin = _program()
    with visit.running_code():
        job = visit.job_to_run(code, stdin)
        if requests.fields().get("variables") is True:
            job = replace(job, variables=True)
        return replies.run(job, visit.context.checker.run(job))


@blueprint.post(f"{_STEP}/trace")
def trace(**names: str) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    code, stdin = _program()
    with visit.running_code():
        job = replace(visit.job_to_run(code, stdin), trace_from=visit.editable.first_line)
        return replies.trace(job, visit.context.checker.run(job))


def _program() -> tuple[str, str | None]:
    return requests.code(), requests.optional_text("stdin", requests.MOST_STDIN_BYTES)


@blueprint.post(f"{_STEP}/check")
def check(**names: str) -> ResponseReturnValue:
    arrived_at = receipts.arrival()
    visit = replace(lookup.visit(**names), arrived_at=arrived_at)
    answer = requests.code() if visit.step.answer_field == "code" else requests.answer()
    try:
        with visit.seat(for_check=True):
            verdict, standing = visit.check(answer, requests.optional_text("request_id", 100))
    except BrokenStepError as error:
        return replies.broken(visit.report_broken(error), visit.standing())
    lateness = handing_in.lateness(visit.policy, visit.arrived_at)
    reply = replies.verdict(visit, verdict, standing)
    return {**reply, "has_passed": standing.passed, "late": lateness.is_late, "notices": lateness.notices}


@blueprint.post(f"{_STEP}/solution")
def solution(**names: str) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    with visit.running_code():
        answer = visit.reveal_solution()
    return {
        "solution": answer,
        "solution_html": prose.highlight(str(answer)) if visit.step.answer_field == "code" else None,
        "explanation_html": prose.render(visit.step.explanation, visit.course.id),
    }


@blueprint.post(f"{_STEP}/hint")
def hint(**names: str) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    text = visit.reveal_hint(requests.whole_number("number"))
    return {"hint": text, "html": prose.render(text, visit.course.id)}


@blueprint.get(f"{_STEP}/figure")
def figure(**names: Any) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    with visit.running_code():
        count = len(visit.frames())
    return {"frames": [url_for("api.frame", **names, number=number + 1) for number in range(count)]}


@blueprint.get(f"{_STEP}/figure/<int:number>.png")
def frame(number: int, **names: str) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    with visit.running_code():
        frames = visit.frames()
    if not 1 <= number <= len(frames):
        raise NotFoundError(gettext("This figure has no frame %(number)s.", number=number))
    response = Response(base64.b64decode(frames[number - 1]), mimetype="image/png")
    response.headers["Cache-Control"] = "private, no-cache"
    response.add_etag()
    return response.make_conditional(request)


@blueprint.get(f"{_STEP}/draft")
def get_draft(**names: str) -> ResponseReturnValue:
    return asdict(lookup.visit(**names).draft())


@blueprint.put(f"{_STEP}/draft")
def put_draft(**names: str) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    code, revision = requests.code(), requests.whole_number("revision")
    stored = visit.save_draft(code, revision)
    if stored.code != code:
        raise ConflictError(gettext("This step was changed in another tab or on another device."), **asdict(stored))
    return asdict(stored)


@blueprint.post(f"{_STEP}/history")
def set_aside(**names: str) -> ResponseReturnValue:
    lookup.visit(**names).set_aside(requests.code())
    return {}


@blueprint.get(f"{_STEP}/history")
def history(**names: str) -> ResponseReturnValue:
    visit = lookup.visit(**names)
    past = ({**asdict(entry), "at": entry.at.replace(tzinfo=UTC).isoformat()} for entry in visit.history())
    return {"history": list(past), "starter": visit.starting_code}


@blueprint.get("/progress")
def progress() -> ResponseReturnValue:
    session.require_entry()
    courses = services().catalog.courses()
    found = overview.in_courses(services().database, services().catalog, session.visitor(), courses, with_drafts=False)
    by_step = found.by_key(services().catalog, courses)
    return {"steps": {key: {"best_score": s.best_score, "attempts": s.attempts} for key, s in by_step.items()}}


@blueprint.get("/queue")
def place_in_queue() -> ResponseReturnValue:
    session.require_entry()
    return {"place": services().runner.place(session.visitor().caller)}


@blueprint.get("/completions")
def library_members() -> ResponseReturnValue:
    session.require_entry()
    with services().waiting_room.seat(guest=session.visitor().username is None):
        return completions.members(services(), session.visitor().caller), {"Cache-Control": "private, max-age=86400"}
