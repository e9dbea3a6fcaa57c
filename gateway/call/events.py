"""What happened on a call, for those outside it."""

from gateway.delegation.reports import AGENT_SPEECH, PUBLIC_EVENTS, CallEvent, TransferOutcome

__all__ = ["AGENT_SPEECH", "PUBLIC_EVENTS", "CallEvent", "TransferOutcome"]
