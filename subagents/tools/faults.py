"""How a tool call can fail besides a `ToolError`, which decides whether it may be repeated."""

MAX_RESULT_CHARACTERS = 32_000


class ToolFault(Exception):
    """The tool may or may not have acted. The message is for the model, and holds no secret."""

    def __init__(self, message: str = "", *, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause
        """What only the developer is told."""


class NotReached(ToolFault):
    """The tool certainly did not act, and may do so if it is called again."""


class Rejected(ToolFault):
    """The tool did not act, and will not with these arguments."""


class UnusableResult(ToolFault):
    """The tool acted, but what it returned cannot be passed on."""


def too_large() -> UnusableResult:
    return UnusableResult(f"Its result is longer than {MAX_RESULT_CHARACTERS} characters.")
