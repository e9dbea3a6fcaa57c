"""From a service's speakers to what the state machine knows of them."""

from collections.abc import Iterator, Sequence

from gateway.delegation.role import FrontTool, Role
from gateway.gate.stream import result_sentences
from gateway.service.providers import REALTIME
from gateway.service.types import PLAIN_TOOL_MANNERS, Service, Speaker
from holdless.language import Words, language_for
from holdless.language.phrases import Phrases, phrases_for
from subagents.catalog import AgentTarget, Tool
from subagents.chat.types import ToolSchema

FRONT_SECONDS = 3.1
LOCAL_FRONT_SECONDS = 30.0
"""A front on this machine's own processors is slow, not broken. A phrase covers the wait."""


def role_of(service: Service, speaker: Speaker, tools: Sequence[Tool]) -> Role:
    agents = service.catalog.agents
    agent = agents[speaker.key]
    model = service.catalog.models[agent.model]
    language, listed = language_for(speaker.language), speaker.backchannels
    return Role(
        key=speaker.key,
        instructions=agent.instructions,
        language=speaker.language,
        phrases=_phrases(speaker),
        tools={tool.name: _front_tool(speaker, tool) for tool in tools},
        greeting=speaker.greeting,
        notice=speaker.notice,
        replies=" ".join(reply.say for reply in speaker.replies),
        backchannels=None if listed is None else Words(map(language.words, listed)),
        guards=speaker.guards,
        destinations=service.settings.transfers,
        colleagues={agents[key].name: (key, agents[key].description) for key in speaker.transfers},
        speculates=model.provider != REALTIME,
        front_seconds=LOCAL_FRONT_SECONDS if model.provider == "local" else FRONT_SECONDS,
        max_tool_calls=agent.policy.max_tool_calls,
    )


def phrases_to_render(speaker: Speaker) -> Iterator[str]:
    """Every sentence of a speaker's that is known before any call."""
    yield from _phrases(speaker).fixed()
    for manners in speaker.manners.values():
        yield from manners.acknowledge
    for text in (speaker.notice, speaker.greeting, *(reply.say for reply in speaker.replies)):
        yield from result_sentences(text or "", speaker.language)


def _phrases(speaker: Speaker) -> Phrases:
    farewells = tuple(reply.say for reply in speaker.replies if reply.end_call)
    return phrases_for(speaker.language, {"goodbye": farewells[:1], **speaker.phrases})


def _front_tool(speaker: Speaker, tool: Tool) -> FrontTool:
    return FrontTool(
        ToolSchema(tool.name, tool.description, tool.parameters),
        speaker.manners.get(tool.name, PLAIN_TOOL_MANNERS),
        plans=isinstance(tool.target, AgentTarget),
    )
