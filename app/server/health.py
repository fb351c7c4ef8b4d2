"""Serves /healthz, which answers 200 while the database and the runner answer and the lessons are in place."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from app.accounts.models import Learner
from app.web.services import services

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    with services().database.read() as connection:
        connection.execute(select(Learner.id).limit(1))
    # A load balancer asks only about the database, since a node without runners can still show pages and save drafts.
    if request.args.get("only") != "database":
        services().catalog.require_complete()
        services().runner.check_health()
    return {"status": "ok"}
