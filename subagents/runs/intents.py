"""Checks a tool call against the catalog, and says what the loop must know to perform it."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from holdless import clock
from subagents.catalog import AgentTarget, Catalog, JsonSchema, Tool
from subagents.chat.types import ToolCall, ToolSchema
from subagents.runs.asking import ASK, detail_for, question_intent
from subagents.runs.steps import ASK_CALLER, REPORT_PROGRESS, Assignment, Intent, Role, Wanted
from subagents.runs.types import RunRequest
from subagents.tools import validation
from subagents.tools.toolbox import Toolbox

_PROGRESS = ToolSchema(
    REPORT_PROGRESS,
    "Tell the caller how a long task is going.",
    {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
)
_QUESTION_ONLY = {"properties": {"question": {"type": "string"}}, "required": ["question"]}


def assignment_for(request: RunRequest, toolbox: Toolbox) -> Assignment:
    """Raises `LookupError` for an agent or tool that the catalog lacks."""
    tool = toolbox.tools(request.agent)[request.tool]
    role = replace(role_of(request.agent, toolbox.catalog), relays=request.tool)
    arguments = request.arguments
    if _is_untyped_agent(tool):
        arguments = {"request": _request_in(request)}
    return Assignment(
        request, role, check(ToolCall("call00000", tool.name, arguments), role, toolbox)
    )


def role_of(agent: str, catalog: Catalog) -> Role:
    return Role(agent, catalog.agents[agent].policy, catalog.agents[agent].language)


def time_of(variables: Mapping[str, Any], catalog: Catalog) -> datetime:
    return clock.moment_in(variables) or clock.now(catalog.timezone)


def offered(role: Role, toolbox: Toolbox) -> list[ToolSchema]:
    own = [
        ToolSchema(t.name, t.description, t.parameters, t.rules.read_only, bool(t.rules.confirm))
        for t in _tools(role, toolbox).values()
    ]
    return [*own, ASK, _PROGRESS] if role.policy.report_progress else [*own, ASK]


def check(call: ToolCall, role: Role, toolbox: Toolbox) -> Intent:
    schemas = {schema.name: schema.parameters for schema in offered(role, toolbox)}
    if call.name not in schemas:
        return Intent(call, "invalid", f"There is no such tool. Use one of: {', '.join(schemas)}.")
    parameters = schemas[call.name]
    tool = _tools(role, toolbox).get(call.name)
    hidden = tool.rules.inject if tool else {}
    given = {name: value for name, value in call.arguments.items() if name not in hidden}
    call = replace(call, arguments=validation.tidied(given, parameters))
    missing = validation.missing(call.arguments, parameters)
    asks_caller = tool is not None and not _is_untyped_agent(tool)
    demands = {**parameters, "required": []} if asks_caller else parameters
    faults = _unknown(call, parameters) or validation.faults(
        call.arguments, _QUESTION_ONLY if call.name == ASK_CALLER else demands
    )
    if faults:
        return Intent(call, "invalid", f"Correct the arguments: {'; '.join(faults)}.")
    if call.name == ASK_CALLER:
        return question_intent(call, _tools(role, toolbox))
    if tool is None:
        return Intent(call, "progress")
    properties = {k: v for k, v in parameters.get("properties", {}).items() if isinstance(v, dict)}
    wanted = str(properties.get(missing[0], {}).get("description", "")).strip() if missing else ""
    delegate = _delegate(tool, toolbox.catalog)
    details = {k: detail for k, v in properties.items() if (detail := detail_for(k, v))}
    secret = any(details[name].secret for name in missing if name in details)
    alone = len(missing) == 1 or wanted.endswith("?") or secret
    return Intent(
        call,
        "tool" if delegate is None else "agent",
        missing=tuple(missing),
        question=wanted if wanted.endswith("?") else "",
        rules=tool.rules,
        defaults={k: v["default"] for k, v in properties.items() if "default" in v},
        titles={k: str(v["title"]) for k, v in properties.items() if "title" in v},
        delegate=delegate,
        details=details,
        wanted=Wanted(tool.name, missing[0], details.get(missing[0])) if alone else Wanted(),
    )


def _tools(role: Role, toolbox: Toolbox) -> Mapping[str, Tool]:
    tools = toolbox.tools(role.agent)
    return tools if role.relays is None else {role.relays: tools[role.relays]}


def _unknown(call: ToolCall, parameters: JsonSchema) -> list[str]:
    """An argument that the schema does not name could reach an endpoint as a query parameter."""
    if parameters.get("additionalProperties") or "properties" not in parameters:
        return []
    known = parameters["properties"]
    choices = ", ".join(known) or "none"
    return [
        f"{name} is not an argument ({choices})" for name in call.arguments if name not in known
    ]


def _is_untyped_agent(tool: Tool) -> bool:
    return isinstance(tool.target, AgentTarget) and not tool.target.typed


def _delegate(tool: Tool, catalog: Catalog) -> Role | None:
    if not isinstance(tool.target, AgentTarget) or tool.name in catalog.stand_ins:
        return None
    role = role_of(tool.target.agent, catalog)
    if tool.rules.timeout is not None:
        budget = min(role.policy.time_budget, tool.rules.timeout)
        role = replace(role, policy=replace(role.policy, time_budget=budget))
    if not tool.target.typed:
        return role
    return replace(role, typed=f"{tool.name}: {tool.description}", returns=tool.returns)


def _request_in(request: RunRequest) -> str:
    """A front model may misname the argument, or give none: then the caller's words serve."""
    given = request.arguments.get("request") or " ".join(
        map(str, filter(None, request.arguments.values()))
    )
    heard = [said.text for said in request.conversation if said.speaker == "caller"]
    return str(given).strip() or "".join(heard[-1:])
