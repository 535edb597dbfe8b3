"""What can go wrong with a model, in words for the operator. A provider's own may quote a key."""

from enum import StrEnum

from sie.llm.breaker import Pause


class Fault(StrEnum):
    TIMED_OUT = "No reply came in time. Use a faster model, or raise SIE_LLM_SECONDS."
    UNREACHABLE = "The provider cannot be reached. Check the network and SIE_LLM_BASE_URL."
    RATE_LIMITED = "The provider's rate limit was reached."
    SERVER_ERROR = "The provider reported a fault of its own. If it lasts, run `sie doctor`."
    REFUSED_KEY = "The provider refused the key. Check SIE_LLM_API_KEY."
    UNKNOWN_MODEL = "The provider has no such model. Check SIE_LLM_MODEL and SIE_LLM_BASE_URL."
    NO_QUOTA = "The account's quota or credit is used up."
    REJECTED = "The provider rejected the request. Run `sie doctor`."
    BLOCKED = "The provider blocked the reply, or the model declined."
    TRUNCATED = "The reply was cut off at the token budget."
    EMPTY = "The reply was empty."
    MALFORMED = "The reply was not the JSON that was asked for."

    @property
    def may_pass(self) -> bool:
        """Whether the same request might succeed a moment later."""
        return self in (Fault.UNREACHABLE, Fault.RATE_LIMITED, Fault.SERVER_ERROR, Fault.EMPTY)

    @property
    def is_of_one_reply(self) -> bool:
        """One document can cause these, which must not cost every tenant the model."""
        return self in (Fault.BLOCKED, Fault.TRUNCATED, Fault.MALFORMED)


class FaultError(Exception):
    def __init__(self, fault: Fault, status: int | None = None, delay: float | None = None) -> None:
        super().__init__(f"{fault} (HTTP {status})" if status else fault)
        self.fault, self.delay = fault, delay


class PausedError(Exception):
    def __init__(self, pause: Pause) -> None:
        super().__init__(f"{pause.reason} It is left alone for {pause.seconds_left:.0f} s.")
