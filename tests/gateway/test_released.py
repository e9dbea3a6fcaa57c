"""Programs outside the project import these names, wherever the code behind them moves."""

import pkgutil

import pytest

FROM_GATEWAY = [
    "CallInfo",
    "Gateway",
    "GatewayError",
    "Needs",
    "Result",
    "Service",
    "ServiceError",
    "Subagent",
    "TurnAway",
    "load_service",
    "run_subagent",
]
RELEASED = [
    *(f"gateway:{name}" for name in FROM_GATEWAY),
    "audio.errors:AudioError",
    "gateway.call.line:CallControl",
    "gateway.call.line:Line",
    "gateway.gate.stream:judge",
    "gateway.gate.types:Situation",
    "gateway.language:Phrases",
    "gateway.runtime:ServiceRuntime",
    "gateway.service.hooks:CallInfo",  # Every copy of the bank imports it from here.
    "subagents.errors:SubagentError",
    "subagents:ToolContext",
    "subagents:ToolError",
    "subagents:tool",
]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_name_can_be_imported(name):
    assert callable(pkgutil.resolve_name(name))


def test_a_star_import_brings_every_released_name_of_the_gateway():
    assert set(FROM_GATEWAY) <= set(pkgutil.resolve_name("gateway:__all__"))
