"""Failures whose message is fit to show to a user, with no traceback."""


class GatewayError(Exception):
    """The gateway cannot do what was asked, and the message says why."""
