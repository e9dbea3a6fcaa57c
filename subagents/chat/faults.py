"""Why one attempt at a reply failed, which decides what is tried next."""

from subagents.errors import ModelError


class PassingFault(ModelError):
    """The same request may well succeed, after `wait` seconds if the server named a time."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class BadReply(PassingFault):
    """The server is well, but this reply cannot be used."""


class ContextOverflow(BadReply):
    """The server wants a shorter history."""


class BadRequest(ModelError):
    """The server is well, but refuses this request."""
