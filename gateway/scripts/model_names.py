"""Which of a service's models plays the caller, and which judges."""

from gateway.service.faults import listed, quoted, suggestion
from gateway.service.models import EMBEDDED
from gateway.service.providers import SPEECH_TO_SPEECH, is_embedded_front
from gateway.service.types import Service
from subagents.chat.settings import ModelSettings


def chat_models(service: Service) -> dict[str, ModelSettings]:
    declared = service.settings.models.items()
    texts = {name: each for name, each in declared if each.provider not in SPEECH_TO_SPEECH}
    return {EMBEDDED: ModelSettings(provider="local")} | texts


def unfit(name: str, service: Service, *, judges: bool = False) -> str | None:
    """Why a name is not that of a chat model, if it is not."""
    known = chat_models(service)
    if name in known:
        too_small = judges and name not in _judges(service)
        return "The embedded model cannot judge: it passes false statements." if too_small else None
    if name in service.settings.models:
        return f"{quoted(name)} is speech-to-speech. Name a text model."
    return f"Unknown model {quoted(name)}. {suggestion(name, known)}"


def default_judge(service: Service) -> str | None:
    """The front's model, or else the only other."""
    fit = _judges(service)
    own = service.catalog.agents[service.root].model.partition("/")[2]
    return own if own in fit else fit[0] if len(fit) == 1 else None


def no_judge(service: Service) -> str:
    if others := _judges(service):
        return f"No model is chosen to judge this. Set `judge_model` to one of {listed(others)}."
    return (
        "`judge` needs a chat model, and the service has none. Declare one under `models` in "
        f"service.yaml, with `model: {EMBEDDED}` beside it to keep the agents as they are."
    )


def _judges(service: Service) -> list[str]:
    return [name for name, each in chat_models(service).items() if not is_embedded_front(each)]
