"""The errors that callers are told about. Any other is masked and logged."""

from typing import ClassVar


class SieError(Exception):
    """Its message is written for the user, and says what to do where it can."""

    code: ClassVar[str]
    http_status: ClassVar[int]


class UnauthenticatedError(SieError):
    code = "UNAUTHENTICATED"
    http_status = 401


class ForbiddenError(SieError):
    code = "FORBIDDEN"
    http_status = 403


class NotFoundError(SieError):
    code = "NOT_FOUND"
    http_status = 404


class BadInputError(SieError):
    code = "BAD_USER_INPUT"
    http_status = 400


class GateClosedError(SieError):
    code = "GATE_CLOSED"
    http_status = 403


class ConflictError(SieError):
    code = "CONFLICT"
    http_status = 409


class LimitExceededError(SieError):
    code = "LIMIT_EXCEEDED"
    http_status = 413


class RateLimitedError(SieError):
    code = "RATE_LIMITED"
    http_status = 429

    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many requests. Try again in {seconds} s.")
        self.seconds = seconds


class UnavailableError(SieError):
    code = "UNAVAILABLE"
    http_status = 503
