"""The HTTP status for each kind of refusal."""

from app.text import refusals

_STATUSES: dict[type, int] = {
    refusals.InvalidError: 400,
    refusals.SignInNeededError: 401,
    refusals.NotAllowedError: 403,
    refusals.NotFoundError: 404,
    refusals.ConflictError: 409,
    refusals.ExpiredError: 410,
    refusals.TooLargeError: 413,
    refusals.TooOftenError: 429,
    refusals.OtherServiceError: 502,
    refusals.UnavailableError: 503,
}


def of(refusal: refusals.RefusalError) -> int:
    return next(_STATUSES[kind] for kind in type(refusal).__mro__ if kind in _STATUSES)


def headers(refusal: refusals.RefusalError) -> dict[str, str]:
    return {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
