"""What the model is told of each tool call."""

import json
from dataclasses import dataclass
from typing import Any, Literal

Error = Literal[
    "tool_error",
    "rejected",
    "failed",
    "invalid",
    "missing",
    "requires",
    "declined",
    "no_answer",
    "skipped",
    "limit",
]


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    structured: bool = False
    error: Error | None = None
    message: str = ""
    """The sentence within an error's `text`."""
    cause: str = ""
    """What only the developer is told of an error."""

    @property
    def is_failure(self) -> bool:
        """A call that led to a talk with the caller has not failed."""
        return self.error not in (None, "missing", "declined", "skipped")


def failure(error: Error, message: str, **details: Any) -> Result:
    text = json.dumps({"error": error, "message": message, **details}, ensure_ascii=False)
    return Result(text, structured=True, error=error, message=message)


def repeated(earlier: str) -> Result:
    message = "Not run again: this same call was made earlier, with this result."
    text = json.dumps({"already_done": True, "message": message, "result": earlier})
    return Result(text, structured=True)


SKIPPED = failure("skipped", "Dropped, because the caller changed the request.")
OVERTAKEN = failure("skipped", "Not run. Call it again if it fits what the caller just said.")
NO_ANSWER = failure("no_answer", "The caller has hung up. Finish with what you have.")
OVER_LIMIT = failure(
    "limit", "Not run: no tool calls are left. Say what you found, and what is still undone."
)
