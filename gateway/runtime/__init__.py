"""A checked service put to work: its models, the runtime that makes calls, and its subagents."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gateway.runtime.runtime import ServiceRuntime

__all__ = ["ServiceRuntime"]


def __getattr__(name: str) -> Any:
    # Calls need the speech libraries. A worker, or a subagent run by text, should not load them.
    if name == "ServiceRuntime":
        from gateway.runtime.runtime import ServiceRuntime

        return ServiceRuntime
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
