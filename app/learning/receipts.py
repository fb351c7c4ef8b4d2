"""Keeps a check's time of arrival across our own 503s, so that a rush at a deadline makes nobody late."""

import hmac
from datetime import datetime, timedelta

from flask import Response, after_this_request, request

from app.storage.database import now
from app.web import requests, session
from app.web.services import services

_HEADER = "Rung-Receipt"
_LIFETIME = timedelta(minutes=10)


def arrival() -> datetime:
    """When this answer first reached us. If the reply turns out to be a 503, it carries a receipt for that time.

    It goes by the request alone, because the step's look-up may be what fails.
    """
    session.require_entry()
    identity = session.visitor().identity

    def receipt(time: str) -> str:
        answer = [requests.fields().get(name) for name in ("code", "answer")]
        facts = repr(("receipt", identity, request.path, answer, time)).encode()
        return f"{time} {hmac.digest(services().secret, facts, 'sha256').hex()}"

    arrived_at = now()
    offered = request.headers.get(_HEADER, "")
    if (time := offered.partition(" ")[0]) and hmac.compare_digest(offered.encode(), receipt(time).encode()):
        first = datetime.fromisoformat(time)
        arrived_at = first if arrived_at - first < _LIFETIME else arrived_at

    @after_this_request
    def hand_out(response: Response) -> Response:
        if response.status_code == 503:
            response.headers[_HEADER] = receipt(arrived_at.isoformat())
        return response

    return arrived_at
