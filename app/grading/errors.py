"""Why a request about grading is turned down. Each message is for the user, and the caller decides how to show it."""


class GradingError(Exception):
    def __init__(self, message: str, **details: object) -> None:
        """`details` are for scripts."""
        super().__init__(message)
        self.details = details


class InvalidError(GradingError):
    """What was asked for makes no sense."""


class ConflictError(GradingError):
    """It does not fit the way that things are now."""


class NotAllowedError(GradingError):
    """This visitor may not do it, or not at this time."""


class SignInNeededError(NotAllowedError):
    pass


class QuestionError(ConflictError):
    """The teacher has to confirm or choose something first. The message is the question."""

    def __init__(self, message: str, field: str, answers: dict[str, str]) -> None:
        """`answers` maps each value that `field` may be sent with to its wording."""
        super().__init__(message)
        self.field = field
        self.answers = answers
