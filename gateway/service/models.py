"""Which model serves each agent."""

from gateway.service.faults import listed, quoted, suggestion
from gateway.service.node import Node
from gateway.service.providers import SPEECH_TO_SPEECH
from gateway.service.source import AgentSource, Source
from subagents.chat.settings import ModelSettings

EMBEDDED = "embedded"


class Models:
    def __init__(self) -> None:
        self.used: dict[str, ModelSettings] = {}

    def choose(self, agent: AgentSource, *, speaks: bool, works: bool) -> str:
        """The model's key. An agent `works` if it is used as a tool or answers an export."""
        source, own = agent.service, agent.file.model
        if own and speaks:
            source.faults.add(
                agent.node.at("model"),
                f"{quoted(agent.name)} speaks to the caller, so it cannot override `model`.",
                "Remove this line, and set `model` in service.yaml.",
            )
        name = own or service_model(source)
        where = agent.node.at("model") if own else source.node.at("model")
        settings = _settings(source, name, where)
        if works and settings.provider in SPEECH_TO_SPEECH and "model" not in agent.node.dropped:
            source.faults.add(
                agent.node.at("model"),
                f"{quoted(agent.name)} works in text, and {quoted(name)} is speech-to-speech.",
                "Give it a text `model`.",
            )
        self.used[f"{source.name}/{name}"] = settings
        return f"{source.name}/{name}"


def service_model(source: Source) -> str:
    settings = source.settings
    if settings.model:
        return settings.model
    named = any(agent.file.model for agent in source.agents.values())
    if named or not settings.models or "model" in source.node.dropped:
        return EMBEDDED
    # Models that nothing names were meant for the service, not to be passed over in silence.
    if len(settings.models) > 1:
        advice = f"Add `model:` with one of {listed(settings.models)}."
        source.faults.add(source.node.at("models"), "No agent uses these models.", advice)
    return next(iter(settings.models))


def _settings(source: Source, name: str, where: Node) -> ModelSettings:
    declared = source.settings.models
    if name in declared:
        source.require(source.node.file, "models", name)
        for fallback in source.node.at("models", name, "fallback").children():
            source.require(source.node.file, "models", fallback.written)
        return declared[name]
    if name != EMBEDDED and not where.unset and not source.declares("models", name):
        advice = suggestion(name, declared, "Declare it under `models` in service.yaml.")
        source.faults.add(where, f"Unknown model {quoted(name)}.", advice)
    return ModelSettings(provider="local")
