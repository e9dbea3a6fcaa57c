"""The agents that talk with the caller: the root, and those that a call can be transferred to."""

from dataclasses import fields

from gateway.service.faults import nearest, quoted, suggestion
from gateway.service.guardrail_checks import build_guardrails, build_hook
from gateway.service.providers import LIVE, is_embedded_front
from gateway.service.source import AgentSource, Source
from gateway.service.types import Reply, Speaker
from gateway.service.uses import Uses, find_agent
from holdless.language.phrases import Phrases
from subagents.chat.settings import ModelSettings

_PHRASE_KINDS = [field.name for field in fields(Phrases)]


def find_root(source: Source) -> AgentSource | None:
    name, node = source.settings.root, source.node.at("root")
    misspelt = any(nearest(key, ["root"]) for key in source.node.dropped)
    if not source.readable or node.unset or (not name and misspelt):
        return None
    if not name:
        advice = "Add `root: NAME`, the agent that answers calls."
        source.faults.add(node, "The service has no `root`.", advice)
    elif name not in source.agent_files:
        advice = suggestion(name, source.agent_files, f"Write agents/{name[:64]}.yaml.")
        source.faults.add(node, f"Unknown agent {quoted(name)}.", advice)
    return source.agents.get(name)


def find_transfers(source: Source) -> dict[str, tuple[str, ...]]:
    """For the key of each agent, the keys of the agents that it may transfer a call to."""
    return {agent.key: _transfers(agent) for agent in source.agents.values()}


def _transfers(agent: AgentSource) -> tuple[str, ...]:
    source, keys = agent.service, []
    for index, name in enumerate(agent.file.transfer_to):
        where = agent.node.at("transfer_to", index)
        if name in source.settings.transfers:
            problem = f"{quoted(name)} is a person under the service's `transfers`."
            source.faults.add(where, problem, "List only agents here, with names of their own.")
        elif name == agent.name:
            source.faults.add(where, "An agent cannot transfer a call to itself.", "Remove it.")
        elif other := find_agent(name, agent, where):
            keys.append(other.key)
    return tuple(dict.fromkeys(keys))


def build_speaker(agent: AgentSource, uses: Uses, transfers: tuple[str, ...]) -> Speaker:
    file = agent.file
    language = file.language or agent.service.settings.language
    return Speaker(
        key=agent.key,
        greeting=file.greeting_text,
        greeting_prompt=file.greeting_prompt,
        notice=file.notice,
        language=language,
        manners=uses.manners,
        replies=tuple(
            Reply(tuple(each.examples), each.say, each.end_call) for each in file.replies
        ),
        phrases=_phrases(agent),
        backchannels=None if file.backchannels is None else tuple(file.backchannels),
        transfers=transfers,
        guards=file.guards,
        guardrails=build_guardrails(agent),
        on_turn=build_hook(agent, "on_turn"),
        on_sentence=build_hook(agent, "on_sentence"),
        matcher=agent.service.settings.matcher,
    )


def writes_on_request(model: ModelSettings) -> bool:
    """A Live model only answers what it hears, so its text `fallback` does the writing."""
    return bool(model.fallback) if model.provider == LIVE else not is_embedded_front(model)


def warn_of_an_unused_prompt(agent: AgentSource, model: ModelSettings, *, is_root: bool) -> None:
    if agent.file.greeting_prompt and not (is_root and writes_on_request(model)):
        why = "This front has no model that writes" if is_root else "Only the root's model writes"
        problem = f"{why} a greeting, so the `fallback` is always said."
        agent.service.faults.warn(agent.node.at("greeting", "prompt"), problem)


def warn_of_tools_without_examples(agent: AgentSource, uses: Uses) -> None:
    for name, manners in uses.manners.items():
        if not manners.examples:
            so = "so the embedded front can go only by its description"
            agent.service.faults.warn(uses.places[name], f"{quoted(name)} has no `examples`, {so}.")


def _phrases(agent: AgentSource) -> dict[str, tuple[str, ...]]:
    faults = agent.service.faults
    phrases = {kind: tuple(texts) for kind, texts in agent.file.phrases.items()}
    for kind in phrases.keys() - _PHRASE_KINDS:
        advice = suggestion(kind, _PHRASE_KINDS)
        faults.add(agent.node.at("phrases", kind), f"Unknown phrase {quoted(kind)}.", advice)
    if agent.file.acknowledge and "acknowledge" in phrases:
        where = agent.node.at("phrases", "acknowledge")
        faults.add(where, "`acknowledge` is also given outside `phrases`.", "Keep one.")
    elif agent.file.acknowledge:
        phrases["acknowledge"] = tuple(agent.file.acknowledge)
    return phrases
