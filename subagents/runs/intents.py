"""Checks a tool call against the catalog, and says what the loop must know to perform it."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from holdless import clock
from holdless.language.details import Detail, Doubt, Setting
from subagents.catalog import AgentTarget, Catalog, JsonSchema, Tool
from subagents.chat.types import ToolCall, ToolSchema
from subagents.runs.arguments import Normalised, normalised, unspoken
from subagents.runs.asking import ASK, details_of, properties_of, question_intent, title_of
from subagents.runs.belonging import as_the_caller_meant
from subagents.runs.steps import (
    ASK_CALLER,
    REPORT_PROGRESS,
    Assignment,
    Intent,
    PlanRequest,
    Role,
    SecretArgument,
    Wanted,
)
from subagents.runs.types import RunRequest
from subagents.tools import validation
from subagents.tools.computed import arguments_taken
from subagents.tools.details import declared
from subagents.tools.schemas import without
from subagents.tools.secrets import secrets_of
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
    run = PlanRequest(role, conversation=request.conversation, variables=request.variables)
    opening = check(ToolCall("call00000", tool.name, arguments), run, toolbox)
    return Assignment(request, role, opening, tells_all=True)


def role_of(agent: str, catalog: Catalog) -> Role:
    return Role(agent, catalog.agents[agent].policy, catalog.agents[agent].language)


def time_of(variables: Mapping[str, Any], catalog: Catalog) -> datetime:
    return clock.moment_in(variables) or clock.now(catalog.timezone)


def offered(role: Role, toolbox: Toolbox) -> list[ToolSchema]:
    own = [
        ToolSchema(t.name, t.description, _for_planner(t), t.rules.read_only, bool(t.rules.confirm))
        for t in _tools(role, toolbox).values()
    ]
    return [*own, ASK, _PROGRESS] if role.policy.report_progress else [*own, ASK]


def check(call: ToolCall, run: PlanRequest, toolbox: Toolbox) -> Intent:
    role = run.role
    schemas = {schema.name: schema.parameters for schema in offered(role, toolbox)}
    if call.name not in schemas:
        return Intent(call, "invalid", f"There is no such tool. Use one of: {', '.join(schemas)}.")
    parameters, tools = schemas[call.name], _tools(role, toolbox)
    tool = tools.get(call.name)
    hidden = (*tool.rules.inject, *secrets_of(tool)) if tool else ()
    given = {name: value for name, value in call.arguments.items() if name not in hidden}
    call = replace(call, arguments=validation.tidied(given, parameters))
    setting = Setting(role.language, time_of(run.variables, toolbox.catalog))
    asks_caller = tool is not None and not _is_untyped_agent(tool)
    read = Normalised(call.arguments)
    if tool and asks_caller:
        meant = as_the_caller_meant(tool, call.arguments, run, setting, tools.values())
        read = normalised(tool, meant, run, setting)
        call = replace(call, arguments=read.arguments)
    demands = {**parameters, "required": []} if asks_caller else parameters
    demands = _QUESTION_ONLY if call.name == ASK_CALLER else demands
    faults = _unknown(call, parameters) or validation.faults(call.arguments, demands) or read.faults
    if faults:
        return Intent(call, "invalid", f"Correct the arguments: {'; '.join(faults)}.")
    if call.name == ASK_CALLER:
        return replace(question_intent(call, tools, role.language), now=setting.now)
    if tool is None:
        return Intent(call, "progress")
    intent = replace(_tool_intent(call, tool, run, toolbox.catalog), now=setting.now)
    return _with_question(intent, parameters, read.doubts)


def _tool_intent(call: ToolCall, tool: Tool, run: PlanRequest, catalog: Catalog) -> Intent:
    properties, delegate = properties_of(tool), _delegate(tool, catalog)
    said = [each.text for each in run.conversation if each.speaker == "caller"]
    said += [reply.text for reply in run.replies]
    return Intent(
        call,
        "tool" if delegate is None else "agent",
        rules=replace(tool.rules, computed={}),
        defaults={k: v["default"] for k, v in properties.items() if "default" in v},
        titles={k: str(v["title"]) for k, v in properties.items() if "title" in v},
        delegate=delegate,
        details=details_of(tool),
        hidden=unspoken(tool, call.arguments, said, run.role.language),
        computed={key: arguments_taken(each) for key, each in tool.rules.computed.items()},
        secrets=tuple(_secret(tool, name, detail) for name, detail in secrets_of(tool).items()),
    )


def _secret(tool: Tool, name: str, detail: Detail) -> SecretArgument:
    schema = properties_of(tool)[name]
    described = str(schema.get("description", "")).strip()
    question = described if described.endswith("?") else ""
    required = name in tool.parameters.get("required", ())
    return SecretArgument(name, detail, title_of(name, schema), question, required)


def _for_planner(tool: Tool) -> JsonSchema:
    if not (secrets := secrets_of(tool)):
        return tool.parameters
    note = f"Never ask for {' or '.join(secrets)}: calling the tool gets that from the caller."
    return without(tool.parameters, secrets) | {"description": note}


def _with_question(intent: Intent, parameters: JsonSchema, doubts: Mapping[str, Doubt]) -> Intent:
    """Several arguments are asked for together, unless one needs a question to itself."""
    missing = (*doubts, *validation.missing({**intent.call.arguments, **doubts}, parameters))
    if not missing:
        return intent
    first, details = missing[0], intent.details
    schemas = {name: parameters.get("properties", {}).get(name) for name in missing}
    described = schemas[first].get("description", "") if isinstance(schemas[first], dict) else ""
    question = doubts[first].question if doubts else str(described).strip()
    if not (doubts or question.endswith("?")):
        question = ""
    if not (question or len(missing) == 1 or any(map(declared, schemas.values()))):
        return replace(intent, missing=missing)
    wanted = Wanted(intent.call.name, first, details.get(first))
    return replace(
        intent,
        missing=missing,
        question=question,
        wanted=wanted,
        typed=True,
        doubt=doubts.get(first),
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
