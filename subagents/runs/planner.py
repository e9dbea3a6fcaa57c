"""The plan step: one reply of a subagent's model, checked against its tools."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import replace

from holdless.clock import time_variables
from subagents.catalog import JsonSchema
from subagents.chat.reply import new_call_id
from subagents.chat.types import Brief, ChatModel, ChatRequest, TextDelta, ToolCall, Usage, Warmable
from subagents.chat.written import has_tool_markup, json_values, recover_calls, without_reasoning
from subagents.errors import ModelError
from subagents.runs import intents, prompts
from subagents.runs.exchanges import shown_reply, shown_request
from subagents.runs.steps import Plan, PlanRequest, Role
from subagents.runs.types import ModelExchange
from subagents.tools import validation
from subagents.tools.faults import MAX_RESULT_CHARACTERS
from subagents.tools.toolbox import Toolbox


class Planner:
    def __init__(self, toolbox: Toolbox, models: Mapping[str, ChatModel]) -> None:
        self._toolbox = toolbox
        self._catalog = toolbox.catalog
        self._models = models

    async def warm(self) -> None:
        for agent in self._catalog.subagents():
            if isinstance(model := self._models.get(agent.model), Warmable):
                await model.warm(self.opening(agent.key))

    def opening(self, agent: str) -> ChatRequest:
        """What every run of the agent begins with: its instructions and its tools."""
        role, variables = (
            intents.role_of(agent, self._catalog),
            time_variables(self._catalog.timezone),
        )
        return self._chat_request(PlanRequest(role, variables=variables))

    async def plan(
        self, request: PlanRequest, on_opening: Callable[[str], None] | None = None
    ) -> Plan:
        role = request.role
        key = self._model_for(role)
        if key is None or key not in self._models:
            return Plan(failure=f"The agent {role.agent} has no chat model here.")
        model, chat = self._models[key], self._chat_request(request)
        if not (role.returns or role.relays):
            chat = replace(chat, on_opening=on_opening)
        began = time.monotonic()
        try:
            async with asyncio.timeout(role.policy.step_timeout):
                text, calls, usage = await _collect(model, chat)
        except (TimeoutError, ModelError) as error:
            text, calls, ended = "", [], time.monotonic()
            plan = _failed(error, role.policy.step_timeout)
        else:
            ended = time.monotonic()
            plan = await self._checked(text, calls, usage, chat, request)
        if not request.wants_exchange:
            return plan
        answered = next((each.model for each in reversed(plan.usage) if each.model), "")
        exchange = ModelExchange(
            role.agent,
            answered or key,
            shown_request(chat),
            shown_reply(text, calls, plan.failure or plan.fault),
            round(ended - began, 3),
        )
        return replace(plan, exchange=exchange)

    def _model_for(self, role: Role) -> str | None:
        """A front may have no chat model of its own to make its tool call again with."""
        if (agent := self._catalog.agents.get(role.agent)) is None:
            return None
        borrows = role.relays and agent.model not in self._models
        return self._catalog.spare_model(agent) if borrows else agent.model

    async def _checked(
        self,
        text: str,
        calls: list[ToolCall],
        usage: tuple[Usage, ...],
        chat: ChatRequest,
        request: PlanRequest,
    ) -> Plan:
        if not calls:
            written = recover_calls(
                text, "", [tool.name for tool in chat.tools], may_be_answer=True
            )
            calls = [ToolCall(new_call_id(), call.name, call.arguments) for call in written]
        if calls:
            checking = (intents.check(call, request, self._toolbox) for call in calls)
            # Holding arguments against replies that are full of numbers is slow.
            checked = (
                await asyncio.to_thread(tuple, checking) if request.replies else tuple(checking)
            )
            return Plan(intents=checked, usage=usage)
        answer, fault = _checked_answer(text, request.role.returns)
        return Plan(answer, usage=usage, fault=fault)

    def _chat_request(self, request: PlanRequest) -> ChatRequest:
        role = request.role
        instructions = self._catalog.agents[role.agent].instructions.render(request.variables)
        now = intents.time_of(request.variables, self._catalog)
        conversation = tuple((said.speaker, said.text) for said in request.conversation)
        return ChatRequest(
            prompts.opening(request, instructions, now),
            intents.offered(role, self._toolbox),
            "auto" if request.may_call else "none",
            first_output_seconds=role.policy.step_timeout,
            whole=True,
            brief=Brief(
                instructions,
                request.request,
                conversation,
                role.language,
                request.corrections,
                role.returns,
                now,
                earlier=request.earlier,
            ),
        )


async def _collect(
    model: ChatModel, request: ChatRequest
) -> tuple[str, list[ToolCall], tuple[Usage, ...]]:
    async with aclosing(model.stream(request)) as stream:
        events = [event async for event in stream]
    text = "".join(event.text for event in events if isinstance(event, TextDelta))
    return (
        without_reasoning(text.encode(errors="replace").decode())[:MAX_RESULT_CHARACTERS],
        [event for event in events if isinstance(event, ToolCall)],
        tuple(event for event in events if isinstance(event, Usage)),
    )


def _failed(error: Exception, step_timeout: float) -> Plan:
    if isinstance(error, TimeoutError):
        return Plan(failure=f"The model took longer than {step_timeout:g} s.")
    return Plan(failure=str(error), usage=(Usage("", 0, 0, fault=str(error)),))


def _checked_answer(text: str, returns: JsonSchema | None) -> tuple[str, str]:
    """The answer, and what is wrong with it."""
    if not text:
        return text, "Your reply was empty. Give your answer."
    if not returns and has_tool_markup(text):
        return text, "That called no tool. Call one of yours, or answer in plain sentences."
    if not returns:
        return text, ""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        wants_text = returns.get("type") == "string"
        value = text if wants_text else next((found for _, found in json_values(text)), text)
    if isinstance(value, dict):
        value = validation.tidied(value, returns)
    if faults := validation.faults(value, returns):
        return text, f"Reply with only JSON that fits the schema. Correct: {'; '.join(faults)}."
    return json.dumps(value, ensure_ascii=False), ""
