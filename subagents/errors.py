"""Failures whose message is one sentence, fit to show to a user."""


class SubagentError(Exception):
    """A model, tool or run engine could not be used."""


class ModelError(SubagentError):
    """A chat model failed or stalled, after its retries and fallbacks."""


class ToolError(SubagentError):
    """Raised by a tool that changed nothing. The model, and so the caller, gets the message."""
