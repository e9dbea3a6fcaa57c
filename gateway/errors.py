"""Failures whose message is fit to show to a user, with no traceback."""

from audio.errors import AudioError
from subagents.errors import SubagentError


class GatewayError(Exception):
    """The gateway cannot do what was asked, and the message says why."""


EXPLAINED = (AudioError, SubagentError, GatewayError)
