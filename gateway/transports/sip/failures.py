"""Why a placed call was not connected."""

from typing import Literal

from gateway.errors import GatewayError

Outcome = Literal["busy", "no_answer", "refused", "failed"]
DECLINED = 603
"""What a telephone answers when its owner presses the red button."""


class CallFailed(GatewayError):
    """`status` and `reason` are the carrier's own. With no status, `reason` is our account."""

    def __init__(self, outcome: Outcome, reason: str, status: int | None = None) -> None:
        said = f"the other side answered {status} {reason}" if status else reason
        super().__init__(f"The call was not connected: {said.rstrip('.')}.")
        self.outcome, self.reason, self.status = outcome, reason, status

    @property
    def brief(self) -> str:
        """For a record, as in `486 Busy Here`."""
        return f"{self.status or ''} {self.reason}".strip()
