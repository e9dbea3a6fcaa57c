"""Checks a service's `outcome` and `prices` against its models."""

from collections.abc import Iterator

from audio.settings import SttSettings, TtsSettings
from gateway.service.after_settings import OutcomeSettings
from gateway.service.faults import nearest, quoted, suggestion
from gateway.service.fields import declared_fields
from gateway.service.models import service_model
from gateway.service.providers import SPEECH_TO_SPEECH, is_embedded_front
from gateway.service.source import Source
from gateway.service.types import Service
from subagents.chat.settings import ModelSettings
from subagents.tools.details import declared

MAX_FIELDS = 40


def outcome_model(service: Service) -> ModelSettings:
    """For a service that declares an outcome."""
    settings = service.settings
    assert settings.outcome and settings.outcome.model
    return settings.models[settings.outcome.model]


def resolve_outcome(source: Source) -> OutcomeSettings | None:
    """With its model named, and each field as a JSON Schema."""
    written = source.settings.outcome
    if written is None:
        return None
    node, faults = source.node.at("outcome"), source.faults
    where = node.at("fields")
    fields = declared_fields(where, faults) if written.fields else {}
    if len(fields) > MAX_FIELDS:
        faults.add(where, f"An outcome may have at most {MAX_FIELDS} fields.")
    for name, schema in fields.items():
        detail = declared(schema)
        if detail and detail.secret:
            faults.add(where.at(name), "An outcome cannot hold a secret: no model is shown one.")
        elif "default" in schema:
            advice = "A field that the call did not give is null."
            faults.add(where.at(name, "default"), "An outcome's field has no `default`.", advice)
        elif detail and detail.kind in ("phone", "digits") and source.settings.records.redact:
            faults.warn(
                where.at(name),
                f"{quoted(name)} may stay null, as `records.redact` masks a caller's long numbers.",
            )
    return written.model_copy(update={"model": _model(source, written), "fields": fields})


def warn_of_misnamed_prices(service: Service, source: Source) -> None:
    """Some models take a default name, so only a likely slip is reported."""
    settings = service.settings
    entries = (*settings.models.values(), *service.catalog.models.values())
    used = {name for each in entries for name in _names(each)}
    used |= {*_names(settings.speech.stt), *_names(settings.speech.tts)}
    priced = settings.prices.models if settings.prices else {}
    for name in priced.keys() - used:
        entry = settings.models.get(name)
        if meant := (entry and entry.model) or nearest(name, used - priced.keys(), 0.8):
            source.faults.warn(
                source.node.at("prices", "models", name),
                f"Prices go by the provider's name for a model. Did you mean {quoted(meant)}?",
            )


def _names(entry: ModelSettings | SttSettings | TtsSettings) -> Iterator[str]:
    if entry.model:
        yield entry.model
    for fallback in entry.fallback:
        yield from _names(fallback)


def _model(source: Source, written: OutcomeSettings) -> str:
    models, where = source.settings.models, source.node.at("outcome", "model")
    name = written.model or service_model(source)
    advice = "Declare a chat model under `models`, and name it as `outcome.model`."
    if where.unset or source.declares("models", name):
        return name
    if written.model and name not in models:
        source.faults.add(where, f"Unknown model {quoted(name)}.", suggestion(name, models, advice))
    elif name not in models or is_embedded_front(models[name]):
        source.faults.add(where, "The embedded models cannot write an `outcome`.", advice)
    elif models[name].provider in SPEECH_TO_SPEECH:
        problem = f"{quoted(name)} is speech-to-speech, and cannot write an `outcome`."
        source.faults.add(where, problem, advice)
    return name
