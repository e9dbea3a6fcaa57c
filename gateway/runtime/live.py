"""`check --live`: tries each hosted model, endpoint and MCP server, and runs no tool."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import urlsplit

import aiohttp

from audio.hearing.service import create_hearing
from audio.settings import SttSettings, TtsSettings
from audio.voice.service import create_voice
from gateway.errors import EXPLAINED, GatewayError
from gateway.runtime.models import create_audio_model, create_model
from gateway.runtime.roles import role_of
from gateway.service.faults import Faults, quoted, suggestion
from gateway.service.languages import speaking
from gateway.service.loader import Examined
from gateway.service.node import Node
from gateway.service.outcome import outcome_model
from gateway.service.providers import SPEECH_TO_SPEECH
from gateway.service.types import Service
from gateway.service.uses import Uses
from holdless.web import host_of, proxy_for
from subagents.catalog import Agent, HttpTarget, Tool
from subagents.chat.history import trial
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest
from subagents.errors import SubagentError
from subagents.runs.engines import require_temporal
from subagents.runs.planner import Planner
from subagents.tools.mcp import McpConnection
from subagents.tools.toolbox import Toolbox

DEADLINE_SECONDS = 45
_HTTP_SECONDS = 10
_WORD = "Hello."

_Entry = ModelSettings | SttSettings | TtsSettings
_Opening = tuple[Agent, ChatRequest]


class _Reported(Exception):
    """A trial failed, and has put its own faults on their lines."""


@dataclass(frozen=True, slots=True)
class _Trial:
    name: str
    where: Node
    attempt: Callable[[], Awaitable[None]]


async def try_endpoints(examined: Examined, faults: Faults) -> list[str]:
    """Add a fault for each that fails, and return the names of those that answered."""

    async def run(each: _Trial) -> str | None:
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                await each.attempt()
        except EXPLAINED as error:
            faults.add(each.where, str(error))
        except _Reported:
            pass
        except TimeoutError:
            faults.add(each.where, f"No answer came from {each.name} in {DEADLINE_SECONDS} s.")
        else:
            return each.name
        return None

    found: dict[str, list[Tool]] = {}
    others = await asyncio.gather(
        *map(run, [*_tools(examined, faults, found), *_sections(examined)])
    )
    providers = await asyncio.gather(*map(run, _providers(examined, found)))
    return list(dict.fromkeys(filter(None, [*providers, *others])))


def _openings(service: Service, found: Mapping[str, list[Tool]]) -> Iterator[_Opening]:
    """Each agent's instructions and tools as a call would send them, with those `found` by MCP."""
    agents = {
        key: replace(agent, tools={**agent.tools, **{t.name: t for t in found.get(key, ())}})
        for key, agent in service.catalog.agents.items()
    }
    planner = Planner(Toolbox(replace(service.catalog, agents=agents)), {})
    for agent in service.catalog.subagents():
        yield agent, planner.opening(agent.key)
    for key, speaker in service.speakers.items():
        role = role_of(service, speaker, list(agents[key].tools.values()))
        messages = [{"role": "system", "content": role.system({})}]
        yield agents[key], role.request(messages, list(role.tools))


def _providers(examined: Examined, found: Mapping[str, list[Tool]]) -> Iterator[_Trial]:
    service = examined.service
    language = service.settings.language
    with speaking(service):
        openings = list(_openings(service, found))
    for key, model in service.catalog.models.items():
        owner, _, name = key.partition("/")
        node = examined.sources[owner].node.at("models", name)
        own = [(agent, request) for agent, request in openings if agent.model == key]
        attempt = partial(_try_provider, language, own)
        yield from _with_fallbacks(f"the model {key}", model, node, attempt)
    outcome = service.settings.outcome
    if outcome and f"{service.name}/{outcome.model}" not in service.catalog.models:
        node = examined.sources[service.name].node.at("models", outcome.model or "")
        attempt = partial(_try_provider, language, ())
        yield from _with_fallbacks("the outcome's model", outcome_model(service), node, attempt)
    for key, entry in service.settings.speech:
        node = examined.sources[service.name].node.at("speech", key)
        yield from _with_fallbacks(
            f"speech.{key}", entry, node, partial(_try_provider, language, ())
        )


