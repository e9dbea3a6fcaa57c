"""A service's subagents, run by text with no call."""

import asyncio
import inspect
import uuid
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from typing import Any, Self

from gateway.errors import GatewayError
from gateway.runtime.models import create_models
from gateway.service.faults import quoted, suggestion
from gateway.service.languages import load_languages, speaking
from gateway.service.linker import with_helpers
from gateway.service.types import Service
from gateway.service.uses import REQUEST
from holdless.clock import time_variables
from subagents.catalog import AgentTarget, Catalog, Instructions, Tool
from subagents.runs.engines import create_engine
from subagents.runs.settings import RunSettings
from subagents.runs.types import (
    Answer,
    Asked,
    Finished,
    RunEngine,
    RunEvent,
    RunRequest,
    RunStatus,
    Said,
    VariablesSet,
    Write,
)

Answerer = Callable[[Asked], str | bool | Awaitable[str | bool]]
"""Gives the words that answer a question. Only `True` approves a confirmation."""

_ASK = "ask"


@dataclass(frozen=True, slots=True)
class Result:
    status: RunStatus
    text: str
    variables: dict[str, Any]
    writes: tuple[Write, ...] = ()
    reason: str = ""
    question: str | None = None
    """What the subagent asked, if the run was cancelled because nobody could answer."""


class Subagent:
    """Entering starts its models and tools, once for any number of runs in this process."""

    def __init__(self, service: Service, name: str) -> None:
        self._service = service
        self._catalog, self._asker = _catalog_for(service, name)
        self._engine: RunEngine | None = None
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            stack.enter_context(speaking(self._service))
            await load_languages(self._service)
            models = create_models(self._catalog)
            for model in models.values():
                stack.push_async_callback(model.aclose)
                await model.start()
            engine = create_engine(self._catalog, models, RunSettings())
            stack.push_async_callback(engine.aclose)
            await engine.start()
            self._engine, self._stack = engine, stack.pop_all()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        self._engine = None
        await self._stack.aclose()

    async def run(
        self,
        request: str,
        *,
        answer: Answerer | None = None,
        variables: Mapping[str, Any] | None = None,
    ) -> Result:
        if self._engine is None:
            raise GatewayError("A Subagent runs inside `async with`.")
        known, identity, question = dict(variables or {}), uuid.uuid4().hex, None
        said = (Said("caller", request),)
        wanted = RunRequest(
            identity,
            identity,
            self._asker,
            _ASK,
            {"request": request},
            said,
            time_variables(self._catalog.timezone) | known,
        )
        # The agent's policy bounds the events of one run.
        events: asyncio.Queue[RunEvent] = asyncio.Queue()
        run = self._engine.run(wanted, events.put_nowait)
        self._engine.end_call(identity)  # One request is a whole call, whose objects end with it.
        try:
            while not isinstance(event := await events.get(), Finished):
                if isinstance(event, VariablesSet):
                    known |= event.variables
                elif isinstance(event, Asked) and answer:
                    run.answer(await _answer(answer, event))
                elif isinstance(event, Asked):
                    question = event.question
                    run.cancel()
        finally:
            run.cancel()
        return Result(event.status, event.text, known, event.writes, event.reason, question)


async def run_subagent(
    service: Service,
    name: str,
    request: str,
    *,
    answer: Answerer | None = None,
    variables: Mapping[str, Any] | None = None,
) -> Result:
    """Start a subagent, run one request and stop it."""
    async with Subagent(service, name) as subagent:
        return await subagent.run(request, answer=answer, variables=variables)


async def _answer(answerer: Answerer, asked: Asked) -> Answer:
    given = answerer(asked)
    reply = await given if inspect.isawaitable(given) else given
    if isinstance(reply, bool):
        return Answer("Yes." if reply else "No.", approved=reply, declined=not reply)
    return Answer(str(reply))


def _catalog_for(service: Service, name: str) -> tuple[Catalog, str]:
    """What the subagent needs, and the key of an added agent whose one tool it is."""
    everyone, key = service.catalog.agents, f"{service.name}/{name}"
    if key not in everyone:
        names = [each.name for each in everyone.values() if each.service == service.name]
        raise GatewayError(f"Unknown agent {quoted(name)}. {suggestion(name, names)}")

    agents = {each: everyone[each] for each in with_helpers(service.catalog, key)}
    tools = {_ASK: Tool(_ASK, "", REQUEST, AgentTarget(key))}
    asker = replace(agents[key], name=".api", instructions=Instructions(), tools=tools, mcp=())
    models = {agent.model: service.catalog.models[agent.model] for agent in agents.values()}
    return replace(service.catalog, agents={**agents, asker.key: asker}, models=models), asker.key
