"""The HTTP status for each of grading's errors."""

from app.errors import RefusalError
from app.grading.errors import ConflictError, GradingError, NotAllowedError, SignInNeededError

_STATUSES = ((SignInNeededError, 401), (NotAllowedError, 403), (ConflictError, 409))


def as_refusal(error: GradingError) -> RefusalError:
    refusal = RefusalError(next((status for kind, status in _STATUSES if isinstance(error, kind)), 400), str(error))
    refusal.details = error.details
    return refusal
