"""JSON Schemas for editors. `make docs` writes the shipped ones again."""

import json
import shutil
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from gateway import service
from gateway.errors import GatewayError
from gateway.scripts.schema import ScriptFile
from gateway.service.agent_schema import AgentFile
from gateway.service.providers import SPEECH_TO_SPEECH
from gateway.service.schema import ServiceFile
from subagents.catalog import JsonSchema

SHIPPED = Path(service.__file__).with_name("schemas")
FILES: dict[str, type[BaseModel]] = {"service": ServiceFile, "agent": AgentFile, "test": ScriptFile}

_PROVIDERS = ("ModelSettings", "SttSettings", "TtsSettings")
_VARIABLE = {"type": "string", "pattern": r"\$\{"}


def copy_schemas(folder: Path) -> Path:
    target = folder / SHIPPED.name
    try:
        target.mkdir(exist_ok=True)
        for file in SHIPPED.glob("*.json"):
            shutil.copyfile(file, target / file.name)
    except OSError as error:
        raise GatewayError(f"{target} cannot be written: {error.strerror}.") from None
    return target


def schema_text(name: str) -> str:
    return json.dumps(editor_schema(name), indent=2, sort_keys=True) + "\n"


def editor_schema(name: str) -> JsonSchema:
    """A model's schema, widened by the short forms that the loader also reads."""
    schema = FILES[name].model_json_schema()
    definitions = schema.get("$defs", {})
    for section in (schema, *definitions.values()):
        section.pop("title", None)
        for key, field in section.get("properties", {}).items():
            section["properties"][key] = _widened_field(key, field)
    for provider in definitions.keys() & _PROVIDERS:
        definitions[provider] = _widened_provider(definitions[provider], provider)
    required = {"required": ["root"]} if name == "service" else {}
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": f"Holdless {name}", **schema, **required}


def _widened_field(key: str, field: JsonSchema) -> JsonSchema:
    notes = {note: field.pop(note) for note in ("description", "default") if note in field}
    field.pop("title", None)
    shapes: list[Any] = field.pop("anyOf", None) or [field]
    for shape in list(shapes):
        if shape.get("type") == "array" and "items" in shape:
            shapes.append(shape["items"])
        if shape.get("type") in ("integer", "number", "boolean") or "enum" in shape:
            shapes.append(_VARIABLE)
        if key == "tools" and shape.get("type") == "object":
            entry = {"anyOf": [shape["additionalProperties"], {"type": "null"}]}
            shape["additionalProperties"] = entry
            shapes.append({"type": "array", "items": {"type": "string"}})
        if key == "facts":
            answer = {"type": ["string", "number"]}
            shape["additionalProperties"] = {"anyOf": [answer, {"type": "array", "items": answer}]}
    return {**notes, **(shapes[0] if len(shapes) == 1 else {"anyOf": shapes})}


def _widened_provider(entry: JsonSchema, name: str) -> JsonSchema:
    """A list is a first choice and its fallbacks, and a plugin takes keys of its own."""
    itself: JsonSchema = {"$ref": f"#/$defs/{name}"}
    fallback = {"anyOf": [itself, {"type": "string"}]} if name == "ModelSettings" else itself
    entry["properties"]["fallback"] = {"anyOf": [fallback, {"type": "array", "items": fallback}]}
    del entry["additionalProperties"]
    entry["if"] = {"properties": {"provider": {"enum": ["local", "openai", *SPEECH_TO_SPEECH]}}}
    entry["then"] = {"propertyNames": {"enum": list(entry["properties"])}}
    return {"anyOf": [entry, {"type": "array", "minItems": 1, "items": fallback}]}
