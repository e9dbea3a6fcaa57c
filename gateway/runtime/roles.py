"""From a service's speakers to what the state machine knows of them."""

from collections.abc import Iterator, Sequence

from gateway.delegation.guardrails import words_of_ruling
from gateway.delegation.role import FrontTool, Role
from gateway.gate.stream import result_sentences
from gateway.service.guardrails import Transfer
from gateway.service.providers import SPEECH_TO_SPEECH, is_embedded_front
from gateway.service.speakers import writes_on_request
from gateway.service.templates import GOOD_DAY, fill
from gateway.service.transfer_settings import TransferSettings
from gateway.service.types import PLAIN_TOOL_MANNERS, Service, Speaker
from holdless.language import Words, language_for
from holdless.language.phrases import Phrases, phrases_for
from subagents.catalog import AgentTarget, Tool
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ToolSchema

FIRST_OUTPUT_SECONDS = 12.0
"""A slow front is not a broken one, and a phrase covers the wait."""
FIRST_OUTPUT_WITH_FALLBACK = 4.0
LOCAL_FIRST_OUTPUT_SECONDS = 30.0


def role_of(service: Service, speaker: Speaker, tools: Sequence[Tool]) -> Role:
    agents = service.catalog.agents
    agent = agents[speaker.key]
    model = service.catalog.models[agent.model]
    language, listed = language_for(speaker.language), speaker.backchannels
    transfers = {
        name: TransferSettings(to=entry) if isinstance(entry, str) else entry
        for name, entry in service.settings.transfers.items()
    }
    return Role(
        key=speaker.key,
        instructions=agent.instructions,
        language=speaker.language,
        phrases=_phrases(speaker),
        tools={tool.name: _front_tool(speaker, tool) for tool in tools},
        greeting=_greeting(speaker),
        greeting_prompt=speaker.greeting_prompt if writes_on_request(model) else None,
        notice=speaker.notice,
        replies=" ".join(reply.say for reply in speaker.replies),
        backchannels=None if listed is None else Words(map(language.words, listed)),
        guards=speaker.guards,
        destinations={name: each.to for name, each in transfers.items()},
        transfer_settings=transfers,
        colleagues={agents[key].name: (key, agents[key].description) for key in speaker.transfers},
        speculates=model.provider not in SPEECH_TO_SPEECH,
        gives_head_starts=model.provider != "local",  # There the two would share the CPU.
        front_seconds=_first_output(model) * (1 + len(model.fallback)),
        max_tool_calls=agent.policy.max_tool_calls,
        model=None if is_embedded_front(model) else model.model or agent.model,
        checks_sentences=any(
            each.on_sentence and each.guards.get("guardrails") != "off"
            for each in (speaker, service.speakers[service.root])
        ),
        own_phrases=frozenset(_fixed_phrases(speaker)),
        records_models=service.settings.records.model_requests,
    )


def phrases_to_render(speaker: Speaker) -> Iterator[str]:
    """Every sentence of a speaker's that is known before any call."""
    yield from _fixed_phrases(speaker)
    good_days = dict.fromkeys(map(_phrases(speaker).good_day, range(24)))
    texts = [speaker.notice]
    texts += dict.fromkeys(fill(_greeting(speaker) or "", {GOOD_DAY: each}) for each in good_days)
    texts += (reply.say for reply in speaker.replies)
    for stop in (guardrail.stop for guardrail in speaker.guardrails):
        texts += [words_of_ruling(stop), stop.otherwise if isinstance(stop, Transfer) else None]
    for text in texts:
        yield from result_sentences(text or "", speaker.language)


def _fixed_phrases(speaker: Speaker) -> Iterator[str]:
    yield from _phrases(speaker).fixed()
    for manners in speaker.manners.values():
        yield from manners.acknowledge


def _greeting(speaker: Speaker) -> str | None:
    return speaker.greeting or (speaker.greeting_prompt and _phrases(speaker).hello[0])


def _first_output(model: ModelSettings) -> float:
    usual = FIRST_OUTPUT_WITH_FALLBACK if model.fallback else FIRST_OUTPUT_SECONDS
    return model.first_output or (
        LOCAL_FIRST_OUTPUT_SECONDS if model.provider == "local" else usual
    )


def _phrases(speaker: Speaker) -> Phrases:
    farewells = tuple(reply.say for reply in speaker.replies if reply.end_call)
    return phrases_for(speaker.language, {"goodbye": farewells[:1], **speaker.phrases})


def _front_tool(speaker: Speaker, tool: Tool) -> FrontTool:
    return FrontTool(
        ToolSchema(tool.name, tool.description, tool.parameters),
        speaker.manners.get(tool.name, PLAIN_TOOL_MANNERS),
        plans=isinstance(tool.target, AgentTarget),
    )
