"""Why a request is turned down. The message reaches the user as it is worded, and the caller decides how to show it."""

from app.text.messages import Message


class RefusalError(Exception):
    def __init__(self, message: Message, *, retry_after: int | None = None, **details: object) -> None:
        """The same request may succeed after `retry_after` seconds. `details` are for scripts."""
        super().__init__(message)
        self.message = message
        self.retry_after = retry_after
        self.details = details


class InvalidError(RefusalError):
    """What was asked for makes no sense."""


class TooLargeError(RefusalError):
    """What was sent is past a stated limit."""


class NotFoundError(RefusalError):
    """The thing does not exist, or this visitor may not know of it."""


class ExpiredError(RefusalError):
    """The thing did exist, but has been used or has run out."""


class NotAllowedError(RefusalError):
    """This visitor may not do it, or not at this time."""


class SignInNeededError(NotAllowedError):
    """Nobody is signed in, or the sign-in has failed or ended."""


class TooOftenError(RefusalError):
    """This visitor has tried it too many times."""


class ConflictError(RefusalError):
    """What was asked for does not fit the way that things are now."""


class QuestionError(ConflictError):
    """The user has to confirm or choose something first. The message is the question."""

    def __init__(self, message: Message, field: str, answers: dict[str, Message]) -> None:
        """`answers` maps each value that the form's `field` may be sent with to its wording."""
        super().__init__(message)
        self.field = field
        self.answers = answers


class UnavailableError(RefusalError):
    """Rung cannot do it just now, through no fault of the visitor's."""


class OtherServiceError(RefusalError):
    """A service that Rung relies on, such as a sign-in provider, has failed."""
