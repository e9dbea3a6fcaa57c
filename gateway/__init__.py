"""Calls: service loading, the call itself, transports, the load test and the CLI.

The names below are the Python API. Each loads on first use, so that commands start quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

from holdless.installation import check_packages

if TYPE_CHECKING:
    from gateway.errors import GatewayError
    from gateway.runtime.subagent import Result, Subagent, run_subagent
    from gateway.server.app import Gateway
    from gateway.service.faults import ServiceError
    from gateway.service.guardrails import (
        AgentSentence,
        CallerTurn,
        EndCall,
        Replace,
        Say,
        Transfer,
    )
    from gateway.service.hooks import CallInfo, EndedCall, TurnAway
    from gateway.service.loader import Needs, load_service
    from gateway.service.types import Service

__all__ = [
    "AgentSentence",
    "CallInfo",
    "CallerTurn",
    "EndCall",
    "EndedCall",
    "Gateway",
    "GatewayError",
    "Needs",
    "Replace",
    "Result",
    "Say",
    "Service",
    "ServiceError",
    "Subagent",
    "Transfer",
    "TurnAway",
    "load_service",
    "run_subagent",
]

_MODULES = {
    "runtime.subagent": ("Result", "Subagent", "run_subagent"),
    "errors": ("GatewayError",),
    "server.app": ("Gateway",),
    "service.faults": ("ServiceError",),
    "service.guardrails": ("AgentSentence", "CallerTurn", "EndCall", "Replace", "Say", "Transfer"),
    "service.hooks": ("CallInfo", "EndedCall", "TurnAway"),
    "service.loader": ("Needs", "load_service"),
    "service.types": ("Service",),
}

check_packages()


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
