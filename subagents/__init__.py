"""Text: agents and toolsets, the model client, the run loop and its engines."""

import os

from subagents.errors import ToolError
from subagents.tools.authoring import ToolContext, tool
from subagents.tools.details import (
    Amount,
    BirthDate,
    Digits,
    Email,
    FreeText,
    PersonName,
    Phone,
    Postcode,
    Secret,
)
from subagents.tools.per_call import PerCall

__all__ = [
    "Amount",
    "BirthDate",
    "Digits",
    "Email",
    "FreeText",
    "PerCall",
    "PersonName",
    "Phone",
    "Postcode",
    "Secret",
    "ToolContext",
    "ToolError",
    "tool",
]

# ONNX Runtime reads this once, when it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
