"""The two ways in which work stops on purpose."""


class TourcastError(ValueError):
    """A refusal whose message is a sentence for the planner: the cause, and the cure if known."""


class Cancelled(BaseException):
    """The job is no longer wanted. Not an `Exception`, so that no fallback can swallow it."""