def _with_fallbacks(
    name: str, entry: _Entry, node: Node, attempt: Callable[[_Entry], Awaitable[None]]
) -> Iterator[_Trial]:
    """Each alone, or one that works would hide one that does not."""
    if entry.provider != "local":
        yield _Trial(name, node, partial(attempt, entry.model_copy(update={"fallback": []})))
    for index in range(len(entry.fallback)):
        label, where = f"fallback {index + 1} of {name}", node.at("fallback", index)
        yield from _with_fallbacks(label, entry.fallback[index], where, attempt)


async def _try_provider(language: str, openings: Sequence[_Opening], entry: _Entry) -> None:
    if isinstance(entry, SttSettings):
        async with aclosing(create_hearing(entry, language=language)) as hearing:
            await hearing.start()
            await hearing.try_out()
    elif isinstance(entry, TtsSettings):
        async with aclosing(create_voice(entry, language=language)) as voice:
            await voice.start(())
            async for _ in voice.speak(_WORD, 8000):
                pass
    elif entry.provider in SPEECH_TO_SPEECH:
        async with aclosing(create_audio_model(entry)) as audio:
            await audio.start()
    else:
        async with aclosing(create_model(entry)) as model:
            await model.start()
            for agent, request in openings:
                try:
                    async with aclosing(model.stream(trial(request))) as reply:
                        await anext(reply, None)
                except SubagentError as error:
                    raise GatewayError(f"{error} It was asked as {quoted(agent.name)}.") from None


def _tools(examined: Examined, faults: Faults, found: dict[str, list[Tool]]) -> Iterator[_Trial]:
    for key, uses in examined.uses.items():
        for name, tool in uses.tools.items():
            if isinstance(tool.target, HttpTarget):
                attempt = partial(_try_host, tool.target.url)
                yield _Trial(f"the endpoint of {name}", uses.places[name], attempt)
        if uses.mcp:
            names = ", ".join(use.server.name for use in uses.mcp)
            attempt = partial(_try_servers, uses, faults, found.setdefault(key, []))
            yield _Trial(f"the MCP server {names} for {key}", uses.mcp_places[0], attempt)


async def _try_servers(uses: Uses, faults: Faults, found: list[Tool]) -> None:
    """Also finish the checks that had to wait for the names of the servers' tools."""
    names, failed = list(uses.tools), False
    for use, where in zip(uses.mcp, uses.mcp_places, strict=True):
        async with aclosing(McpConnection(use.server)) as connection:
            try:
                await connection.start()
                tools = connection.tools(use)
            except SubagentError as error:
                faults.add(where, str(error))
                failed = True
                continue
        found += tools
        listed = [tool.name for tool in tools]
        for name in set(listed) & set(names):
            faults.add(where, f"Duplicate tool name {quoted(name)}.", "Leave it out with `only`.")
        names += listed
    if failed:
        raise _Reported
    for name, place in uses.unverified:
        if name not in names:
            faults.add(place, f"This agent has no tool {quoted(name)}.", suggestion(name, names))


def _sections(examined: Examined) -> Iterator[_Trial]:
    settings, node = examined.service.settings, examined.sources[examined.service.name].node
    for key, webhook in (("runs", settings.runs.webhook), ("records", settings.records.webhook)):
        if webhook:
            where = node.at(key, "webhook")
            yield _Trial(f"the host of {key}.webhook", where, partial(_try_host, webhook.url))
    if settings.runs.engine == "temporal":
        yield _Trial("Temporal", node.at("runs"), partial(_try_temporal, examined.service))


async def _try_temporal(service: Service) -> None:
    require_temporal()
    from subagents.runs.temporal.connection import Connection

    if not await Connection(service.settings.runs, service.catalog).count_workers():
        raise GatewayError("Temporal answers, but has no worker. Start `holdless worker DIR`.")


async def _try_host(url: str) -> None:
    """Any answer to HEAD / will do. A request to the endpoint itself could have an effect."""
    parts = urlsplit(url)
    scheme = "https" if parts.scheme in ("https", "wss") else "http"
    origin = f"{scheme}://{parts.netloc.rpartition('@')[2]}/"
    try:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_HTTP_SECONDS)) as session:
            (await session.head(origin, allow_redirects=False, proxy=proxy_for(origin))).release()
    except aiohttp.ClientSSLError:
        raise GatewayError(f"{host_of(url)} failed the TLS handshake.") from None
    except (aiohttp.ClientError, TimeoutError):
        raise GatewayError(f"{host_of(url)} cannot be reached. Check the URL.") from None
